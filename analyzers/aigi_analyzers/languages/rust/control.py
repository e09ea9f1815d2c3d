"""Lower Rust's blocks and control flow, nearly all of which can give a value."""

from collections.abc import Callable

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import descendants
from aigi_analyzers.languages.parsed import at
from aigi_analyzers.languages.rust.calls import collected
from aigi_analyzers.languages.rust.grammar import INERT
from aigi_analyzers.languages.rust.paths import type_name
from aigi_analyzers.languages.rust.patterns import case_of, form_of, matched, target_of
from aigi_analyzers.languages.treesitter.dispatch import Lowering, Table, group, placed, text_of
from aigi_analyzers.languages.treesitter.expressions import (
    as_target,
    assignment,
    dotted,
    name_of,
    named,
)
from aigi_analyzers.languages.treesitter.nodes import in_place_of
from aigi_analyzers.languages.treesitter.statements import block, if_chain, into, while_loop

_BLOCKS = ("block", "unsafe_block", "const_block", "try_block", "gen_block", "async_block")
_NO_VALUE = INERT | {"function_item"}
_BRANCHING = ("if_expression", "match_expression", "block", "unsafe_block")
_STATEMENTS = (m.If, m.Switch, m.Loop, m.Assign, m.Return, m.Throw, m.Jump, m.Function, m.Class)
_POPS = ("pop", "pop_front", "pop_back", "pop_first", "pop_last")


def _block(lower: Lowering, raw: Raw) -> m.Node:
    """Items exist before the statements around them, and `#[cfg]` may leave a statement out."""
    items: list[m.Node] = []
    statements: list[m.Node] = []
    parts = [each for each in raw.named_children if not each.type.endswith("comment")]
    is_optional = False
    arms: list[m.Scoped] = []
    for part in parts:
        lowered = lower.statements([part])
        if part.type == "function_item":
            items += lowered
        elif is_optional and lowered and (part is not parts[-1] or arms):
            arms = [*arms, placed(m.Scoped([], lowered), part)] if _gives_value(part) else []
            statements.append(arms[-1] if arms else placed(m.Scoped([], lowered), part))
        elif lowered:
            statements += lowered
            arms = []
        is_optional = part.type == "attribute_item" and text_of(part).startswith("#[cfg(")
    if arms:
        statements[-len(arms) :] = [_alternatives(arms)]
    if any(each.type == "label" for each in parts[:1]):
        # A `break` that names the block leaves only that.
        body = into(statements, _result) if _gives_value(raw) else statements
        statements = [placed(m.Scoped([], body), raw)]
    return group(items + statements)


def _alternatives(arms: list[m.Scoped]) -> m.Node:
    """A block's last value, written once for each build."""
    *others, last = arms
    branches = [
        in_place_of(arm, m.Branch(in_place_of(arm, m.Opaque("build setting")), arm.body))
        for arm in others
    ]
    return at(m.If(branches, last.body), arms[0].line, last.end_line) if others else last


def returning(lower: Lowering, body: Raw | None) -> list[m.Node]:
    """A function's body, whose last expression is its result."""
    if body is None:
        return []
    statements = lower.statements([body])
    return into(statements, m.Return) if _gives_value(body) else statements


def _gives_value(raw: Raw) -> bool:
    while raw.type in (*_BLOCKS, "expression_statement"):
        parts = [each for each in raw.children if each.type not in _NO_VALUE]
        last = parts[-2:-1] if raw.type == "block" else parts[-1:]
        if not last or not last[0].is_named:
            return False
        raw = last[0]
    if raw.type == "if_expression":
        return raw.child_by_field_name("alternative") is not None
    return not raw.type.endswith(("_item", "_declaration"))


def as_value(node: m.Node) -> m.Node:
    """Statements that stand where a value is wanted, and must stay there."""
    match node:
        case m.Opaque("group", [only]) if not isinstance(only, _STATEMENTS):
            return only
        case m.Opaque("group", parts):
            return in_place_of(node, m.Scoped([], into(parts, _result)))
        case m.If() | m.Switch():
            return _conditional(node) or into([node], _result)[0]
    return node


def _result(value: m.Node) -> m.Node:
    is_marked = isinstance(value, m.Operator) and value.operator == "result"
    return value if is_marked else m.Operator("result", [value])


def _conditional(node: m.Node) -> m.Node | None:
    """`if a { b } else { c }` is how the language writes `a ? b : c`."""
    match node:
        case m.If([m.Branch(test, [then])], [otherwise]):
            if not isinstance(then, _STATEMENTS) and not isinstance(otherwise, _STATEMENTS):
                return in_place_of(node, m.Conditional(test, then, otherwise))
    return None


def _handing(lower: Lowering, raw: Raw, use: Callable[[m.Node], m.Node]) -> m.Node:
    """What `use` makes of a value, once on each path where the value branches."""
    if raw.type not in _BRANCHING:
        return use(lower.node(raw))
    statements = lower.statements([raw])
    if len(statements) == 1 and (choice := _conditional(statements[0])):
        return use(choice)
    return group(into(statements, use))


