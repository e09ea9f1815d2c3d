"""Lower Go's names, literals and operators."""

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.go.addresses import address
from aigi_analyzers.languages.go.inference import form_of
from aigi_analyzers.languages.go.lowering import GoLowering, GoTable
from aigi_analyzers.languages.go.types import WHOLE_NUMBERS, parts_of
from aigi_analyzers.languages.treesitter.dispatch import Lowering, has_token, placed, text_of
from aigi_analyzers.languages.treesitter.expressions import combined, identifier, prefix
from aigi_analyzers.languages.treesitter.literals import character, number, text_piece
from aigi_analyzers.languages.treesitter.members import RECEIVER
from aigi_analyzers.languages.treesitter.nodes import (
    implied,
    sliced,
)
from aigi_analyzers.languages.treesitter.targets import name_of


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
