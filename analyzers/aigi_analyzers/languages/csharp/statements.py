"""Lower C#'s control flow."""

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.csharp.grammar import parts_of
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
from aigi_analyzers.languages.treesitter.objects import declared
from aigi_analyzers.languages.treesitter.statements import (
    block,
    counted_loop,
    if_chain,
    labelled,
    while_loop,
)
from aigi_analyzers.languages.treesitter.switches import as_statement, returned
from aigi_analyzers.languages.treesitter.targets import as_target


def _each(lower: Lowering, raw: Raw) -> m.Node:
    target = lower.field(raw, "left")
    return m.Loop(
        "each",
        iterable=lower.field(raw, "right"),
        target=as_target(target.targets[0] if isinstance(target, m.Assign) else target, "declare"),
        body=lower.block(raw, "body"),
    )


def _declaration(lower: Lowering, raw: Raw) -> m.Node:
    """`using var` releases at the end of the block, which needs no nesting to be known."""
    variables = lower.statements(raw.named_children)
    return m.Scoped(variables, []) if has_token(raw, "using") else group(variables)


def _scoped(lower: Lowering, raw: Raw) -> m.Node:
    *held, body = parts_of(lower, raw) or [raw]
    return m.Scoped(lower.statements(held), lower.statements([body] if body != raw else []))


def _try(lower: Lowering, raw: Raw) -> m.Node:
    handlers = [_handler(lower, each) for each in children(raw, "catch_clause")]
    final = child(raw, "finally_clause")
    last = final and lower.statements(final.named_children)
    return m.Try(lower.block(raw, "body"), handlers, None, last)


def _handler(lower: Lowering, raw: Raw) -> m.Handler:
    """A filter narrows what is caught, and so stands in the place of the type."""
    caught, narrowed = child(raw, "catch_declaration"), child(raw, "catch_filter_clause")
    name = caught and caught.child_by_field_name("name")
    errors = [lower.field(caught, "type")] if caught else []
    if narrowed:
        errors = [placed(m.Opaque("filter", [*errors, lower.inner(narrowed)]), narrowed)]
    return placed(m.Handler(errors, name and declared(name), lower.block(raw, "body")), raw)


def _yield(lower: Lowering, raw: Raw) -> m.Node:
    if has_token(raw, "break"):
        return group([placed(m.Yield(None), raw), placed(m.Return(None), raw)])
    return m.Yield(lower.inner(raw))


TABLE: Table = {
    "expression_statement": lambda lower, raw: as_statement(lower.inner(raw)),
    "local_declaration_statement": _declaration,
    **dict.fromkeys(("block", "checked_statement", "unsafe_statement"), block),
    "labeled_statement": lambda lower, raw: labelled(lower.statements(raw.named_children[1:]), raw),
    "if_statement": if_chain,
    "for_statement": counted_loop,
    "foreach_statement": _each,
    **dict.fromkeys(("while_statement", "do_statement"), while_loop),
    "try_statement": _try,
    **dict.fromkeys(("using_statement", "lock_statement", "fixed_statement"), _scoped),
    "return_statement": lambda lower, raw: returned(lower.first(raw), raw),
    "throw_statement": lambda lower, raw: m.Throw(lower.first(raw)),
    "yield_statement": _yield,
    "break_statement": lambda _, __: m.Jump("break"),
    "continue_statement": lambda _, __: m.Jump("continue"),
    "goto_statement": lambda _, raw: m.Jump(
        "goto", text_of(raw.named_child(0)) if raw.named_child_count else "default"
    ),
}
