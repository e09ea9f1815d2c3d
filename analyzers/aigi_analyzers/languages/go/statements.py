"""Lower Go's branches, loops and jumps."""

from contextlib import ExitStack
from typing import Literal as OneOf

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.go.assignments import target_of, together
from aigi_analyzers.languages.go.lowering import (
    INT,
    WHOLE_NUMBERS,
    GoLowering,
    GoTable,
    Type,
    form_of,
    parts_of,
)
from aigi_analyzers.languages.parsed import at
from aigi_analyzers.languages.treesitter.dispatch import Lowering, group, has_token, placed, text_of
from aigi_analyzers.languages.treesitter.nodes import implied
from aigi_analyzers.languages.treesitter.statements import block, counted_loop, labelled

_JUMPS: dict[str, OneOf["break", "continue", "goto"]] = {
    "break_statement": "break",
    "continue_statement": "continue",
    "goto_statement": "goto",
}


def _block(lower: GoLowering, raw: Raw) -> m.Node:
    with lower.scope():
        return block(lower, raw)


def _if(lower: GoLowering, raw: Raw) -> m.Node:
    """The statement that opens an `if` stands before it. That of an `else if` joins its test."""
    with ExitStack() as scopes:
        scopes.enter_context(lower.scope())
        opening, chain = lower.block(raw, "initializer"), placed(m.If([]), raw)
        chain.branches.append(_branch(lower, raw, []))
        link = raw.child_by_field_name("alternative")
        while link and link.type == "if_statement":
            if link.child_by_field_name("initializer"):
                scopes.enter_context(lower.scope())
            chain.branches.append(_branch(lower, link, lower.block(link, "initializer")))
            link = link.child_by_field_name("alternative")
        chain.otherwise = lower.statements([link]) if link else None
    return group([*opening, chain])


def _branch(lower: GoLowering, raw: Raw, opening: list[m.Node]) -> m.Branch:
    test = lower.field(raw, "condition")
    if opening:
        test = at(m.Opaque("sequence", [*opening, test]), test.line, test.end_line)
    last = raw.child_by_field_name("consequence") or raw
    branch = m.Branch(test, lower.block(raw, "consequence"))
    return at(branch, raw.start_point.row + 1, last.end_point.row + 1)


def _switch(lower: GoLowering, raw: Raw) -> m.Node:
    with lower.scope():
        opening, subject = lower.block(raw, "initializer"), _subject(lower, raw)
        cases = [_case(lower, each) for each in raw.named_children if each.type.endswith("_case")]
    return group([*opening, placed(m.Switch(subject, cases), raw)])


def _subject(lower: GoLowering, raw: Raw) -> m.Node:
    value = lower.optional(raw, "value")
    if raw.type == "expression_switch_statement":
        return value or placed(m.Literal(True), raw)
    if value is None:
        return placed(m.Opaque("select"), raw)
    for alias in parts_of(raw.child_by_field_name("alias"))[:1]:
        value = placed(m.Assign([lower.declare(alias, must_be_used=True)], value), alias)
    return at(m.Opaque("type", [value]), value.line)


def _case(lower: GoLowering, raw: Raw) -> m.Case:
    with lower.scope():
        tests = lower.all(parts_of(raw.child_by_field_name("value")))
        tests += lower.block(raw, "communication")
        body = lower.statements(e for e in raw.named_children if e.type == "statement_list")
    # A case ends by itself, and the model would take this `break` for a loop's.
    if body and isinstance(body[-1], m.Jump) and (body[-1].kind, body[-1].label) == ("break", None):
        body.pop()
    if raw.type == "default_case":
        return placed(m.Case(None, None, body, is_default=True), raw)
    test = tests[0] if len(tests) == 1 else at(m.Opaque("any of", tests), raw.start_point.row + 1)
    types = tuple(
        text_of(each).lstrip("*") for each in raw.children_by_field_name("type") if each.is_named
    )
    return placed(m.Case(test, None, body, types=types), raw)


def _return(lower: GoLowering, raw: Raw) -> m.Node:
    values = lower.all(part for listed in parts_of(raw) for part in parts_of(listed))
    if not values and lower.function:
        values = [placed(m.Name(each), raw) for each in lower.function.results]
    return m.Return(together(values, raw) if values else None)


def _jump(_: GoLowering, raw: Raw) -> m.Node:
    return m.Jump(_JUMPS[raw.type], next(map(text_of, parts_of(raw)), None))


def _for(lower: GoLowering, raw: Raw) -> m.Node:
    head = next((each for each in parts_of(raw) if each.type != "block"), None)
    with lower.scope():
        if head is None:
            loop = m.Loop("while", test=placed(m.Literal(True), raw))
        elif head.type == "for_clause":
            loop = counted_loop(lower, head)
        elif head.type == "range_clause":
            loop = _each(lower, head)
        else:
            loop = m.Loop("while", test=lower.node(head))
        loop.body = lower.block(raw, "body")
    return loop


def _each(lower: GoLowering, head: Raw) -> m.Loop:
    items, form = lower.field(head, "right"), form_of(lower, head.child_by_field_name("right"))
    first = {"map": form.part("key"), "chan": form.item}.get(form.name)
    kinds = (first or (INT if form.name else form), form.item)
    wanted = {
        at: target_of(lower, name, kind, declares=has_token(head, ":="))
        for at, (name, kind) in enumerate(
            zip(parts_of(head.child_by_field_name("left")), kinds, strict=False)
        )
        if text_of(name) != "_"
    }
    targets = list(wanted.values()) or [placed(m.Name("_", "declare"), head)]
    iterable = _walked(items, form, tuple(wanted), head)
    return m.Loop("each", iterable=iterable, target=together(targets, head))


def _walked(items: m.Node, form: Type, wanted: tuple[int, ...], head: Raw) -> m.Node:
    """`wanted` says which of the key and the value the loop takes."""
    if form.name in WHOLE_NUMBERS:
        return implied("range", [items], head)
    if wanted == (0, 1):
        return implied("range.entries" if form.name == "map" else "enumerate", [items], head)
    if wanted == (1,):
        return implied("range.values", [items], head) if form.name == "map" else items
    if not wanted or form.name in ("map", "chan"):
        return items
    if form.name in ("array", "string"):
        return implied("range", [implied("len", [items], head)], head)
    return implied("range.keys", [items], head)


TABLE: GoTable = {
    "block": _block,
    "statement_list": block,
    "expression_statement": Lowering.inner,
    "if_statement": _if,
    **dict.fromkeys(
        ("expression_switch_statement", "type_switch_statement", "select_statement"), _switch
    ),
    "return_statement": _return,
    **dict.fromkeys(_JUMPS, _jump),
    "labeled_statement": lambda lower, raw: labelled(lower.statements(raw.named_children), raw),
    **dict.fromkeys(
        ("go_statement", "defer_statement"),
        lambda lower, raw: m.Operator(raw.children[0].type, [lower.inner(raw)]),
    ),
    "send_statement": lambda lower, raw: m.Operator("send", lower.all(raw.named_children)),
    "for_statement": _for,
}
