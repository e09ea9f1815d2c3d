"""Descriptive statistics and outlier fences over sorted values."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from aigi_scorer.aggregation.scores import ROUNDING, ConfidenceScore, screen
from aigi_scorer.errors import ScorerError

_FEWEST_FOR_QUARTILES = 4


@dataclass(frozen=True)
class ScoreStatistics:
    """`stddev` and `variance` are the population's."""

    min: float
    max: float
    average: float
    median: float
    stddev: float
    count: int
    range: float
    variance: float


@dataclass(frozen=True)
class OutlierDetection:
    """`bounds` is None with fewer than four scores, where quartiles mean nothing."""

    outliers: tuple[ConfidenceScore, ...]
    percentage: float
    bounds: tuple[float, float] | None

    @property
    def count(self) -> int:
        return len(self.outliers)

    def is_outlier(self, score: ConfidenceScore | float) -> bool:
        value = score.score if isinstance(score, ConfidenceScore) else score
        if self.bounds is None:
            return False
        return value < self.bounds[0] - ROUNDING or value > self.bounds[1] + ROUNDING


def detect_outliers(scores: Iterable[ConfidenceScore], multiplier: float = 1.5) -> OutlierDetection:
    """Find the scores more than `multiplier` interquartile ranges outside the quartiles."""
    usable, values, _ = screen(scores)
    return outliers_among(usable, sorted(values), multiplier)


def outliers_among(
    scores: Sequence[ConfidenceScore], ordered: Sequence[float], multiplier: float
) -> OutlierDetection:
    if not 0 <= multiplier < math.inf:
        raise ScorerError(f"the outlier multiplier must be 0 or more, not {multiplier}")
    count = len(ordered)
    if count < _FEWEST_FOR_QUARTILES:
        return OutlierDetection((), 0.0, None)
    first, third = ordered[count // 4], ordered[3 * count // 4]
    reach = multiplier * (third - first)
    bounds = (first - reach, third + reach)
    low, high = bounds[0] - ROUNDING, bounds[1] + ROUNDING
    if low <= ordered[0] and ordered[-1] <= high:
        return OutlierDetection((), 0.0, bounds)
    outliers = tuple([entry for entry in scores if not low <= entry.score <= high])
    return OutlierDetection(outliers, 100 * len(outliers) / count, bounds)


def describe(ordered: Sequence[float]) -> ScoreStatistics:
    """Summarise one or more values, given in rising order."""
    count, low, high = len(ordered), ordered[0], ordered[-1]
    # The clamp makes the mean of equal values exactly that value, and so their deviation 0.
    mean = min(max(math.fsum(ordered) / count, low), high)
    # The distance to the mean point is the root of the summed squares, in one exact pass in C.
    stddev = math.dist(ordered, (mean,) * count) / math.sqrt(count)
    return ScoreStatistics(low, high, mean, median(ordered), stddev, count, high - low, stddev**2)


def median(ordered: Sequence[float]) -> float:
    return (ordered[(len(ordered) - 1) // 2] + ordered[len(ordered) // 2]) / 2
