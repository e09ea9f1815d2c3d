"""Loops that end sooner than their counter suggests, because of how far each round goes."""

from aigi_analyzers.big_o.counters import Moves, is_exponent
from aigi_analyzers.big_o.inference import Inference
from aigi_analyzers.big_o.progress import Move, move_of
from aigi_analyzers.big_o.spans import is_counted_by, is_in_every_round, span_of
from aigi_analyzers.big_o.summary import EXPONENTIAL
from aigi_analyzers.big_o.variables import Variable
from aigi_analyzers.ir import model as m

_ORDERINGS = {"<", "<=", ">", ">="}


def _moves_in(variable: Variable | None, loop: m.Node, known: Inference) -> set[Move | None]:
    """How a variable moves, if it does so in every round."""
    settings = known.variables.settings(variable, loop)
    if not any(is_in_every_round(each.node, loop) for each in settings):
        return set()
    return {move_of(each, variable, known) for each in settings}


def strides_grow(loop: m.Loop, moves: Moves, known: Inference) -> bool:
    """Each step is a multiple of the last: `left -= 9 * 10 ** width; width += 1`."""
    steps = [
        change.value
        for found in moves.values()
        for change, move in found
        if move in ("up", "down") and change.how == "set" and change.value
    ]
    return any(_is_geometric(each, loop, known) for each in steps[:4])


def _is_geometric(step: m.Node, loop: m.Loop, known: Inference) -> bool:
    parts = known.code.module.subtree(known.code.names.value(step))[:40]
    if any(map(_takes_a_part, parts)):
        return False
    read = list(filter(None, map(known.variables.of, parts)))
    counters = [each for each in read if _moves_in(each, loop, known) == {"up"}]
    if counters and step in known.callees.targets:
        return known.value(step).size == EXPONENTIAL
    return any(is_exponent(each, counters, known) for each in parts) or any(
        _moves_in(each, loop, known) == {"grow"} for each in read
    )


def _takes_a_part(node: m.Node) -> bool:
    return isinstance(node, m.Index) or getattr(node, "operator", "") in ("%", "&", "/", "//")


def gallops(loop: m.Loop, step: m.Node, known: Inference) -> bool:
    """`while fits(at + step): at += step`, with a step that the outer loop halves."""
    outer, stride = loop.parent, known.variables.of(step)
    return (
        isinstance(outer, m.Loop)
        and stride in known.variables.read_in(loop.test)
        and _moves_in(stride, outer, known) == {"shrink"}
    )


def leaves_by_scaling(loop: m.Loop, known: Inference) -> bool:
    """A loop over items is left once a number that doubles or halves passes a limit."""
    tests = [
        each.branches[0].test
        for each in loop.body[:20]
        if isinstance(each, m.If) and _is_exit(each.branches[0].body)
    ]
    return any(_is_outgrown(each, loop, known) for each in tests)


def _is_exit(block: list[m.Node]) -> bool:
    match block[-1:]:
        case [m.Return() | m.Jump("break")]:
            return True
    return False


def _is_outgrown(test: m.Node, loop: m.Loop, known: Inference) -> bool:
    if not isinstance(test, m.Compare):
        return False
    moves = [_moves_in(known.variables.of(each), loop, known) for each in test.operands]
    if {"shrink"} in moves:
        return any(isinstance(each, m.Literal) and each.value in (0, 1) for each in test.operands)
    span = span_of(loop, known)
    counters = [known.variables.of(span.counter)] if span else []
    return set(test.operators) <= _ORDERINGS and is_exponent(test, counters, known)


def divisor_in(limit: m.Node, known: Inference) -> m.Node | None:
    """The counter of an outer loop by which a limit is divided: `range(n // i + 1)`."""
    for each in known.code.module.subtree(known.code.names.value(limit))[:12]:
        match each:
            case m.Operator("/" | "//", [_, m.Name() as by]) if _is_counter(by, known):
                return by
    return None


def multiplier_in(test: m.Node, counters: list[Variable], known: Inference) -> m.Node | None:
    """The same, written as a product: `while i * j <= n`."""
    for side in test.children:
        if isinstance(side, m.Operator) and side.operator == "*":
            others = [each for each in side.operands if known.variables.of(each) not in counters]
            if len(others) == 1 and _is_counter(others[0], known):
                return others[0]
    return None


def _is_counter(name: m.Node, known: Inference) -> bool:
    return is_counted_by(known.value(name).one_of, name, known)
