"""Lower classes, structures and namespaces."""

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.c.reader import Reader, Readers
from aigi_analyzers.languages.c.signatures import note_signature
from aigi_analyzers.languages.c.types import Type, declared, path_of
from aigi_analyzers.languages.parsed import at
from aigi_analyzers.languages.treesitter.dispatch import children, group, placed, text_of
from aigi_analyzers.languages.treesitter.statements import block
from aigi_analyzers.source import SCAFFOLD

_CODE = ("function_definition", "template_declaration")


def _class(lower: Reader, raw: Raw) -> m.Node:
    if (body := raw.child_by_field_name("body")) is None:
        return group([])
    name = path_of(raw.child_by_field_name("name"))[-1]
    with lower.scope(lower.fields.setdefault(name, {})):
        # A method sees the members that are declared below it.
        for each in children(body, "function_definition"):
            note_signature(lower, declared(each.child_by_field_name("declarator"), Type()))
        members = _members(lower, body.named_children, is_private=raw.type == "class_specifier")
    return m.Class("" if name == SCAFFOLD else name, [], _bases(raw), members)


def _members(lower: Reader, parts: list[Raw], *, is_private: bool) -> list[m.Node]:
    fields = {each.id: lower.statements([each]) for each in parts if each.type not in _CODE}
    members: list[m.Node] = []
    for each in parts:
        if each.type == "access_specifier":
            is_private = text_of(each) == "private"
        found = fields[each.id] if each.id in fields else lower.statements([each])
        members += [_as_member(one, each, is_private=is_private) for one in found]
    return members


def _as_member(node: m.Node, raw: Raw, *, is_private: bool) -> m.Node:
    if isinstance(node, m.Function) and raw.type != "friend_declaration":
        node.kind = "method"
        node.modifiers += ("private",) * is_private
    return node


def _bases(raw: Raw) -> list[m.Node]:
    clauses = (each for each in raw.children if each.type == "base_class_clause")
    return [
        placed(m.Name(path_of(base)[-1]), base)
        for clause in clauses
        for base in clause.named_children
        if base.type not in ("access_specifier", "comment")
    ]


def with_methods_inside(statements: list[m.Node], lower: Reader) -> list[m.Node]:
    """Move each `Type::method` into its class, or into one that stands in for its header."""
    classes = {each.name: each for each in statements if isinstance(each, m.Class)}
    kept = []
    for each in statements:
        if not (isinstance(each, m.Function) and (name := lower.owners.get(each))):
            kept.append(each)
            continue
        if name not in classes:
            elsewhere = at(m.Opaque("declared elsewhere"), each.line)
            classes[name] = at(m.Class(name, [], [elsewhere], []), each.line)
            kept.append(classes[name])
        classes[name].body.append(each)
        at(classes[name], classes[name].line, max(classes[name].end_line, each.end_line))
    return kept


def _namespace(lower: Reader, raw: Raw) -> m.Node:
    lower.namespaces |= set(text_of(raw.child_by_field_name("name")).split("::")) - {"std", ""}
    return group(lower.block(raw, "body"))


def _namespace_alias(_: Reader, raw: Raw) -> m.Node:
    name, whole = text_of(raw.named_children[0]), text_of(raw.named_children[-1])
    dotted = whole.removeprefix("std::").replace("::", ".")
    return m.Import(dotted, {name: dotted}, deferred=True)


TABLE: Readers = {
    **dict.fromkeys(("class_specifier", "struct_specifier", "union_specifier"), _class),
    "namespace_definition": _namespace,
    "namespace_alias_definition": _namespace_alias,
    "linkage_specification": lambda lower, raw: group(lower.block(raw, "body")),
    **dict.fromkeys(("declaration_list", "template_declaration"), block),
    "friend_declaration": lambda lower, raw: group(
        lower.statements(each for each in raw.named_children if each.type in _CODE)
    ),
    "using_declaration": lambda _, __: group([]),
}
