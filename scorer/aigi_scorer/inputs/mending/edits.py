"""Tell an edit from a program, and read it."""

from collections.abc import Sequence

from aigi_analyzers.languages import parses
from aigi_scorer.inputs.identify import COMPILED
from aigi_scorer.inputs.mending.diffs import has_diff_headers, read_diff
from aigi_scorer.inputs.mending.lines import Edit, Line, joined
from aigi_scorer.inputs.mending.masking import masked
from aigi_scorer.inputs.mending.search_replace import has_search_marker, read_search_replace


def read_edits(lines: Sequence[Line], tag: str | None) -> list[Edit]:
    """One edit for each file that a marked edit changes. None at all for any other block."""
    if _is_marked(lines) and _only_quotes_markers(lines, tag):
        return []
    if has_search_marker(lines):
        return read_search_replace(lines)
    if tag == "diff" or has_diff_headers(lines):
        return [edit for edit in read_diff(lines) if edit.hunks]
    return []


def _is_marked(lines: Sequence[Line]) -> bool:
    return has_search_marker(lines) or has_diff_headers(lines)


def _only_quotes_markers(lines: Sequence[Line], tag: str | None) -> bool:
    """Markers in a program's strings or comments would pass its code off as the old side."""
    for language in (
        "python",
        "typescript",
        *(name for name in (*COMPILED, "shell") if name == tag),
    ):
        masks = masked(lines, language)
        bare = [line.with_text(mask) for line, mask in zip(lines, masks, strict=True)]
        if not _is_marked(bare) and parses(joined(lines), language):
            return True
    return False
