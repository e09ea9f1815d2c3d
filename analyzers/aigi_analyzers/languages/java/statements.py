"""Lower Java's control flow."""

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.java.grammar import type_of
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
from aigi_analyzers.languages.treesitter.objects import declared, local
from aigi_analyzers.languages.treesitter.statements import (
    arm_result,
    as_statement,
    block,
    counted_loop,
    ended,
    if_chain,
    returned,
    while_loop,
)

_GROUP = "switch_block_statement_group"
_HOLDS_STATEMENTS = ("_statement", "block", "program", "_body", "_group", "ERROR")


def _each(lower: Lowering, raw: Raw) -> m.Node:
    return m.Loop(
        "each",
        iterable=lower.field(raw, "value"),
        target=declared(raw.child_by_field_name("name") or raw),
        body=lower.block(raw, "body"),
    )


def _switch(lower: Lowering, raw: Raw) -> m.Node:
    holder = raw.parent.type if raw.parent else ""
    is_given = holder in ("return_statement", "yield_statement", "throw_statement")
    gives_value = is_given or not holder.endswith(_HOLDS_STATEMENTS)
    cases = []
    for arm in children(raw.child_by_field_name("body"), "switch_rule", _GROUP):
        labels = [_label(lower, each) for each in children(arm, "switch_label")]
        if labels:
            labels[-1].body = _arm(lower, arm, gives_value=gives_value)
            at(labels[-1], labels[-1].line, arm.end_point.row + 1)
        cases += labels
    return m.Switch(lower.field(raw, "condition"), cases)


def _label(lower: Lowering, raw: Raw) -> m.Case:
    guard = child(raw, "guard")
    tests = lower.all(each for each in raw.named_children if each != guard)
    test = placed(m.Collection("tuple", tests), raw) if len(tests) > 1 else next(iter(tests), None)
    is_default = text_of(raw.children[-1]) == "default"
    case = m.Case(None if is_default else test, guard and lower.node(guard), [], is_default)
    return placed(case, raw)


def _arm(lower: Lowering, arm: Raw, *, gives_value: bool) -> list[m.Node]:
    if gives_value and arm.type != _GROUP and (value := child(arm, "expression_statement")):
        return arm_result(lower.inner(value))
    body = lower.statements(each for each in arm.named_children if each.type != "switch_label")
    return body if arm.type == _GROUP else ended(body, arm.end_point.row + 1)


def _try(lower: Lowering, raw: Raw) -> m.Node:
    body = lower.block(raw, "body")
    if held := children(raw.child_by_field_name("resources"), "resource"):
        body = [placed(m.Scoped(lower.all(held), body), raw)]
        body[0].end_line = (raw.child_by_field_name("body") or raw).end_point.row + 1
    handlers = [_handler(lower, each) for each in children(raw, "catch_clause")]
    final = child(raw, "finally_clause")
    if held and not handlers and not final:
        return body[0]
    return m.Try(body, handlers, None, final and lower.statements(final.named_children))


def _resource(lower: Lowering, raw: Raw) -> m.Node:
    name = raw.child_by_field_name("name")
    if name is None:
        return lower.inner(raw)
    return local(declared(name), lower.field(raw, "value"), type_of(raw), raw)


def _handler(lower: Lowering, raw: Raw) -> m.Handler:
    caught = child(raw, "catch_formal_parameter") or raw
    kinds, name = child(caught, "catch_type"), caught.child_by_field_name("name")
    errors = lower.all(kinds.named_children) if kinds else []
    return placed(m.Handler(errors, name and declared(name), lower.block(raw, "body")), raw)


def _jump(_: Lowering, raw: Raw) -> m.Node:
    label = text_of(child(raw, "identifier")) or None
    return m.Jump("break" if raw.type == "break_statement" else "continue", label)


def _labelled(lower: Lowering, raw: Raw) -> m.Node:
    return m.Scoped([], lower.statements(raw.named_children[1:]))


def _assertion(lower: Lowering, raw: Raw) -> m.Node:
    return m.Assert(lower.inner(raw), next(iter(lower.all(raw.named_children[1:])), None))


TABLE: Table = {
    "expression_statement": lambda lower, raw: as_statement(lower.inner(raw)),
    **dict.fromkeys(("block", "constructor_body"), block),
    "labeled_statement": _labelled,
    "if_statement": if_chain,
    "for_statement": lambda lower, raw: counted_loop(lower, raw, "init"),
    "enhanced_for_statement": _each,
    **dict.fromkeys(("while_statement", "do_statement"), while_loop),
    "switch_expression": _switch,
    "yield_statement": lambda lower, raw: group(arm_result(lower.inner(raw))),
    **dict.fromkeys(("try_statement", "try_with_resources_statement"), _try),
    "resource": _resource,
    "synchronized_statement": lambda lower, raw: m.Scoped(
        [lower.inner(raw)], lower.block(raw, "body")
    ),
    "return_statement": lambda lower, raw: returned(lower.first(raw), raw),
    "throw_statement": lambda lower, raw: m.Throw(lower.first(raw)),
    "assert_statement": _assertion,
    **dict.fromkeys(("break_statement", "continue_statement"), _jump),
}
