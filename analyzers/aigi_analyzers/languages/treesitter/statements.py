"""Lower the statements that the grammars spell alike."""

import re
from collections.abc import Callable

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.parsed import at
from aigi_analyzers.languages.treesitter.dispatch import Lowering, group, placed, text_of
from aigi_analyzers.regexes import regex

_COMMENT_MARKS = regex(r"\*/\Z|^[ \t]*(?:/\*+|\*|//[/!]?|#+)", re.MULTILINE)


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
