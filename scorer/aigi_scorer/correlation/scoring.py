"""Stage two: signals to a score and a level."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from aigi_scorer.correlation.claims import WEB_WEIGHTS, Signal, is_weight
from aigi_scorer.errors import ScorerError

_CONFLICT_PENALTY = 0.3
_HIGH, _MEDIUM, _CAP = 80, 50, 100.0


@dataclass(frozen=True)
class Breakdown:
    """`base_score * source_diversity_bonus * (1 - conflict_penalty)`, capped at 100."""

    base_score: float
    source_diversity_bonus: float
    conflict_penalty: float
    final_score: float

    @property
    def level(self) -> Literal["High", "Medium", "Low"]:
        if self.final_score >= _HIGH:
            return "High"
        return "Medium" if self.final_score >= _MEDIUM else "Low"


def score_signals(
    signals: Iterable[Signal],
    weights: Mapping[str, float] = WEB_WEIGHTS,
    *,
    conflicted: bool = False,
) -> Breakdown:
    """Score signals for one claim. `weights` gives each type's, for signals that state none."""
    given = list(signals)
    for number, signal in enumerate(given, 1):
        if fault := signal_fault(signal, weights):
            raise ScorerError(f"signal {number}: {fault}")
    counted = counting(given, weights)
    base = math.fsum(weight_of(signal, weights) for signal in counted)
    sources = len({signal.type for signal in counted})
    bonus = 1.2 if sources >= 3 else 1.1 if sources == 2 else 1.0
    penalty = _CONFLICT_PENALTY if conflicted else 0.0
    # Rounded, so that float noise cannot tip a score across a level.
    return Breakdown(base, bonus, penalty, round(min(base * bonus * (1 - penalty), _CAP), 6))


def counting(signals: Iterable[Signal], weights: Mapping[str, float]) -> list[Signal]:
    """The signals that carry weight, heaviest first. An observation listed twice counts once."""
    usable = [s for s in signals if not signal_fault(s, weights) and weight_of(s, weights)]
    distinct: dict[object, Signal] = {}
    for signal in sorted(usable, key=lambda signal: -weight_of(signal, weights)):
        observation = (signal.type, signal.value, signal.source, signal.scope, signal.time)
        distinct.setdefault(observation, signal)
    return list(distinct.values())


def weight_of(signal: Signal, weights: Mapping[str, float]) -> float:
    return weights[signal.type] if signal.weight is None else signal.weight


def signal_fault(signal: Signal, weights: Mapping[str, float]) -> str | None:
    if not signal.type:
        return "it has no type"
    if signal.weight is None and signal.type not in weights:
        return f"it states no weight, and its type, {signal.type}, has no default"
    weight = weight_of(signal, weights)
    return None if is_weight(weight) else f"its weight must be 0 or more, not {weight!r:.40}"
