"""How far the counter of a loop has to go."""

from collections.abc import Sequence

from aigi_analyzers.big_o.arithmetic import distance, literal
from aigi_analyzers.big_o.inference import ANYTHING, SMALL, Inference, Value, joined
from aigi_analyzers.big_o.progress import Move
from aigi_analyzers.big_o.spans import limits_of
from aigi_analyzers.big_o.summary import CONSTANT, EXPONENTIAL, LINEAR
from aigi_analyzers.big_o.variables import Change, Variable
from aigi_analyzers.ir import model as m

Moves = dict[Variable, list[tuple[Change, Move]]]


def steps_of(loop: m.Loop, tests: list[m.Node], moves: Moves, known: Inference) -> Value:
    """The steps between a counter's start and its limit."""
    if _cycles(tests[0], moves, known):
        return SMALL
    limits = limits_of(loop) if tests[0] is loop.test else ()
    counts = [_up_to(loop, counter, limit, moves, known) for counter, limit in limits]
    if bounded := [each for each in counts if each]:
        return min(bounded, key=lambda each: each.size)
    return _without_a_limit(tests, moves, known)


def _without_a_limit(tests: list[m.Node], moves: Moves, known: Inference) -> Value:
    read = (node for test in tests for node in known.code.module.subtree(test)[:60])
    whole = joined(known.value(each) for each in read if known.variables.of(each) in moves)
    size = whole.size if _is_used_up(whole, moves) else LINEAR
    return Value(size=size, sources=whole.sources or ANYTHING.sources, part_of=whole.part_of)


def _is_used_up(whole: Value, moves: Moves) -> bool:
    """The loop drains a collection, or counts down from a power of two."""
    every = [each for found in moves.values() for each in found]
    return all(change.how == "take" for change, _ in every) or (
        whole.size == EXPONENTIAL and all(move == "down" for _, move in every)
    )


def _up_to(
    loop: m.Loop, counter: m.Node, limit: m.Node, moves: Moves, known: Inference
) -> Value | None:
    found = moves.get(known.variables.of(counter), [])
    if found and all(move in ("up", "down") and c.how == "set" for c, move in found):
        is_rising = all(move == "up" for _, move in found)
        return _between(loop, counter, limit, known, is_rising=is_rising)
    if known.callees.action(counter) == "length" and _is_padded(counter, moves, known):
        return known.value(limit)._replace(one_of=None)
    return None


def _cycles(test: m.Node, moves: Moves, known: Inference) -> bool:
    """`while n % 4: n += 1` meets every remainder within four rounds."""
    match test.operands[0] if isinstance(test, m.Compare) else test:
        case m.Operator("%", [counter, m.Literal()]) as remainder:
            steps = [change for change, _ in moves.get(known.variables.of(counter), [])]
            is_by_one = len(steps) == 1 and literal(steps[0].value, known) == 1
            return is_by_one and known.value(remainder) == SMALL
    return False


def _between(
    loop: m.Loop, counter: m.Node, limit: m.Node, known: Inference, *, is_rising: bool
) -> Value:
    if start := _start_of(counter, loop, known):
        return distance(start, limit, known, is_rising=is_rising)
    far = joined((known.value(counter), known.value(limit)))
    if not is_rising and CONSTANT < far.size < LINEAR:
        return far
    return Value(size=max(LINEAR, known.value(limit).size), sources=far.sources or ANYTHING.sources)


def _start_of(counter: m.Node, loop: m.Loop, known: Inference) -> m.Node | None:
    settings = known.variables.settings(known.variables.of(counter), loop.unit)
    earlier = [e for e in settings if e.node.order < counter.order and not e.node.contains(counter)]
    start = earlier[-1].value if earlier and earlier[-1].operator == "=" else None
    is_unpacked = known.value(start).kind in ("list", "stream")
    return None if is_unpacked else start


def is_squared(test: m.Node, counters: Sequence[Variable], known: Inference) -> bool:
    if not isinstance(test, (m.Compare, m.Logical)):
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


def _is_padded(length: m.Node, moves: Moves, known: Inference) -> bool:
    """`while len(a) < width`, where `a` only grows."""
    found = moves.get(known.variables.of(known.callees.uses[length].subject), [])
    return bool(found) and all(move == "up" for _, move in found)
