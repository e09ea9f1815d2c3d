"""Lower C#'s names, literals, calls and operators."""

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.csharp.grammar import parts_of, type_name, type_of
from aigi_analyzers.languages.treesitter.dispatch import (
    Lowering,
    Table,
    children,
    has_token,
    placed,
    text_of,
)
from aigi_analyzers.languages.treesitter.expressions import (
    assignment,
    conditional,
    identifier,
    infix,
    prefix,
    update,
)
from aigi_analyzers.languages.treesitter.literals import character, formatted, number, text_piece
from aigi_analyzers.languages.treesitter.nodes import implied
from aigi_analyzers.languages.treesitter.objects import declared, local
from aigi_analyzers.languages.treesitter.targets import as_target
from aigi_analyzers.regexes import regex

_SLOT = regex(r"\{\{|\{\d+[^{}]*\}")
_NAMESPACE = regex(
    rb"(?:global::)?System(?:\.(?:IO|Text|Json|RegularExpressions|Linq|Net|Http|Data|SqlClient|Web"
    rb"|Xml|Diagnostics|Collections|Generic|Security|Cryptography|Threading|Tasks|Reflection))*"
)
# These are given the text and the values of an interpolation apart, and make parameters of them.
_TAKES_HOLES = regex(r"(?:FromSql|ExecuteSql|SqlQuery)(?:Interpolated)?(?:Async)?")
_TEXT_PIECES = ("string_literal_content", "escape_sequence", "raw_string_content", "string_content")
# Stands for what precedes `?.` while the rest of the chain is lowered.
_HOLE: m.OpaqueKind = "receiver"


def call_with(lower: Lowering, callee: m.Node, listed: Raw | None) -> m.Call:
    call = m.Call(callee, [])
    for each in children(listed, "argument", "attribute_argument"):
        value, name = _argument(lower, each), each.child_by_field_name("name")
        if name:
            call.keywords.append(
                placed(m.Entry(placed(m.Literal(text_of(name)), name), value), each)
            )
        else:
            call.arguments.append(value)
    return call


def _argument(lower: Lowering, raw: Raw) -> m.Node:
    """A variable that is passed by `out` or `ref` may come back with any value."""
    value = next(iter(lower.all(parts_of(lower, raw)[-1:])), None) or placed(
        m.Opaque("missing"), raw
    )
    if not (isinstance(value, m.Name) and value.use == "read" and has_token(raw, "out", "ref")):
        return value
    target = placed(m.Name(value.name, "write"), raw)
    given = placed(m.Opaque("reference", [value] if has_token(raw, "ref") else []), raw)
    return placed(m.Assign([target], given), raw)


def _call(lower: Lowering, raw: Raw) -> m.Node:
    call = call_with(lower, lower.field(raw, "function"), raw.child_by_field_name("arguments"))
    match call:
        case m.Call(m.Name("nameof"), [m.Name(name) | m.Member(_, name)]):
            return m.Literal(name)
        case m.Call(m.Member(m.Name("string" | "String"), "Format"), [m.Literal(str(text)), *rest]):
            return formatted(text, rest, raw, _SLOT)
        case m.Call(m.Member(_, name), [m.Template(parts)]) if _TAKES_HOLES.fullmatch(name):
            call.arguments = parts
    return call


def _member(lower: Lowering, raw: Raw) -> m.Node:
    name, owner = type_name(raw.child_by_field_name("name")), raw.child_by_field_name("expression")
    if owner and owner.end_byte - owner.start_byte < 60 and _NAMESPACE.fullmatch(owner.text or b""):
        return m.Name(name)
    return m.Member(lower.field(raw, "expression"), name)


def _indexed(lower: Lowering, owner: m.Node, listed: Raw | None, raw: Raw) -> m.Node:
    """`a[i, j]` is `a[i][j]`."""
    for each in children(listed, "argument"):
        owner = placed(m.Index(owner, _argument(lower, each)), raw)
    return owner


def _element(lower: Lowering, raw: Raw) -> m.Node:
    return _indexed(
        lower, lower.field(raw, "expression"), raw.child_by_field_name("subscript"), raw
    )


def _optional_chain(lower: Lowering, raw: Raw) -> m.Node:
    owner, chain = lower.field(raw, "condition"), lower.node(parts_of(lower, raw)[-1])
    link = chain
    while isinstance(link, (m.Member, m.Index, m.Call)):
        inner = link.callee if isinstance(link, m.Call) else link.owner
        if isinstance(inner, m.Opaque) and inner.kind == _HOLE and not isinstance(link, m.Call):
            link.owner, link.optional = owner, True
            return chain
        link = inner
    return m.Opaque("optional", [owner, chain])


