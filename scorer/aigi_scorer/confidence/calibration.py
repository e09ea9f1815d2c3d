"""From a raw confidence to a calibrated one: by stated corrections, or by a fit to outcomes."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean

from aigi_scorer.confidence.factors import clamp, require_share
from aigi_scorer.confidence.logistic import fit_logistic, sigmoid
from aigi_scorer.errors import ScorerError

FEWEST_OUTCOMES = 10
_INPUTS = ("raw", "stated")
# At this scale a slope of 1 leaves a confidence near 0.5 as it was. Log odds of the inputs fit
# worse: agents say 1.0 freely, and the curve bends to reach it.
_SCALE = 4
_MOST_MODELS = 30
_FOLDS = 5
_BINS = 10


@dataclass(frozen=True)
class Outcome:
    """Whether an output was right, beside its `raw` rating, its author's `stated` one, or both.

    `model` names its author. Outcomes of one `group`, such as the answers to one question, are
    held out together.
    """

    correct: bool
    raw: float | None = None
    stated: float | None = None
    group: str | None = None
    id: str | None = None
    model: str | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.correct, bool):
            raise ScorerError(f"correct must be true or false, not {self.correct!r:.40}")
        if self.raw is None and self.stated is None:
            raise ScorerError("an outcome needs raw or stated, the confidence to compare it with")
        for name in _INPUTS:
            if (value := getattr(self, name)) is not None:
                require_share(value, name)


@dataclass(frozen=True)
class Curve:
    """A logistic curve over each input's distance from its centre, shifted for each model.

    `held_out_error` is its cross-validated calibration error; None with too few groups to tell.
    """

    intercept: float
    slopes: Mapping[str, float]
    centres: Mapping[str, float]
    samples: int
    model_shifts: Mapping[str, float] = field(default_factory=dict)
    held_out_error: float | None = None

    def predict(
        self, raw: float | None = None, stated: float | None = None, model: str | None = None
    ) -> float:
        """The chance of being right. A missing input or an unknown model is taken as typical."""
        offsets = _offsets(self.centres, raw, stated)
        shift = math.fsum(self.slopes[name] * offset for name, offset in offsets.items())
        return clamp(sigmoid(self.intercept + shift + self.model_shifts.get(model or "", 0.0)))


@dataclass(frozen=True)
class Calibration:
    """A fitted `curve` has measured what the two corrections guess at, so it replaces them."""

    model_bias: float = 0.0
    difficulty: float = 0.0
    curve: Curve | None = None

    def __post_init__(self) -> None:
        require_share(self.model_bias, "model_bias")
        require_share(self.difficulty, "difficulty")

    def apply(self, raw: float | None, stated: float | None, model: str | None) -> float:
        if self.curve:
            return self.curve.predict(raw, stated, model)
        value = stated if raw is None else raw
        if value is None:
            raise ScorerError("there is no confidence to calibrate")
        return clamp(value * (1 - self.model_bias) * (1 - self.difficulty))


def fit_curve(outcomes: Sequence[Outcome]) -> Curve:
    """Fit one task's outcomes, and check the fit on outcomes that it has not seen."""
    if len(outcomes) < FEWEST_OUTCOMES:
        raise ScorerError(f"a fit needs {FEWEST_OUTCOMES} outcomes, and there are {len(outcomes)}")
    numbers: dict[object, int] = {}
    folds = [
        numbers.setdefault(index if outcome.group is None else outcome.group, len(numbers)) % _FOLDS
        for index, outcome in enumerate(outcomes)
    ]
    if len(numbers) < _FOLDS:
        return _fit(outcomes)
    placed = list(zip(outcomes, folds, strict=True))
    curves = [_fit([o for o, fold in placed if fold != held]) for held in range(_FOLDS)]
    unseen = [(curves[fold].predict(o.raw, o.stated, o.model), o.correct) for o, fold in placed]
    return replace(_fit(outcomes), held_out_error=calibration_error(unseen))


def calibration_error(pairs: Sequence[tuple[float, bool]]) -> float:
    """The mean gap between confidence and accuracy, over ten bins of equal width."""
    gaps = [0.0] * _BINS
    for confidence, correct in pairs:
        gaps[min(int(confidence * _BINS), _BINS - 1)] += confidence - correct
    return math.fsum(map(abs, gaps)) / len(pairs)


def _fit(outcomes: Sequence[Outcome]) -> Curve:
    centres = {}
    for name in _INPUTS:
        given = [getattr(outcome, name) for outcome in outcomes]
        if values := [value for value in given if value is not None]:
            centres[name] = fmean(values)
    authors = Counter(outcome.model for outcome in outcomes)
    models = [
        model
        for model, count in authors.most_common(_MOST_MODELS)
        if model and FEWEST_OUTCOMES <= count < len(outcomes)
    ]
    rows = [
        (*_offsets(centres, o.raw, o.stated).values(), *(float(o.model == m) for m in models))
        for o in outcomes
    ]
    intercept, *fitted = fit_logistic(rows, [outcome.correct for outcome in outcomes])
    slopes = dict(zip(centres, fitted, strict=False))
    shifts = dict(zip(models, fitted[len(centres) :], strict=True))
    return Curve(intercept, slopes, centres, len(outcomes), shifts)


def _offsets(
    centres: Mapping[str, float], raw: float | None, stated: float | None
) -> dict[str, float]:
    given = {"raw": raw, "stated": stated}
    return {
        name: 0.0 if (value := given[name]) is None else _SCALE * (value - centre)
        for name, centre in centres.items()
    }
