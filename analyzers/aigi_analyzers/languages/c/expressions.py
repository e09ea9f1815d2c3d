"""Lower the names, literals and operators of C and C++."""

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.c.containers import CONTAINERS, membership
from aigi_analyzers.languages.c.operators import converted, division, kept_as, streamed
from aigi_analyzers.languages.c.reader import Reader, Readers, changed, library_name, path_of
from aigi_analyzers.languages.treesitter import expressions as shared
from aigi_analyzers.languages.treesitter.dispatch import group, has_token, placed, text_of
from aigi_analyzers.languages.treesitter.expressions import character, number, text_piece
from aigi_analyzers.languages.treesitter.nodes import is_same

_NAMING_A_CALLEE = ("call_expression", "parameter_declaration")
_SPELLED = {"and": "&&", "or": "||", "not_eq": "!=", "bitand": "&", "bitor": "|", "xor": "^"}


def _qualified(lower: Reader, raw: Raw) -> m.Node:
    """This file's namespaces are flattened. `::close` is the library's, as `std::close` is."""
    if b"<" in (raw.text or b"") and raw.parent and raw.parent.type not in _NAMING_A_CALLEE:
        # `is_small<A>::value` is not `is_small<B>::value`.
        return m.Opaque("specialised")
    *scopes, name = path_of(raw)
    if scopes == [""]:
        scopes = [] if name in lower.variables else ["std"]
    kept = [each for each in scopes if each and each not in lower.namespaces]
    return shared.dotted(".".join([*kept, name]), raw, "::")


def _string(_: Reader, raw: Raw) -> m.Node:
    return m.Literal(_text(raw))


def _text(raw: Raw) -> str:
    if raw.type == "concatenated_string":
        return "".join(_text(each) for each in raw.named_children if "string" in each.type)
    return "".join(_piece(e) for e in raw.named_children if e.type != "raw_string_delimiter")


def _piece(raw: Raw) -> str:
    digits = text_of(raw)[1:] if raw.type == "escape_sequence" else ""
    return chr(int(digits, 8)) if digits and set(digits) <= set("01234567") else text_piece(raw)


def _binary(lower: Reader, raw: Raw) -> m.Node:
    operator = text_of(raw.child_by_field_name("operator"))
    if operator in ("<<", ">>"):
        return _shifts(lower, operator, raw)
    operator = _SPELLED.get(operator, operator)
    left, right = lower.field(raw, "left"), lower.field(raw, "right")
    if operator in ("==", "!="):
        found = membership(operator, left, right) or _same_text(operator, left, right)
        if found:
            return found
    return shared.combined(
        division(lower, left, right) if operator == "/" else operator, left, right
    )


def _assignment(lower: Reader, raw: Raw) -> m.Node:
    match node := shared.assignment(lower, raw):
        case m.Assign([target], m.Node() as value, "/"):
            node.operator = division(lower, target, value)
        case m.Assign([target], m.Operator("+", [base, step]), "=") if (
            is_same(target, base) and lower.type_of(target).name not in CONTAINERS
        ):
            return m.Assign([target], step, "+")
        case m.Assign([target], m.Node() as value):
            kept_as(lower.type_of(target), value)
    return node


def _same_text(operator: str, left: m.Node, right: m.Node) -> m.Node | None:
    match left, right:
        case m.Call(callee, [_, _] as texts), m.Literal(0) if library_name(callee) == "strcmp":
            return m.Compare((operator,), texts)
    return None


def _unary(lower: Reader, raw: Raw) -> m.Node:
    operator, operand = raw.children[0].type, lower.inner(raw)
    if operator in ("!", "not"):
        return _same_text("==", operand, m.Literal(0)) or m.Operator("not", [operand])
    return m.Operator(operator, [operand])


def _number(lower: Reader, raw: Raw) -> m.Node:
    """The grammars take the sign as part of the number."""
    match found := number(lower, raw):
        case m.Literal(int(value) | float(value)) if value < 0:
            return m.Operator("-", [placed(m.Literal(-value), raw)])
    return found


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
        return _address(lower, operand)
    if isinstance(operand, m.Call) or (isinstance(operand, m.Name) and operand.name == "this"):
        return operand
    return m.Index(operand, placed(m.Opaque("pointee"), raw))


def _address(lower: Reader, place: m.Node) -> m.Node:
    if not isinstance(place, m.Name):
        return m.Operator("address", [place])
    if lower.type_of(place).name in CONTAINERS or place.name in lower.functions:
        return place
    return changed(place) if lower.is_local(place.name) else m.Operator("address", [place])


def _member(lower: Reader, raw: Raw) -> m.Node:
    name = path_of(raw.child_by_field_name("field"))[-1]
    return m.Member(lower.field(raw, "argument"), name, joint="->" if has_token(raw, "->") else ".")


def _index(lower: Reader, raw: Raw) -> m.Node:
    listed = raw.child_by_field_name("indices")
    key = lower.inner(listed) if listed else lower.field(raw, "index")
    return m.Index(lower.field(raw, "argument"), key)


def _cast(lower: Reader, raw: Raw) -> m.Node:
    kind, value = lower.type_in(raw.child_by_field_name("type")), lower.field(raw, "value")
    if kind.is_plain and kind.name == "void":
        return m.Opaque("discarded", [value])
    return converted(kind, value, raw)


def _size(lower: Reader, raw: Raw) -> m.Node:
    """Its operand does not run. A variable in it is kept, since it is not unused."""
    value = lower.optional(raw, "value")
    while isinstance(value, (m.Index, m.Member)):
        value = value.owner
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
    "number_literal": _number,
    "char_literal": character,
    **dict.fromkeys(("string_literal", "raw_string_literal", "concatenated_string"), _string),
    **dict.fromkeys(
        ("parenthesized_expression", "user_defined_literal", "extension_expression"), Reader.inner
    ),
    "condition_clause": _condition,
    "binary_expression": _binary,
    "unary_expression": _unary,
    "update_expression": shared.update,
    "assignment_expression": _assignment,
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
