"""Lower Java's classes, members, variables and imports, with their modifiers and annotations."""

import re

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.java.grammar import bases_of, type_name, type_of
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
    ARRAY,
    declared,
    field,
    flattened,
    local,
    signatures_in,
)
from aigi_analyzers.languages.treesitter.statements import doc_before, returned
from aigi_analyzers.source import SCAFFOLD

_ANNOTATIONS = ("annotation", "marker_annotation")
# They speak to the compiler, and change nothing of what runs.
_FOR_THE_COMPILER = ("Override", "SuppressWarnings", "SafeVarargs", "FunctionalInterface")
# By custom such a class answers every event with nothing, for subclasses to pick from.
_ADAPTER = re.compile(r"(?:Listener|Observer|Visitor)Adapt[eo]r$")


def words_of(raw: Raw) -> list[str]:
    modifiers = child(raw, "modifiers")
    return [each.type for each in modifiers.children if not each.is_named] if modifiers else []


def marks_of(raw: Raw) -> list[Raw]:
    return children(child(raw, "modifiers"), *_ANNOTATIONS)


def mark_name(mark: Raw) -> str:
    return text_of(mark.child_by_field_name("name")).rpartition(".")[2]


def decorators_of(lower: Lowering, raw: Raw) -> list[m.Node]:
    return lower.all(each for each in marks_of(raw) if mark_name(each) not in _FOR_THE_COMPILER)


def _annotation(lower: Lowering, raw: Raw) -> m.Node:
    given = lower.listed(raw, "arguments")
    return m.Call(
        placed(m.Name(mark_name(raw)), raw),
        [each for each in given if not isinstance(each, m.Entry)],
        [each for each in given if isinstance(each, m.Entry)],
    )


def _option(lower: Lowering, raw: Raw) -> m.Node:
    key = placed(m.Literal(text_of(raw.child_by_field_name("key"))), raw)
    return m.Entry(key, lower.field(raw, "value"))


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
        modifiers=(*words_of(raw), *["record"] * (raw.type == "record_declaration")),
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


def _method(lower: Lowering, raw: Raw) -> m.Node:
    name = text_of(raw.child_by_field_name("name"))
    if raw.child_by_field_name("body") is None:
        return group([])
    if name == SCAFFOLD:
        return group(lower.block(raw, "body"))
    modifiers, result, body = _modifiers(raw), type_of(raw), lower.block(raw, "body")
    is_own = {"override", "virtual"}.isdisjoint(modifiers) and not bases_of(_owner_of(raw))
    results = (result,) if result and result != "void" else ()
    return m.Function(
        name,
        decorators_of(lower, raw),
        parameters=_parameters(lower, raw.child_by_field_name("parameters")),
        body=_admitted(body) if is_own else body,
        kind="method" if raw.parent and "body" in raw.parent.type else "function",
        modifiers=modifiers,
        promises_result=bool(results),
        doc=doc_before(raw),
        results=results,
    )


def _modifiers(method: Raw) -> tuple[str, ...]:
    words = [each for each in words_of(method) if each in ("static", "private")]
    words += ("override" for each in marks_of(method) if mark_name(each) == "Override")
    return (*words, "virtual") if _is_hook(method) else tuple(words)


def _admitted(body: list[m.Node]) -> list[m.Node]:
    """Where no interface forces a method on a class, refusing it is how Java spells a stub."""
    match body:
        case [m.Throw(m.Call(m.Name("UnsupportedOperationException"), []) as error)]:
            error.arguments.append(at(m.Literal("not implemented"), error.line))
    return body


def _owner_of(method: Raw) -> Raw:
    return (method.parent and method.parent.parent) or method


def _is_hook(method: Raw) -> bool:
    """Any method may be overridden. These are there to be."""
    owner = _owner_of(method)
    is_adapter = _ADAPTER.search(text_of(owner.child_by_field_name("name"))) is not None
    is_in_a_base = is_adapter or "abstract" in words_of(owner)
    return is_in_a_base or not {"default", "protected"}.isdisjoint(words_of(method))


def _lambda(lower: Lowering, raw: Raw) -> m.Node:
    body = raw.child_by_field_name("body")
    is_block = body is None or body.type == "block"
    return m.Function(
        "<anonymous>",
        parameters=_parameters(lower, raw.child_by_field_name("parameters")),
        body=lower.block(raw, "body") if is_block else [returned(lower.field(raw, "body"), raw)],
        kind="value",
    )


def _parameters(lower: Lowering, listed: Raw | None) -> list[m.Parameter]:
    if listed and listed.type == "identifier":
        return [_parameter(lower, listed)]
    every = children(listed, "identifier", "formal_parameter", "spread_parameter")
    return [_parameter(lower, each) for each in every]


def _parameter(lower: Lowering, raw: Raw) -> m.Parameter:
    name = (child(raw, "variable_declarator") or raw).child_by_field_name("name") or raw
    if raw.type == "spread_parameter":
        return placed(m.Parameter(declared(name), ARRAY, "rest"), raw)
    return placed(
        m.Parameter(declared(name), type_of(raw), decorators=decorators_of(lower, raw)), raw
    )


TABLE: Table = {
    **dict.fromkeys(_ANNOTATIONS, _annotation),
    "element_value_pair": _option,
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
    **dict.fromkeys(
        ("method_declaration", "constructor_declaration", "compact_constructor_declaration"),
        _method,
    ),
    "lambda_expression": _lambda,
}
