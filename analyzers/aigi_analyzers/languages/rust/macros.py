"""Lower macros. The grammar keeps their arguments as tokens, so those are parsed again."""

import re
from collections.abc import Iterator
from functools import partial

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import descendants
from aigi_analyzers.languages.rust.grammar import GRAMMAR, NOT_CODE
from aigi_analyzers.languages.rust.paths import segments
from aigi_analyzers.languages.treesitter.dispatch import Lowering, Table, placed, text_of
from aigi_analyzers.languages.treesitter.expressions import dotted, name_of
from aigi_analyzers.languages.treesitter.nodes import method, spelled
from aigi_analyzers.languages.treesitter.parsing import best_tree, guarded
from aigi_analyzers.source import LimitError, Limits

_PANICS = frozenset("panic todo unimplemented unreachable bail".split())
_FORMATS = _PANICS | frozenset(
    "print println eprint eprintln trace debug info warn error anyhow".split()
)
_COMPARISONS = {"assert_eq": "==", "assert_ne": "!="}
_SLOT = re.compile(r"\{\{|\}\}|\{\s*(\w*)\s*(?::([^{}]{0,60}))?\}")
_DEFINED = re.compile(r"^[ \t]*+macro_rules! *(\w+)", re.MULTILINE)
_WIDTH = re.compile(r"([^\W\d]\w*)\$")


def table_for(text: str) -> Table:
    """A macro that the file defines hides the standard one of its name."""
    return {"macro_invocation": partial(_macro, own=frozenset(_DEFINED.findall(text)))}


def _macro(lower: Lowering, raw: Raw, own: frozenset[str]) -> m.Node:
    *home, name = segments(raw.child_by_field_name("macro")) or [""]
    tokens = raw.children[-1]
    is_standard = bool(home) or name not in own
    if is_standard and name == "vec" and (listed := _parsed(lower, tokens)):
        return listed
    arguments = arguments_in(lower, tokens, is_code=name != "matches")
    if is_standard and (special := _by_meaning(name, arguments, raw)):
        return special
    if name in _FORMATS and arguments:
        arguments = _formatted(arguments, raw)
    call = placed(m.Call(dotted(".".join([*home, f"{name}!"]), raw, "::"), arguments), raw)
    return m.Throw(call) if name in _PANICS else call


def _by_meaning(name: str, arguments: list[m.Node], raw: Raw) -> m.Node | None:
    match name.removeprefix("debug_"), arguments:
        case "format" | "format_args", [_, *_]:
            return _formatted(arguments, raw)[0]
        case "write" | "writeln", [stream, *rest]:
            return spelled(method(stream, "write_fmt", _formatted(rest, raw), raw), f"{name}!()")
        case "assert" | "ensure", [test, *rest]:
            return m.Assert(test, next(iter(_formatted(rest, raw)), None))
        case kind, [left, right, *rest] if kind in _COMPARISONS:
            test = placed(m.Compare((_COMPARISONS[kind],), [left, right]), raw)
            return m.Assert(test, next(iter(_formatted(rest, raw)), None))
        case "concat", _:
            return m.Template(arguments)
    return None


def arguments_in(lower: Lowering, tokens: Raw, *, is_code: bool) -> list[m.Node]:
    """Where they are not expressions, the names and literals among them."""
    match _parsed(lower, tokens) if is_code else None:
        case m.Collection(_, items):
            return items
    return list(_mentioned(lower, tokens))


def _parsed(lower: Lowering, tokens: Raw) -> m.Node | None:
    try:
        root, _ = best_tree(guarded([(GRAMMAR, f"[{text_of(tokens)[1:-1]}];")], Limits(), NOT_CODE))
    except LimitError:
        # Any tokens are valid in a macro. These are far from a list of expressions.
        return None
    statement = None if root.has_error else root.named_child(0)
    if statement is None:
        return None
    node = lower.inner(statement)
    rows = tokens.start_point.row
    for part in descendants([node]):
        part.line, part.end_line = part.line + rows, part.end_line + rows
    return node


def _mentioned(lower: Lowering, tokens: Raw) -> Iterator[m.Node]:
    """`a.b` and `a::b` are kept whole, so that a field is not taken for a variable."""
    last: m.Node | None = None
    is_joined = False
    for token in (each for each in tokens.children if not each.type.endswith("comment")):
        is_name = token.type in ("identifier", "self")
        if is_name and is_joined and last:
            last = placed(m.Member(last, text_of(token)), token)
        elif token.type not in (".", "::"):
            yield from [last] if last else []
            last = lower.node(token) if is_name or token.type.endswith("_literal") else None
            yield from _mentioned(lower, token) if token.type == "token_tree" else ()
        is_joined = token.type in (".", "::")
    yield from [last] if last else []


def _formatted(arguments: list[m.Node], raw: Raw) -> list[m.Node]:
    """The text that a pattern and its values make. Arguments with no pattern are left alone."""
    match arguments:
        case [m.Literal(str(pattern)), *values]:
            parts = list(_filled(pattern, values, raw))
            is_plain = len(parts) == 1 and isinstance(parts[0], m.Literal)
            return parts if is_plain else [placed(m.Template(parts), raw)]
    return arguments


def _filled(pattern: str, values: list[m.Node], raw: Raw) -> Iterator[m.Node]:
    given = dict(_keyed(number, value) for number, value in enumerate(values))
    known = set(given)
    for text, key in _slots_in(pattern):
        yield from [placed(m.Literal(text), raw)] if text or not pattern else []
        if key in given:
            yield given.pop(key)
        elif key not in known and key.isidentifier():
            yield placed(m.Name(key), raw)
    yield from given.values()


def _slots_in(pattern: str) -> Iterator[tuple[str, str]]:
    """Each piece of text, with the name or the number of the value that follows it."""
    text, start, count = "", 0, 0
    for slot in _SLOT.finditer(pattern):
        text, start = text + pattern[start : slot.start()], slot.end()
        if slot[1] is None:
            text += slot[0][0]
            continue
        yield text, slot[1] or str(count)
        yield from (("", width) for width in _WIDTH.findall(slot[2] or ""))
        text, count = "", count + (not slot[1])
    yield text + pattern[start:], ""


def _keyed(number: int, value: m.Node) -> tuple[str, m.Node]:
    if isinstance(value, m.Assign) and value.value:
        return name_of(value.targets[0]), value.value
    return str(number), value
