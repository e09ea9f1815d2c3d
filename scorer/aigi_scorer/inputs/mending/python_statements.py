"""Python's logical lines, found without parsing."""

from collections.abc import Iterator, Sequence

from aigi_analyzers.records import record
from aigi_analyzers.regexes import regex
from aigi_scorer.inputs.mending.cuts import width
from aigi_scorer.inputs.mending.lines import Line
from aigi_scorer.inputs.mending.masking import IN_STRING, depth_change, masked

_KEYWORD = regex(r"\s*+(?:async\s+)?(@|\w*)")


@record(frozen=False)
class Statement:
    gap: list[Line]
    """The comments and blank lines before it."""
    lines: list[Line]
    masks: list[str]

    @property
    def keyword(self) -> str:
        found = _KEYWORD.match(self.masks[0]) if self.masks else None
        return found[1] if found else ""

    @property
    def indent(self) -> int:
        return width(self.masks[0]) if self.masks else 0

    @property
    def is_header(self) -> bool:
        return bool(self.masks) and self.masks[-1].rstrip().endswith(":")


def statements_in(lines: Sequence[Line]) -> Iterator[Statement]:
    """The last one is empty, and stands for the end of the text."""
    current, depth, continued = Statement([], [], []), 0, False
    pending: list[Line] = []
    for line, mask in zip(lines, masked(lines, "python"), strict=True):
        if depth > 0 or continued or mask.startswith(IN_STRING):
            current.lines += [*pending, line]
            current.masks += [IN_STRING] * len(pending) + [mask]
        elif mask.strip():
            if current.lines:
                yield current
            current = Statement(pending, [line], [mask])
        else:
            pending.append(line)
            continue
        pending, depth, continued = [], depth + depth_change(mask), mask.endswith("\\")
    if current.lines:
        yield current
    yield Statement(pending, [], [])
