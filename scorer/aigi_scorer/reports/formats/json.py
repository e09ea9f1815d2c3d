"""The report as it is."""

from aigi_scorer._printing import to_json
from aigi_scorer.reports.formats import View


def render(view: View) -> str:
    return to_json(view.report)
