"""A mean in which some agents count for more."""

import math
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from aigi_scorer.aggregation.scores import ConfidenceScore, screen
from aigi_scorer.errors import ScorerError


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
        is_number = isinstance(weight, int | float) and not isinstance(weight, bool)
        if not is_number or not 0 <= weight <= sys.float_info.max:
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
