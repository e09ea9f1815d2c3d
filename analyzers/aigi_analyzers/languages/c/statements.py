"""Lower the control flow of C and C++."""

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import children_of, descendants
from aigi_analyzers.languages.c.declarations import block_under
from aigi_analyzers.languages.c.reader import (
    Reader,
    Readers,
    again,
    changed,
    declared,
    library_name,
    parameter_of,
    path_of,
)
from aigi_analyzers.languages.c.repairs import BLOCK_MACRO
from aigi_analyzers.languages.c.variables import target_of
from aigi_analyzers.languages.treesitter.dispatch import group, placed, text_of
from aigi_analyzers.languages.treesitter.nodes import in_place_of
from aigi_analyzers.languages.treesitter.statements import (
    block,
    counted_loop,
    if_chain,
    labelled,
    while_loop,
)

_HOLD_BLOCKS = ("statement", "clause", "loop")


def _expression(lower: Reader, raw: Raw) -> m.Node:
    node = lower.first(raw)
    if isinstance(node, m.Opaque) and node.kind == "reads":
        return group(node.parts)
    return node or group([])


def _block(lower: Reader, raw: Raw) -> m.Node:
    """Where part of a block did not parse, nothing shows that any of it cannot be reached."""
    is_stray = not lower.depth and raw.parent and not raw.parent.type.endswith(_HOLD_BLOCKS)
    if is_stray:
        # The body of a function whose head did not parse.
        return group([*lower.statements(raw.named_children), placed(m.Label(), raw)])
    if not raw.has_error:
        return block(lower, raw)
    each_alone = (labelled([each], raw) for each in lower.statements(raw.named_children))
    return group([part for each in each_alone for part in children_of(each)])


def _if(lower: Reader, raw: Raw) -> m.Node:
    return group([*_preamble(lower, raw), placed(if_chain(lower, raw), raw)])


def _preamble(lower: Reader, raw: Raw) -> list[m.Node]:
    """What `if (auto it = find(); ...)` does first, in any branch of the chain."""
    found: list[m.Node] = []
    link: Raw | None = raw
    while link and (condition := link.child_by_field_name("condition")):
        found += lower.block(condition, "initializer")
        otherwise = link.child_by_field_name("alternative")
        link = otherwise.named_children[-1] if otherwise and otherwise.named_children else None
        link = link if link and link.type == raw.type else None
    return found


def _while(lower: Reader, raw: Raw) -> m.Node:
    if text_of(raw.child_by_field_name("condition")).startswith(f"({BLOCK_MACRO}("):
        return _under_macro(lower, raw)
    loop = while_loop(lower, raw)
    match loop:
        case m.Loop("do", test=m.Literal(0)) if not any(
            word in (raw.text or b"") for word in (b"break", b"continue")
        ):
            # `do { ... } while (0)` only makes one statement of several.
            return group(loop.body)
        case m.Loop(test=m.Literal(1) as test):
            test.value = True
    return _with_unseen_changes(lower, loop) if isinstance(loop, m.Loop) else loop


def _with_unseen_changes(lower: Reader, loop: m.Loop) -> m.Loop:
    """A call can change a string in place, and a number by reference."""
    if isinstance(loop.test, (m.Compare, m.Logical)) and not loop.step:
        loose = _changeable(lower, loop.test)
        if name := next((each for each in loose[:4] if _is_handed_on(each.name, loop.body)), None):
            loop.step = changed(again(name))
    return loop


def _changeable(lower: Reader, test: m.Node) -> list[m.Name]:
    tested = [each for each in descendants([test]) if isinstance(each, m.Name)]
    return [each for each in tested if lower.sees_headers or not lower.type_of(each).is_number]


def _is_handed_on(name: str, body: list[m.Node]) -> bool:
    """A macro from a header needs to be handed nothing."""
    calls = (each for each in descendants(body) if isinstance(each, m.Call))
    return any(
        library_name(call.callee).isupper()
        or name in map(library_name, (*call.arguments, *children_of(call.callee)))
        for call in calls
    )


def _under_macro(lower: Reader, raw: Raw) -> m.Node:
    match lower.field(raw, "condition"):
        case m.Call(_, [m.Call(m.Name(name)) as use]):
            return block_under(lower, name, use, raw.children_by_field_name("body"))
    return group(lower.block(raw, "body"))


