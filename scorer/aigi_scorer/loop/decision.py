"""Go on or stop. The first rule that matches wins, and it says why in the layer's own numbers."""

from dataclasses import dataclass, replace

from aigi_scorer._printing import counted
from aigi_scorer.settings import Settings


@dataclass(frozen=True, kw_only=True)
class Standing:
    """All that the decision rests on."""

    status: str
    confidence: float | None
    passes_trust_gate: bool
    blockers: int
    overall: float | None
    meets_thresholds: bool
    substance: int
    gain: float | None
    against: str | None
    epsilon: float
    is_stalled: bool
    layers_open: int
    """Since the last "proceed", this one included."""
    best_layer: str | None


@dataclass(frozen=True)
class Decision:
    proceeds: bool
    reason: str
    explanation: str
    halt: bool = False


def decide(standing: Standing, settings: Settings) -> Decision:
    decision = _by_rules(standing, settings)
    text = ("Proceed: " if decision.proceeds else "Continue: ") + decision.explanation
    is_at_cap = standing.layers_open >= settings.layer_cap
    if decision.proceeds or not (standing.is_stalled or is_at_cap):
        return replace(decision, explanation=f"{text}.")
    if standing.is_stalled:
        cause = f"{counted(settings.plateau_layers, 'layer')} in a row barely moved"
    else:
        cause = f"{counted(standing.layers_open, 'layer')} reach the cap of {settings.layer_cap}"
    best = (
        f"the best layer is {standing.best_layer}" if standing.best_layer else "no layer was scored"
    )
    return replace(
        decision, explanation=f"Halt: {decision.explanation}; {cause}, and {best}.", halt=True
    )


def _by_rules(now: Standing, settings: Settings) -> Decision:
    overall, gain, epsilon = now.overall, now.gain, now.epsilon
    if now.status == "incomplete":
        return Decision(False, "insufficient_evidence", "some of the code could not be analysed")
    if overall is None or now.confidence is None:
        return Decision(False, "insufficient_evidence", "there is no code to score")
    if now.confidence < settings.confidence_min:
        text = f"confidence {now.confidence:g} is under {settings.confidence_min:g}"
        return Decision(False, "insufficient_evidence", text)
    if now.blockers:
        return Decision(
            False, "blocked", f"{counted(now.blockers, 'blocker')} must be cleared first"
        )
    is_excellent = overall >= settings.excellence and now.meets_thresholds and now.substance > 0
    if is_excellent and now.passes_trust_gate and (gain is None or gain >= -epsilon):
        text = f"overall {overall} reaches {settings.excellence:g}, with the thresholds met"
        return Decision(True, "excellent", text)
    if gain is None:
        return Decision(
            False, "baseline", f"overall {overall} is a baseline, with no earlier layer to compare"
        )
    if overall < settings.floor:
        return Decision(
            False, "below_floor", f"overall {overall} is under the floor of {settings.floor:g}"
        )
    gained = f"the gain of {gain:g} over {now.against}"
    if gain >= epsilon:
        cleared = f"overall {overall} clears the floor of {settings.floor:g}"
        text = f"{gained} reaches epsilon {epsilon:g}, and {cleared}"
        return Decision(True, "converged" if now.is_stalled else "improved", text)
    return Decision(
        False, "regressed" if gain < 0 else "small_gain", f"{gained} is under epsilon {epsilon:g}"
    )
