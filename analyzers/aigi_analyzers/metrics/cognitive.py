"""Cognitive complexity, after SonarSource's paper, and nesting depth."""

from collections.abc import Iterator

from aigi_analyzers import model as m


def cognitive_and_nesting(unit: m.Function, *, is_recursive: bool) -> tuple[int, int]:
    total, deepest = int(is_recursive), 0
    pending: list[tuple[m.Node, int]] = [(node, 0) for node in (*unit.parameters, *unit.body)]
    while pending:
        node, depth = pending.pop()
        if isinstance(node, m.Function) or not (node.children or isinstance(node, m.Jump)):
            continue
        total += _cost(node, depth)
        if isinstance(node, m.If | m.Loop | m.Switch | m.Handler):
            deepest = max(deepest, depth + 1)
        pending.extend(_children(node, depth))
    return total, deepest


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


def _children(node: m.Node, depth: int) -> Iterator[tuple[m.Node, int]]:
    """Bodies nest; the test that leads into one does not."""
    match node:
        case m.Branch(head) | m.Conditional(head) | m.Switch(head):
            yield from ((child, depth + (child is not head)) for child in node.children)
        case m.If():
            yield from ((c, depth + (not isinstance(c, m.Branch))) for c in node.children)
        case m.Loop():
            heads = (node.iterable, node.test, node.step, *node.start)
            yield from ((child, depth + (child not in heads)) for child in node.children)
        case _:
            inner = depth + isinstance(node, m.Handler | m.Lambda)
            yield from ((child, inner) for child in node.children)
