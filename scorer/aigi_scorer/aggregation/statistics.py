"""Descriptive statistics and outlier fences: of all the scores, by agent type, and weighted."""

import math
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, median
from typing import Any

from aigi_scorer._grouping import grouped
from aigi_scorer._numbers import is_number
from aigi_scorer.aggregation.scores import (
    ROUNDING,
    ConfidenceScore,
    Screened,
    require_share,
    screen,
)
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


@dataclass(frozen=True)
class WeightedAggregation:
    """The maps are keyed by agent id. The contributions add up to `weighted_score`."""

    weighted_score: float
    weights: Mapping[str, float]
    normalized_weights: Mapping[str, float]
    contributions: Mapping[str, float]

    def to_dict(self) -> dict[str, Any]:
        return {
            "weightedScore": self.weighted_score,
            "weights": dict(self.weights),
            "normalizedWeights": dict(self.normalized_weights),
            "contributionMap": dict(self.contributions),
        }


def calculate_weighted_average(
    scores: Iterable[ConfidenceScore], weights: Mapping[str, float] | None = None
) -> WeightedAggregation:
    """Weigh the valid scores by agent id. An agent with no weight has weight 1."""
    given, weights = list(scores), weights or {}
    known = {entry.agent_id for entry in given if isinstance(entry, ConfidenceScore)}
    for agent, weight in weights.items():
        if agent not in known:
            raise ScorerError(f"a weight is given for {agent}, which has no score")
        if not is_number(weight) or not 0 <= weight <= sys.float_info.max:
            raise ScorerError(f"the weight of {agent} must be 0 or more, not {weight!r:.40}")
    usable = screen(given).scores
    if not usable:
        raise ScorerError("there is no valid score to weigh")
    used = {entry.agent_id: float(weights.get(entry.agent_id, 1)) for entry in usable}
    largest = max(used.values())
    if not largest:
        raise ScorerError("the weights add up to zero")
    # Scaled first, so that huge weights cannot overflow their sum.
    total = math.fsum(weight / largest for weight in used.values())
    shares = {agent: weight / largest / total for agent, weight in used.items()}
    parts = {entry.agent_id: entry.score * shares[entry.agent_id] for entry in usable}
    return WeightedAggregation(min(1.0, math.fsum(parts.values())), used, shares, parts)


def group_by_agent_type(scores: Iterable[ConfidenceScore]) -> dict[str, list[ConfidenceScore]]:
    """Types come in the order in which they first appear."""
    return grouped(screen(scores).scores, lambda entry: entry.agent_type)


def analyze_by_agent_type(scores: Iterable[ConfidenceScore]) -> dict[str, ScoreStatistics]:
    """The statistics of each type on its own."""
    return {
        agent_type: describe(sorted(entry.score for entry in group))
        for agent_type, group in group_by_agent_type(scores).items()
    }


def identify_low_performers(
    scores: Iterable[ConfidenceScore], threshold: float = 0.75
) -> list[ConfidenceScore]:
    """Every agent of a type whose mean is below `threshold`, whatever its own score."""
    require_share(threshold, "the low-performer threshold")
    usable = screen(scores).scores
    by_type = analyze_by_agent_type(usable)
    return [entry for entry in usable if by_type[entry.agent_type].average < threshold - ROUNDING]
