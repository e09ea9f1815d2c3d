"""The five ways in which a rating goes wrong. Each check says what it saw."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from aigi_scorer.confidence.calibration import FEWEST_OUTCOMES, Calibration, Outcome
from aigi_scorer.confidence.factors import Facts, clamp
from aigi_scorer.confidence.weights import contributions

THRESHOLDS = (0.5, 0.65, 0.85)
_NEAR = 0.02
_GAMING_WINDOW, _FEWEST_GAMED = 10, 3
_DRIFT_WINDOW, _LARGEST_GAP = 200, 0.15
_LARGEST_SWING = 0.3


@dataclass(frozen=True)
class Check:
    """`fix` says what was done about a failure that was detected."""

    status: Literal["detected", "clear", "not evaluated"]
    detail: str
    fix: str | None = None

    @property
    def detected(self) -> bool:
        return self.status == "detected"


@dataclass(frozen=True)
class PastRating:
    """`content` identifies what was rated; `context`, the circumstances."""

    content: str
    context: str
    task: str
    calibrated: float


def overconfidence(score: float, facts: Facts) -> Check:
    if score <= 0.8:
        return Check("clear", "the score is not above 0.8")
    if facts.states_uncertainty or (facts.sources_cited or 0) >= 3:
        return Check("clear", "it states its uncertainty or cites three sources")
    if facts.states_uncertainty is None or facts.sources_cited is None:
        return Check("not evaluated", "it needs sources_cited and states_uncertainty")
    detail = f"{score:.2f}, with no stated uncertainty and {facts.sources_cited} of 3 sources"
    return Check("detected", detail, "0.2 is taken off, and the model bias is at least 0.15")


def tunnel_vision(scores: Mapping[str, float], weights: Mapping[str, float]) -> Check:
    shares = contributions(scores, weights)
    top = max(shares, key=shares.__getitem__)
    spread = clamp(max(scores.values()) - min(scores.values()))
    detail = f"{top} supplies {shares[top]:.0%} of the score, and the factors span {spread:.2f}"
    if clamp(shares[top]) <= 0.5 and spread <= 0.6:
        return Check("clear", detail)
    return Check("detected", detail, "the weights are set so that no factor supplies over 35%")


def threshold_gaming(current: PastRating, past: Sequence[PastRating], justified: bool) -> Check:
    # One output rated many times is still one output.
    latest = {r.content: r.calibrated for r in (*past, current) if r.task == current.task}
    latest[current.content] = latest.pop(current.content)
    recent = list(latest.values())[-_GAMING_WINDOW:]
    if len(recent) < _FEWEST_GAMED:
        return Check("not evaluated", f"it needs {_FEWEST_GAMED} rated outputs of this task")
    near = sum(map(_near_threshold, recent))
    detail = f"{near} of the last {len(recent)} ratings lie within {_NEAR} of a threshold"
    if near < max(_FEWEST_GAMED, len(recent) / 2) or not _near_threshold(current.calibrated):
        return Check("clear", detail)
    if justified:
        return Check("detected", detail, "a justification was given, so the action stands")
    return Check(
        "detected", detail, "with no justification, the interval's low end sets the action"
    )


def calibration_drift(outcomes: Sequence[Outcome], calibration: Calibration) -> tuple[Check, float]:
    """The check, and the correction to add to a calibrated value."""
    recent = outcomes[-_DRIFT_WINDOW:]
    count = len(recent)
    if count < FEWEST_OUTCOMES:
        detail = f"it needs {FEWEST_OUTCOMES} outcomes that no fit has seen, and has {count}"
        return Check("not evaluated", detail), 0.0
    predicted = math.fsum(calibration.apply(o.raw, o.stated, o.model) for o in recent) / count
    accuracy = sum(outcome.correct for outcome in recent) / count
    detail = f"{predicted:.2f} was predicted and {accuracy:.2f} were right, over {count} outcomes"
    if clamp(abs(predicted - accuracy)) <= _LARGEST_GAP:
        return Check("clear", detail), 0.0
    # Ten outcomes show such a gap by chance quite often, so few of them move a rating only partly.
    correction = (accuracy - predicted) * count / (count + FEWEST_OUTCOMES)
    fix = f"ratings are corrected by {correction:+.2f} until the task is fitted again"
    return Check("detected", detail, fix), correction


def context_blindness(current: PastRating, past: Sequence[PastRating]) -> tuple[Check, float]:
    """The check, and another context's rating that the interval must reach."""
    elsewhere = {r.context: r.calibrated for r in past if r.content == current.content}
    elsewhere.pop(current.context, None)
    here = current.calibrated
    if not elsewhere:
        return Check("not evaluated", "it needs a rating of this content in another context"), here
    context = max(elsewhere, key=lambda context: abs(elsewhere[context] - here))
    there = elsewhere[context]
    detail = f"{here:.2f} as [{current.context}], and {there:.2f} as [{context}]"
    if clamp(abs(there - here)) <= _LARGEST_SWING:
        return Check("clear", detail), here
    fix = "the interval spans both; give each context a task of its own, and fit each"
    return Check("detected", detail, fix), there


def _near_threshold(value: float) -> bool:
    return any(clamp(abs(value - threshold)) <= _NEAR for threshold in THRESHOLDS)
