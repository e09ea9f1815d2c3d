"""The overall score as an SVG badge."""

from aigi_scorer.reports.formats import View
from aigi_scorer.reports.summary import band

_COLOURS = {"good": "#1a7f37", "fair": "#9a6700", "poor": "#cf222e", "none": "#6e7781"}
_LABEL_WIDTH = 72


def render(view: View) -> str:
    status, overall = view.report["status"], view.report["aggregate_scores"]["overall"]
    text = {"incomplete": "incomplete", "nothing_to_score": "no code"}.get(
        status
    ) or f"{overall:.1f}"
    colour, width = _COLOURS[band(overall if status == "scored" else None)], 7 * len(text) + 14
    total = _LABEL_WIDTH + width
    return f"""\
<svg xmlns="http://www.w3.org/2000/svg" width="{total}" height="20" role="img">
  <title>aigi score: {text}</title>
  <rect width="{total}" height="20" rx="3" fill="{colour}"/>
  <path d="M3 0H{_LABEL_WIDTH}V20H3a3 3 0 0 1-3-3V3a3 3 0 0 1 3-3" fill="#444d56"/>
  <g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11" text-anchor="middle">
    <text x="{_LABEL_WIDTH / 2:g}" y="14">aigi score</text>
    <text x="{_LABEL_WIDTH + width / 2:g}" y="14">{text}</text>
  </g>
</svg>
"""
