"""Lower the names, literals and operators of C and C++."""

from tree_sitter import Node as Raw

from aigi_analyzers import model as m
from aigi_analyzers.languages.c.building import changed
from aigi_analyzers.languages.c.calls import cast_to
from aigi_analyzers.languages.c.iterators import membership
from aigi_analyzers.languages.c.reader import Reader, Readers
from aigi_analyzers.languages.c.streams import streamed
from aigi_analyzers.languages.c.types import path_of
from aigi_analyzers.languages.treesitter import expressions as shared
from aigi_analyzers.languages.treesitter.dispatch import group, placed, text_of
from aigi_analyzers.languages.treesitter.literals import character, number, text_piece

_SPELLED = {"and": "&&", "or": "||", "not_eq": "!=", "bitand": "&", "bitor": "|", "xor": "^"}


def _qualified(lower: Reader, raw: Raw) -> m.Node:
    """This file's namespaces are flattened. `::close` is the library's, as `std::close` is."""
    *scopes, name = path_of(raw)
    if scopes == [""]:
        scopes = [] if name in lower.variables else ["std"]
    kept = [each for each in scopes if each and each not in lower.namespaces]
    return shared.dotted(".".join([*kept, name]), raw)


def _string(_: Reader, raw: Raw) -> m.Node:
    return m.Literal(_text(raw))


def _text(raw: Raw) -> str:
    if raw.type == "concatenated_string":
        return "".join(_text(each) for each in raw.named_children if "string" in each.type)
    return "".join(text_piece(e) for e in raw.named_children if e.type != "raw_string_delimiter")


def _binary(lower: Reader, raw: Raw) -> m.Node:
    operator = text_of(raw.child_by_field_name("operator"))
    if operator in ("<<", ">>"):
        return _shifts(lower, operator, raw)
    operator = _SPELLED.get(operator, operator)
    left, right = lower.field(raw, "left"), lower.field(raw, "right")
    if operator in ("==", "!=") and (found := membership(operator, left, right)):
        return found
    return shared.combined(operator, left, right)


def _shifts(lower: Reader, operator: str, raw: Raw) -> m.Node:
    rights, first = [], raw
    while text_of(first.child_by_field_name("operator")) == operator:
        rights.append(first)
        first = first.child_by_field_name("left") or first.children[0]
    operands = [lower.node(first), *(lower.field(each, "right") for each in reversed(rights))]
    if found := streamed(lower, operator, operands, raw):
        return found
    value = operands[0]
    for each in operands[1:]:
        value = placed(m.Operator(operator, [value, each]), raw)
    return value


def _pointer(lower: Reader, raw: Raw) -> m.Node:
    """What a pointer points to is an item of it, so that `*p = 0` does not set `p`."""
    operand = lower.field(raw, "argument")
    if raw.children[0].type == "&":
        return changed(operand)
    if isinstance(operand, m.Call) or (isinstance(operand, m.Name) and operand.name == "this"):
        return operand
    return m.Index(operand, placed(m.Opaque("pointee"), raw))


def _member(lower: Reader, raw: Raw) -> m.Node:
    return m.Member(lower.field(raw, "argument"), path_of(raw.child_by_field_name("field"))[-1])


def _index(lower: Reader, raw: Raw) -> m.Node:
    listed = raw.child_by_field_name("indices")
    key = lower.inner(listed) if listed else lower.field(raw, "index")
    return m.Index(lower.field(raw, "argument"), key)


def _cast(lower: Reader, raw: Raw) -> m.Node:
    kind, value = lower.type_in(raw.child_by_field_name("type")), lower.field(raw, "value")
    if kind.is_plain and kind.name == "void":
        return m.Opaque("discarded", [value])
    return cast_to(kind.name if kind.is_plain else "", value, raw)


def _size(lower: Reader, raw: Raw) -> m.Node:
    """Its operand does not run. A variable is kept, since a buffer's size bounds a copy."""
    value = lower.optional(raw, "value")
    is_variable = isinstance(value, m.Name) and value.name in lower.variables
    mention = [placed(m.Opaque("mention", [value]), raw)] if value and is_variable else []
    return m.Call(placed(m.Name("sizeof"), raw), list(mention))


def _list(lower: Reader, raw: Raw) -> m.Node:
    items = lower.all(raw.named_children)
    return m.Collection("map" if items and isinstance(items[0], m.Entry) else "list", items)


def _designated(lower: Reader, raw: Raw) -> m.Node:
    key = "".join(map(text_of, raw.children_by_field_name("designator"))).lstrip(".")
    return m.Entry(placed(m.Literal(key), raw), lower.field(raw, "value"))


def _sequence(lower: Reader, raw: Raw) -> m.Node:
    return group(lower.statements(raw.named_children))


def _condition(lower: Reader, raw: Raw) -> m.Node:
    parts = lower.block(raw, "value")
    return parts[0] if len(parts) == 1 else group(parts)


TABLE: Readers = {
    **dict.fromkeys(("identifier", "this", "primitive_type", "type_identifier"), shared.identifier),
    **dict.fromkeys(("qualified_identifier", "template_function", "template_type"), _qualified),
    "true": lambda _, __: m.Literal(True),
    "false": lambda _, __: m.Literal(False),
    "null": lambda _, __: m.Literal(None),
    "number_literal": number,
    "char_literal": character,
    **dict.fromkeys(("string_literal", "raw_string_literal", "concatenated_string"), _string),
    **dict.fromkeys(
        ("parenthesized_expression", "user_defined_literal", "extension_expression"), Reader.inner
    ),
    "condition_clause": _condition,
    "binary_expression": _binary,
    "unary_expression": shared.prefix,
    "update_expression": shared.update,
    "assignment_expression": shared.assignment,
    "conditional_expression": shared.conditional,
    "comma_expression": _sequence,
    "pointer_expression": _pointer,
    "field_expression": _member,
    "subscript_expression": _index,
    "cast_expression": _cast,
    **dict.fromkeys(("sizeof_expression", "alignof_expression", "offsetof_expression"), _size),
    "initializer_list": _list,
    "initializer_pair": _designated,
    "parameter_pack_expansion": lambda lower, raw: m.Operator("spread", [lower.inner(raw)]),
    "co_await_expression": lambda lower, raw: m.Await(lower.inner(raw)),
}
