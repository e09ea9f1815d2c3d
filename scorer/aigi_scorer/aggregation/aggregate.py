"""Many scores to one result, and the gate on it."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any

from aigi_scorer._clock import now
from aigi_scorer.aggregation.custom import Statistic, apply_statistics
from aigi_scorer.aggregation.scores import ROUNDING, ConfidenceScore, require_share, screen
from aigi_scorer.aggregation.statistics import ScoreStatistics, describe, outliers_among

_WIDEST_STDDEV = 0.5
_FULL_PANEL = 5


@dataclass(frozen=True)
class AggregatedConfidence:
    """`unmeasured` gives the reason for each None. `timestamp` is in Unix milliseconds."""

    scores: tuple[ConfidenceScore, ...]
    statistics: ScoreStatistics | None
    outliers: tuple[ConfidenceScore, ...]
    confidence: float
    validation_errors: tuple[str, ...]
    custom_statistics: Mapping[str, float | None]
    unmeasured: Mapping[str, str]
    timestamp: int

    @property
    def aggregate_score(self) -> float | None:
        """The mean of the valid scores, outliers included."""
        return self.statistics.average if self.statistics else None

    @property
    def is_valid(self) -> bool:
        return not self.validation_errors

    def passes(self, gate: float = 0.85) -> bool:
        """Whether every row was valid and the mean reaches `gate`.

        `confidence` plays no part: five agents who agree on zero would give it 0.667.
        """
        require_share(gate, "the gate")
        mean = self.aggregate_score
        return self.is_valid and mean is not None and mean >= gate - ROUNDING

    def to_dict(self) -> dict[str, Any]:
        blank = {field.name: None for field in fields(ScoreStatistics)}
        return {
            "scores": [score.to_dict() for score in self.scores],
            "statistics": asdict(self.statistics) if self.statistics else {**blank, "count": 0},
            "outliers": [score.to_dict() for score in self.outliers],
            "aggregateScore": self.aggregate_score,
            "confidence": self.confidence,
            "isValid": self.is_valid,
            "validationErrors": list(self.validation_errors),
            "customStatistics": dict(self.custom_statistics),
            "unmeasured": dict(self.unmeasured),
            "timestamp": self.timestamp,
        }


def aggregate_scores(
    scores: Iterable[ConfidenceScore] | None,
    *,
    multiplier: float = 1.5,
    statistics: Mapping[str, Statistic] | None = None,
    errors: Iterable[str] = (),
) -> AggregatedConfidence:
    """Aggregate the valid scores, and say what is wrong with each of the others.

    `multiplier` sets the outlier fences. Each of `statistics` is called with the valid values in
    rising order. `errors` are faults found earlier, as by `parse_scores`.
    """
    screened = screen(scores)
    faults = [*errors, *screened.errors]
    found = outliers_among(screened, multiplier)
    custom, unmeasured = apply_statistics(statistics or {}, screened.values)
    summary = describe(screened.values) if screened.scores else None
    if summary is None:
        unmeasured |= dict.fromkeys(("aggregateScore", "statistics"), "no valid score")
        faults = faults or ["no scores were given: the list is empty"]
    if found.bounds is None:
        unmeasured["outliers"] = "fewer than 4 valid scores"
    return AggregatedConfidence(
        scores=screened.scores,
        statistics=summary,
        outliers=found.outliers,
        confidence=_composite(summary) if summary else 0.0,
        validation_errors=tuple(faults),
        custom_statistics=custom,
        unmeasured=unmeasured,
        timestamp=int(now().timestamp() * 1000),
    )


def _composite(summary: ScoreStatistics) -> float:
    agreement = max(0.0, 1 - summary.stddev / _WIDEST_STDDEV)
    turnout = min(1.0, summary.count / _FULL_PANEL)
    return (summary.average + agreement + turnout) / 3
