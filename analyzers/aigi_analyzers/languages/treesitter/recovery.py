"""Refuse text that would keep the parser's error recovery busy for more than linear time.

The parser finds its feet again at a semicolon or a brace. Until it meets one, each token that it
skips costs as much as all that it skipped before. Long stretches without either are also valid, as
in a table of numbers, so the parser is watched there, and stopped if it skips too much.
"""

import re
from bisect import bisect_right
from collections import Counter
from functools import cache

from tree_sitter import Language, LogType, Parser, Point

from aigi_analyzers.source import LimitError, Limits

_CHUNK = 256
_READS_WATCHED = 8


def check_recovery(
    language: Language, text: str, limits: Limits, not_code: re.Pattern[str]
) -> None:
    """`not_code` matches strings and comments, in which a semicolon is none."""
    if len(text) <= limits.expression_length:
        return
    data = text.encode("utf-8", "replace")
    edges = _long_stretches(data, not_code, limits.expression_length)
    if edges and _Watch(language, data[: edges[-1]], edges, limits.expression_length).gives_up():
        raise LimitError("expression_length", limits)


class _Watch:
    """One parse, whose log is read only within the stretches: it slows the parser tenfold."""

    def __init__(self, language: Language, data: bytes, edges: list[int], most: int) -> None:
        self._parser, self._data, self._edges, self._most = Parser(language), data, edges, most
        self._skipped: Counter[int] = Counter()
        self._reads: Counter[int] = Counter()
        self._part = 0
        self._is_stopped = False

    def gives_up(self) -> bool:
        self._parser.parse(self._read)
        del self._parser.logger
        return self._is_stopped

    def _read(self, offset: int, _point: Point) -> bytes:
        self._part = bisect_right(self._edges, offset)
        self._reads[offset // _CHUNK] += 1
        # After an error, the shell's scanner may read to the end of the text for every token.
        is_read_again = self._reads[offset // _CHUNK] > _READS_WATCHED
        if self._part % 2 and not is_read_again:
            self._parser.logger = self._count
        else:
            del self._parser.logger
        self._is_stopped |= self._reads[offset // _CHUNK] > self._most // 4
        return b"" if self._is_stopped else self._data[offset : offset + _CHUNK]

    def _count(self, _kind: LogType, message: str) -> None:
        if message.startswith(("skip_token", "recover_to_previous")):
            self._skipped[self._part] += 1
            self._is_stopped |= self._skipped[self._part] > self._most


def _long_stretches(data: bytes, not_code: re.Pattern[str], most: int) -> list[int]:
    """Where each run of more than `most` tokens starts and ends, in turn."""
    short_ones, any_one = _stretches(not_code, most)
    edges: list[int] = []
    while (start := _end_of(short_ones, data, edges[-1] if edges else 0)) < len(data):
        edges += [start, _end_of(any_one, data, start)]
    return edges


def _end_of(pattern: re.Pattern[bytes], data: bytes, start: int) -> int:
    found = pattern.match(data, start)
    return found.end() if found else len(data)


@cache
def _stretches(not_code: re.Pattern[str], most: int) -> tuple[re.Pattern[bytes], ...]:
    token = rf"(?>\s*+(?:{not_code.pattern}|\w++|[^;{{}}]))"
    patterns = (rf"(?>(?>{token}{{0,{most}}})\s*+(?:[;{{}}]|\Z))*", rf"{token}*")
    return tuple(re.compile(each.encode(), not_code.flags & ~re.UNICODE) for each in patterns)
