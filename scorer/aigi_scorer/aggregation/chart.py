"""A task's progress as an SVG line chart."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from aigi_scorer._printing import printable
from aigi_scorer.aggregation.progress import Progress
from aigi_scorer.aggregation.scores import require_share
from aigi_scorer.errors import ScorerError

_WIDTH, _HEIGHT = 640, 320
_LEFT, _RIGHT, _TOP, _BOTTOM = 64, 560, 48, 268
_INK, _LINE, _GRID, _GATE = "#333", "#1f6feb", "#ddd", "#b35900"
_MOST_LABELS = 10


@dataclass(frozen=True)
class _Axes:
    first: int
    last: int
    floor: float

    def x(self, iteration: int) -> float:
        share = (
            (iteration - self.first) / (self.last - self.first) if self.last > self.first else 0.5
        )
        return round(_LEFT + share * (_RIGHT - _LEFT), 1)

    def y(self, score: float) -> float:
        return round(_BOTTOM - (score - self.floor) / (1 - self.floor) * (_BOTTOM - _TOP), 1)


def svg_chart(
    progress: Progress, *, title: str = "Aggregate score", gate: float | None = None
) -> str:
    """Draw each iteration's aggregate, the forecast with its interval, and the gate."""
    from html import escape

    if not progress.means:
        raise ScorerError("there is no iteration to draw")
    shown, ahead = list(progress.means.values()), progress.forecast
    if gate is not None:
        require_share(gate, "the gate")
        shown.append(gate)
    if ahead:
        shown.append(ahead.low)
    floor = min(math.floor(min(shown) * 10), 8) / 10
    axes = _Axes(min(progress.means), max(progress.means) + bool(ahead), floor)
    # XML has no way to write a control character, even escaped.
    heading = escape(printable(title))
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{_HEIGHT}"'
        f' viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" font-family="sans-serif" font-size="12">',
        f"<title>{heading}</title>",
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="{_LEFT}" y="28" font-size="15" fill="{_INK}">{heading}</text>',
        *_grid(axes),
        *([] if gate is None else _gate(axes, gate)),
        *_series(axes, progress),
        "</svg>",
    ]
    return "\n".join(parts) + "\n"


def _grid(axes: _Axes) -> Iterator[str]:
    for tenth in range(round(axes.floor * 10), 11):
        y = axes.y(tenth / 10)
        yield _line(_LEFT, y, _RIGHT, y, _GRID)
        yield _label(_LEFT - 10, y + 4, f"{tenth / 10:.1f}", "end")
    stride = (axes.last - axes.first) // _MOST_LABELS + 1
    for iteration in range(axes.first, axes.last + 1, stride):
        yield _label(axes.x(iteration), _BOTTOM + 18, str(iteration), "middle")
    yield _label((_LEFT + _RIGHT) / 2, _BOTTOM + 38, "iteration", "middle")


def _gate(axes: _Axes, gate: float) -> Iterator[str]:
    y = axes.y(gate)
    yield _line(_LEFT, y, _RIGHT, y, _GATE, dashed=True)
    yield _label(_RIGHT + 10, y + 4, f"gate {gate:g}", "start", _GATE)


def _series(axes: _Axes, progress: Progress) -> Iterator[str]:
    points = [(axes.x(number), axes.y(mean)) for number, mean in progress.means.items()]
    path = " ".join(f"{x},{y}" for x, y in points)
    yield f'<polyline points="{path}" fill="none" stroke="{_LINE}" stroke-width="2"/>'
    for x, y in points:
        yield f'<circle cx="{x}" cy="{y}" r="3.5" fill="{_LINE}"/>'
    if ahead := progress.forecast:
        x, y = axes.x(axes.last), axes.y(ahead.value)
        yield _line(*points[-1], x, y, _LINE, dashed=True)
        yield _line(x, axes.y(ahead.low), x, axes.y(ahead.high), _LINE)
        yield f'<circle cx="{x}" cy="{y}" r="3.5" fill="white" stroke="{_LINE}"/>'
        yield _label(x, _BOTTOM + 38, f"forecast, {ahead.level:.0%} interval", "middle", _LINE)


def _line(x1: float, y1: float, x2: float, y2: float, colour: str, *, dashed: bool = False) -> str:
    dashes = ' stroke-dasharray="5 4"' if dashed else ""
    return f'<line x1="{x1}" y1="{y1}" x2="{x2}" y2="{y2}" stroke="{colour}"{dashes}/>'


def _label(x: float, y: float, text: str, anchor: str, colour: str = _INK) -> str:
    return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}" fill="{colour}">{text}</text>'
