"""Lower C#'s patterns, and the switches that are made of them."""

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.csharp.grammar import parts_of, type_name, type_of
from aigi_analyzers.languages.treesitter.dispatch import (
    Lowering,
    Table,
    child,
    children,
    has_token,
    placed,
)
from aigi_analyzers.languages.treesitter.objects import declared, type_test
from aigi_analyzers.languages.treesitter.switches import arm_result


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
    "is_pattern_expression": _test,
    "is_expression": _type_test,
    **dict.fromkeys(("declaration_pattern", "recursive_pattern", "var_pattern"), _binding),
    **dict.fromkeys(("constant_pattern", "when_clause"), Lowering.inner),
    # The name of a property stands before its pattern, and is no variable.
    "subpattern": lambda lower, raw: lower.node(raw.named_children[-1]),
    "switch_statement": _switch,
    "switch_expression": _value_switch,
}
