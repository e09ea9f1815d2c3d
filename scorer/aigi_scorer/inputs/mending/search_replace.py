"""SEARCH/REPLACE edits."""

import re
from collections.abc import Sequence

from aigi_scorer.inputs.mending.lines import Edit, Hunk, Line
from aigi_scorer.inputs.paths import as_path

SEARCH = re.compile(r"(?:<{4,9}|-{7}) ?(?:SEARCH|ORIGINAL)>?[ \t]*$")
REPLACE = re.compile(r"(?:>{4,9}|\+{7}) ?(?:REPLACE|UPDATED)\s*$")
_DIVIDER = re.compile(r"={5,9}\s*$")
# Roo Code puts these between the SEARCH line and the old text.
_POSITION = re.compile(r":(?:start|end)_line:\s*\d+\s*$|-{7}\s*$")
# The same markers in a whole text, perhaps still within a quote or a list.
_OPENS = re.compile(rf"^[> \t]*+{SEARCH.pattern}", re.MULTILINE)
_CLOSES = re.compile(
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
    hunks = [Hunk([], [])]
    files = [Edit(hunks, None)]
    side, margin = "outside", ""
    for line in lines:
        mark = line.text.lstrip(" \t")
        if SEARCH.match(mark):
            hunks.append(Hunk([], []))
            side, margin = "old", line.text.removesuffix(mark)
        elif side == "old" and _DIVIDER.match(mark):
            side = "new"
        elif side != "outside" and (REPLACE.match(mark) or _DIVIDER.match(mark)):
            hunks.append(Hunk([], []))
            side = "outside"
        elif side == "old":
            if hunks[-1].old or not _POSITION.match(mark):
                hunks[-1].old.append(line.with_text(line.text.removeprefix(margin)))
        elif side == "new":
            hunks[-1].new.append(line.with_text(line.text.removeprefix(margin)))
        elif " " not in mark.strip() and (path := as_path(mark)):
            if path != files[-1].name:
                hunks = [Hunk([], [])]
                files.append(Edit(hunks, path))
        elif not mark.startswith("```") and not REPLACE.match(mark):
            hunks[-1].new.append(line)
    edits = [Edit(list(filter(_has_text, file.hunks)), file.name) for file in files]
    return [edit for edit in edits if edit.hunks] or edits[-1:]


def _has_text(hunk: Hunk) -> bool:
    return any(line.text.strip() for line in hunk.old + hunk.new)
