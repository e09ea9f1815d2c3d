"""What arithmetic, and the operators that join text, do to a value."""

from aigi_analyzers.ir import model as m
from aigi_analyzers.taint.labels import FIXED, UNKNOWN, drawn, either
from aigi_analyzers.taint.summary import Value
from aigi_analyzers.taint.text import built, formatted
from aigi_analyzers.taint.walk import Walk

_HANDS_ON = frozenset({"spread", "*", "|"})


def of_operator(walk: Walk, node: m.Operator) -> Value:
    values = list(map(walk.value, node.operands))
    if len(values) == 2 and (text := _as_text(walk, node, values)):
        return text
    if node.operator == "result":
        walk.frame.results += values
    elif node.operator == "*" and _multiplies_numbers(node):
        values = list(map(drawn, values))
    if node.operator in _HANDS_ON:
        return either(values) if values else UNKNOWN
    return drawn(either(values)) if values else FIXED


def of_yield(walk: Walk, node: m.Yield) -> Value:
    values = list(map(walk.value, node.children))
    walk.frame.returns += values
    return either(values) if values else UNKNOWN


def of_slice(walk: Walk, node: m.Slice) -> Value:
    return drawn(either(list(map(walk.value, node.bounds)))) if node.bounds else FIXED


def _as_text(walk: Walk, node: m.Operator, values: list[Value]) -> Value | None:
    if node.operator == "+":
        return built(walk, node, values)
    if node.operator == "%" and "%" in (walk.code.names.text(node.operands[0]) or "%"):
        return formatted(walk, node, values, node.operands[:1])
    # Of numbers, or of a folder and a name: only a path can come of it.
    if node.operator == "/" and not isinstance(node.operands[1], m.Literal):
        return either(values)
    return None


def _multiplies_numbers(node: m.Operator) -> bool:
    has_number = any(type(getattr(each, "value", None)) in (int, float) for each in node.operands)
    return has_number and m.Collection not in map(type, node.operands)
