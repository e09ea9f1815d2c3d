"""How far the counter of a loop has to go."""

from collections.abc import Sequence

from aigi_analyzers import model as m
from aigi_analyzers.facts.cost.arithmetic import distance
from aigi_analyzers.facts.cost.inference import ANYTHING, Inference, Value, joined
from aigi_analyzers.facts.cost.progress import Move
from aigi_analyzers.facts.cost.variables import Change, Variable
from aigi_analyzers.summaries.cost import LINEAR

Moves = dict[Variable, list[tuple[Change, Move]]]


def steps_of(loop: m.Loop, tests: list[m.Node], moves: Moves, known: Inference) -> Value:
    """The steps between a counter's start and its limit."""
    counts = []
    for counter, limit in _limits(loop) if tests[0] is loop.test else ():
        found = moves.get(known.variables.of(counter), [])
        if found and all(move in ("up", "down") and c.how == "set" for c, move in found):
            is_rising = all(move == "up" for _, move in found)
            counts.append(_between(loop, counter, limit, known, is_rising=is_rising))
    if counts:
        return min(counts, key=lambda each: each.size)
    read = (node for test in tests for node in known.code.module.subtree(test)[:60])
    whole = joined(known.value(each) for each in read if known.variables.of(each) in moves)
    is_drained = all(change.how == "take" for found in moves.values() for change, _ in found)
    size = whole.size if is_drained else LINEAR
    return Value(size=size, sources=whole.sources or ANYTHING.sources, part_of=whole.part_of)


def _limits(loop: m.Loop) -> list[Sequence[m.Node]]:
    """Each comparison that can end the loop, read both ways."""
    test = loop.test
    every = test.operands if isinstance(test, m.Logical) and test.operator == "and" else [test]
    pairs = [each.operands for each in every if isinstance(each, m.Compare)]
    return [way for pair in pairs if len(pair) == 2 for way in (pair, pair[::-1])]


def _between(
    loop: m.Loop, counter: m.Node, limit: m.Node, known: Inference, *, is_rising: bool
) -> Value:
    settings = known.variables.settings(known.variables.of(counter), loop.unit)
    earlier = [each for each in settings if each.node.order < counter.order]
    if earlier and earlier[-1].operator == "=" and (start := earlier[-1].value):
        is_unpacked = known.value(start).kind in ("list", "stream")
        if not is_unpacked:
            return distance(start, limit, known, is_rising=is_rising)
    far = joined((known.value(counter), known.value(limit)))
    return Value(size=max(LINEAR, known.value(limit).size), sources=far.sources or ANYTHING.sources)


def is_squared(test: m.Node, counters: Sequence[Variable], known: Inference) -> bool:
    if not isinstance(test, m.Compare | m.Logical):
        return False
    of = known.variables.of
    for side in test.operands:
        match side:
            case m.Operator("*", [left, right]) if of(left) == of(right) and of(left) in counters:
                return True
            case m.Operator("**", [base, m.Literal(2)]) if of(base) in counters:
                return True
            case m.Operator("/" | "//", [_, by]) if of(by) in counters:
                return any(of(each) == of(by) for each in test.operands)
            case m.Compare() if is_squared(side, counters, known):
                return True
    return False


def is_exponent(test: m.Node, counters: Sequence[Variable], known: Inference) -> bool:
    """Whether the test compares a power of the counter: `2 ** i < n`."""
    return any(
        each in counters
        for node in (test, *test.children)
        if getattr(node, "operator", "") in ("**", "<<", ">>")
        or known.callees.action(node) == "power"
        for each in known.variables.read_in(node.children[-1])
    )
