"""A fence rule for markdown-it that recovers from the ways in which models misuse fences."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from aigi_analyzers.languages import parses
from aigi_analyzers.regexes import regex
from aigi_scorer.inputs.identify import SCRIPTED, is_code
from aigi_scorer.inputs.markdown.block import Block
from aigi_scorer.inputs.markdown.closing import Mark, Opening, closing_mark, has_open_string
from aigi_scorer.inputs.markdown.look_ahead import LookAhead
from aigi_scorer.inputs.markdown.prose import is_prose
from aigi_scorer.inputs.mending.search_replace import is_open_edit
from aigi_scorer.inputs.naming import read_info

if TYPE_CHECKING:
    from markdown_it.rules_block import StateBlock

RUN = regex(r"`{3,}+|~{3,}+")
_CONTAINER_MARKS = regex(r"(?:[>\s]|[-*+]\s|\d{1,9}[.)]\s)*+")
_ONE_TAG = regex(r"[\w+#-]{1,30}(?::\S{1,200})?")


def text_of(state: "StateBlock", line: int) -> str:
    """A line without its indentation and its containers' marks."""
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def lines_of(state: "StateBlock", first: int, end: int, indent: int) -> list[str]:
    return [state.getLines(line, line + 1, indent, False) for line in range(first, end)]


def opening_mark(state: "StateBlock", line: int) -> Mark | None:
    mark = _mark_at(state, line)
    if mark is None or (mark.run[0] == "`" and "`" in mark.after):
        return None
    return mark if not mark.before or _opens_after_prose(mark) else None


def opens_within_containers(text: str) -> bool:
    """Whether a fence follows the line's list and quote marks."""
    marks = _CONTAINER_MARKS.match(text)
    return bool(marks and RUN.match(text, marks.end()))


def read_fence(state: "StateBlock", opener: Mark, limit: int, ahead: LookAhead) -> Block:
    """Read the block that `opener` opens."""
    if ahead.allowance < 0:
        return _by_the_letter(state, opener, limit)
    ahead.furthest = opener.line
    block = _as_meant(state, opener, limit, ahead)
    ahead.allowance -= max(state.bMarks[ahead.furthest] - state.bMarks[block.end], 0)
    return block


def _by_the_letter(state: "StateBlock", opener: Mark, limit: int) -> Block:
    """CommonMark's reading, which never looks past the block's end."""
    first = stop = opener.line + 1
    closed = False
    while stop < limit and (state.isEmpty(stop) or state.sCount[stop] >= state.blkIndent):
        mark = _mark_at(state, stop)
        if closed := bool(mark and mark.is_bare and mark.run.startswith(opener.run)):
            break
        stop += 1
    body, info = tuple(lines_of(state, first, stop, opener.indent)), opener.after.strip()
    runs_out = stop >= len(state.bMarks) - 1
    return Block("fenced", opener.line, first, stop + closed, body, info, opener.before, runs_out)


def _as_meant(state: "StateBlock", opener: Mark, limit: int, ahead: LookAhead) -> Block:
    first, info = opener.line + 1, opener.after.strip()
    language = read_info(info).language
    indent = _content_indent(state, opener, limit)

    def marks() -> Iterator[Mark]:
        for line in ahead.marked_between(opener.line, limit):
            if mark := _mark_at(state, line):
                yield mark

    def body_until(line: int) -> str:
        return state.src[state.eMarks[opener.line] : state.eMarks[line - 1]]

    def parses_until(line: int) -> bool:
        return parses("\n".join(lines_of(state, first, line, indent)), language or "")

    def starts_example(mark: Mark) -> bool:
        above = text_of(state, mark.line - 1) or text_of(state, mark.line - 2)
        announced = mark.indent > opener.indent or above.rstrip().endswith(":")
        return language == "markdown" and announced and not state.isEmpty(mark.line + 1)

    inside = opener.indent - state.blkIndent
    indent_limit = (state.blkIndent if inside < 4 else opener.indent) + 4
    views = (marks, body_until, parses_until, starts_example)
    closer = closing_mark(Opening(opener.run, indent_limit, language in SCRIPTED, *views))
    stop = closer.line if closer else limit
    ahead.furthest = max(ahead.furthest, stop)
    body = lines_of(state, first, stop, indent)
    if closer and not closer.is_tagged:
        if closer.before:
            body += [lines_of(state, stop, stop + 1, indent)[0].rstrip().removesuffix(closer.run)]
        return Block("fenced", opener.line, first, stop + 1, tuple(body), info, opener.before)
    body = body[: _unclosed_length(state, first, body, language)]
    end = first + len(body)
    runs_out = end >= len(state.bMarks) - 1 or is_open_edit(body_until(end))
    return Block("fenced", opener.line, first, end, tuple(body), info, opener.before, runs_out)


def _mark_at(state: "StateBlock", line: int) -> Mark | None:
    text = text_of(state, line).rstrip()
    run = RUN.search(text)
    if run is None:
        return None
    return Mark(line, state.sCount[line], text[: run.start()], run[0], text[run.end() :])


def _opens_after_prose(mark: Mark) -> bool:
    """As in "Here it is: ```python", or straight after `<answer>`."""
    if (
        mark.run[0] != "`"
        or mark.before.startswith("#")
        or opens_within_containers(mark.before + mark.run)
    ):
        return False
    if not mark.after:
        return mark.before.rstrip().endswith((":", "<answer>", "</summary>", "<details>"))
    return bool(_ONE_TAG.fullmatch(mark.after)) and read_info(mark.after).language is not None


def _content_indent(state: "StateBlock", opener: Mark, limit: int) -> int:
    """Models often indent the fence of a list item and not its code."""
    line = state.skipEmptyLines(opener.line + 1)
    return min(opener.indent, max(state.sCount[line], 0)) if line < limit else opener.indent


def _unclosed_length(state: "StateBlock", first: int, body: list[str], language: str | None) -> int:
    """An unclosed block of code ends with its list item, or where the prose resumes."""
    in_item = bool(body) and state.sCount[first] >= state.blkIndent
    in_string = False
    for offset, line in enumerate(body):
        if not line.strip():
            continue
        if in_item and state.sCount[first + offset] < state.blkIndent:
            return offset
        after_gap = offset > 1 and not body[offset - 1].strip() and not line[0].isspace()
        if after_gap and not in_string and is_code(language) and is_prose(line):
            return offset
        in_string = "*/" not in line and in_string != has_open_string(line)
    return len(body)
