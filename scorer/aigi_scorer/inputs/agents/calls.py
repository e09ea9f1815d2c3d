"""Find where an agent writes a file or runs a command, with no fence around it."""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

from aigi_analyzers.regexes import regex
from aigi_scorer.inputs.agents import json_calls, xml_calls
from aigi_scorer.inputs.agents.tools import Written
from aigi_scorer.inputs.markdown.block import Block
from aigi_scorer.inputs.markdown.prose import is_prose
from aigi_scorer.inputs.repair.lines import numbered

_PATCH = regex(r"^(?P<margin>[ \t>]*+)\*\*\* Begin Patch[ \t]*$", re.MULTILINE)
_HEREDOC = regex(
    r"^(?:> )?(?:\$ )?(?:(?:cd|mkdir) [^\n&]{1,200}&& )?(?:cat|tee|apply_?patch)\b[^\n<]{0,200}"
    r"""<<-? ?['"\\]?(?P<end>[A-Za-z_]\w{0,40}+)['"]?(?: ?>>? ?\S++)?[ \t]*$""",
    re.MULTILINE,
)
_PATCH_LINE = regex(r"[-+ ]|@@|\*\*\* |$")
_OPENERS = (xml_calls.OPENER, json_calls.OPENER, _PATCH, _HEREDOC)
_QUOTE_MARKS = regex(r"(?:> ?){1,3}")


class Calls:
    """Those of one text. It is asked about lines in rising order, and reads each call once."""

    def __init__(self, text: str, offset: int | None = None) -> None:
        """`offset` is the line at which the text starts, if it is a quote within another."""
        self._text, self._offset = text, offset
        self._quotes: dict[str, tuple[int, int, Calls]] = {}
        self._openers: dict[int, list[re.Match[str]]] = {}
        found = (opener for pattern in _OPENERS for opener in pattern.finditer(text))
        for opener in sorted(found, key=re.Match.start):
            self._openers.setdefault(self._line_at(opener.start()), []).append(opener)
        self._blocks: dict[int, list[Block]] = {}
        self._json_end = 0

    def starting_at(self, line: int) -> list[Block]:
        """A block for each thing written. All of them span the lines of the calls."""
        if line not in self._openers:
            return []
        if line not in self._blocks:
            quoted = None if self._offset is not None else _QUOTE_MARKS.match(self._lines[line])
            self._blocks[line] = self._in_quote(line, quoted[0]) if quoted else self._unquoted(line)
        return self._blocks[line]

    def _unquoted(self, line: int) -> list[Block]:
        written, end = self._read_from(line)
        return [
            _block(each, line, self._line_at(end - 1) + 1, self._offset or 0) for each in written
        ]

    def _in_quote(self, line: int, marks: str) -> list[Block]:
        """A quote is a text of its own, without its marks."""
        first, end, calls = self._quotes.get(marks, (0, 0, self))
        if line >= end:
            first = end = line
            while end < len(self._lines) and f"{self._lines[end]} ".startswith(marks):
                end += 1
            calls = Calls("\n".join(text[len(marks) :] for text in self._lines[first:end]), first)
            self._quotes[marks] = first, end, calls
        return calls.starting_at(line - first)

    def _read_from(self, line: int) -> tuple[list[Written], int]:
        """One call may start on the line where another ends."""
        written, end, seen = list[Written](), 0, -1
        while line > seen:
            for opener in self._openers.get(line, ()):
                found, stop = self._read(opener) if opener.start() >= end else ([], 0)
                if found:
                    written += found
                    end = stop
            seen, line = line, self._line_at(end - 1)
        return written, end

    def _read(self, opener: re.Match[str]) -> tuple[list[Written], int]:
        line = self._line_at(opener.start())
        if opener.re.pattern == xml_calls.OPENER.pattern:
            return xml_calls.read_call(opener, self._line_at)
        if opener.re.pattern == _PATCH.pattern:
            return self._patch(line, opener["margin"])
        if opener.re.pattern == _HEREDOC.pattern:
            return self._heredoc(line, opener["end"])
        if opener.end() < self._json_end:
            return [], 0
        tool = opener["tool"] or ""
        written, self._json_end = json_calls.read_calls(self._text, opener.end(), line, tool)
        return written, self._json_end

    def _patch(self, first: int, margin: str) -> tuple[list[Written], int]:
        """With no closing line, it ends at the first that no patch could hold."""
        texts: list[str] = []
        for line in range(first, len(self._lines)):
            text = self._lines[line].removeprefix(margin).removeprefix(margin.rstrip())
            if text.startswith("```") or not (
                _PATCH_LINE.match(text) or self._is_closed_after(line)
            ):
                break
            texts.append(text)
            if text.startswith("*** End Patch"):
                return self._taken("diff", texts, first, is_cut=False)
        return self._taken("diff", texts, first, is_cut=first + len(texts) == len(self._lines))

    def _is_closed_after(self, line: int) -> bool:
        following = bisect_right(self._patch_edges, (line, True))
        return following < len(self._patch_edges) and self._patch_edges[following][1]

    def _heredoc(self, first: int, word: str) -> tuple[list[Written], int]:
        ends = (n + 1 for n in range(first, len(self._lines)) if self._lines[n].strip() == word)
        stop = next(ends, None)
        return self._taken("shell", self._lines[first:stop], first, is_cut=stop is None)

    def _taken(
        self, info: str, texts: list[str], first: int, is_cut: bool
    ) -> tuple[list[Written], int]:
        end = min(self._starts[first + len(texts)], len(self._text))
        return [Written(info, numbered(texts, first), is_cut)], end

    def _line_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1

    @cached_property
    def _lines(self) -> list[str]:
        return self._text.split("\n")

    @cached_property
    def _starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self._lines), initial=0))

    @cached_property
    def _patch_edges(self) -> list[tuple[int, bool]]:
        """The lines that start or end a patch, and whether each ends one."""
        edges = re.finditer(r"\*\*\* (Begin|End) Patch", self._text)
        return [(self._line_at(edge.start()), edge[1] == "End") for edge in edges]


def opens_with_call(text: str) -> bool:
    """Whether a fence only dresses up a call in tags or in JSON, with no code above that."""
    is_json = text.lstrip().startswith(("<", "{", "[", "shell {")) or "<tool_call>" in text
    if not (is_json or xml_calls.OPENER.search(text)):
        return False
    calls = Calls(text)
    for number, line in enumerate(text.split("\n")):
        if calls.starting_at(number):
            return True
        if line.strip() and not (line.lstrip().startswith("<") or is_prose(line)):
            break
    return False


def _block(written: Written, start: int, end: int, offset: int) -> Block:
    body = tuple(line.text for line in written.lines)
    origins = tuple(line.origin + offset for line in written.lines)
    start, end = start + offset, end + offset
    return Block("fenced", start, start, end, body, written.info, "", written.is_cut, origins)
