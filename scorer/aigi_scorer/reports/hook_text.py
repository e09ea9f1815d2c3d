"""What a hook prints: only what stops the change."""

from collections.abc import Iterator

from aigi_scorer.reports.check_document import failing, unanalysed
from aigi_scorer.reports.document import Document
from aigi_scorer.reports.lines import as_text, finding_lines, ignored_line
from aigi_scorer.reports.summary import conclusion, gate_notes

_WAY_OUT = "To accept one, add a comment on its line: aigi-scorer: ignore[rule] your reason"


def hook_text(*reports: Document) -> str:
    """Staged and unstaged files are judged apart, and the change gets one verdict."""
    lines = [line for report in reports for line in _remarks(report)]
    stopping = [report for report in reports if not report["gate"]["passed"]]
    scored = [report for report in reports if report["status"] == "scored"]
    lines += dict.fromkeys(map(conclusion, stopping or scored or reports))
    return as_text([*lines, *[_WAY_OUT] * any(map(failing, reports))])


def _remarks(report: Document) -> Iterator[str]:
    for finding in (*failing(report), *unanalysed(report)):
        yield from finding_lines(finding)
    yield from gate_notes(report)
    yield from map(ignored_line, report["gate"]["ignored"])
