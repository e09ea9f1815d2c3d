"""Calls that a function's documentation shows, with literal arguments and their result."""

import ast
from itertools import islice

from msgspec import Struct

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.parsed import quietly
from aigi_analyzers.regexes import regex
from aigi_analyzers.semantic.code import Code

UNKNOWN = object()
"""In place of a value that is not written out."""

_CALL = regex(r"(?<![\w.$])([\w$]++)\(")
_MOST_EXAMPLES = 12
_LONGEST_CALL = 300
_WORDS = {"true": True, "false": False, "null": None, "undefined": None}
_GIVES = regex(
    r"[ \t;]*(?:#|//)?[ \t]*(?:={0,2}=>|-+>|[➞→]|={1,3}|(?:should )?returns?:?)[ \t]*(.+)"
)
_NEXT_LINE = regex(r"[ \t]*\n[ \t]*(.+)")
_BRACKET_OR_TEXT = regex(r"""[()]|"[^"\n]*"|'[^'\n]*'""")


class Example(Struct, frozen=True):
    text: str
    arguments: tuple[object, ...]
    keywords: tuple[str, ...]
    result: object


def examples_in(code: Code) -> dict[m.Function, list[Example]]:
    """Only a plain function's: a method's examples need an object, which is no literal."""
    return {
        unit: found
        for unit in code.module.units
        if unit.kind != "method" and f"{unit.name}(" in unit.doc
        if (found := _examples(unit.name, unit.doc))
    }


def constant_of(node: m.Node) -> object:
    """The value that a literal spells out, or `UNKNOWN`."""
    match node:
        case m.Literal(str(text), "bytes"):
            return text.encode("latin-1")
        case m.Literal(value):
            return value
        case m.Operator("-", [m.Literal(int(number) | float(number))]):
            return -number
        case m.Collection("list" | "tuple" as kind, items):
            values = [constant_of(item) for item in items]
            if UNKNOWN not in values:
                return values if kind == "list" else tuple(values)
        case m.Collection("map", []):
            return {}
    return UNKNOWN


def _examples(name: str, doc: str) -> list[Example]:
    calls = islice((found for found in _CALL.finditer(doc) if found[1] == name), _MOST_EXAMPLES)
    examples = (_example(doc, found.start(), _closing(doc, found.end())) for found in calls)
    with quietly():
        return list(filter(None, examples))


def _example(doc: str, start: int, end: int) -> Example | None:
    is_prompted = doc.endswith(">>> ", 0, start)
    shown = _shown_after(doc, end, is_prompted=is_prompted)
    # "See f()" is prose.
    if not (shown or is_prompted) or shown.startswith("Traceback"):
        return None
    if not isinstance(call := _expression(doc[start:end]), ast.Call):
        return None
    result = _value(_expression(shown.rstrip(" .;,"))) if shown else UNKNOWN
    arguments = tuple(map(_value, call.args))
    given = [*arguments, *(_value(each.value) for each in call.keywords)]
    # `f(n) = f(n - 1) + 1` is a formula.
    if UNKNOWN in given or not (is_prompted or (given and result is not UNKNOWN)):
        return None
    keywords = tuple(each.arg or "" for each in call.keywords)
    return Example(" ".join(doc[start:end].split()), arguments, keywords, result)


def _shown_after(doc: str, end: int, *, is_prompted: bool) -> str:
    found = _GIVES.match(doc, end) or (_NEXT_LINE.match(doc, end) if is_prompted else None)
    return found[1] if found else ""


def _closing(doc: str, start: int) -> int:
    depth = 1
    for token in _BRACKET_OR_TEXT.finditer(doc, start, start + _LONGEST_CALL):
        depth += {"(": 1, ")": -1}.get(token[0], 0)
        if not depth:
            return token.end()
    return start


def _expression(text: str) -> ast.expr | None:
    """Python's literals are near enough to those of the other languages."""
    try:
        return ast.parse(text[:_LONGEST_CALL], mode="eval").body
    except (SyntaxError, ValueError):
        return None


def _value(raw: ast.expr | None) -> object:
    if isinstance(raw, ast.Name):
        return _WORDS.get(raw.id, UNKNOWN)
    # Most are, and each `literal_eval` leaves cycles for the collector.
    if isinstance(raw, ast.Constant):
        return UNKNOWN if raw.value is Ellipsis else raw.value
    try:
        return ast.literal_eval(raw) if raw else UNKNOWN
    except (ValueError, TypeError, OverflowError):
        return UNKNOWN
