"""Lower JavaScript's expressions, patterns and markup."""

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.treesitter.dispatch import Lowering, Table, has_token, placed, text_of
from aigi_analyzers.languages.treesitter.expressions import (
    assignment,
    combined,
    conditional,
    identifier,
    name_of,
    named,
    prefix,
    text_piece,
    update,
)


def string_value(raw: Raw | None) -> str:
    return "".join(map(text_piece, raw.named_children)) if raw else ""


def _number(_: Lowering, raw: Raw) -> m.Node:
    text = text_of(raw).removesuffix("n")
    try:
        return m.Literal(int(text[:200], 0))
    except ValueError:
        try:
            return m.Literal(float(text))
        except ValueError:
            return m.Opaque("number")


def _template(lower: Lowering, raw: Raw) -> m.Node:
    if not has_token(raw, "template_substitution"):
        return m.Literal(string_value(raw))
    return m.Template(
        [
            lower.inner(part)
            if part.type == "template_substitution"
            else placed(m.Literal(text_piece(part)), part)
            for part in raw.named_children
        ]
    )


def _is_optional(raw: Raw) -> bool:
    return raw.child_count > 2 and has_token(raw, "optional_chain", "?.")


def _call(lower: Lowering, raw: Raw) -> m.Node:
    callee = lower.field(raw, "function" if raw.type == "call_expression" else "constructor")
    given = raw.child_by_field_name("arguments")
    if given and given.type == "template_string":
        # A tag gets the text and the values apart, which is how `sql` and `html` tags escape.
        template = lower.node(given)
        parts = template.parts if isinstance(template, m.Template) else [template]
        return m.Opaque("tagged", [placed(m.Call(callee, parts), raw)])
    arguments = lower.all(given.named_children) if given else []
    if type(callee) is m.Name and callee.name == "await" and arguments:
        return m.Await(arguments[-1])
    if type(callee) is m.Name and callee.name in ("require", "import"):
        match arguments:
            case [m.Literal(str(module))]:
                return m.Import(module.removeprefix("node:"), deferred=callee.name == "import")
    return m.Call(callee, arguments, [], _is_optional(raw), raw.type == "new_expression")


def _member(lower: Lowering, raw: Raw) -> m.Node:
    name = text_of(raw.child_by_field_name("property"))
    is_optional = raw.child_by_field_name("optional_chain") is not None
    return m.Member(lower.field(raw, "object"), name, is_optional)


def _binary(lower: Lowering, raw: Raw) -> m.Node:
    operator = text_of(raw.child_by_field_name("operator"))
    left, right = lower.field(raw, "left"), lower.field(raw, "right")
    if operator in ("==", "!=", "===", "!=="):
        return m.Compare((operator[:2],), [left, right], len(operator) == 2)
    return combined(operator, left, right)


def _pair(lower: Lowering, raw: Raw) -> m.Node:
    key = lower.field(raw, "key")
    return m.Entry(key, named(lower.field(raw, "value"), name_of(key)))


def _shorthand(lower: Lowering, raw: Raw) -> m.Node:
    return m.Entry(placed(m.Literal(text_of(raw)), raw), placed(identifier(lower, raw), raw))


def _default(lower: Lowering, raw: Raw) -> m.Node:
    left, value = lower.field(raw, "left"), lower.field(raw, "right")
    if isinstance(left, m.Entry):
        return m.Entry(left.key, placed(m.Default(left.value, value), raw))
    return m.Default(left, value)


def _attribute(lower: Lowering, raw: Raw) -> m.Node:
    name, *rest = raw.named_children
    value = next(iter(lower.all(rest)), None) or placed(m.Literal(True), raw)
    return m.Entry(placed(m.Literal(text_of(name)), name), value)


def _tag(lower: Lowering, raw: Raw) -> m.Node:
    name = raw.child_by_field_name("name")
    parts = lower.all(raw.children_by_field_name("attribute"))
    # A capital marks a component, which is a use of that name.
    if name and text_of(name)[:1].isupper():
        parts.insert(0, lower.node(name))
    return m.Opaque("element", parts, text_of(name))


TABLE: Table = {
    **dict.fromkeys(("identifier", "this", "super", "import"), identifier),
    **dict.fromkeys(
        ("property_identifier", "private_property_identifier"),
        lambda _, raw: m.Literal(text_of(raw)),
    ),
    **dict.fromkeys(
        ("shorthand_property_identifier", "shorthand_property_identifier_pattern"), _shorthand
    ),
    "true": lambda _, __: m.Literal(True),
    "false": lambda _, __: m.Literal(False),
    "null": lambda _, __: m.Literal(None),
    "undefined": lambda _, __: m.Literal(None, "undefined"),
    "number": _number,
    "string": lambda _, raw: m.Literal(string_value(raw)),
    "regex": lambda _, raw: m.Opaque("regex", [placed(m.Literal(text_of(raw)), raw)]),
    "template_string": _template,
    **dict.fromkeys(("call_expression", "new_expression"), _call),
    "member_expression": _member,
    "subscript_expression": lambda lower, raw: m.Index(
        lower.field(raw, "object"), lower.field(raw, "index"), _is_optional(raw)
    ),
    "binary_expression": _binary,
    "unary_expression": prefix,
    "update_expression": update,
    **dict.fromkeys(("assignment_expression", "augmented_assignment_expression"), assignment),
    "ternary_expression": conditional,
    "await_expression": lambda lower, raw: m.Await(lower.inner(raw)),
    "yield_expression": lambda lower, raw: m.Yield(lower.first(raw), has_token(raw, "*")),
    **dict.fromkeys(
        ("spread_element", "rest_pattern"),
        lambda lower, raw: m.Operator("spread", [lower.inner(raw)]),
    ),
    **dict.fromkeys(
        ("array", "array_pattern"),
        lambda lower, raw: m.Collection("list", lower.all(raw.named_children)),
    ),
    **dict.fromkeys(
        ("object", "object_pattern"),
        lambda lower, raw: m.Collection("map", lower.all(raw.named_children)),
    ),
    **dict.fromkeys(("pair", "pair_pattern"), _pair),
    **dict.fromkeys(("assignment_pattern", "object_assignment_pattern"), _default),
    **dict.fromkeys(
        """parenthesized_expression as_expression satisfies_expression non_null_expression
        type_assertion instantiation_expression computed_property_name jsx_expression
        decorator""".split(),
        Lowering.inner,
    ),
    **dict.fromkeys(("jsx_opening_element", "jsx_self_closing_element"), _tag),
    "jsx_attribute": _attribute,
}
