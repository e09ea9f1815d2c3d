"""Lower Java's classes, variables and imports."""

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.java.marks import decorators_of, mark_name, marks_of, words_of
from aigi_analyzers.languages.java.types import bases_of, type_name, type_of
from aigi_analyzers.languages.parsed import at
from aigi_analyzers.languages.treesitter.dispatch import (
    Lowering,
    Table,
    child,
    children,
    group,
    placed,
    text_of,
)
from aigi_analyzers.languages.treesitter.objects import (
    declared,
    field,
    flattened,
    local,
    signatures_in,
)
from aigi_analyzers.source import SCAFFOLD


def _class(lower: Lowering, raw: Raw) -> m.Node:
    name = text_of(raw.child_by_field_name("name"))
    components = [
        field(text_of(each.child_by_field_name("name")), None, type_of(each), each, is_final=True)
        for each in children(raw.child_by_field_name("parameters"), "formal_parameter")
    ]
    bases: list[m.Node] = [placed(m.Name(type_name(each)), each) for each in bases_of(raw)]
    if raw.type == "enum_declaration":
        bases.append(at(m.Name("Enum"), raw.start_point.row + 1))
    return m.Class(
        "" if name == SCAFFOLD else name,
        decorators_of(lower, raw),
        bases,
        [*components, *members_of(lower, raw.child_by_field_name("body"))],
        is_abstract=raw.type == "interface_declaration" or "abstract" in words_of(raw),
        modifiers=tuple(words_of(raw)),
        signatures=signatures_in(raw.child_by_field_name("body")),
    )


def members_of(lower: Lowering, body: Raw | None) -> list[m.Node]:
    members: list[m.Node] = []
    for each in body.named_children if body else ():
        if each.type in ("block", "static_initializer"):
            runs = lower.statements(each.named_children)
            block = m.Function("<static>", body=runs, kind="initialiser")
            block.modifiers = ("static",) * (each.type == "static_initializer")
            members.append(placed(block, each))
        elif each.type == "enum_body_declarations":
            members += members_of(lower, each)
        else:
            members += lower.statements([each])
    return members


def _constant(lower: Lowering, raw: Raw) -> m.Node:
    name = text_of(raw.child_by_field_name("name"))
    given, body = lower.listed(raw, "arguments"), raw.child_by_field_name("body")
    value = placed(m.Collection("tuple", given), raw) if given else None
    own = [placed(m.Class(name, [], [], members_of(lower, body)), raw)] if body else []
    return group([field(name, value, None, raw, is_final=True), *own])


def _variables(lower: Lowering, raw: Raw) -> m.Node:
    found = []
    for each in raw.children_by_field_name("declarator"):
        name = each.child_by_field_name("name") or each
        value, kind = lower.optional(each, "value"), type_of(raw, each)
        if raw.type == "local_variable_declaration":
            found.append(local(declared(name), value, kind, each))
        else:
            words, marks = words_of(raw), map(mark_name, marks_of(raw))
            is_final = raw.type == "constant_declaration" or "final" in words
            found.append(
                field(
                    text_of(name),
                    value,
                    kind,
                    each,
                    is_final=is_final,
                    modifiers=words,
                    marks=marks,
                )
            )
    return flattened(found)


def _import(_: Lowering, raw: Raw) -> m.Node:
    """A class goes by its bare name, as it does where it is a variable's type."""
    path = "".join(text_of(child(raw, "scoped_identifier", "identifier")).split())
    if child(raw, "asterisk"):
        return m.Import(path, members=("*",))
    owner, _dot, name = path.rpartition(".")
    if any(each.type == "static" for each in raw.children):
        return m.Import(owner, {name: f"{owner.rpartition('.')[2]}.{name}"}, (name,))
    return m.Import(path, {name: name})


TABLE: Table = {
    **dict.fromkeys(
        """class_declaration interface_declaration enum_declaration record_declaration
        annotation_type_declaration""".split(),
        _class,
    ),
    "class_body": lambda lower, raw: m.Class("", [], [], members_of(lower, raw)),
    "enum_constant": _constant,
    **dict.fromkeys(
        ("local_variable_declaration", "field_declaration", "constant_declaration"), _variables
    ),
    "import_declaration": _import,
}
