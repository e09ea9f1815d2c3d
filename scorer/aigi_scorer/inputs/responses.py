"""Split a layer's responses file at its response headings."""

import re

from msgspec import Struct

from aigi_analyzers.regexes import regex
from aigi_scorer.inputs.markdown.scanner import prose_lines

_LAYER_ID = r"LS\d{1,4}(?:[_.-][A-Za-z]{0,3}\d{1,4}[a-z]?)+"
_START = regex(r"(#{1,6})\s+[^\w\[]{0,6}|\*\*|(?=\[LS\d)")
_HEADING = regex(
    r"(?:\d{1,3}[.)]\s+)?(?:"
    r"(?P<word>response|prompt|answer|respuesta)(?:\s+(?:to|for)(?:\s+prompt)?)?[\s_:#-]*"
    rf"(?:\[(?P<bracketed>[\w.-]{{1,40}})\]|(?P<plain>{_LAYER_ID}|\d{{1,3}}(?:\.\d+)?(?!\w)))"
    rf"|\[?(?P<bare>{_LAYER_ID})\]?"
    r")(?P<title>.*)",
    re.IGNORECASE,
)
_NO_LEVEL = 7


class Response(Struct, frozen=True):
    id: str | None
    title: str
    line: int
    end_line: int
    """The last line, counted in."""


class _Heading(Struct, frozen=True):
    line: int
    level: int
    id: str
    title: str


def split_responses(text: str) -> list[Response]:
    """The responses cover every line: what precedes the first heading belongs to the first."""
    last_line = text.count("\n") + (not text.endswith("\n"))
    found = [heading for n, line in prose_lines(text) if (heading := _heading(n, line[:400]))]
    top = min((heading.level for heading in found), default=0)
    headings: list[_Heading] = []
    for heading in found:
        # "Prompt 1" and then "Response 1" head the same response.
        if heading.level == top and not (headings and headings[-1].id == heading.id):
            headings.append(heading)
    if not headings:
        return [Response(None, "", 1, last_line)]
    starts = [1, *(heading.line for heading in headings[1:]), last_line + 1]
    return [
        Response(heading.id, heading.title, starts[index], starts[index + 1] - 1)
        for index, heading in enumerate(headings)
    ]


def _heading(number: int, line: str) -> _Heading | None:
    start = _START.match(line)
    heading = _HEADING.match(line, start.end()) if start else None
    if start is None or heading is None:
        return None
    name = heading["bracketed"] or heading["plain"] or heading["bare"]
    # `## Response [LS2]` is the file's title: it names the layer, not a response in it.
    if re.fullmatch(r"LS\d+", name, re.IGNORECASE):
        return None
    level = len(start[1]) if start[1] else _NO_LEVEL
    return _Heading(number, level, name, heading["title"].strip(" \t*#:.-\u2013—"))
