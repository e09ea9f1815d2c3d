"""What comes out, with what to do about weak factors."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal

from aigi_scorer.confidence.failures import THRESHOLDS, Check, PastRating

_STRONG = 0.85
_CRITICAL, _CRITICAL_ON_SAFETY = 0.3, 0.5
_FOR_PROSE = {
    "reasoning": "Show the steps from the evidence to the conclusion.",
    "sources": "Cite at least three sources that can be checked, and reconcile any that differ.",
    "consistency": "Find the statements that contradict each other, and settle them.",
    "completeness": "Answer every part of the task, with its edge cases, and end on a conclusion.",
    "uncertainty": "Say what is assumed or unknown, and how much it matters.",
}
_FOR_CODE = {
    "reasoning": "Send code that parses, in a supported language, so that every check can run.",
    "sources": "Define or import every name that the code uses.",
    "consistency": "Tag each block with the language that it holds.",
    "completeness": "Send whole files, not fragments or edits.",
    "uncertainty": "Simplify the code whose figures could not be measured.",
}
Action = Literal["accept", "review", "iterate", "reject"]


@dataclass(frozen=True)
class Weakness:
    factor: str
    score: float
    critical: bool
    suggestion: str


def weakest(scores: Mapping[str, float], *, safety: bool, code: bool) -> tuple[Weakness, ...]:
    """Every critical factor, and the two lowest unless they are strong. Lowest first."""
    suggestions = _FOR_CODE if code else _FOR_PROSE
    found = []
    for rank, name in enumerate(sorted(scores, key=scores.__getitem__)):
        floor = _CRITICAL_ON_SAFETY if safety and name == "uncertainty" else _CRITICAL
        critical = scores[name] < floor
        if critical or (rank < 2 and scores[name] <= _STRONG):
            found.append(Weakness(name, scores[name], critical, suggestions[name]))
    return tuple(found)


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
