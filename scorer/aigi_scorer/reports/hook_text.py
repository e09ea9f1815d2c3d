"""What a hook prints: only what stops the change."""

from aigi_scorer.reports.check_document import failing, unanalysed
from aigi_scorer.reports.document import Document
from aigi_scorer.reports.lines import as_text, finding_lines, ignored_line
from aigi_scorer.reports.summary import conclusion, gate_notes

_WAY_OUT = "To accept one, add a comment on its line: aigi-scorer: ignore[rule] your reason"


def hook_text(report: Document) -> str:
    lines = [
        line for each in (*failing(report), *unanalysed(report)) for line in finding_lines(each)
    ]
    lines += gate_notes(report)
    lines += map(ignored_line, report["gate"]["ignored"])
    return as_text([*lines, conclusion(report), *[_WAY_OUT] * bool(failing(report))])
