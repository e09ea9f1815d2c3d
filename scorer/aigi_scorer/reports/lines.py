"""The lines that the text reports share."""

from collections.abc import Iterable, Mapping, Sequence

from aigi_scorer._printing import printable
from aigi_scorer.reports.document import Document


def as_text(lines: Iterable[str]) -> str:
    """Names and messages come from scored code, so each line is made plain."""
    return "".join(printable(line) + "\n" for line in lines)


def scores_line(scores: Mapping[str, float], delta: Mapping[str, float | None]) -> str:
    return "  ".join(
        f"{name} {score:.1f}" + (f" ({change:+.1f})" if (change := delta.get(name)) else "")
        for name, score in scores.items()
    )


def finding_line(finding: Document) -> str:
    cost = f"{finding['points']:g} points" if finding["charged"] else "not charged"
    return (
        f"{finding['path']}:{finding['line']}: {finding['severity']} {finding['rule']} ({cost}):"
        f" {finding['message']}"
    )


def some_of(names: Sequence[str], most: int = 3) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
