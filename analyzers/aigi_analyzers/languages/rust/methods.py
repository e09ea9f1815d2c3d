"""Methods that say what other languages say with an operator or a function."""

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.treesitter.dispatch import placed
from aigi_analyzers.languages.treesitter.nodes import (
    implied,
    sliced,
)

_SAME_VALUE = frozenset(
    """as_ref as_mut as_deref as_deref_mut as_str as_slice as_mut_slice as_bytes into_bytes into
    borrow borrow_mut copied cloned iter iter_mut into_iter by_ref into_inner into_owned""".split()
)
_PRESENCE = {"is_none": "==", "is_some": "!="}
_DEFAULTS = ("or_insert", "or_insert_with", "or_default")
_OPERATORS = {
    f"{how}_{name}": operator
    for how in ("saturating", "wrapping")
    for name, operator in (("add", "+"), ("sub", "-"), ("mul", "*"))
}


def range_of(arguments: list[m.Node], raw: Raw) -> m.Node:
    """A range with no end is a count that only a `break` stops."""
    return implied("range" if len(arguments) > 1 else "std.ops.RangeFrom", arguments, raw)


def plainly(owner: m.Node, name: str, arguments: list[m.Node], raw: Raw) -> m.Node | None:
    if name in _SAME_VALUE and not arguments:
        return owner
    if name in _PRESENCE:
        return m.Compare((_PRESENCE[name],), [owner, placed(m.Literal(None), raw)])
    if len(arguments) == 1 and (node := _of_two(owner, name, arguments[0], raw)):
        return node
    return _chained(owner, name, arguments, raw) if isinstance(owner, m.Call) else None


def _of_two(owner: m.Node, name: str, other: m.Node, raw: Raw) -> m.Node | None:
    if name in _OPERATORS:
        return m.Operator(_OPERATORS[name], [owner, other])
    if name == "take":
        return sliced(owner, [placed(m.Literal(0), raw), other], raw)
    return implied(f"std.cmp.{name}", [owner, other], raw) if name in ("min", "max") else None


def _chained(first: m.Call, name: str, arguments: list[m.Node], raw: Raw) -> m.Node | None:
    match first.callee, name, first.arguments:
        case m.Member(_, "entry"), _, [key] if name in _DEFAULTS:
            return m.Call(first.callee, [key, *arguments])
        case m.Name("range"), "step_by", [start, stop]:
            return range_of([start, stop, *arguments], raw)
        case m.Name("range"), "rev", [start, stop]:
            down = placed(m.Operator("-", [placed(m.Literal(1), raw)]), raw)
            return range_of([_before(stop, raw), _before(start, raw), down], raw)
    return None


def _before(number: m.Node, raw: Raw) -> m.Node:
    match number:
        case m.Operator("+", [inner, m.Literal(1)]):
            return inner
        case m.Literal(int(value)):
            return placed(m.Literal(value - 1), raw)
    return placed(m.Operator("-", [number, placed(m.Literal(1), raw)]), raw)
