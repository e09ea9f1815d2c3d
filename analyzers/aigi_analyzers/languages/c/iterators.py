"""A pair of iterators stands for its container, and a search that ends at `end()` for `in`."""

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.c.building import library_name
from aigi_analyzers.languages.parsed import at
from aigi_analyzers.languages.treesitter.nodes import is_same

_BEGINS = ("begin", "cbegin", "rbegin", "crbegin")
_ENDS = ("end", "cend", "rend", "crend")


def with_ranges(arguments: list[m.Node], *, copies: bool = False) -> list[m.Node]:
    """`copies` is for a constructor, which makes a slice of a range that is not the whole."""
    found: list[m.Node] = []
    pending = arguments[::-1]
    while pending:
        first = pending.pop()
        whole = _range(first, pending[-1], copies=copies) if pending else None
        if whole:
            pending.pop()
        found.append(whole or first)
    return found


def over_array(arguments: list[m.Node], *, with_ends: bool) -> list[m.Node]:
    """`sort(a, a + n)` is `sort(a)`, or `sort(a, 0, n)`, where the callee takes a range."""
    if len(arguments) < 2:
        return arguments
    (array, start), (other, end) = map(_moved, arguments[:2])
    if end is None or not is_same(array, other):
        return arguments
    ends = [start or at(m.Literal(0), end.line), end] if with_ends else []
    return [array, *ends, *arguments[2:]]


def membership(operator: str, left: m.Node, right: m.Node) -> m.Node | None:
    operators = ("in" if operator == "!=" else "not in",)
    if _container(right, _ENDS) is None:
        return None
    match left:
        case m.Call(m.Member(items, "find"), [item]):
            return m.Compare(operators, [item, items])
        case m.Call(callee, [items, item]) if library_name(callee) == "find":
            return m.Compare(operators, [item, items])
    return None


def is_position(node: m.Node) -> bool:
    return _container(_moved(node)[0], (*_BEGINS, *_ENDS)) is not None


def is_start(node: m.Node) -> bool:
    return _container(node, _BEGINS[:2]) is not None


def _range(first: m.Node, last: m.Node, *, copies: bool) -> m.Node | None:
    (start, skipped), (stop, kept) = _moved(first), _moved(last)
    whole, other = _container(start, (*_BEGINS, *_ENDS)), _container(stop, (*_BEGINS, *_ENDS))
    if whole is None or other is None or not is_same(whole, other):
        return None
    if not copies or not (skipped or kept):
        return whole
    ends = [skipped or at(m.Literal(0), first.line), *([kept] if kept else [])]
    return at(m.Index(whole, at(m.Slice(*ends), first.line)), first.line)


def _moved(node: m.Node) -> tuple[m.Node, m.Node | None]:
    """`v.begin()` and `i + 1`, for `v.begin() + i + 1`."""
    if not (isinstance(node, m.Operator) and node.operator in "+-" and len(node.operands) == 2):
        return node, None
    (base, before), step = _moved(node.operands[0]), node.operands[1]
    if before is None and node.operator == "+":
        return base, step
    return base, at(m.Operator(node.operator, [before, step] if before else [step]), node.line)


def _container(node: m.Node, names: tuple[str, ...]) -> m.Node | None:
    match node:
        case m.Call(m.Member(owner, name), []) if name in names:
            return owner
        case m.Call(callee, [owner]) if library_name(callee) in names:
            return owner
    return None
