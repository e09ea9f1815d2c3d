"""Division is of whole numbers unless an operand is seen to be a fraction."""

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.c.building import call, library_name
from aigi_analyzers.languages.c.reader import Reader
from aigi_analyzers.languages.c.types import Type

_FRACTIONS = ("double", "float")
_MOST_TERMS = 16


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