def _each(lower: Reader, raw: Raw) -> m.Node:
    start, items = lower.block(raw, "initializer"), lower.field(raw, "right")
    base = lower.type_in(raw.child_by_field_name("type"))
    what = declared(raw.child_by_field_name("declarator"), base)
    kind = what.type if base.name else lower.item_of(lower.type_of(items))
    lower.variables[path_of(what.name)[-1]] = kind
    return m.Loop("each", start, items, target_of(what, raw), body=lower.block(raw, "body"))


def _switch(lower: Reader, raw: Raw) -> m.Node:
    before, subject = _preamble(lower, raw), lower.field(raw, "condition")
    body = raw.child_by_field_name("body")
    cases: list[m.Case] = []
    for each in lower.statements(body.named_children if body else []):
        if isinstance(each, m.Case):
            cases.append(each)
        else:
            (cases[-1].body if cases else before).append(each)
    return group([*before, placed(m.Switch(subject, cases), raw)])


def _case(lower: Reader, raw: Raw) -> m.Node:
    """A case that the grammar finds inside another, in a block or under a label, follows it."""
    value = raw.child_by_field_name("value")
    test = value and lower.node(value)
    body = lower.statements(each for each in raw.named_children if each != value)
    end = next((at for at, each in enumerate(body) if isinstance(each, m.Case)), len(body))
    return group([placed(m.Case(test, None, body[:end], value is None), raw), *body[end:]])


def _try(lower: Reader, raw: Raw) -> m.Node:
    body = lower.block(raw, "body")
    return m.Try(body, [_handler(lower, e) for e in raw.children if e.type == "catch_clause"])


def _handler(lower: Reader, raw: Raw) -> m.Handler:
    listed = raw.child_by_field_name("parameters")
    caught = [parameter_of(lower, each) for each in (listed.named_children if listed else [])][:1]
    errors: list[m.Node] = [placed(m.Name(each.annotation or ""), raw) for each in caught]
    target = caught[0].target if caught else None
    return placed(m.Handler(errors, target, lower.block(raw, "body")), raw)


def _conditional(lower: Reader, raw: Raw) -> m.Node:
    """In a function `#if` is a branch. Outside, every arm declares what it declares."""
    branches, otherwise = [], None
    arm: Raw | None = raw
    while arm:
        test, following = map(arm.child_by_field_name, ("condition", "alternative"))
        body = _unscoped(
            lower.statements(e for e in arm.named_children if e not in (test, following))
        )
        if test:
            branches.append(placed(m.Branch(placed(m.Opaque("build setting"), test), body), arm))
        else:
            otherwise = body
        arm = following
    if lower.depth:
        return m.If(branches, otherwise)
    return group([*(each for branch in branches for each in branch.body), *(otherwise or ())])


def _unscoped(arm: list[m.Node]) -> list[m.Node]:
    for each in arm:
        if isinstance(each, m.Assign):
            each.block_scoped = False
    return arm


def _return(lower: Reader, raw: Raw) -> m.Node:
    value = lower.first(raw)
    place = value and _pointed_at(lower, value)
    if value and isinstance(place, m.Name) and lower.type_of(place).is_automatic:
        value = in_place_of(value, m.Opaque("dangling", [again(place), value]))
    return m.Return(value)


def _pointed_at(lower: Reader, result: m.Node) -> m.Node | None:
    """What a result only refers to, and does not copy."""
    match result if lower.result.pointers else None:
        case m.Opaque("address", [place, _]):
            return place
        case m.Call(m.Member(place, "c_str" | "data", joint="."), []):
            return place if lower.type_of(place).name in ("string", "vector") else None
    return result if lower.result.is_reference else None


TABLE: Readers = {
    "expression_statement": _expression,
    "compound_statement": _block,
    **dict.fromkeys(("attributed_statement", "init_statement"), block),
    "if_statement": _if,
    **dict.fromkeys(("while_statement", "do_statement"), _while),
    "for_statement": lambda lower, raw: _with_unseen_changes(lower, counted_loop(lower, raw)),
    "for_range_loop": _each,
    "switch_statement": _switch,
    "case_statement": _case,
    "try_statement": _try,
    "preproc_if": _conditional,
    "co_yield_statement": lambda lower, raw: m.Yield(lower.first(raw)),
    "throw_statement": lambda lower, raw: m.Throw(lower.first(raw)),
    "break_statement": lambda _, __: m.Jump("break"),
    "continue_statement": lambda _, __: m.Jump("continue"),
    "goto_statement": lambda _, raw: m.Jump("goto", text_of(raw.child_by_field_name("label"))),
    "labeled_statement": lambda lower, raw: labelled(lower.statements(raw.named_children[1:]), raw),
    **dict.fromkeys(("return_statement", "co_return_statement"), _return),
}
