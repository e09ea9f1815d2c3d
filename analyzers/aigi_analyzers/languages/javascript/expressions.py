"""Lower JavaScript's expressions, patterns and markup."""

from typing import Literal as OneOf

from tree_sitter import Node as Raw

from aigi_analyzers import model as m
from aigi_analyzers.languages.javascript.dispatch import Lowering, Table, has_token, placed
from aigi_analyzers.languages.javascript.grammar import text_of
from aigi_analyzers.languages.parsed import binary
from aigi_analyzers.source import SCAFFOLD

_LOGICAL: dict[str, OneOf["and", "or", "??"]] = {"&&": "and", "||": "or", "??": "??"}
_COMPARISONS = {"===": "==", "!==": "!=", **{s: s for s in ("==", "!=", "<", "<=", ">", ">=")}}
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\n": ""}


def as_target(node: m.Node, use: OneOf["declare", "write"]) -> m.Node:
    """Mark the names that a pattern binds."""
    match node:
        case m.Name():
            node.use = use
        case m.Collection(_, parts) | m.Operator("spread", parts):
            for part in parts:
                as_target(part, use)
        case m.Entry(_, inner) | m.Default(inner):
            as_target(inner, use)
    return node


def named(value: m.Node, name: str) -> m.Node:
    """An unnamed function takes the name that it is stored under."""
    if isinstance(value, m.Function) and value.name.startswith("<") and name:
        value.name = name
    return value


def name_of(target: m.Node) -> str:
    match target:
        case m.Name(name) | m.Member(_, name) | m.Literal(str(name)):
            return name
    return ""


def string_value(raw: Raw | None) -> str:
    return "".join(_text_piece(piece) for piece in raw.named_children) if raw else ""


def _text_piece(raw: Raw) -> str:
    text = text_of(raw)
    if raw.type != "escape_sequence":
        return text
    if text[1:2] in ("x", "u"):
        try:
            return chr(int(text[2:].strip("{}"), 16))
        except (ValueError, OverflowError):
            return text
    return _ESCAPES.get(text[1:], text[1:])


def _name(_: Lowering, raw: Raw) -> m.Node:
    name = text_of(raw)
    return m.Opaque("scaffold") if name == SCAFFOLD else m.Name(name)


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
            else placed(m.Literal(_text_piece(part)), part)
            for part in raw.named_children
        ]
    )


def _is_optional(raw: Raw) -> bool:
    return has_token(raw, "optional_chain", "?.")


def _call(lower: Lowering, raw: Raw) -> m.Node:
    callee = lower.field(raw, "function" if raw.type == "call_expression" else "constructor")
    given = raw.child_by_field_name("arguments")
    if given and given.type == "template_string":
        # A tag gets the text and the values apart, which is how `sql` and `html` tags escape.
        template = lower.node(given)
        parts = template.parts if isinstance(template, m.Template) else [template]
        return m.Opaque("tagged", [placed(m.Call(callee, parts), raw)])
    arguments = lower.all(given.named_children) if given else []
    match callee, arguments:
        case m.Name("require" | "import" as how), [m.Literal(str(module))]:
            return m.Import(module.removeprefix("node:"), deferred=how == "import")
    return m.Call(callee, arguments, [], _is_optional(raw), raw.type == "new_expression")


def _member(lower: Lowering, raw: Raw) -> m.Node:
    name = text_of(raw.child_by_field_name("property"))
    return m.Member(lower.field(raw, "object"), name, _is_optional(raw))


def _binary(lower: Lowering, raw: Raw) -> m.Node:
    operator = text_of(raw.child_by_field_name("operator"))
    left, right = lower.field(raw, "left"), lower.field(raw, "right")
    if logical := _LOGICAL.get(operator):
        if isinstance(left, m.Logical) and left.operator == logical:
            return m.Logical(logical, [*left.operands, right])
        return m.Logical(logical, [left, right])
    if operator in _COMPARISONS:
        return m.Compare((_COMPARISONS[operator],), [left, right], operator in ("==", "!="))
    return binary(operator, left, right)


def _unary(lower: Lowering, raw: Raw) -> m.Node:
    operator = text_of(raw.child_by_field_name("operator"))
    return m.Operator("not" if operator == "!" else operator, [lower.field(raw, "argument")])


def _update(lower: Lowering, raw: Raw) -> m.Node:
    target = as_target(lower.field(raw, "argument"), "write")
    return m.Assign([target], placed(m.Literal(1), raw), "+" if has_token(raw, "++") else "-")


def _assignment(lower: Lowering, raw: Raw) -> m.Node:
    operator = text_of(raw.child_by_field_name("operator")).removesuffix("=") or "="
    target = as_target(lower.field(raw, "left"), "write")
    value = named(lower.field(raw, "right"), name_of(target))
    return m.Assign([target], value, _LOGICAL.get(operator, operator))


def _pair(lower: Lowering, raw: Raw) -> m.Node:
    key = lower.field(raw, "key")
    return m.Entry(key, named(lower.field(raw, "value"), name_of(key)))


def _shorthand(lower: Lowering, raw: Raw) -> m.Node:
    return m.Entry(placed(m.Literal(text_of(raw)), raw), placed(_name(lower, raw), raw))


def _default(lower: Lowering, raw: Raw) -> m.Node:
    left, value = lower.field(raw, "left"), lower.field(raw, "right")
    if isinstance(left, m.Entry):
        return m.Entry(left.key, placed(m.Default(left.value, value), raw))
    return m.Default(left, value)


def _conditional(lower: Lowering, raw: Raw) -> m.Node:
    return m.Conditional(
        *(lower.field(raw, f) for f in ("condition", "consequence", "alternative"))
    )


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
    return m.Opaque(f"<{text_of(name)}>", parts)


TABLE: Table = {
    **dict.fromkeys(("identifier", "this", "super", "import"), _name),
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
    "unary_expression": _unary,
    "update_expression": _update,
    **dict.fromkeys(("assignment_expression", "augmented_assignment_expression"), _assignment),
    "ternary_expression": _conditional,
    "await_expression": lambda lower, raw: m.Await(lower.inner(raw)),
    "yield_expression": lambda lower, raw: m.Operator("yield", lower.all(raw.named_children)),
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
