"""Descriptive statistics and outlier fences."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean, median

from aigi_scorer.aggregation.scores import ROUNDING, ConfidenceScore, Screened, screen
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
    return outliers_among(screen(scores), multiplier)


def outliers_among(screened: Screened, multiplier: float) -> OutlierDetection:
    if not 0 <= multiplier < math.inf:
        raise ScorerError(f"the outlier multiplier must be 0 or more, not {multiplier}")
    scores, ordered, _ = screened
    if len(scores) < _FEWEST_FOR_QUARTILES:
        return OutlierDetection((), 0.0, None)
    first, third = ordered[len(ordered) // 4], ordered[3 * len(ordered) // 4]
    reach = multiplier * (third - first)
    bounds = (first - reach, third + reach)
    low, high = bounds[0] - ROUNDING, bounds[1] + ROUNDING
    outliers = [entry for entry in scores if not low <= entry.score <= high]
    return OutlierDetection(tuple(outliers), 100 * len(outliers) / len(scores), bounds)


def describe(ordered: Sequence[float]) -> ScoreStatistics:
    """Summarise one or more values, given in rising order."""
    least, middle, most, count = ordered[0], median(ordered), ordered[-1], len(ordered)
    # The clamp makes the mean of equal values exactly that value, and so their deviation 0.
    mean = min(max(fmean(ordered), least), most)
    # The distance to the mean point is the root of the summed squares, in one accurate pass in C.
    stddev = math.dist(ordered, (mean,) * count) / math.sqrt(count)
    return ScoreStatistics(least, most, mean, middle, stddev, count, most - least, stddev**2)
