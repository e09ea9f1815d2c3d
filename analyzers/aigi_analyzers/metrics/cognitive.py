"""Cognitive complexity, after SonarSource's paper, and nesting depth."""

from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import Module

_NESTING = frozenset({m.If, m.Loop, m.Switch, m.Handler})
_COUNTED = _NESTING | {m.Conditional, m.Logical, m.Jump}


def cognitive_and_nesting(
    unit: m.Function, module: Module, *, is_recursive: bool
) -> tuple[int, int]:
    total, deepest = int(is_recursive), 0
    depths: dict[m.Node, int | None] = dict.fromkeys((*unit.parameters, *unit.body), 0)
    for node in module.own(unit):
        if type(node) in _COUNTED and (depth := _depth_of(node, depths)) is not None:
            total += _cost(node, depth)
            if type(node) in _NESTING:
                deepest = max(deepest, depth + 1)
    return total, deepest


def _depth_of(node: m.Node, depths: dict[m.Node, int | None]) -> int | None:
    """None in the decorators and defaults of an inner function."""
    if node not in depths:
        parent = node.parent
        above = None if parent is None or type(parent) is m.Function else _depth_of(parent, depths)
        depths[node] = above if above is None or parent is None else above + _nests(parent, node)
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
    return isinstance(parent, (m.Handler, m.Lambda))
