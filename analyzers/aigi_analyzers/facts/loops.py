"""Repetition in any form: loop statements, comprehensions and per-item callbacks."""

from collections.abc import Iterator

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code


def loops_around(node: m.Node, code: Code) -> Iterator[m.Loop | m.Call]:
    """What runs a node again and again, innermost first, leaving out loops of fixed length."""
    for parent in node.ancestors():
        if isinstance(parent, m.Loop):
            repeats = node is not parent.iterable and node not in parent.start
            if repeats and node not in (parent.otherwise or ()) and not _is_fixed(parent, code):
                yield parent
        elif isinstance(parent, m.Function):
            call = parent.parent
            if not (isinstance(call, m.Call) and (items := iterated_by(call, code))):
                return
            if not is_fixed_collection(items, code):
                yield call
        node = parent


def iterated_by(call: m.Call, code: Code) -> m.Node | None:
    """The collection whose items a call hands to its callback."""
    if isinstance(call.callee, m.Member) and call.callee.name in code.knowledge.costs.iterators:
        return call.callee.owner
    return None


def items_of(loop: m.Loop | m.Call, code: Code) -> m.Node | None:
    return loop.iterable if isinstance(loop, m.Loop) else iterated_by(loop, code)


def varies_in(node: m.Node, loop: m.Node, code: Code) -> bool:
    """Whether an expression reads a variable that the loop sets."""
    return any(
        loop.contains(binding)
        for name in code.module.subtree(node)
        if isinstance(name, m.Name)
        for binding in code.names.bindings(name)
    )


def is_fixed_collection(node: m.Node, code: Code) -> bool:
    """Whether the source spells out all its items."""
    match value := code.names.value(node):
        case m.Collection(_, items):
            spelled = not any(isinstance(item, m.Loop | m.Operator) for item in items)
            return bool(items) and spelled and not _grows(node, code)
        case m.Call(m.Name("range"), arguments):
            return all(isinstance(code.names.value(each), m.Literal) for each in arguments)
    return isinstance(value, m.Literal)


def _is_fixed(loop: m.Loop, code: Code) -> bool:
    if isinstance(loop.test, m.Compare) and loop.form == "counted":
        return any(isinstance(side, m.Literal) and side.value for side in loop.test.operands)
    return loop.iterable is not None and is_fixed_collection(loop.iterable, code)


def _grows(node: m.Node, code: Code) -> bool:
    return isinstance(node, m.Name) and any(
        isinstance(use.parent, m.Member) and use.parent.name in ("append", "push", "extend")
        for use in code.uses(node)
    )
