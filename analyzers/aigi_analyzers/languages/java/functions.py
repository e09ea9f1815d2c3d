"""Lower Java's methods, lambdas and their parameters."""

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.java.marks import decorators_of, mark_name, marks_of, words_of
from aigi_analyzers.languages.java.types import bases_of, type_of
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
from aigi_analyzers.languages.treesitter.objects import ARRAY, declared
from aigi_analyzers.languages.treesitter.statements import doc_before
from aigi_analyzers.languages.treesitter.switches import returned
from aigi_analyzers.regexes import regex
from aigi_analyzers.source import SCAFFOLD

# By custom such a class answers every event with nothing, for subclasses to pick from.
_ADAPTER = regex(r"(?:Listener|Observer|Visitor)Adapt[eo]r$")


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
    **dict.fromkeys(
        ("method_declaration", "constructor_declaration", "compact_constructor_declaration"),
        _method,
    ),
    "lambda_expression": _lambda,
}
