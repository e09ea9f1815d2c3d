"""Find quoted code, however it is spaced or wrapped."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from aigi_scorer.scoring.entries import Entry

_COMMENT = re.compile(r"(?:^|\s)(?:#|//|/\*|\*(?:\s|/|$)).*|\{/\*.*")
_LINE_NUMBER = re.compile(r"^\s*\d+\s*[|:]")
_NOISE = re.compile(r"""[\s"'`;,]+|\.\.\.|…""")
_TELLING = re.compile(r"\w.*\w")
_SHORTEST = 6


@dataclass(frozen=True, slots=True)
class Span:
    source: int
    lines: tuple[int, int] | None
    """In the source's own text. None for all of it."""


@dataclass(frozen=True, slots=True)
class Sighting:
    share: float
    """Of the quote's lines, in the source that has most of them."""
    spans: list[Span]
    """Empty unless half of it or more is there."""


class Quotes:
    def __init__(self, texts: Iterable[list[str]]) -> None:
        """Each text is a list of lines."""
        self._texts = texts

    def find(self, snippets: Iterable[str]) -> list[Sighting]:
        """One for each snippet that has code in it."""
        return [self._sighting(sought) for each in snippets if (sought := _telling_lines(each))]

    def _sighting(self, sought: list[str]) -> Sighting:
        hits = [_lines_with(sought, text, starts) for text, starts in self._sources]
        most = max(map(len, hits), default=0)
        spans = [
            Span(source, (line, line))
            for source, lines_found in enumerate(hits)
            if len(lines_found) == most and 2 * most >= len(sought)
            for line in lines_found
        ]
        return Sighting(most / len(sought), spans)

    @cached_property
    def _sources(self) -> list[tuple[str, list[int]]]:
        squeezed = ([_squeezed(line) for line in lines] for lines in self._texts)
        return [("".join(lines), [0, *accumulate(map(len, lines))]) for lines in squeezed]


def _telling_lines(snippet: str) -> list[str]:
    lines = (_squeezed(_LINE_NUMBER.sub("", line)) for line in snippet.split("\n"))
    return [line for line in lines if len(line) >= _SHORTEST and _TELLING.search(line)]


def _lines_with(sought: list[str], text: str, starts: list[int]) -> list[int]:
    """A common line is taken where it stands nearest to the quote's longest."""
    present = [line for line in sought if line in text]
    anchor = text.find(max(present, key=len)) if present else 0
    found = []
    for line in present:
        places = (text.find(line, anchor), text.rfind(line, 0, anchor + len(line)))
        nearest = min((place for place in places if place >= 0), key=lambda at: abs(at - anchor))
        found.append(bisect_right(starts, nearest))
    return found


def current_lines(entry: Entry) -> list[str]:
    """Functions that newer code has replaced are blanked."""
    lines = entry.piece.text.split("\n")
    if not entry.superseded or not entry.facts:
        return lines
    top, *functions = entry.facts.units
    kept = {*top.statement_lines, *(n for u in functions for n in range(u.line, u.end_line + 1))}
    return [line if number in kept else "" for number, line in enumerate(lines, 1)]


def _squeezed(line: str) -> str:
    return _NOISE.sub("", _COMMENT.sub("", line[:2000]))