def _bound_member(_: Lowering, raw: Raw) -> m.Node:
    return m.Member(placed(m.Opaque(_HOLE), raw), type_name(raw.child_by_field_name("name")))


def _prefix(lower: Lowering, raw: Raw) -> m.Node:
    if has_token(raw, "++", "--"):
        return update(lower, raw)
    if has_token(raw, "&", "*"):
        return lower.inner(raw)
    return m.Operator("-", [lower.inner(raw)]) if has_token(raw, "^") else prefix(lower, raw)


def _assignment(lower: Lowering, raw: Raw) -> m.Node:
    node = assignment(lower, raw)
    match node:
        case m.Assign([m.Name("_")], m.Node() as value):
            return m.Opaque("discard", [value])
        case m.Assign([m.Assign([target])]):
            node.targets = [target]
        case m.Assign([m.Collection(_, items)]):
            # `(int a, var b) = pair` declares, where `(a, b) = pair` only writes.
            items[:] = (each.targets[0] if isinstance(each, m.Assign) else each for each in items)
    return node


def _declaration(lower: Lowering, raw: Raw) -> m.Node:
    """`out int n`, or `var (a, b)`."""
    if name := raw.child_by_field_name("name"):
        return local(declared(name), placed(m.Opaque("reference"), raw), type_of(raw), raw)
    return m.Assign([as_target(lower.node(raw.named_children[-1]), "declare")], None)


def _interpolated(lower: Lowering, raw: Raw) -> m.Node:
    parts = [
        placed(m.Literal(text_piece(each)), each)
        if each.type in _TEXT_PIECES
        else next(iter(lower.all(parts_of(lower, each)[1:2])), None)
        for each in children(raw, "interpolation", *_TEXT_PIECES)
    ]
    return m.Template([each for each in parts if each])


def _cast(lower: Lowering, raw: Raw) -> m.Node:
    """A cast is its operand, unless it decides that a number is what goes into a text."""
    value = lower.field(raw, "value")
    is_whole = text_of(raw.child_by_field_name("type")) in ("int", "long", "short", "byte")
    if is_whole and raw.parent and raw.parent.type == "interpolation":
        return implied("Convert.ToInt64", [value], raw)
    return value


def _tuple(lower: Lowering, raw: Raw) -> m.Node:
    return m.Collection("tuple", lower.all(parts_of(lower, raw)))


def _range(lower: Lowering, raw: Raw) -> m.Node:
    ends = lower.all(raw.named_children)
    return m.Slice(None, *ends) if raw.children[0].type == ".." else m.Slice(*ends)


TABLE: Table = {
    **dict.fromkeys(("identifier", "this", "base", "predefined_type"), identifier),
    **dict.fromkeys(
        ("generic_name", "qualified_name", "alias_qualified_name", "array_type", "nullable_type"),
        lambda _, raw: m.Name(type_name(raw)),
    ),
    "boolean_literal": lambda _, raw: m.Literal(raw.text == b"true"),
    "null_literal": lambda _, __: m.Literal(None),
    **dict.fromkeys(("integer_literal", "real_literal"), number),
    "character_literal": character,
    **dict.fromkeys(
        ("string_literal", "verbatim_string_literal", "raw_string_literal"),
        lambda _, raw: m.Literal("".join(map(text_piece, children(raw, *_TEXT_PIECES)))),
    ),
    "interpolated_string_expression": _interpolated,
    "invocation_expression": _call,
    "argument": _argument,
    "member_access_expression": _member,
    "element_access_expression": _element,
    "conditional_access_expression": _optional_chain,
    "member_binding_expression": _bound_member,
    "element_binding_expression": lambda lower, raw: _indexed(
        lower, placed(m.Opaque(_HOLE), raw), raw, raw
    ),
    "range_expression": _range,
    "binary_expression": infix,
    "prefix_unary_expression": _prefix,
    "postfix_unary_expression": lambda lower, raw: (
        lower.inner(raw) if has_token(raw, "!") else update(lower, raw)
    ),
    "assignment_expression": _assignment,
    "declaration_expression": _declaration,
    "conditional_expression": conditional,
    "await_expression": lambda lower, raw: m.Await(lower.inner(raw)),
    "throw_expression": lambda lower, raw: m.Throw(lower.first(raw)),
    **dict.fromkeys(
        ("tuple_expression", "tuple_pattern", "parenthesized_variable_designation"), _tuple
    ),
    "cast_expression": _cast,
    **dict.fromkeys(
        ("parenthesized_expression", "as_expression", "checked_expression", "ref_expression"),
        Lowering.inner,
    ),
}
