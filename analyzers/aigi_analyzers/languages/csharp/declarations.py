"""Lower C#'s namespaces, types, variables and imports."""

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.csharp.creations import typed
from aigi_analyzers.languages.csharp.functions import decorators_of, marks_of, words_of
from aigi_analyzers.languages.csharp.grammar import parts_of, type_name, type_of
from aigi_analyzers.languages.treesitter.dispatch import (
    Lowering,
    Table,
    child,
    children,
    group,
    has_token,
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
from aigi_analyzers.languages.treesitter.statements import block
from aigi_analyzers.languages.treesitter.targets import as_target
from aigi_analyzers.source import SCAFFOLD

NAMESPACES = ("namespace_declaration", "file_scoped_namespace_declaration")


def _namespace(lower: Lowering, raw: Raw) -> m.Node:
    name = raw.child_by_field_name("name")
    return group(lower.statements(each for each in raw.named_children if each != name))


def _class(lower: Lowering, raw: Raw) -> m.Node:
    """The parameters of a primary constructor are fields."""
    name, words = text_of(raw.child_by_field_name("name")), words_of(raw)
    given = [
        field(text_of(each.child_by_field_name("name")), None, type_of(each), each, is_final=True)
        for each in children(child(raw, "parameter_list"), "parameter")
    ]
    bases = [e for e in parts_of(lower, child(raw, "base_list")) if e.type != "argument_list"]
    return m.Class(
        "" if name == SCAFFOLD else name,
        decorators_of(lower, raw),
        [placed(m.Name(type_name(each)), each) for each in bases],
        [*given, *lower.block(raw, "body")],
        is_abstract=raw.type == "interface_declaration" or "abstract" in words,
        modifiers=tuple(words),
        signatures=signatures_in(raw.child_by_field_name("body")),
    )


def _constant(_: Lowering, raw: Raw) -> m.Node:
    return field(text_of(raw.child_by_field_name("name")), None, None, raw, is_final=True)


def _value_of(lower: Lowering, declarator: Raw, kind: str | None) -> m.Node | None:
    is_given = has_token(declarator, "=")
    return typed(lower.node(parts_of(lower, declarator)[-1]), kind) if is_given else None


def _fields(lower: Lowering, raw: Raw) -> m.Node:
    declaration = child(raw, "variable_declaration") or raw
    kind, words, marks = type_of(declaration), words_of(raw), marks_of(raw)
    is_final = "const" in words or "readonly" in words
    found = []
    for each in children(declaration, "variable_declarator"):
        name = text_of(each.child_by_field_name("name"))
        value = _value_of(lower, each, kind)
        found.append(
            field(name, value, kind, each, is_final=is_final, modifiers=words, marks=marks)
        )
    return group(found)


def _variables(lower: Lowering, raw: Raw) -> m.Node:
    found, kind = [], type_of(raw)
    for each in children(raw, "variable_declarator"):
        name = each.child_by_field_name("name")
        target = declared(name) if name else as_target(lower.inner(each), "declare")
        found.append(local(target, _value_of(lower, each, kind), kind, each))
    return flattened(found)


def _import(_: Lowering, raw: Raw) -> m.Node:
    target, alias = raw.named_children[-1], raw.child_by_field_name("name")
    path = "".join(text_of(target).split())
    if alias and has_token(raw, "="):
        return m.Import(path, {text_of(alias): type_name(target)})
    return m.Import(path, members=("*",))


TABLE: Table = {
    **dict.fromkeys(NAMESPACES, _namespace),
    **dict.fromkeys(
        """class_declaration struct_declaration record_declaration interface_declaration
        enum_declaration""".split(),
        _class,
    ),
    **dict.fromkeys(
        ("declaration_list", "enum_member_declaration_list", "global_statement"), block
    ),
    "enum_member_declaration": _constant,
    **dict.fromkeys(("field_declaration", "event_field_declaration"), _fields),
    "variable_declaration": _variables,
    "using_directive": _import,
}
