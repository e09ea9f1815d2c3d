"""Lower C#'s names, literals, calls and operators, what makes objects, and LINQ's queries."""

import re

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.csharp.grammar import parts_of, type_name, type_of
from aigi_analyzers.languages.parsed import at
from aigi_analyzers.languages.treesitter.dispatch import (
    Lowering,
    Table,
    child,
    children,
    has_token,
    placed,
    text_of,
)
from aigi_analyzers.languages.treesitter.expressions import (
    as_target,
    assignment,
    character,
    conditional,
    formatted,
    identifier,
    infix,
    name_of,
    number,
    prefix,
    text_piece,
    update,
)
from aigi_analyzers.languages.treesitter.nodes import entry, implied, method
from aigi_analyzers.languages.treesitter.objects import allocation, declared, local

_SLOT = re.compile(r"\{\{|\{\d+[^{}]*\}")
_NAMESPACE = re.compile(
    rb"(?:global::)?System(?:\.(?:IO|Text|Json|RegularExpressions|Linq|Net|Http|Data|SqlClient|Web"
    rb"|Xml|Diagnostics|Collections|Generic|Security|Cryptography|Threading|Tasks|Reflection))*"
)
# These are given the text and the values of an interpolation apart, and make parameters of them.
_TAKES_HOLES = re.compile(r"(?:FromSql|ExecuteSql|SqlQuery)(?:Interpolated)?(?:Async)?")
_TEXT_PIECES = ("string_literal_content", "escape_sequence", "raw_string_content", "string_content")
# Stands for what precedes `?.` while the rest of the chain is lowered.
_HOLE: m.OpaqueKind = "receiver"
_UNNAMED = "new"
_INITIALISER = "initializer_expression"


def call_with(lower: Lowering, callee: m.Node, listed: Raw | None) -> m.Call:
    call = m.Call(callee, [])
    given = [
        (e, e.child_by_field_name("name"))
        for e in children(listed, "argument", "attribute_argument")
    ]
    # A named argument before an unnamed one stands in its own position.
    positional = max((n for n, (_, name) in enumerate(given, 1) if not name), default=0)
    for place, (each, name) in enumerate(given):
        value = _argument(lower, each)
        if name and place >= positional:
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


def _query(lower: Lowering, raw: Raw) -> m.Node:
    """Only `from` repeats: a join or a grouping hashes its keys."""
    loops: list[m.Loop] = []
    results: list[m.Node] = []
    for clause in parts_of(lower, raw):
        if clause.type == "from_clause":
            loops.append(_source(lower, clause))
        elif clause.type == "where_clause" and loops:
            loops[-1].filters.append(lower.inner(clause))
        elif clause.type == "identifier":
            results.append(declared(clause))
        else:
            results.append(lower.node(clause))
    inner = results[0] if len(results) == 1 else placed(m.Opaque("clauses", results), raw)
    for loop in reversed(loops):
        loop.body, inner = [inner], at(loop, loop.line, inner.end_line)
    stream = placed(m.Collection("stream", [inner]), raw)
    if child(raw, "order_by_clause"):
        return method(stream, "OrderBy", [], raw)
    return stream


def _source(lower: Lowering, raw: Raw) -> m.Loop:
    items = lower.node(parts_of(lower, raw)[-1])
    item = declared(raw.child_by_field_name("name") or raw)
    return placed(m.Loop("comprehension", iterable=items, target=item), raw)


def _binding(lower: Lowering, raw: Raw) -> m.Node:
    """`let` and `join` bring in one more name."""
    name = raw.child_by_field_name("name") or raw
    given = lower.all(each for each in parts_of(lower, raw) if each.start_byte > name.start_byte)
    return m.Assign([declared(name)], placed(m.Opaque("clause", given), raw))


def typed(value: m.Node | None, kind: str | None) -> m.Node | None:
    """`new()` makes the type that its variable is declared with."""
    if kind and isinstance(value, m.Call) and getattr(value.callee, "name", "") == _UNNAMED:
        value.callee = at(m.Name(kind), value.line)
    return value


def _object(lower: Lowering, raw: Raw) -> m.Node:
    """Properties that are set at once are keywords, and the first items one more argument."""
    made = placed(m.Name(type_name(raw.child_by_field_name("type")) or _UNNAMED), raw)
    call = call_with(lower, made, child(raw, "argument_list"))
    call.constructs = True
    items = []
    for each in parts_of(lower, child(raw, _INITIALISER)):
        key = each.child_by_field_name("left") if each.type == "assignment_expression" else None
        if key and key.type == "identifier":
            call.keywords.append(entry(text_of(key), lower.field(each, "right"), each))
        else:
            items.append(_item(lower, each, key))
    if items:
        is_keyed = all(isinstance(each, m.Entry) for each in items)
        call.arguments.append(placed(m.Collection("map" if is_keyed else "list", items), raw))
    return call


def _item(lower: Lowering, raw: Raw, key: Raw | None) -> m.Node:
    if key:
        return placed(m.Entry(lower.inner(key), lower.field(raw, "right")), raw)
    item = lower.node(raw)
    if raw.type == _INITIALISER and isinstance(item, m.Collection) and len(item.items) == 2:
        return placed(m.Entry(*item.items), raw)
    return item


def _initialiser(lower: Lowering, raw: Raw) -> m.Node:
    """Within another initialiser, `{ Name = value }` sets a property and no variable."""
    items = [
        entry(name_of(each.targets[0]), each.value, raw)
        if isinstance(each, m.Assign) and each.value and each.operator == "="
        else each
        for each in lower.all(parts_of(lower, raw))
    ]
    return m.Collection("list", items)


def _anonymous(lower: Lowering, raw: Raw) -> m.Node:
    entries: list[m.Node] = []
    name = ""
    for each in parts_of(lower, raw):
        if each.next_sibling and each.next_sibling.type == "=":
            name = text_of(each)
        else:
            value = lower.node(each)
            entries.append(entry(name or name_of(value), value, each))
            name = ""
    return m.Collection("map", entries)


def _array(lower: Lowering, raw: Raw) -> m.Node:
    if items := child(raw, _INITIALISER):
        return lower.node(items)
    lengths: list[m.Node] = []
    kind = raw.child_by_field_name("type")
    while kind and kind.type == "array_type":
        lengths[:0] = lower.all(parts_of(lower, kind.child_by_field_name("rank")))
        kind = kind.child_by_field_name("type")
    return allocation(lengths, raw)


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
    "query_expression": _query,
    "join_into_clause": lambda _, raw: declared(raw.named_children[-1]),
    "select_clause": Lowering.inner,
    **dict.fromkeys(("let_clause", "join_clause"), _binding),
    **dict.fromkeys(("object_creation_expression", "implicit_object_creation_expression"), _object),
    "anonymous_object_creation_expression": _anonymous,
    **dict.fromkeys(
        """array_creation_expression implicit_array_creation_expression stackalloc_expression
        implicit_stackalloc_expression""".split(),
        _array,
    ),
    _INITIALISER: _initialiser,
    "collection_expression": lambda lower, raw: m.Collection("list", lower.all(raw.named_children)),
    **dict.fromkeys(("collection_element", "expression_element"), Lowering.inner),
    "spread_element": lambda lower, raw: m.Operator("spread", [lower.inner(raw)]),
    "with_initializer": _anonymous,
}
