"""A loop that moves one counter by a step, whether it is written with a range or with a test."""

from typing import NamedTuple

from aigi_analyzers.big_o.inference import Inference
from aigi_analyzers.ir import model as m


class Span(NamedTuple):
    counter: m.Node
    start: m.Node | None
    stop: m.Node


def span_of(loop: m.Node | None, known: Inference) -> Span | None:
    if not isinstance(loop, m.Loop):
        return None
    if loop.iterable is None:
        return known.ask(_of_header, loop, None)
    use = known.callees.uses.get(loop.iterable)
    if not (use and use.action == "range" and use.subject and loop.target):
        return None
    return (
        Span(loop.target, use.subject, use.rest[0])
        if use.rest
        else Span(loop.target, None, use.subject)
    )


def _of_header(loop: m.Loop, known: Inference) -> Span | None:
    of = known.variables.of
    for counter, limit in limits_of(loop):
        variable = of(counter)
        starts = [e for e in loop.start if isinstance(e, m.Assign) and of(e.targets[0]) == variable]
        moves = [c for c in known.variables.settings(variable, loop) if c.node not in starts]
        if starts and len(moves) == 1 and moves[0].operator in ("+", "-"):
            return Span(counter, starts[0].value, limit)
    return None


def is_counted_by(loop: m.Node | None, name: m.Node, known: Inference) -> bool:
    span = span_of(loop, known)
    return span is not None and known.variables.of(span.counter) == known.variables.of(name)


def limits_of(loop: m.Loop) -> list[tuple[m.Node, m.Node]]:
    """Each comparison that can end the loop, read both ways."""
    test = loop.test
    every = test.operands if isinstance(test, m.Logical) and test.operator == "and" else [test]
    pairs = [each.operands for each in every if isinstance(each, m.Compare)]
    ways = (way for pair in pairs if len(pair) == 2 for way in (pair, pair[::-1]))
    return [(_stepped(counter), limit) for counter, limit in ways]


def _stepped(side: m.Node) -> m.Node:
    """The `left` of `left-- > 0`."""
    return side.targets[0] if isinstance(side, m.Assign) and side.operator != "=" else side


def loops_above(node: m.Node) -> list[m.Loop]:
    """Innermost first."""
    loops = []
    outer = node.parent
    while outer is not None:
        if type(outer) is m.Loop:
            loops.append(outer)
        outer = outer.parent
    return loops


def nearest_loop(node: m.Node) -> m.Loop | None:
    return next(iter(loops_above(node)), None)


def loops_running(node: m.Node) -> list[m.Loop]:
    """Without a loop that only takes its items from the node."""
    return [e for e in loops_above(node) if not (e.iterable and e.iterable.contains(node))]


def is_in_every_round(node: m.Node, loop: m.Node) -> bool:
    """It stands in the loop's own body, or among the steps of its header."""
    parent = node.parent
    return parent is loop or (isinstance(parent, (m.Opaque, m.Compare)) and parent.parent is loop)