def _let(lower: Lowering, raw: Raw) -> m.Node:
    if raw.child_by_field_name("alternative"):
        failed = m.Branch(matched(lower, raw, outcome=False), lower.block(raw, "alternative"))
        return m.If([placed(failed, raw)])
    pattern = raw.child_by_field_name("pattern") or raw.child_by_field_name("name") or raw
    given = raw.child_by_field_name("value")
    annotation = type_name(raw.child_by_field_name("type"))
    if given and given.type == "struct_expression":
        annotation = type_name(given.child_by_field_name("name"))
    is_item = raw.type != "let_declaration"

    def declare(value: m.Node | None) -> m.Node:
        target = placed(m.Name(text_of(pattern), "declare"), raw) if is_item else target_of(pattern)
        value = value and named(collected(value, annotation, raw), name_of(target))
        is_constant, words = raw.type == "const_item", (raw.type.removesuffix("_item"),) * is_item
        return m.Assign([target], value, "=", annotation, is_constant, modifiers=words)

    return _one_by_one(_handing(lower, given, declare)) if given else declare(None)


def _one_by_one(node: m.Node) -> m.Node:
    """`let (a, b) = (c, d)` is two declarations, unless a later value reads an earlier name."""
    match node:
        case m.Assign([m.Collection("tuple", targets)], m.Collection("tuple", values)):
            read = {each.name for each in descendants(values[1:]) if isinstance(each, m.Name)}
            if len(targets) == len(values) and read.isdisjoint(map(name_of, targets)):
                pairs = zip(targets, values, strict=True)
                return group([in_place_of(v, m.Assign([target], v)) for target, v in pairs])
    return node


def _assignment(lower: Lowering, raw: Raw) -> m.Node:
    left, right = raw.child_by_field_name("left"), raw.child_by_field_name("right")
    # A target is lowered again for each path, so it must hold no code of its own.
    if not (left and right and right.type in _BRANCHING and left.type == "identifier"):
        return assignment(lower, raw)
    return _handing(lower, right, lambda v: m.Assign([as_target(lower.node(left), "write")], v))


def _return(lower: Lowering, raw: Raw) -> m.Node:
    given = next((each for each in raw.named_children if each.type not in INERT), None)
    return _handing(lower, given, m.Return) if given else m.Return(None)


def _jump(lower: Lowering, raw: Raw) -> m.Node:
    label = next((text_of(each)[1:] for each in raw.children if each.type == "label"), None)
    jump = placed(m.Jump("break" if raw.type == "break_expression" else "continue", label), raw)
    values = [in_place_of(each, _result(each)) for each in lower.all(raw.named_children)]
    return group([*values, jump]) if values else jump


def _match(lower: Lowering, raw: Raw) -> m.Node:
    body = raw.child_by_field_name("body")
    arms = [each for each in (body.named_children if body else []) if each.type == "match_arm"]
    cases = []
    for arm in arms:
        head = arm.child_by_field_name("pattern") or arm
        guard = lower.optional(head, "condition")
        # Arms must cover every value, so the last one decides nothing.
        is_last = arm is arms[-1] and guard is None
        case = m.Case(
            case_of(lower, head), guard, lower.block(arm, "value"), is_last, form_of(head)
        )
        cases.append(placed(case, arm))
    return m.Switch(lower.field(raw, "value"), cases)


def _for(lower: Lowering, raw: Raw) -> m.Node:
    return m.Loop(
        "each",
        iterable=lower.field(raw, "value"),
        target=target_of(raw.child_by_field_name("pattern") or raw),
        body=lower.block(raw, "body"),
    )


def _while(lower: Lowering, raw: Raw) -> m.Node:
    """`while let Some(a) = b.pop()` runs while `b` has items, and takes one in each round."""
    match loop := while_loop(lower, raw):
        case m.Loop(
            test=m.Compare(("!=",), [m.Assign(_, m.Call(m.Member(items, name), [])) as take, _])
        ):
            if name in _POPS and (path := _path_of(items)):
                loop.test, loop.body = dotted(path, raw.children[0]), [take, *loop.body]
    return loop


def _path_of(node: m.Node) -> str:
    match node:
        case m.Name(name) if name != "self":
            return name
        case m.Member(m.Name(owner), name):
            return f"{owner}.{name}"
    return ""


TABLE: Table = {
    **dict.fromkeys(("expression_statement", *_BLOCKS), block),
    "block": _block,
    "async_block": lambda lower, raw: m.Function(
        "<async>", body=returning(lower, raw.named_children[-1]), kind="value", is_async=True
    ),
    **dict.fromkeys(("let_declaration", "const_item", "static_item"), _let),
    "assignment_expression": _assignment,
    "if_expression": if_chain,
    "let_condition": matched,
    "let_chain": lambda lower, raw: m.Logical("and", lower.all(raw.named_children)),
    "match_expression": _match,
    "return_expression": _return,
    **dict.fromkeys(("break_expression", "continue_expression"), _jump),
    "for_expression": _for,
    "while_expression": _while,
    "loop_expression": lambda lower, raw: m.Loop(
        "while", test=placed(m.Literal(True), raw), body=lower.block(raw, "body")
    ),
}
