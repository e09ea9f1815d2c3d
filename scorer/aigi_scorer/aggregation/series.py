"""Trend, forecast and regressions over a series of plain numbers, oldest first."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean
from typing import Literal

from aigi_scorer.aggregation.scores import ROUNDING
from aigi_scorer.errors import ScorerError

_FALLS_IN_A_DECLINE = 3


@dataclass(frozen=True)
class Trend:
    """`slope` is per step. `significant` says that it differs from 0 at the 95% level."""

    direction: Literal["rising", "falling", "flat"]
    slope: float
    change: float
    significant: bool


@dataclass(frozen=True)
class Forecast:
    """The next value, and the range expected to hold it with probability `level`."""

    value: float
    low: float
    high: float
    level: float


@dataclass(frozen=True)
class Regression:
    """The last value is `size` below the one at index `since`."""

    kind: Literal["drop", "decline"]
    since: int
    size: float


@dataclass(frozen=True)
class _Line:
    centre: float
    mean: float
    slope: float
    spread: float
    scatter: float


def trend(
    values: Sequence[float], *, steps: Sequence[int] | None = None, tolerance: float = 0.005
) -> Trend | None:
    """The least-squares trend, or None with fewer than two values.

    `steps` numbers the values, where some steps are missing. A slope within `tolerance` is flat.
    """
    steps = _checked_steps(values, steps)
    if len(values) < 2:
        return None
    line, change = _fit(steps, values), values[-1] - values[0]
    if abs(line.slope) <= tolerance + ROUNDING:
        return Trend("flat", line.slope, change, significant=False)
    error = line.scatter / math.sqrt(line.spread)
    significant = len(values) > 2 and abs(line.slope) > critical_t(0.95, len(values) - 2) * error
    return Trend("rising" if line.slope > 0 else "falling", line.slope, change, significant)


def forecast(
    values: Sequence[float],
    *,
    steps: Sequence[int] | None = None,
    level: float = 0.9,
    scale: float = 1.0,
) -> Forecast | None:
    """Predict the next step of a series from 0 to `scale`, or None with fewer than three values.

    A few scores cannot show whether they scatter about a line or wander from each value to the
    next. Either model alone is too sure when the other is true, so the range spans both.
    """
    if not 0 < level < 1:
        raise ScorerError(f"the forecast's level must lie between 0 and 1, not {level}")
    steps, count = _checked_steps(values, steps), len(values)
    if not all(0 <= value <= scale for value in values):
        raise ScorerError(f"a forecast needs values from 0 to {scale:g}; set `scale` for others")
    if count < 3:
        return None
    line, t = _fit(steps, values), critical_t(level, count - 2)
    ahead = steps[-1] + 1 - line.centre
    on_line = line.mean + line.slope * ahead
    line_reach = t * line.scatter * math.sqrt(1 + 1 / count + ahead**2 / line.spread)

    span = steps[-1] - steps[0]
    drift = (values[-1] - values[0]) / span
    moves = zip(pairwise(steps), pairwise(values), strict=True)
    squares = math.fsum((y - x - drift * (b - a)) ** 2 / (b - a) for (a, b), (x, y) in moves)
    on_walk = values[-1] + drift
    walk_reach = t * math.sqrt(squares / (count - 2) * (1 + 1 / span))

    # Rounded scores can fall exactly on a line by luck, which proves nothing about the next.
    middle, least = (on_line + on_walk) / 2, 0.01 * scale
    low = min(on_line - line_reach, on_walk - walk_reach, min(middle, scale) - least)
    high = max(on_line + line_reach, on_walk + walk_reach, max(middle, 0.0) + least)
    return Forecast(min(max(middle, 0.0), scale), max(low, 0.0), min(high, scale), level)


def detect_regression(values: Sequence[float], *, tolerance: float = 0.05) -> Regression | None:
    """Find a last value more than `tolerance` under the best, or three falls in a row."""
    require_finite(values)
    if not 0 <= tolerance < math.inf:
        raise ScorerError(f"the regression tolerance must be 0 or more, not {tolerance}")
    if len(values) < 2:
        return None
    last = len(values) - 1
    best = max(range(last), key=lambda index: (values[index], index))
    if values[best] - values[last] > tolerance + ROUNDING:
        return Regression("drop", best, values[best] - values[last])
    start = last
    while start and values[start - 1] > values[start] + ROUNDING:
        start -= 1
    if last - start >= _FALLS_IN_A_DECLINE:
        return Regression("decline", start, values[start] - values[last])
    return None


def require_finite(values: Sequence[float]) -> None:
    for number, value in enumerate(values, 1):
        if not isinstance(value, int | float) or not math.isfinite(value):
            raise ScorerError(f"value {number} of the series must be a number, not {value!r:.40}")


def _checked_steps(values: Sequence[float], steps: Sequence[int] | None) -> Sequence[int]:
    require_finite(values)
    if steps is None:
        return range(len(values))
    if len(steps) != len(values) or any(a >= b for a, b in pairwise(steps)):
        raise ScorerError("steps must rise, and there must be one for each value")
    return steps


def _fit(steps: Sequence[int], values: Sequence[float]) -> _Line:
    count = len(values)
    centre, mean = fmean(steps), fmean(values)
    points = [(step - centre, value - mean) for step, value in zip(steps, values, strict=True)]
    spread = math.fsum(x * x for x, _ in points)
    slope = math.fsum(x * y for x, y in points) / spread
    squares = math.fsum((y - slope * x) ** 2 for x, y in points)
    return _Line(centre, mean, slope, spread, math.sqrt(squares / max(1, count - 2)))


def critical_t(level: float, freedom: int) -> float:
    """The t for which a share `level` of Student's distribution lies between -t and t."""
    # With t = sqrt(freedom) * tan(angle), the search runs over a finite range.
    low, high = 0.0, math.pi / 2
    for _ in range(50):
        angle = (low + high) / 2
        low, high = (angle, high) if _central_share(angle, freedom) < level else (low, angle)
    return math.sqrt(freedom) * math.tan(low)


def _central_share(angle: float, freedom: int) -> float:
    """For whole degrees of freedom the integral is a finite series in the angle's cosine."""
    cosine, odd = math.cos(angle), freedom % 2
    term, series = cosine**odd, 0.0
    for power in range(odd, freedom - 1, 2):
        series += term
        term *= cosine**2 * (power + 1) / (power + 2)
    share = math.sin(angle) * series
    return (angle + share) * 2 / math.pi if odd else share
