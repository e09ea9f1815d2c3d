"""The report of `check` as a page."""

from aigi_scorer.reports.formats import View
from aigi_scorer.reports.html import page
from aigi_scorer.reports.summary import conclusion, notes


def render(view: View) -> str:
    report = view.report
    is_empty = report["status"] == "nothing_to_score"
    heading = {
        "title": view.title,
        "verdict": conclusion(report),
        "mood": "none" if is_empty else "good" if report["gate"]["passed"] else "poor",
        "notes": list(notes(report)),
    }
    return page(report, view.excerpts, heading)
