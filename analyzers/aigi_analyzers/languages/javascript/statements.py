"""Lower JavaScript's control flow."""

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.treesitter.dispatch import (
    Lowering,
    Table,
    group,
    has_token,
    placed,
    text_of,
)
from aigi_analyzers.languages.treesitter.expressions import as_target
from aigi_analyzers.languages.treesitter.statements import block, if_chain, while_loop


def _expression(lower: Lowering, raw: Raw) -> m.Node:
    node = lower.inner(raw)
    # A directive such as "use strict".
    return group([]) if isinstance(node, m.Literal) and isinstance(node.value, str) else node


def _counted(lower: Lowering, raw: Raw) -> m.Node:
    start = (part for part in raw.children_by_field_name("initializer") if part.is_named)
    return m.Loop(
        "counted",
        start=lower.statements(start),
        test=lower.optional(raw, "condition"),
        body=lower.block(raw, "body"),
        step=lower.optional(raw, "increment"),
    )


def _each(lower: Lowering, raw: Raw) -> m.Node:
    declares = has_token(raw, "const", "let", "var", "using")
    return m.Loop(
        "each",
        iterable=lower.field(raw, "right"),
        target=as_target(lower.field(raw, "left"), "declare" if declares else "write"),
        body=lower.block(raw, "body"),
        over_keys=has_token(raw, "in"),
    )


def _switch(lower: Lowering, raw: Raw) -> m.Node:
    body = raw.child_by_field_name("body")
    cases = []
    for each in body.named_children if body else []:
        if each.type in ("switch_case", "switch_default"):
            test = lower.optional(each, "value")
            cases.append(placed(m.Case(test, None, lower.block(each, "body"), test is None), each))
    return m.Switch(lower.field(raw, "value"), cases)


def _try(lower: Lowering, raw: Raw) -> m.Node:
    handlers = []
    if catch := raw.child_by_field_name("handler"):
        error = lower.optional(catch, "parameter")
        handler = m.Handler([], error and as_target(error, "declare"), lower.block(catch, "body"))
        handlers.append(placed(handler, catch))
    final = raw.child_by_field_name("finalizer")
    return m.Try(lower.block(raw, "body"), handlers, None, final and lower.block(final, "body"))


def _jump(_: Lowering, raw: Raw) -> m.Node:
    label = text_of(raw.child_by_field_name("label")) or None
    return m.Jump("break" if raw.type == "break_statement" else "continue", label)


TABLE: Table = {
    "expression_statement": _expression,
    "statement_block": block,
    "labeled_statement": lambda lower, raw: m.Scoped([], lower.block(raw, "body")),
    "if_statement": if_chain,
    "for_statement": _counted,
    "for_in_statement": _each,
    **dict.fromkeys(("while_statement", "do_statement"), while_loop),
    "switch_statement": _switch,
    "try_statement": _try,
    "return_statement": lambda lower, raw: m.Return(lower.first(raw)),
    "throw_statement": lambda lower, raw: m.Throw(lower.first(raw)),
    **dict.fromkeys(("break_statement", "continue_statement"), _jump),
}
