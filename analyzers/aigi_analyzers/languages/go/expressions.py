"""Lower Go's names, literals and operators, and the ways to make a slice, a map or a struct."""

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.go.lowering import (
    BASIC,
    NUMBERS,
    UNKNOWN,
    WHOLE_NUMBERS,
    GoLowering,
    GoTable,
    Type,
    form_of,
    parts_of,
    type_from,
)
from aigi_analyzers.languages.treesitter.dispatch import Lowering, has_token, placed, text_of
from aigi_analyzers.languages.treesitter.expressions import (
    as_target,
    character,
    combined,
    dotted,
    identifier,
    name_of,
    number,
    prefix,
    text_piece,
)
from aigi_analyzers.languages.treesitter.nodes import entry, implied, sliced
from aigi_analyzers.languages.treesitter.objects import RECEIVER

SCANS = frozenset(f"fmt.{how}{form}" for how in ("Scan", "Fscan") for form in ("", "f", "ln"))
_ZEROS: dict[str, str | int | None] = {
    **dict.fromkeys(NUMBERS, 0),
    **dict.fromkeys(("error", "any", "interface", "func", "chan")),
    "string": "",
    "bool": False,
}
# The library's structs that are ready for use as they are declared.
_READY = ("Builder", "Buffer", "List", "Client")
_MOST_DIMENSIONS = 4


def address(lower: GoLowering, raw: Raw) -> m.Node:
    """A struct or a collection is changed in place, as the model allows of any that is passed."""
    place, kind = lower.inner(raw), form_of(lower, raw.child_by_field_name("operand")).name
    if not isinstance(place, m.Name) or kind not in BASIC or place.name == RECEIVER:
        return place
    return m.Assign([as_target(place, "write")], implied("type.shared", [lower.inner(raw)], raw))


def scanned(lower: GoLowering, name: str, given: list[Raw]) -> list[m.Node]:
    """The arguments of one of `SCANS`: each address is given what is read."""
    readers = [each for each in given[:1] if name.startswith("fmt.F") and _is_plain(each)]

    def filled(raw: Raw) -> m.Node:
        value: m.Node = implied(name, lower.all(readers), raw)
        if form_of(lower, raw).name in NUMBERS:
            value = implied("int", [value], raw)
        return placed(m.Assign([as_target(lower.inner(raw), "write")], value), raw)

    return [filled(each) if _is_address(each) else lower.node(each) for each in given]


def _is_address(raw: Raw) -> bool:
    return raw.type == "unary_expression" and has_token(raw, "&")


def _is_plain(reader: Raw) -> bool:
    return reader.type == "identifier" or text_of(reader) == "os.Stdin"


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


def operator_of(lower: GoLowering, raw: Raw, *operands: Raw | None) -> str:
    """Division of whole numbers drops the remainder."""
    operator = text_of(raw.child_by_field_name("operator"))
    if not operator.startswith("/"):
        return operator
    # A constant takes the type of the other side.
    typed = [each for each in operands if each and each.type != "int_literal"]
    is_whole = not typed or any(form_of(lower, each).name in WHOLE_NUMBERS for each in typed)
    return "/" * is_whole + operator


def _name(lower: GoLowering, raw: Raw) -> m.Node:
    variable = lower.use(written := text_of(raw))
    return m.Name(variable.name, spelling=written) if variable else identifier(lower, raw)


def _binary(lower: GoLowering, raw: Raw) -> m.Node:
    sides = [raw.child_by_field_name(side) for side in ("left", "right")]
    operator = operator_of(lower, raw, *sides)
    operands = [lower.field(raw, "left"), lower.field(raw, "right")]
    if operator in ("==", "!="):
        operands = list(map(_as_compared, operands, sides))
    return combined(operator, *operands)


def _as_compared(operand: m.Node, raw: Raw | None) -> m.Node:
    """Elsewhere a pointer stands for what it points to. `p == q` and `*p == *q` are two tests."""
    if raw and raw.type == "unary_expression" and has_token(raw, "*"):
        return placed(m.Operator("*", [operand]), raw)
    return operand


