"""Lower Rust's operators, literals and ranges."""

import re

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.rust.calls import call, range_of
from aigi_analyzers.languages.rust.paths import type_name
from aigi_analyzers.languages.treesitter.dispatch import Lowering, Table, has_token, placed, text_of
from aigi_analyzers.languages.treesitter.expressions import (
    assignment,
    character,
    infix,
    number,
    prefix,
    text_piece,
)
from aigi_analyzers.languages.treesitter.nodes import sliced
from aigi_analyzers.languages.treesitter.objects import ARRAY

TRIED: m.OpaqueKind = "tried"
"""A value with a `?` that it has no way to show, until `Finishing` has counted that."""
_FRACTION = re.compile(r"f32|f64|(?<![\w.])\d+\.(?![.a-z_])")


def _string(_: Lowering, raw: Raw) -> m.Node:
    text = "".join(text_piece(piece) for piece in raw.named_children)
    return m.Literal(text, "bytes" if (raw.text or b"")[:1] == b"b" else None)


def _field(lower: Lowering, raw: Raw) -> m.Node:
    owner, name = lower.field(raw, "value"), text_of(raw.child_by_field_name("field"))
    is_own = isinstance(owner, m.Name) and owner.name == "self"
    if is_own and raw.children[0].type == "parenthesized_expression":
        # `(**self).run()` is a method of what the object points to.
        owner = placed(m.Member(owner, "deref"), raw)
    if name.isdecimal() and not is_own:
        return m.Index(owner, placed(m.Literal(int(name[:9])), raw))
    return m.Member(owner, name)


def _ends(lower: Lowering, raw: Raw) -> list[m.Node]:
    """Where a range starts, and the first number past it if it has an end."""
    ends = lower.all(raw.named_children)
    if ends and not raw.children[0].is_named:
        ends.insert(0, placed(m.Literal(0), raw))
    if len(ends) == 2 and has_token(raw, "..="):
        ends[1] = placed(m.Operator("+", [ends[1], placed(m.Literal(1), raw)]), raw)
    return ends


def _index(lower: Lowering, raw: Raw) -> m.Node:
    owner = lower.inner(raw)
    key = next(each for each in reversed(raw.named_children) if each.type not in lower.inert)
    if key.type != "range_expression":
        return m.Index(owner, lower.node(key))
    ends = _ends(lower, key)
    return sliced(owner, ends, raw) if ends else owner


def _array(lower: Lowering, raw: Raw) -> m.Node:
    items = lower.all(raw.named_children)
    if raw.child_by_field_name("length") is None:
        return m.Collection("list", items)
    if grid := _grid(items, raw):
        return grid
    return m.Operator("*", [placed(m.Collection("list", items[:-1]), raw), items[-1]])


def _grid(items: list[m.Node], raw: Raw) -> m.Node | None:
    """`[[0; m]; n]` makes a row of its own n times, so it is `array((n, m), 0)`."""
    match items:
        case [m.Operator("*", [m.Collection("list", [fill]), length]), count]:
            shape = placed(m.Collection("tuple", [count, length]), raw)
            return m.Call(placed(m.Name(ARRAY), raw), [shape, fill], constructs=True)
        case [
            m.Call(m.Name("array"), [m.Collection() as shape, _], constructs=True) as inner,
            count,
        ]:
            shape.items.insert(0, count)
            return inner
    return None


def _struct(lower: Lowering, raw: Raw) -> m.Node:
    name = type_name(raw.child_by_field_name("name"), opens_holders=False) or ""
    return m.Collection("map", lower.listed(raw, "body"), name)


def _entry(lower: Lowering, raw: Raw) -> m.Node:
    key = text_of(raw.child_by_field_name("field") or raw.named_children[-1])
    return m.Entry(placed(m.Literal(key), raw), lower.optional(raw, "value") or lower.inner(raw))


def _try(lower: Lowering, raw: Raw) -> m.Node:
    """`?` is a way out, as `?.` is elsewhere."""
    node = inner = lower.inner(raw)
    while isinstance(inner, m.Await):
        inner = inner.value
    if not isinstance(inner, (m.Call, m.Member, m.Index)) or inner.optional:
        return m.Opaque(TRIED, [node])
    inner.optional = True
    return node


def _binary(lower: Lowering, raw: Raw) -> m.Node:
    """Numbers are never converted unasked, so `/` is whole unless it shows a fraction."""
    node = infix(lower, raw)
    is_division = isinstance(node, m.Operator) and node.operator == "/"
    if isinstance(node, m.Operator) and is_division and not _FRACTION.search(text_of(raw)[-200:]):
        node.operator = "//"
    return node


def _operand(lower: Lowering, raw: Raw) -> m.Node:
    return lower.field(raw, "value")


TABLE: Table = {
    **dict.fromkeys(("integer_literal", "float_literal", "negative_literal"), number),
    **dict.fromkeys(("string_literal", "raw_string_literal"), _string),
    "char_literal": character,
    "boolean_literal": lambda _, raw: m.Literal(raw.text == b"true"),
    "call_expression": call,
    "field_expression": _field,
    "index_expression": _index,
    "range_expression": lambda lower, raw: range_of(_ends(lower, raw), raw),
    "array_expression": _array,
    **dict.fromkeys(
        ("tuple_expression", "unit_expression"),
        lambda lower, raw: m.Collection("tuple", lower.all(raw.named_children)),
    ),
    "struct_expression": _struct,
    **dict.fromkeys(("field_initializer", "shorthand_field_initializer"), _entry),
    "base_field_initializer": lambda lower, raw: m.Operator("spread", [lower.inner(raw)]),
    "binary_expression": _binary,
    "unary_expression": lambda lower, raw: (
        lower.inner(raw) if raw.children[0].type == "*" else prefix(lower, raw)
    ),
    "compound_assignment_expr": assignment,
    "try_expression": _try,
    "await_expression": lambda lower, raw: m.Await(lower.inner(raw)),
    **dict.fromkeys(("reference_expression", "type_cast_expression"), _operand),
    "parenthesized_expression": Lowering.inner,
}
