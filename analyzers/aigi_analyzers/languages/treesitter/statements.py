"""Lower the statements that the grammars spell alike, and switches that give a value."""

import re
from collections.abc import Callable

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.parsed import at
from aigi_analyzers.languages.treesitter.dispatch import Lowering, group, placed, text_of
from aigi_analyzers.languages.treesitter.nodes import blocks_under, in_place_of

_COMMENT_MARKS = re.compile(r"\*/\Z|^[ \t]*(?:/\*+|\*|//[/!]?|#+)", re.MULTILINE)
_RESULT: m.OpaqueKind = "result"


def block(lower: Lowering, raw: Raw) -> m.Node:
    return group(lower.statements(raw.named_children))


def if_chain(lower: Lowering, raw: Raw) -> m.Node:
    branches = []
    while True:
        branch = m.Branch(lower.field(raw, "condition"), lower.block(raw, "consequence"))
        last = raw.child_by_field_name("consequence") or raw
        branches.append(at(branch, raw.start_point.row + 1, last.end_point.row + 1))
        alternative = raw.child_by_field_name("alternative")
        if alternative is None:
            return m.If(branches)
        parts = alternative.named_children if alternative.type == "else_clause" else [alternative]
        rest = [each for each in parts if not each.type.endswith("comment")]
        if [each.type for each in rest] != [raw.type]:
            return m.If(branches, lower.statements(rest))
        raw = rest[0]


def while_loop(lower: Lowering, raw: Raw) -> m.Node:
    return m.Loop(
        "do" if raw.type == "do_statement" else "while",
        test=lower.field(raw, "condition"),
        body=lower.block(raw, "body"),
    )


def counted_loop(lower: Lowering, raw: Raw, start: str = "initializer") -> m.Loop:
    """`start` names the field that runs before the first round."""
    first, test = _clause(lower, raw, start), lower.optional(raw, "condition")
    steps = _clause(lower, raw, "update")
    if len(steps) > 1:
        steps = [at(m.Opaque("sequence", steps), steps[0].line, steps[-1].end_line)]
    body = lower.block(raw, "body")
    return m.Loop("counted", start=first, test=test, body=body, step=next(iter(steps), None))


def _clause(lower: Lowering, raw: Raw, field: str) -> list[m.Node]:
    return lower.statements(each for each in raw.children_by_field_name(field) if each.is_named)


def labelled(statements: list[m.Node], raw: Raw) -> m.Node:
    """The target of a `goto`: code from here on runs, whatever stands before it."""
    name = text_of(raw.named_child(0)) if raw.type == "labeled_statement" else ""
    return group([placed(m.Label(name), raw), *statements])


def into(statements: list[m.Node], use: Callable[[m.Node], m.Node]) -> list[m.Node]:
    """Hand a block's last value to `use` on every path, so that `if` can give a value."""
    if not statements:
        return statements
    match last := statements[-1]:
        case m.If(branches, otherwise):
            for branch in branches:
                branch.body = into(branch.body, use)
            last.otherwise = otherwise and into(otherwise, use)
        case m.Switch(_, cases):
            for case in cases:
                case.body = into(case.body, use)
        case m.Return() | m.Throw() | m.Jump() | m.Loop() | m.Assign() | m.Placeholder():
            pass
        case _:
            return [*statements[:-1], at(use(last), last.line, last.end_line)]
    return statements


def doc_before(raw: Raw, between: tuple[str, ...] = ()) -> str:
    """The comments right above a declaration. Nodes of the types `between` may stand below them."""
    texts: list[str] = []
    while (before := raw.prev_named_sibling) and raw.start_point.row - before.end_point.row <= 1:
        if before.type.endswith("comment"):
            texts.append(_COMMENT_MARKS.sub("", text_of(before).rstrip("\n")))
        elif before.type not in between:
            break
        raw = before
    return "\n".join(reversed(texts))


def arm_result(value: m.Node) -> list[m.Node]:
    """The value of a switch, until `returned` or `assigning` says where it goes."""
    if isinstance(value, m.Throw):
        return [value]
    return ended([at(m.Opaque(_RESULT, [value]), value.line, value.end_line)], value.end_line)


def ended(body: list[m.Node], line: int) -> list[m.Node]:
    """An arm that does not run on into the next."""
    is_left = bool(body) and isinstance(body[-1], (m.Return, m.Throw, m.Jump))
    return body if is_left else [*body, at(m.Jump("break"), line)]


def returned(value: m.Node | None, raw: Raw) -> m.Node:
    if isinstance(value, m.Switch):
        _hand_over(value, m.Return)
        return value
    return value if isinstance(value, m.Throw) else placed(m.Return(value), raw)


def as_statement(node: m.Node) -> m.Node:
    match node:
        case m.Assign([m.Name(name)], m.Switch() as switch, operator):
            return assigning(switch, name, operator)
    return node


def assigning(switch: m.Switch, name: str, operator: str) -> m.Switch:
    _hand_over(switch, lambda v: m.Assign([at(m.Name(name, "write"), v.line)], v, operator))
    return switch


def _hand_over(switch: m.Switch, use: Callable[[m.Node], m.Node]) -> None:
    pending = list(blocks_under(switch))
    while pending:
        block = pending.pop()
        pending += (inner for each in block for inner in blocks_under(each))
        block[:] = _handed(block, use)


def _handed(block: list[m.Node], use: Callable[[m.Node], m.Node]) -> list[m.Node]:
    """A result that is returned needs no `break` after it."""
    for index, each in enumerate(block):
        if isinstance(each, m.Opaque) and each.kind == _RESULT:
            given = in_place_of(each, use(each.parts[0]))
            return [*block[:index], given, *block[index + 1 + isinstance(given, m.Return) :]]
    return block
