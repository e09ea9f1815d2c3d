"""Factors to a rating: overrides, weighted sum, failure checks, calibration, action."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace

from aigi_scorer._clock import timestamp
from aigi_scorer._version import __version__
from aigi_scorer.confidence import failures
from aigi_scorer.confidence.calibration import Calibration, Curve, Outcome
from aigi_scorer.confidence.factors import CodeEvidence, Factors, clamp
from aigi_scorer.confidence.failures import Check, PastRating
from aigi_scorer.confidence.output import Output
from aigi_scorer.confidence.rating import (
    FactorScore,
    Flag,
    Rating,
    Weakness,
    action_for,
    percentages,
    weakest,
)
from aigi_scorer.confidence.weights import apply_overrides, contributions, rebalanced, weighted_sum

_MARGIN = 0.05
_OVERCONFIDENCE_PENALTY, _OVERCONFIDENCE_BIAS = 0.2, 0.15


def rate(
    output: Output | Factors | CodeEvidence | str,
    calibration: Calibration | None = None,
    *,
    earlier: Sequence[Rating | PastRating] = (),
    outcomes: Sequence[Outcome] = (),
) -> Rating:
    """Rate an output. Bare factors, evidence or text are taken as an `Output` with no details.

    `earlier` ratings show threshold gaming and context blindness. `outcomes` of this task that
    the calibration was not fitted on show drift. Both come oldest first.
    """
    output = output if isinstance(output, Output) else Output(output)
    calibration = calibration or Calibration()
    is_code = output.origin == "code"
    factors, facts = output.derive()
    scores, weights, overrides = apply_overrides(factors, output.weighed_as, facts)

    tunnel, weights = _without_tunnel_vision(scores, weights, is_code)
    raw = weighted_sum(scores, weights)

    # With no curve a rating rests on `raw` alone, so only such outcomes can correct it.
    comparable = [o for o in outcomes if calibration.curve or o.raw is not None]
    drift, correction = failures.calibration_drift(comparable, calibration)
    inflation = failures.overconfidence(raw, facts)
    if is_code:
        inflation = Check("not evaluated", "it does not apply to code, which cites nothing")
    if inflation.detected:
        raw = clamp(raw - _OVERCONFIDENCE_PENALTY)
        bias = max(calibration.model_bias, _OVERCONFIDENCE_BIAS)
        calibration = replace(calibration, model_bias=bias)
    calibrated = clamp(calibration.apply(raw, output.stated, output.model) + correction)

    past = [r.as_past() if isinstance(r, Rating) else r for r in earlier]
    current = PastRating(output.fingerprint(), output.circumstances(), output.task_name, calibrated)
    justified = bool((output.justification or "").strip())
    gaming = failures.threshold_gaming(current, past, justified)
    blindness, elsewhere = failures.context_blindness(current, past)
    low, high = clamp(calibrated - _MARGIN), clamp(calibrated + _MARGIN)

    checks = {
        "overconfidence_inflation": inflation,
        "factor_tunnel_vision": tunnel,
        "threshold_gaming": gaming,
        "calibration_drift": drift,
        "context_blindness": blindness,
    }
    weak = weakest(scores, safety=bool(facts.safety_task), code=is_code)
    shares = percentages(contributions(scores, weights))
    return Rating(
        raw=raw,
        calibrated=calibrated,
        action=action_for(low if gaming.detected and not justified else calibrated),
        interval=(min(low, elsewhere), max(high, elsewhere)),
        factors={n: FactorScore(scores[n], clamp(weights[n]), shares[n]) for n in scores},
        flags=(*_warnings(output, scores, weak, checks), *_caveats(output, calibration.curve)),
        weakest=weak,
        overrides=overrides,
        failure_modes=checks,
        metadata={
            "timestamp": timestamp(),
            "model_version": f"aigi-scorer {__version__}",
            "id": output.id,
            "model": output.model,
            "task": output.task_name,
            "task_type": output.weighed_as,
            "factors_from": output.origin,
            "facts": asdict(facts),
            "stated": output.stated,
            "justification": output.justification,
            "content": current.content,
            "context": current.context,
            "calibration": {**asdict(calibration), "drift_correction": correction},
        },
    )


def _without_tunnel_vision(
    scores: dict[str, float], weights: dict[str, float], is_code: bool
) -> tuple[Check, dict[str, float]]:
    """The check, and the weights to use after it."""
    tunnel = failures.tunnel_vision(scores, weights)
    if not tunnel.detected:
        return tunnel, weights
    if is_code:
        # Shares of code are often 0 or 1, where the cap would let better evidence rate lower.
        return replace(tunnel, fix="the weights stay as they are for code"), weights
    return tunnel, rebalanced(scores, weights)


def _warnings(
    output: Output,
    scores: Mapping[str, float],
    weak: Sequence[Weakness],
    checks: Mapping[str, Check],
) -> Iterator[Flag]:
    for weakness in weak:
        if weakness.critical:
            message = f"{weakness.factor} is only {weakness.score:.2f}: look into it first"
            yield Flag("critical_weakness", message)
    high = sum(score > 0.7 for score in scores.values())
    if high >= 3 and output.origin != "code":
        message = f"{high} of 5 factors are above 0.7: check that the evidence bears them out"
        yield Flag("overconfidence_check", message)
    for name, check in checks.items():
        if check.detected:
            yield Flag(name, f"{check.detail}; {check.fix}")


def _caveats(output: Output, curve: Curve | None) -> Iterator[Flag]:
    fitted = set(curve.slopes) if curve else set()
    if output.weighed_as != output.named_type:
        message = f"{output.task_type} is not a task type: the {output.weighed_as} weights are used"
        yield Flag("unknown_task_type", message)
    if output.origin == "prose" and "raw" not in fitted:
        message = "the factors come from wording alone, and are not calibrated on outcomes"
        yield Flag("heuristic", message)
    if output.stated is not None and "stated" not in fitted:
        yield Flag("stated_unused", "stated counts only once a calibration is fitted on it")
    if output.stated is None and "stated" in fitted:
        yield Flag("stated_missing", "the calibration expects stated: a typical value is assumed")
    if curve and curve.model_shifts and output.model not in curve.model_shifts:
        yield Flag("model_unknown", "the calibration varies by model: a typical one is assumed")
