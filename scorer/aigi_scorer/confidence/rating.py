"""What comes out."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal

from aigi_scorer.confidence.advice import Weakness
from aigi_scorer.confidence.failures import THRESHOLDS, Check, PastRating

Action = Literal["accept", "review", "iterate", "reject"]


@dataclass(frozen=True)
class FactorScore:
    """`score` and `weight` are as used. `contribution` is a percentage; the five add up to 100."""

    score: float
    weight: float
    contribution: float


@dataclass(frozen=True)
class Flag:
    name: str
    message: str


@dataclass(frozen=True)
class Rating:
    """`raw` is the factors' weighted sum, less any penalty. `action` follows `calibrated`."""

    raw: float
    calibrated: float
    action: Action
    interval: tuple[float, float]
    factors: Mapping[str, FactorScore]
    flags: tuple[Flag, ...]
    weakest: tuple[Weakness, ...]
    overrides: Mapping[str, str]
    failure_modes: Mapping[str, Check]
    metadata: Mapping[str, Any]

    def as_past(self) -> PastRating:
        known = self.metadata
        return PastRating(known["content"], known["context"], known["task"], self.calibrated)

    def to_dict(self) -> dict[str, Any]:
        plain = asdict(self)
        return {k: list(value) if isinstance(value, tuple) else value for k, value in plain.items()}


def action_for(confidence: float) -> Action:
    iterate, review, accept = THRESHOLDS
    if confidence > accept:
        return "accept"
    if confidence >= review:
        return "review"
    return "iterate" if confidence >= iterate else "reject"


def percentages(shares: Mapping[str, float]) -> dict[str, float]:
    """Round shares to tenths of a percent that still add up to 100, by largest remainder."""
    tenths = {name: int(share * 1000 + 1e-6) for name, share in shares.items()}
    by_remainder = sorted(shares, key=lambda name: tenths[name] - shares[name] * 1000)
    for name in by_remainder[: 1000 - sum(tenths.values())]:
        tenths[name] += 1
    return {name: count / 10 for name, count in tenths.items()}
