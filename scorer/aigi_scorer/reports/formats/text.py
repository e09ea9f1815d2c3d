"""The report in plain lines, for a pipe, a file or a hook."""

from collections.abc import Iterator, Sequence

from aigi_scorer._printing import as_text
from aigi_scorer.reports.accepting import way_out
from aigi_scorer.reports.document import Document
from aigi_scorer.reports.excerpts import Excerpts
from aigi_scorer.reports.formats import View
from aigi_scorer.reports.lines import detail_lines, finding_line, ignored_line
from aigi_scorer.reports.outline import Repeats, by_rule
from aigi_scorer.reports.screen import Screen
from aigi_scorer.reports.summary import conclusion, gate_notes, stopping_findings

_MOST_REMARKS = 5


def render(view: View) -> str:
    return as_text("".join(text for text, _ in line).rstrip() for line in Screen(view).lines())


def hook_text(report: Document, excerpts: Excerpts) -> str:
    """A hook has no `--all`, so each finding has its line. They come last, to stay on screen."""
    stopping = stopping_findings(report)
    rules = by_rule(stopping)
    return as_text(
        [
            *gate_notes(report),
            *map(ignored_line, report["gate"]["ignored"]),
            *_remarks([each for each in report["findings"] if each not in stopping]),
            *(line for repeats in rules for line in _refused(repeats, excerpts)),
            "Gate passed." if report["gate"]["passed"] else conclusion(report),
        ]
    )


def _remarks(findings: Sequence[Document]) -> Iterator[str]:
    yield from (f"Not refused: {finding_line(each)}" for each in findings[:_MOST_REMARKS])
    if (more := len(findings) - _MOST_REMARKS) > 0:
        yield f"Not refused: {more} more, which `check --since HEAD` lists"


def _refused(repeats: Repeats, excerpts: Excerpts) -> Iterator[str]:
    for finding in repeats:
        yield finding_line(finding)
        yield from detail_lines(finding, in_full=False)
    yield f"    Fix: {repeats[0]['fix']}"
    ways = (way_out(finding, excerpts) for finding in repeats)
    yield from {way.what: f"    {way.how}: {way.what}" for way in ways if way}.values()