def _member(lower: GoLowering, raw: Raw) -> m.Node:
    """A conversion is its operand, except that `Other(value).Show()` is another type's method."""
    owner, written = lower.field(raw, "operand"), raw.child_by_field_name("operand")
    if written and (kind := lower.builtin(written)) in lower.package.types:
        owner = placed(m.Call(placed(m.Name(kind), written), [owner], constructs=True), written)
    return m.Member(owner, text_of(raw.child_by_field_name("field")))


def _unary(lower: GoLowering, raw: Raw) -> m.Node:
    operator = raw.children[0].type
    if operator in ("&", "*"):
        return address(lower, raw) if operator == "&" else lower.inner(raw)
    renamed = {"^": "~", "<-": "receive"}.get(operator)
    return m.Operator(renamed, [lower.inner(raw)]) if renamed else prefix(lower, raw)


def _index(lower: GoLowering, raw: Raw) -> m.Node:
    """`m[len(m)] = v` gives a map its next key. Only a known slice ends at its length."""
    owner, key = lower.field(raw, "operand"), lower.field(raw, "index")
    if isinstance(key, m.Call) and name_of(key.callee) == "len":
        is_slice = form_of(lower, raw.child_by_field_name("operand")).name in ("array", "string")
        key = key if is_slice else implied("int", [key], raw)
    return m.Index(owner, key)


def _slice(lower: GoLowering, raw: Raw) -> m.Node:
    whole = lower.field(raw, "operand")
    start, end = lower.optional(raw, "start"), lower.optional(raw, "end")
    if start is None and end is None:
        return whole
    ends = [start or placed(m.Literal(0), raw), *filter(None, [end])]
    return sliced(whole, ends, raw)


def _instance(lower: GoLowering, raw: Raw) -> m.Node:
    """The grammar may take `table[a][b]` for a generic type. Only its names tell which it is."""
    written, *inside = parts_of(raw)
    if inside and inside[0].type == "type_arguments":
        inside = parts_of(inside[0])
    owner, keys = lower.node(written), lower.all(inside)
    is_index = keys and (_is_variable(lower, owner) or _is_variable(lower, keys[0]))
    return m.Index(owner, keys[0]) if is_index else owner


def _is_variable(lower: GoLowering, node: m.Node) -> bool:
    while isinstance(node, (m.Member, m.Index)):
        node = node.owner
    name = node.name if isinstance(node, m.Name) else ""
    found = lower.variable(name)
    return name == RECEIVER or (found is not None and found.type.name != "func")


def _string(_: GoLowering, raw: Raw) -> m.Node:
    return m.Literal("".join(map(text_piece, raw.named_children)).replace("\r\n", "\n"))


TABLE: GoTable = {
    "composite_literal": _composite,
    **dict.fromkeys(
        ("identifier", "blank_identifier", "type_identifier", "package_identifier"), _name
    ),
    "true": lambda _, __: m.Literal(True),
    "false": lambda _, __: m.Literal(False),
    "nil": lambda _, __: m.Literal(None),
    **dict.fromkeys(("int_literal", "float_literal"), number),
    "rune_literal": character,
    **dict.fromkeys(("interpreted_string_literal", "raw_string_literal"), _string),
    "binary_expression": _binary,
    "unary_expression": _unary,
    "selector_expression": _member,
    "qualified_type": lambda lower, raw: m.Member(
        lower.field(raw, "package"), text_of(raw.child_by_field_name("name"))
    ),
    "index_expression": _index,
    "slice_expression": _slice,
    "variadic_argument": lambda lower, raw: m.Operator("spread", [lower.inner(raw)]),
    **dict.fromkeys(
        """parenthesized_expression type_assertion_expression literal_element type_elem
        pointer_type parenthesized_type""".split(),
        Lowering.inner,
    ),
    **dict.fromkeys(("generic_type", "type_instantiation_expression"), _instance),
}
