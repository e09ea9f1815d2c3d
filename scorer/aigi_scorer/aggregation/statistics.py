"""Descriptive statistics and outlier fences."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from aigi_scorer.aggregation.quartiles import FiveNumbers, five_numbers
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
    scores, ranks = screened.scores, screened.ranks
    if ranks is None or len(scores) < _FEWEST_FOR_QUARTILES:
        return OutlierDetection((), 0.0, None)
    reach = multiplier * (ranks.third - ranks.first)
    bounds = (ranks.first - reach, ranks.third + reach)
    low, high = bounds[0] - ROUNDING, bounds[1] + ROUNDING
    if ranks.most > high:
        outliers = [entry for entry in scores if entry.score > high or entry.score < low]
    else:
        outliers = [entry for entry in scores if entry.score < low] if ranks.least < low else []
    return OutlierDetection(tuple(outliers), 100 * len(outliers) / len(scores), bounds)


def describe(values: Sequence[float], ranks: FiveNumbers | None = None) -> ScoreStatistics:
    """Summarise one or more values. Pass their `ranks` if those are already known."""
    least, _, median, _, most = ranks or five_numbers(values)
    count = len(values)
    # The clamp makes the mean of equal values exactly that value, and so their deviation 0.
    mean = min(max(math.fsum(values) / count, least), most)
    # The distance to the mean point is the root of the summed squares, in one accurate pass in C.
    stddev = math.dist(values, (mean,) * count) / math.sqrt(count)
    return ScoreStatistics(least, most, mean, median, stddev, count, most - least, stddev**2)
