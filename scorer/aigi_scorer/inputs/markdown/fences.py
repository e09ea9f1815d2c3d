"""A fence rule for markdown-it that recovers from the ways in which models misuse fences."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import islice
from typing import TYPE_CHECKING

from msgspec import Struct

from aigi_analyzers.languages import parses
from aigi_analyzers.regexes import regex
from aigi_scorer.inputs.identify import SCRIPTED, is_code
from aigi_scorer.inputs.markdown.block import Block
from aigi_scorer.inputs.markdown.prose import is_prose
from aigi_scorer.inputs.naming import read_info
from aigi_scorer.inputs.repair.edits import PATCH_START, edits_in, is_open_edit

if TYPE_CHECKING:
    from markdown_it.rules_block import StateBlock

# How many fence lines to look past. The bounds keep the scan linear.
_IN_STRING = 12
_NESTED = 400
_NESTING = 3
_TAG = regex(r"\s?[\w{.+#-][^\s`]*(?:\s+\S*[=./{]\S*)*\s*$")
_PASSES = 4
_LEAST = 200_000
RUN = regex(r"`{3,}+|~{3,}+")
_CONTAINER_MARKS = regex(r"(?:[>\s]|[-*+]\s|\d{1,9}[.)]\s)*+")
_NUMBERED = regex(r"\d{1,6}\s.*[^\s:]$")
_DIFF_START = ("diff --git ", "--- ", "@@ ", PATCH_START)
_INTRODUCTIONS = (":", "<answer>", "</summary>", "<details>", "think>", "thinking>")
_ONE_TAG = regex(r"[\w+#-]{1,30}(?::\S{1,200})?")


class Fence(Struct, frozen=True):
    """A line that holds a run of backticks or tildes."""

    line: int
    indent: int
    before: str
    run: str
    after: str

    @property
    def is_bare(self) -> bool:
        return not self.before and not self.after

    @property
    def is_tagged(self) -> bool:
        return not self.before and len(self.after) < 200 and bool(_TAG.match(self.after))


class Opening(Struct, frozen=True):
    """An open fence, and the means to look at what follows it."""

    run: str
    indent_limit: int
    """A fence indented this far is part of the content."""
    holds_code: bool
    """The tag names a language that we parse."""
    fences: Callable[[], Iterator[Fence]]
    body_until: Callable[[int], str]
    parses_until: Callable[[int], bool]
    starts_example: Callable[[Fence], bool]
    """Whether a bare fence within a markdown block looks like an opening one."""

    def rivals(self) -> Iterator[Fence]:
        """The fences that could close this fence, or open one like it."""
        return (
            fence
            for fence in self.fences()
            if fence.run.startswith(self.run)
            and fence.indent < self.indent_limit
            and (fence.is_bare or fence.is_tagged)
        )


def closing_fence(opening: Opening) -> Fence | None:
    """The fence that ends the block. A tagged one belongs to the next block."""
    first = next(opening.rivals(), None)
    if first is not None:
        if later := _past_open_text(opening, first):
            return later
        if first.is_bare and not opening.starts_example(first):
            return first
        if not opening.holds_code and (balancing := _balancing(opening)):
            return balancing
        if first.is_bare:
            return first
    return _careless(opening, first) or first


def _past_open_text(opening: Opening, first: Fence) -> Fence | None:
    """A fence inside a string, a comment or an edit is content."""
    body = opening.body_until(first.line)
    if is_open_edit(body):
        return _past_edit(opening, edits_in(body))
    if not opening.holds_code or not has_open_string(body) or opening.parses_until(first.line):
        return None
    for fence in _later_fences(opening):
        if not has_open_string(opening.body_until(fence.line)):
            return fence if opening.parses_until(fence.line) else None
    return None


def _past_edit(opening: Opening, edits: int) -> Fence | None:
    for fence in _later_fences(opening):
        body = opening.body_until(fence.line)
        if edits_in(body) > edits:
            break
        if not is_open_edit(body):
            return fence
    return None


def _later_fences(opening: Opening) -> Iterator[Fence]:
    return (fence for fence in islice(opening.rivals(), 1, _IN_STRING) if fence.is_bare)


def _balancing(opening: Opening) -> Fence | None:
    """Pair each tagged fence with a bare one: the bare one left over closes the block."""
    depth = 0
    for fence in islice(opening.rivals(), _NESTED):
        depth += 1 if fence.is_tagged or (depth == 0 and opening.starts_example(fence)) else -1
        if depth < 0:
            return fence
        if depth > _NESTING:
            break
    return None


def _careless(opening: Opening, stop: Fence | None) -> Fence | None:
    """A closing fence that is too short, of the other kind, indented, or not on its own line."""
    inner = False
    for fence in islice(opening.fences(), _IN_STRING):
        if stop is not None and fence.line >= stop.line:
            break
        if opening.holds_code and has_open_string(opening.body_until(fence.line)):
            continue
        if fence.is_tagged and opening.holds_code:
            return fence
        if fence.is_tagged or inner:
            inner = fence.is_tagged
        elif fence.is_bare or (fence.run[0] == "`" and _stands_at_an_edge(fence)):
            return fence
    return None


def _stands_at_an_edge(fence: Fence) -> bool:
    if fence.before:
        return not fence.after and not fence.before.startswith(("#", "//"))
    return "```" not in fence.after


def has_open_string(code: str) -> bool:
    """Whether a string or comment of several lines seems to be open at the end."""
    return bool(code.count('"""') % 2 or code.count("'''") % 2) or (
        code.rfind("/*") > code.rfind("*/")
    )


