"""Where a fenced block ends: CommonMark's answer, unless the author plainly meant another."""

from collections.abc import Callable, Iterator
from itertools import islice

from aigi_analyzers.records import record
from aigi_analyzers.regexes import regex
from aigi_scorer.inputs.mending.search_replace import edits_in, is_open_edit

# How many fence lines to look past. The bounds keep the scan linear.
_IN_STRING = 12
_NESTED = 400
_NESTING = 3
_TAG = regex(r"\s?[\w{.+#-][^\s`]*(?:\s+\S*[=./{]\S*)*\s*$")


@record()
class Mark:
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


@record()
class Opening:
    """An open fence, and the means to look at what follows it."""

    run: str
    indent_limit: int
    """A fence indented this far is part of the content."""
    holds_code: bool
    """The tag names a language that we parse."""
    marks: Callable[[], Iterator[Mark]]
    body_until: Callable[[int], str]
    parses_until: Callable[[int], bool]
    starts_example: Callable[[Mark], bool]
    """Whether a bare fence within a markdown block looks like an opening one."""

    def rivals(self) -> Iterator[Mark]:
        """The marks that could close this fence, or open one like it."""
        return (
            mark
            for mark in self.marks()
            if mark.run.startswith(self.run)
            and mark.indent < self.indent_limit
            and (mark.is_bare or mark.is_tagged)
        )


def closing_mark(opening: Opening) -> Mark | None:
    """The mark that ends the block. A tagged one belongs to the next block."""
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


def _past_open_text(opening: Opening, first: Mark) -> Mark | None:
    """A fence inside a string, a comment or an edit is content."""
    body = opening.body_until(first.line)
    if is_open_edit(body):
        return _past_edit(opening, edits_in(body))
    if not opening.holds_code or not has_open_string(body) or opening.parses_until(first.line):
        return None
    for mark in _later_fences(opening):
        if not has_open_string(opening.body_until(mark.line)):
            return mark if opening.parses_until(mark.line) else None
    return None


def _past_edit(opening: Opening, edits: int) -> Mark | None:
    for mark in _later_fences(opening):
        body = opening.body_until(mark.line)
        if edits_in(body) > edits:
            break
        if not is_open_edit(body):
            return mark
    return None


def _later_fences(opening: Opening) -> Iterator[Mark]:
    return (mark for mark in islice(opening.rivals(), 1, _IN_STRING) if mark.is_bare)


def _balancing(opening: Opening) -> Mark | None:
    """Pair each tagged fence with a bare one: the bare one left over closes the block."""
    depth = 0
    for mark in islice(opening.rivals(), _NESTED):
        depth += 1 if mark.is_tagged or (depth == 0 and opening.starts_example(mark)) else -1
        if depth < 0:
            return mark
        if depth > _NESTING:
            break
    return None


def _careless(opening: Opening, stop: Mark | None) -> Mark | None:
    """A closing fence that is too short, of the other kind, indented, or not on its own line."""
    inner = False
    for mark in islice(opening.marks(), _IN_STRING):
        if stop is not None and mark.line >= stop.line:
            break
        if opening.holds_code and has_open_string(opening.body_until(mark.line)):
            continue
        if mark.is_tagged and opening.holds_code:
            return mark
        if mark.is_tagged or inner:
            inner = mark.is_tagged
        elif mark.is_bare or (mark.run[0] == "`" and _stands_at_an_edge(mark)):
            return mark
    return None


def _stands_at_an_edge(mark: Mark) -> bool:
    if mark.before:
        return not mark.after and not mark.before.startswith(("#", "//"))
    return "```" not in mark.after


def has_open_string(code: str) -> bool:
    """Whether a string or comment of several lines seems to be open at the end."""
    return bool(code.count('"""') % 2 or code.count("'''") % 2) or (
        code.rfind("/*") > code.rfind("*/")
    )
