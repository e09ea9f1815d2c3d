"""Excerpts of different kinds in one block: an import, a method, some statements."""

from collections.abc import Callable, Iterator

from aigi_analyzers.languages import parses
from aigi_scorer.inputs.mending.elisions import marks_a_gap
from aigi_scorer.inputs.mending.lines import Line, Setting, joined
from aigi_scorer.inputs.mending.masking import IN_STRING, Imbalance, depth_change, imbalance, masked

_MOST_PARTS = 40

Completions = Callable[[list[Line], Setting], Iterator[list[Line]]]


def mended_in_parts(
    lines: list[Line], language: str, complete: Completions
) -> Iterator[list[Line]]:
    """One reading at the most, in which each part is mended alone."""
    parts = _parts(lines, language)
    if 1 < len(parts) <= _MOST_PARTS:
        whole: list[Line] = []
        for part in parts:
            forms = complete(part, Setting(language))
            whole += next((form for form in forms if parses(joined(form), language)), part)
        yield whole


def _parts(lines: list[Line], language: str) -> list[list[Line]]:
    """Split at the blank lines and comments that stand outside all brackets."""
    parts: list[list[Line]] = [[]]
    depth, after_gap = 0, False
    masks = masked(lines, language)
    # A remark may head an excerpt. Among unpaired brackets it would pass a broken block as two.
    is_balanced = imbalance(masks) == Imbalance((), "")
    for line, mask in zip(lines, masks, strict=True):
        if mask.strip() and after_gap and not mask.startswith(IN_STRING):
            parts.append([])
        parts[-1].append(line)
        depth += depth_change(mask)
        is_gap = is_balanced or not line.text.strip() or marks_a_gap(line)
        after_gap = depth == 0 and not mask.strip() and (after_gap or is_gap)
    return parts