class LookAhead:
    """Recovery reads past a block's end. If every block did, the scan would be quadratic."""

    def __init__(self, text: str) -> None:
        lines = enumerate(text.split("\n"))
        self._marked = [number for number, line in lines if "```" in line or "~~~" in line]
        self.allowance = _LEAST + _PASSES * len(text)
        """In characters."""
        self.furthest = 0
        """The last line looked at for the present block."""

    def marked_between(self, after: int, limit: int) -> Iterator[int]:
        for index in range(bisect_right(self._marked, after), len(self._marked)):
            if self._marked[index] >= limit:
                return
            self.furthest = max(self.furthest, self._marked[index])
            yield self._marked[index]


def text_of(state: "StateBlock", line: int) -> str:
    """A line without its indentation and its containers' marks."""
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def lines_of(state: "StateBlock", first: int, end: int, indent: int) -> list[str]:
    return [state.getLines(line, line + 1, indent, False) for line in range(first, end)]


def opening_fence(state: "StateBlock", line: int) -> Fence | None:
    fence = _fence_at(state, line)
    if fence is None or (fence.run[0] == "`" and "`" in fence.after):
        return None
    # A compiler underlines the numbered line that it quotes.
    if fence.is_bare and fence.run[0] == "~" and line and _NUMBERED.match(text_of(state, line - 1)):
        return None
    return fence if not fence.before or _opens_after_prose(fence) else None


def opens_within_containers(text: str) -> bool:
    """Whether a fence follows the line's list and quote marks."""
    marks = _CONTAINER_MARKS.match(text)
    return bool(marks and RUN.match(text, marks.end()))


def read_fence(state: "StateBlock", opener: Fence, limit: int, ahead: LookAhead) -> Block:
    """Read the block that `opener` opens."""
    if ahead.allowance < 0:
        return _by_the_letter(state, opener, limit)
    ahead.furthest = opener.line
    block = _as_meant(state, opener, limit, ahead)
    ahead.allowance -= max(state.bMarks[ahead.furthest] - state.bMarks[block.end], 0)
    return block


def _by_the_letter(state: "StateBlock", opener: Fence, limit: int) -> Block:
    """CommonMark's reading, which never looks past the block's end."""
    first = stop = opener.line + 1
    closed = False
    while stop < limit and (state.isEmpty(stop) or state.sCount[stop] >= state.blkIndent):
        fence = _fence_at(state, stop)
        if closed := bool(fence and fence.is_bare and fence.run.startswith(opener.run)):
            break
        stop += 1
    body, info = tuple(lines_of(state, first, stop, opener.indent)), opener.after.strip()
    runs_out = stop >= len(state.bMarks) - 1
    return Block("fenced", opener.line, first, stop + closed, body, info, opener.before, runs_out)


def _as_meant(state: "StateBlock", opener: Fence, limit: int, ahead: LookAhead) -> Block:
    first, info = opener.line + 1, opener.after.strip()
    language = read_info(info).language
    indent = _content_indent(state, opener, limit)

    def fences() -> Iterator[Fence]:
        for line in ahead.marked_between(opener.line, limit):
            if fence := _fence_at(state, line):
                yield fence

    def body_until(line: int) -> str:
        return state.src[state.eMarks[opener.line] : state.eMarks[line - 1]]

    def parses_until(line: int) -> bool:
        return parses("\n".join(lines_of(state, first, line, indent)), language or "")

    def starts_example(fence: Fence) -> bool:
        above = text_of(state, fence.line - 1) or text_of(state, fence.line - 2)
        announced = fence.indent > opener.indent or above.rstrip().endswith(":")
        return language == "markdown" and announced and not state.isEmpty(fence.line + 1)

    inside = opener.indent - state.blkIndent
    indent_limit = (state.blkIndent if inside < 4 else opener.indent) + 4
    if language == "diff" or (first < limit and text_of(state, first).startswith(_DIFF_START)):
        # An unchanged line of a diff starts with a space, and may be a markdown file's own fence.
        level = (each for each in islice(fences(), _NESTED) if each.indent <= opener.indent)
        closing = next((each for each in level if not each.before), None)
        indent_limit = opener.indent + 1 if closing and closing.is_bare else indent_limit
    views = (fences, body_until, parses_until, starts_example)
    closer = closing_fence(Opening(opener.run, indent_limit, language in SCRIPTED, *views))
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


def _fence_at(state: "StateBlock", line: int) -> Fence | None:
    text = text_of(state, line).rstrip()
    run = RUN.search(text)
    if run is None:
        return None
    return Fence(line, state.sCount[line], text[: run.start()], run[0], text[run.end() :])


def _opens_after_prose(fence: Fence) -> bool:
    """As in "Here it is: ```python", or straight after `<answer>`."""
    if (
        fence.run[0] != "`"
        or fence.before.startswith("#")
        or opens_within_containers(fence.before + fence.run)
    ):
        return False
    if not fence.after:
        return fence.before.rstrip().endswith(_INTRODUCTIONS)
    return bool(_ONE_TAG.fullmatch(fence.after)) and read_info(fence.after).language is not None


def _content_indent(state: "StateBlock", opener: Fence, limit: int) -> int:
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
