"""Find quoted code, however it is spaced or wrapped."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate

from msgspec import Struct

from aigi_scorer.inputs.markdown.prose import KEYWORDS
from aigi_scorer.scoring.entries import Entry

_COMMENT = re.compile(r"(?:^|\s)(?:#|//|/\*|\*(?:\s|/|$)).*|\{/\*.*")
_LINE_NUMBER = re.compile(r"^\s*\d+\s*[|:]")
_NOISE = re.compile(r"""[\s"'`;,]+|\.\.\.|…""")
_GAP = re.compile(r"\.\.\.(?![\w\[{(])|…")
# A string, or a name that is neither called nor a member.
_STRING_OR_NAME = re.compile(r"""'[^']*'|"[^"]*"|`[^`]*`|(?<![\w.])([^\W\d]\w*+)(?!\s*\()""")
_FIXED_WORDS = frozenset({*KEYWORDS, *"True False None true false null undefined".split()})
_TELLING = re.compile(r"\w.*\w")
_SHORTEST = 6


class Span(Struct, frozen=True):
    source: int
    lines: tuple[int, int] | None
    """In the source's own text. None for all of it."""


class Sighting(Struct, frozen=True):
    share: float
    """Of the quote's lines, in the source that has most of them."""
    spans: list[Span]
    """Empty unless half of it or more is there."""


class Quotes:
    def __init__(self, texts: Iterable[list[str]]) -> None:
        """Each text is a list of lines."""
        self._texts = texts

    def find(self, quotes: Iterable[str]) -> list[Sighting]:
        """One for each quote that has code in it."""
        return [self._sighting(sought) for each in quotes if (sought := _telling_lines(each))]

    def _sighting(self, sought: list[str]) -> Sighting:
        as_written, outlines = list(map(_squeezed, sought)), list(map(_outline, sought))
        hits = [
            max(written.lines_with(as_written), outlined.lines_with(outlines), key=len)
            for written, outlined in self._sources
        ]
        most = max(map(len, hits), default=0)
        spans = [
            Span(source, (line, line))
            for source, lines_found in enumerate(hits)
            if len(lines_found) == most and 2 * most >= len(sought)
            for line in lines_found
        ]
        return Sighting(most / len(sought), spans)

    @cached_property
    def _sources(self) -> list[tuple["_Text", "_Text"]]:
        return [
            (_Text(map(_squeezed, lines)), _Text(map(_outline, lines))) for lines in self._texts
        ]


class _Text:
    def __init__(self, lines: Iterable[str]) -> None:
        parts = list(lines)
        self._text, self._starts = "".join(parts), [0, *accumulate(map(len, parts))]

    def lines_with(self, sought: list[str]) -> list[int]:
        """A common line is taken where it stands nearest to the quote's longest."""
        text = self._text
        present = [line for line in sought if _is_telling(line) and line in text]
        anchor = text.find(max(present, key=len)) if present else 0
        found = []
        for line in present:
            places = (text.find(line, anchor), text.rfind(line, 0, anchor + len(line)))
            nearest = min(
                (place for place in places if place >= 0), key=lambda at: abs(at - anchor)
            )
            found.append(bisect_right(self._starts, nearest))
        return found


def _telling_lines(quote: str) -> list[str]:
    """Of a line that leaves something out, its longest part."""
    lines = (_COMMENT.sub("", _LINE_NUMBER.sub("", line[:2000])) for line in quote.split("\n"))
    parts = (max(_GAP.split(line), key=len) for line in lines)
    return [part for part in parts if _is_telling(_squeezed(part))]


def _is_telling(squeezed: str) -> bool:
    return len(squeezed.replace("$", "")) >= _SHORTEST and bool(_TELLING.search(squeezed))


def _outline(line: str) -> str:
    """The line with its variables made alike, so that a rename hides nothing."""

    def alike(found: re.Match[str]) -> str:
        return "$" if found[1] and found[1] not in _FIXED_WORDS else found[0]

    return _squeezed(_STRING_OR_NAME.sub(alike, line[:2000]))


def current_lines(entry: Entry) -> list[str]:
    """Functions that newer code has replaced are blanked."""
    lines = entry.snippet.text.split("\n")
    if not entry.superseded or not entry.facts:
        return lines
    top, *functions = entry.facts.units
    kept = {*top.statement_lines, *(n for u in functions for n in range(u.line, u.end_line + 1))}
    return [line if number in kept else "" for number, line in enumerate(lines, 1)]


def _squeezed(line: str) -> str:
    return _NOISE.sub("", _COMMENT.sub("", line[:2000]))
