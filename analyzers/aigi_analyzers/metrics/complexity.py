"""How complex a function is: its paths, its cognitive load, and whether it was only split."""

from collections.abc import Callable
from operator import attrgetter
from typing import Any

from msgspec import Struct

from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import Module
from aigi_analyzers.semantic.code import Code

_DECISIONS: dict[type[m.Node], Callable[[Any], int]] = {
    **dict.fromkeys((m.Member, m.Call, m.Index), attrgetter("optional")),
    **dict.fromkeys((m.Branch, m.Conditional, m.Handler, m.Assert, m.Default), lambda _: 1),
    m.Assign: lambda node: node.operator in ("and", "or", "??"),
    m.Logical: lambda node: len(node.operands) - 1,
    m.Loop: lambda node: 1 + len(node.filters) + (node.otherwise is not None),
    m.Case: lambda node: not node.is_default,
    m.Try: lambda node: node.otherwise is not None,
}
_NESTING = frozenset({m.If, m.Loop, m.Switch, m.Handler})
_COUNTED = _NESTING | {m.Conditional, m.Logical, m.Jump}
_HOLDERS = _NESTING | {m.Branch, m.Conditional, m.Lambda}
_LEAST_SHARED = 3
_MOST_IN_PASSING = 3


def cyclomatic(unit: m.Function, module: Module) -> int:
    """McCabe's count of paths, as radon counts Python and ESLint counts JavaScript."""
    count, asserted_until = 1 + module.early_exits.get(unit, 0), 0
    for node in module.own(unit):
        # An assertion is one decision, whatever it tests.
        if type(node) in _DECISIONS and node.order >= asserted_until:
            count += _DECISIONS[type(node)](node)
            if type(node) is m.Assert:
                asserted_until = node.order + node.size
    return count


def decisions(node: m.Node) -> int:
    return _DECISIONS[type(node)](node) if type(node) in _DECISIONS else 0


class Readability(Struct, frozen=True):
    cognitive: int
    """After SonarSource's paper."""
    flow: int
    """The part of that which breaks the flow, and does not merely choose a value."""
    nesting: int


def readability(unit: m.Function, code: Code) -> Readability:
    total = flow = int(unit in code.recursive)
    deepest = 0
    depths: dict[m.Node, int | None] = dict.fromkeys((*unit.parameters, *unit.body), 0)
    for node in code.module.own(unit):
        if type(node) in _COUNTED and (depth := _depth_of(node, depths)) is not None:
            total += (cost := _cost(node, depth))
            flow += _flow_cost(node, cost)
            if type(node) in _NESTING:
                deepest = max(deepest, depth + 1)
    return Readability(total, flow, deepest)


def _flow_cost(node: m.Node, cost: int) -> int:
    if type(node) is m.If:
        return 0 if _passes_error_on(node) else cost
    if type(node) is not m.Conditional and type(node) is not m.Logical:
        return cost
    if isinstance(node.parent, m.Conditional) and node is node.parent.otherwise:
        # A chain reads as `else if` does.
        return isinstance(node, m.Conditional)
    return 0 if _only_fills_in(node) else cost


def _passes_error_on(node: m.If) -> bool:
    """`if err != nil { return err }` is what an exception, or Rust's `?`, does unseen."""
    match node:
        case m.If([m.Branch(m.Compare(("!=",), [m.Name(name), m.Literal(None)]), body)], None):
            is_brief = 0 < len(body) <= _MOST_IN_PASSING and isinstance(body[-1], m.Return)
            return is_brief and any(_reads(name, each) for each in body)
    return False


def _reads(name: str, node: m.Node) -> bool:
    return (
        node.name == name if type(node) is m.Name else any(_reads(name, e) for e in node.children)
    )


def _only_fills_in(choice: m.Node) -> bool:
    """It is a default, or gives a field, an argument or a piece of markup its value."""
    holder, is_ternary = choice.parent, isinstance(choice, m.Conditional)
    while isinstance(holder, (m.Logical, m.Operator)):
        choice, holder = holder, holder.parent
    match holder:
        case m.Assign() | m.Collection() if _guards_a_call(choice):
            return False
        case m.Conditional(test):
            return not is_ternary and (choice is not test or _only_fills_in(holder))
        case m.Assign():
            return not is_ternary
        case m.Opaque("element") | m.Opaque(parts=[m.Opaque("element"), *_]):
            return True
    return isinstance(holder, (m.Entry, m.Collection, m.Template, m.Call, m.Member, m.Default))


def _guards_a_call(node: m.Node) -> bool:
    """`done = ready and run()` is an `if` in other words."""
    is_guard = isinstance(node, m.Logical) and node.operator == "and"
    return is_guard and isinstance(node.children[-1], (m.Call, m.Await))


def _depth_of(node: m.Node, depths: dict[m.Node, int | None]) -> int | None:
    """None in the decorators and defaults of an inner function."""
    if node not in depths:
        parent = node.parent
        above = None if parent is None or type(parent) is m.Function else _depth_of(parent, depths)
        if above is not None and parent is not None and type(parent) in _HOLDERS:
            above += _nests(parent, node)
        depths[node] = above
    return depths[node]


def _cost(node: m.Node, depth: int) -> int:
    match node:
        case m.If(branches, otherwise):
            return depth + len(branches) + (otherwise is not None)
        case m.Loop():
            return depth + 1 + len(node.filters) + (node.otherwise is not None)
        case m.Switch() | m.Handler() | m.Conditional():
            return depth + 1
        case m.Logical(operator):
            in_run = isinstance(node.parent, m.Logical) and node.parent.operator == operator
            return operator != "??" and not in_run
        case m.Jump(_, label):
            return label is not None
    return 0


def _nests(parent: m.Node, child: m.Node) -> bool:
    """Bodies nest; the test that leads into one does not."""
    match parent:
        case m.Branch(head) | m.Conditional(head) | m.Switch(head):
            return child is not head
        case m.If():
            return not isinstance(child, m.Branch)
        case m.Loop():
            return child not in (parent.iterable, parent.test, parent.step, *parent.start)
    return True


def continued_from(unit: m.Function, code: Code) -> m.Function | None:
    """The caller that ends by handing most of its variables to `unit`, and is its only caller."""
    calls = code.callers.get(unit, [])
    if len(calls) != 1 or unit in code.recursive:
        return None
    call, caller = calls[0], calls[0].unit
    holder = call.with_await
    tail = holder.parent if isinstance(holder.parent, m.Return) else holder
    if caller.parent is None or caller.body[-1:] != [tail]:
        return None
    return caller if _hands_over(call, code) else None


def _hands_over(call: m.Call, code: Code) -> bool:
    variables = {
        node.name
        for node in code.module.own(call.unit)
        if isinstance(node, m.Name) and node.use == "declare" and not code.names.is_receiver(node)
    }
    shared = len({node.name for node in call.passed if isinstance(node, m.Name)} & variables)
    return shared >= min(_LEAST_SHARED, len(variables)) and 2 * shared > len(variables)
