"""The weights of each task type, the four overrides, and the cap on a dominant factor."""

import math
from collections.abc import Mapping
from dataclasses import asdict

from aigi_scorer.confidence.factors import FACTOR_NAMES, Factors, Facts, clamp

DEFAULT_TASK_TYPE = "analysis"
TASK_WEIGHTS = {
    "analysis": (0.3, 0.2, 0.2, 0.2, 0.1),
    "research": (0.2, 0.35, 0.15, 0.2, 0.1),
    "creative": (0.15, 0.1, 0.3, 0.35, 0.1),
    "code": (0.25, 0.15, 0.3, 0.25, 0.05),
}
LARGEST_CONTRIBUTION = 0.35
_POOR_ACCURACY = 0.7
_SAFETY_SOURCES_WEIGHT = 0.4


def apply_overrides(
    factors: Factors, task_type: str, facts: Facts
) -> tuple[dict[str, float], dict[str, float], dict[str, str]]:
    """The factors' scores and weights once the facts are applied, and what each override did."""
    scores: dict[str, float] = asdict(factors)
    weights = dict(zip(FACTOR_NAMES, TASK_WEIGHTS[task_type], strict=True))
    done: dict[str, str] = {}
    if facts.historical_accuracy is not None and facts.historical_accuracy < _POOR_ACCURACY:
        scores = {name: score - 0.1 for name, score in scores.items()}
        done["historical_accuracy"] = "past accuracy is under 70%: every factor -0.1"
    if facts.states_uncertainty:
        scores["uncertainty"] += 0.2
        done["states_uncertainty"] = "uncertainty is stated: uncertainty +0.2"
    elif facts.states_uncertainty is not None:
        scores["uncertainty"] -= 0.1
        done["states_uncertainty"] = "no uncertainty is stated: uncertainty -0.1"
    if facts.conflicting_sources:
        scores["sources"] -= 0.3
        weights = _pinned(weights, "consistency", weights["consistency"] + 0.1)
        done["conflicting_sources"] = "sources conflict: sources -0.3, consistency weighs 0.1 more"
    # Last, so that nothing dilutes it.
    if facts.safety_task:
        weights = _pinned(weights, "sources", _SAFETY_SOURCES_WEIGHT)
        done["safety_task"] = "a safety task: sources weigh 0.4, and uncertainty must reach 0.5"
    return {name: clamp(score) for name, score in scores.items()}, weights, done


def weighted_sum(scores: Mapping[str, float], weights: Mapping[str, float]) -> float:
    return clamp(math.fsum(scores[name] * weights[name] for name in scores))


def contributions(scores: Mapping[str, float], weights: Mapping[str, float]) -> dict[str, float]:
    """Each factor's share of the weighted sum. Where that is 0, its share of the weight."""
    parts = {name: scores[name] * weights[name] for name in scores}
    total = math.fsum(parts.values())
    return {name: part / total for name, part in parts.items()} if total else dict(weights)


def rebalanced(scores: Mapping[str, float], weights: Mapping[str, float]) -> dict[str, float]:
    """Lower the weights of the dominant factors until none supplies more than 35% of the sum."""
    parts = sorted((scores[name] * weights[name] for name in scores), reverse=True)
    # With the k largest parts cut to c, c = 35% of (k * c + the rest). At most two can be over.
    ceiling = min(
        LARGEST_CONTRIBUTION * math.fsum(parts[cut:]) / (1 - LARGEST_CONTRIBUTION * cut)
        for cut in range(3)
    )
    lowered = {
        name: min(weight, ceiling / scores[name]) if scores[name] else weight
        for name, weight in weights.items()
    }
    total = math.fsum(lowered.values())
    return {name: weight / total for name, weight in lowered.items()}


def _pinned(weights: Mapping[str, float], factor: str, weight: float) -> dict[str, float]:
    """Set one weight, and scale the others to keep a total of 1."""
    scale = (1 - weight) / (1 - weights[factor])
    return {name: weight if name == factor else old * scale for name, old in weights.items()}
