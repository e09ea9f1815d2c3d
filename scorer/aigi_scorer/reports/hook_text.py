"""What a hook prints: what stops the change, and what of it was not judged."""

from aigi_scorer.reports.check_document import failing
from aigi_scorer.reports.document import Document
from aigi_scorer.reports.lines import as_text, finding_lines, ignored_line
from aigi_scorer.reports.summary import conclusion, gate_notes, stopping_findings

_WAY_OUT = "To accept one, add a comment on its line: aigi-scorer: ignore[rule] your reason"


def hook_text(report: Document) -> str:
    stopping = stopping_findings(report)
    return as_text(
        [
            *(line for finding in stopping for line in finding_lines(finding)),
            *gate_notes(report),
            *map(ignored_line, report["gate"]["ignored"]),
            "Gate passed." if report["gate"]["passed"] else conclusion(report),
            *[_WAY_OUT] * bool(failing(report)),
        ]
    )
