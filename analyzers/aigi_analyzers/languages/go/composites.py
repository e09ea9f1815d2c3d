"""Lower the ways to make a slice, a map or a struct."""

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.go.lowering import GoLowering, GoTable
from aigi_analyzers.languages.go.types import NUMBERS, UNKNOWN, Type, parts_of, type_from
from aigi_analyzers.languages.treesitter.dispatch import placed, text_of
from aigi_analyzers.languages.treesitter.expressions import dotted
from aigi_analyzers.languages.treesitter.nodes import entry

_ZEROS: dict[str, str | int | None] = {
    **dict.fromkeys(NUMBERS, 0),
    **dict.fromkeys(("error", "any", "interface", "func", "chan")),
    "string": "",
    "bool": False,
}
# The library's structs that are ready for use as they are declared.
_READY = ("Builder", "Buffer", "List", "Client")
_MOST_DIMENSIONS = 4


def zero_of(lower: GoLowering, kind: Type, raw: Raw, depth: int = 0) -> m.Node | None:
    """What a variable holds before it is set. None where another file declares its type."""
    form = lower.package.underlying(kind)
    if kind.is_pointer or form.name in _ZEROS or (kind.name == "map" and not depth):
        return placed(m.Literal(None if kind.is_pointer else _ZEROS.get(form.name)), raw)
    if form.name in ("array", "map") and depth < _MOST_DIMENSIONS:
        return placed(made(lower, form, _length_of(lower, form, raw), raw, depth), raw)
    if form.name == "struct" or kind.name in _READY:
        return placed(_record(lower, kind, [], raw), raw)
    return None


def made(lower: GoLowering, kind: Type, sizes: list[m.Node], raw: Raw, depth: int = 0) -> m.Node:
    """A slice of some length is one zero, repeated. Spare capacity is only a hint."""
    form = lower.package.underlying(kind)
    match form.name, sizes:
        case ("map", _):
            return m.Collection("map", [])
        case ("array", [] | [m.Literal(0), *_]):
            return m.Collection("list", [])
        case ("array", [length, *_]):
            zero = zero_of(lower, form.item, raw, depth + 1) or placed(m.Literal(None), raw)
            return m.Operator("*", [placed(m.Collection("list", [zero]), raw), length])
    return m.Call(placed(m.Name("make"), raw), sizes)


def _length_of(lower: GoLowering, array: Type, use: Raw) -> list[m.Node]:
    """It is a constant. Only a number or a name is repeated at each use of the type."""
    length = array.raw and array.raw.child_by_field_name("length")
    if length is None:
        return []
    return [placed(m.Opaque("constant") if length.child_count else lower.node(length), use)]


def _composite(lower: GoLowering, raw: Raw) -> m.Node:
    kind = type_from(raw.child_by_field_name("type"))
    return _literal(lower, kind, raw.child_by_field_name("body") or raw)


def _literal(lower: GoLowering, kind: Type, body: Raw) -> m.Node:
    form, parts = lower.package.underlying(kind), parts_of(body)
    if form.name == "map":
        return m.Collection("map", [_entry(lower, form, each) for each in parts])
    is_keyed = any(each.type == "keyed_element" for each in parts)
    if form.name != "array" and (kind.name or is_keyed):
        return _record(lower, kind, parts, body)
    return _sequence(lower, form, parts, body)


def _sequence(lower: GoLowering, form: Type, parts: list[Raw], body: Raw) -> m.Node:
    if form.name == "array" and not parts:
        return made(lower, form, _length_of(lower, form, body), body)
    values = (each.child_by_field_name("value") or each for each in parts)
    return m.Collection("list", [_element(lower, form.item, each) for each in values])


def _element(lower: GoLowering, kind: Type, raw: Raw) -> m.Node:
    """An element may leave out its type: `[][]int{{1, 2}}`."""
    inner = next(iter(parts_of(raw)), raw) if raw.type == "literal_element" else raw
    if inner.type == "literal_value":
        return placed(_literal(lower, kind, inner), inner)
    return lower.node(inner)


def _entry(lower: GoLowering, table: Type, raw: Raw) -> m.Node:
    key, value = raw.child_by_field_name("key"), raw.child_by_field_name("value")
    if key is None or value is None:
        return _element(lower, UNKNOWN, raw)
    pair = _element(lower, table.part("key"), key), _element(lower, table.item, value)
    return placed(m.Entry(*pair), raw)


def _record(lower: GoLowering, kind: Type, parts: list[Raw], raw: Raw) -> m.Node:
    """Fields become keywords, also those given in order where the struct is in sight."""
    fields = lower.package.fields(kind)
    is_named = kind.raw is not None and kind.name != "struct"
    maker = dotted(text_of(kind.raw) if is_named else "struct", raw)
    call, in_order = m.Call(maker, [], constructs=True), iter(fields)
    for part in parts:
        key = part.child_by_field_name("key")
        name = text_of(key) if key else next(in_order, "")
        if not fields:
            lower.use(name)  # The type may be a map, and the key a variable.
        value = _element(
            lower, fields.get(name, UNKNOWN), part.child_by_field_name("value") or part
        )
        if name.isidentifier():
            call.keywords.append(entry(name, value, part))
        elif key:
            # A map whose type is declared elsewhere, such as `gin.H`.
            call.keywords.append(placed(m.Entry(_element(lower, UNKNOWN, key), value), part))
        else:
            call.arguments.append(value)
    return call


TABLE: GoTable = {"composite_literal": _composite}
