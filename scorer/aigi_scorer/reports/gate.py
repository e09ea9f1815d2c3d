"""What `check` passes and fails."""

from aigi_analyzers.results import SEVERITIES
from aigi_scorer._printing import counted
from aigi_scorer.reports.document import Document


def gate_failures(report: Document, fail_on: str, fail_under: float | None) -> list[str]:
    """Why the gate fails, in words; nothing if it passes."""
    failures = []
    if gated := [each for each in report["findings"] if is_gated(each, fail_on)]:
        above = "" if fail_on == SEVERITIES[-1] else " or above"
        failures.append(f"{counted(len(gated), 'finding')} of severity {fail_on}{above}")
    overall = report["aggregate_scores"]["overall"]
    if fail_under is not None and overall is not None:
        # The total alone would let good files carry a bad one.
        weak = [file for file in report["files"] if file["scores"]["overall"] < fail_under]
        if overall < fail_under:
            failures.append(f"overall {overall} is under {fail_under:g}")
        elif weak:
            failures.append(f"{counted(len(weak), 'file')} under {fail_under:g}")
    return failures


def is_gated(finding: Document, fail_on: str) -> bool:
    if fail_on == "never" or not finding["charged"]:
        return False
    return SEVERITIES.index(finding["severity"]) >= SEVERITIES.index(fail_on)
