"""Lower C#'s control flow, its patterns, and the switches that are made of them."""

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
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
from aigi_analyzers.languages.treesitter.expressions import as_target
from aigi_analyzers.languages.treesitter.objects import declared, type_test
from aigi_analyzers.languages.treesitter.statements import (
    arm_result,
    as_statement,
    block,
    counted_loop,
    if_chain,
    labelled,
    returned,
    while_loop,
)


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


def _test(lower: Lowering, raw: Raw) -> m.Node:
    value, pattern = lower.field(raw, "expression"), raw.child_by_field_name("pattern") or raw
    is_negated = pattern.type == "negated_pattern"
    if is_negated:
        pattern = pattern.named_children[-1]
    if pattern.type == "constant_pattern":
        return m.Compare(("!=" if is_negated else "==",), [value, lower.inner(pattern)])
    if pattern.type == "declaration_pattern":
        kind = type_name(pattern.child_by_field_name("type"))
        test = type_test(value, kind, pattern.child_by_field_name("name"), raw)
    else:
        test = m.Operator("instanceof", [value, lower.node(pattern)])
    return m.Operator("not", [placed(test, raw)]) if is_negated else test


def _type_test(lower: Lowering, raw: Raw) -> m.Node:
    kind = type_name(raw.child_by_field_name("right"))
    return type_test(lower.field(raw, "left"), kind, None, raw)


def _binding(lower: Lowering, raw: Raw) -> m.Node:
    """A pattern that may end in a name for what it matched."""
    name = raw.child_by_field_name("name")
    kind = raw.child_by_field_name("type")
    parts = lower.all(each for each in raw.named_children if each not in (name, kind))
    if name:
        parts.append(placed(m.Assign([declared(name)], None, annotation=type_of(raw)), raw))
    return m.Opaque("pattern", parts)


def _switch(lower: Lowering, raw: Raw) -> m.Node:
    sections = children(raw.child_by_field_name("body"), "switch_section")
    return m.Switch(lower.field(raw, "value"), [_section(lower, each) for each in sections])


def _section(lower: Lowering, raw: Raw) -> m.Case:
    colon = next((each.start_byte for each in raw.children if each.type == ":"), raw.start_byte)
    body = lower.statements(each for each in raw.named_children if each.start_byte > colon)
    if has_token(raw, "default"):
        return placed(m.Case(None, None, body, is_default=True), raw)
    guard = child(raw, "when_clause")
    return placed(m.Case(lower.first(raw), guard and lower.node(guard), body), raw)


def _value_switch(lower: Lowering, raw: Raw) -> m.Node:
    cases = []
    for arm in children(raw, "switch_expression_arm"):
        parts, guard = parts_of(lower, arm), child(arm, "when_clause")
        is_default = parts[0].type == "discard" and guard is None
        test = None if is_default else lower.node(parts[0])
        body = arm_result(lower.node(parts[-1]))
        cases.append(placed(m.Case(test, guard and lower.node(guard), body, is_default), arm))
    return m.Switch(lower.inner(raw), cases)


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
    "is_pattern_expression": _test,
    "is_expression": _type_test,
    **dict.fromkeys(("declaration_pattern", "recursive_pattern", "var_pattern"), _binding),
    **dict.fromkeys(("constant_pattern", "when_clause"), Lowering.inner),
    # The name of a property stands before its pattern, and is no variable.
    "subpattern": lambda lower, raw: lower.node(raw.named_children[-1]),
    "switch_statement": _switch,
    "switch_expression": _value_switch,
}
