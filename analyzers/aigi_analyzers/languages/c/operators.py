"""The operators whose meaning depends on types: division, and `<<` and `>>` on streams."""

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.c.reader import Reader, Type, again, call, library_name, stored
from aigi_analyzers.languages.parsed import is_text
from aigi_analyzers.languages.treesitter.dispatch import placed
from aigi_analyzers.languages.treesitter.expressions import name_of
from aigi_analyzers.languages.treesitter.nodes import method, spelled

_FRACTIONS = ("double", "float")
_MOST_TERMS = 16
_STANDARD = frozenset("cin cout cerr clog wcin wcout wcerr".split())


def division(lower: Reader, left: m.Node, right: m.Node) -> str:
    """`/` also joins the parts of a path."""
    return "/" if _is_inexact(lower, left) or _is_inexact(lower, right) else "//"


def converted(kind: Type, value: m.Node, raw: Raw) -> m.Node:
    """A cast is its operand, unless it decides how that divides."""
    if kind.is_plain and kind.name in _FRACTIONS:
        return call(kind.name, [value], raw)
    return kept_as(kind, value)


def kept_as(kind: Type, value: m.Node) -> m.Node:
    """A quotient that is stored as a whole number loses its fraction."""
    pending = [value] if kind.is_number and kind.name not in _FRACTIONS else []
    while pending:
        if isinstance(node := pending.pop(), m.Operator):
            node.operator = "//" if node.operator == "/" else node.operator
            pending += node.operands
    return value


def _is_inexact(lower: Reader, operand: m.Node) -> bool:
    terms = [operand]
    for each in terms:
        if isinstance(each, m.Operator) and len(terms) < _MOST_TERMS:
            terms += each.operands
    return any(_is_fraction(lower, each) for each in terms)


def _is_fraction(lower: Reader, node: m.Node) -> bool:
    match node:
        case m.Literal(value):
            return isinstance(value, (float, str))
        case m.Call(callee):
            return library_name(callee) in (*_FRACTIONS, "sqrt", "pow", "log")
    return lower.type_of(node).name in (*_FRACTIONS, "path")


def streamed(lower: Reader, operator: str, operands: list[m.Node], raw: Raw) -> m.Node | None:
    stream, *items = operands
    kind = lower.type_of(stream).name
    is_stream = library_name(stream) in _STANDARD or kind.endswith("stream")
    if operator == ">>":
        return _read(lower, stream, items, raw) if is_stream else None
    if not (is_stream or any(is_text(each) or library_name(each) == "endl" for each in items)):
        return None
    if kind.endswith("stringstream"):
        return stored(stream, placed(m.Template(items), raw), "+")
    return spelled(method(stream, "write", items, raw), f"{name_of(stream)} <<")


def _read(lower: Reader, stream: m.Node, targets: list[m.Node], raw: Raw) -> m.Node:
    reads: list[m.Node] = []
    for target in targets:
        value: m.Node = spelled(method(again(stream), "extract", [], raw), f"{name_of(stream)} >>")
        if lower.type_of(target).is_number:
            value = call("to_number", [value], raw)
        is_place = isinstance(target, (m.Name, m.Member, m.Index)) and library_name(target) != "ws"
        reads.append(stored(target, value) if is_place else target)
    return m.Opaque("reads", reads)
