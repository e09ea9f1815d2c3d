"""SEARCH/REPLACE edits."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

from aigi_analyzers.regexes import regex
from aigi_scorer.inputs.mending.lines import Edit, Hunk, Line
from aigi_scorer.inputs.paths import as_path

SEARCH = regex(r"(?:<{4,9}|-{7}) ?(?:SEARCH|ORIGINAL)>?[ \t]*$")
REPLACE = regex(r"(?:>{4,9}|\+{7}) ?(?:REPLACE|UPDATED)\s*$")
_DIVIDER = regex(r"={5,9}\s*$")
# Roo Code puts these between the SEARCH line and the old text.
_POSITION = regex(r":(?:start|end)_line:\s*\d+\s*$|-{7}\s*$")
# The same markers in a whole text, perhaps still within a quote or a list.
_OPENS = regex(rf"^[> \t]*+{SEARCH.pattern}", re.MULTILINE)
_CLOSES = regex(
    r"^(?:[> \t]*+(?:(?<=>>>>)|(?<=>>>> )|\+{7} ?))(?:REPLACE|UPDATED)[ \t]*$", re.MULTILINE
)


def edits_in(body: str) -> int:
    return len(_OPENS.findall(body))


def is_open_edit(body: str) -> bool:
    opened = max((marker.end() for marker in _OPENS.finditer(body)), default=0)
    return bool(opened) and not _CLOSES.search(body, opened)


def has_search_marker(lines: Sequence[Line]) -> bool:
    return any(SEARCH.match(line.text.lstrip(" \t")) for line in lines)


def read_search_replace(lines: Sequence[Line]) -> list[Edit]:
    """One edit for each file. Code outside the markers is kept, as a hunk that replaces nothing."""
    files = [Edit([Hunk([], [])], None)]
    rest = iter(lines)
    for line in rest:
        mark, hunks = line.text.lstrip(" \t"), files[-1].hunks
        if SEARCH.match(mark):
            hunks += [*_marked_hunks(line, rest), Hunk([], [])]
        elif " " not in mark.strip() and (path := as_path(mark)):
            if path != files[-1].name:
                files.append(Edit([Hunk([], [])], path))
        elif not mark.startswith("```") and not REPLACE.match(mark):
            hunks[-1].new.append(line)
    edits = [Edit(list(filter(_has_text, file.hunks)), file.name) for file in files]
    return [edit for edit in edits if edit.hunks] or edits[-1:]


def _marked_hunks(opener: Line, rest: Iterator[Line]) -> list[Hunk]:
    """Take lines up to the closing marker. A hunk that lacks one ends where the next opens."""
    hunks: list[Hunk] = []
    is_old, margin = True, ""
    for line in chain([opener], rest):
        mark = line.text.lstrip(" \t")
        if SEARCH.match(mark):
            hunks.append(Hunk([], []))
            is_old, margin = True, line.text.removesuffix(mark)
        elif is_old and _DIVIDER.match(mark):
            is_old = False
        elif REPLACE.match(mark) or _DIVIDER.match(mark):
            break
        elif not is_old or hunks[-1].old or not _POSITION.match(mark):
            side = hunks[-1].old if is_old else hunks[-1].new
            side.append(line.with_text(line.text.removeprefix(margin)))
    return hunks


def _has_text(hunk: Hunk) -> bool:
    return any(line.text.strip() for line in hunk.old + hunk.new)
