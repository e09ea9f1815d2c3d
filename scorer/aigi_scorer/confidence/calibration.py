"""From a raw confidence to a calibrated one: by stated corrections, or by a fit to outcomes."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import NamedTuple

from aigi_scorer.confidence.factors import clamp, require_share
from aigi_scorer.errors import ScorerError

# A weak pull toward 0 keeps a fit finite when every outcome is right, or the inputs separate them.
_INTERCEPT_PULL = 0.25
_SLOPE_PULL = 1.0
_LONGEST_STEP = 1.0
FEWEST_OUTCOMES = 10
_INPUTS = ("raw", "stated")
# At this scale a slope of 1 leaves a confidence near 0.5 as it was. Log odds of the inputs fit
# worse: agents say 1.0 freely, and the curve bends to reach it.
_SCALE = 4
_MOST_MODELS = 30
_FOLDS = 5
_BINS = 10


class _Tally(NamedTuple):
    """The outcomes that share one row of inputs."""

    row: tuple[float, ...]
    seen: int
    right: int


def sigmoid(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2


def fit_logistic(rows: Sequence[tuple[float, ...]], labels: Sequence[bool]) -> list[float]:
    """The intercept, then a slope for each input."""
    seen = Counter((1.0, *row) for row in rows)
    right = Counter((1.0, *row) for row, label in zip(rows, labels, strict=True) if label)
    pulls = [_INTERCEPT_PULL] + [_SLOPE_PULL] * len(rows[0])
    tallies = [_Tally(row, count, right[row]) for row, count in seen.items()]
    fitted = [0.0] * len(pulls)
    for _ in range(100):
        step = _newton_step(fitted, tallies, pulls)
        longest = max(map(abs, step))
        # A full step from far away can overshoot.
        damping = max(1.0, longest / _LONGEST_STEP)
        fitted = [value + move / damping for value, move in zip(fitted, step, strict=True)]
        if longest < 1e-8:
            break
    return fitted


def _newton_step(fitted: list[float], tallies: list[_Tally], pulls: list[float]) -> list[float]:
    gradient = [-pull * value for pull, value in zip(pulls, fitted, strict=True)]
    curvature = [[pull * (i == j) for j in range(len(pulls))] for i, pull in enumerate(pulls)]
    for row, seen, right in tallies:
        chance = sigmoid(sum(x * value for x, value in zip(row, fitted, strict=True)))
        miss, spread = right - seen * chance, seen * chance * (1 - chance)
        present = [(i, x) for i, x in enumerate(row) if x]
        for i, x in present:
            gradient[i] += miss * x
            for j, y in present:
                curvature[i][j] += spread * x * y
    return _solve(curvature, gradient)


def _solve(matrix: list[list[float]], vector: list[float]) -> list[float]:
    """Gauss-Jordan elimination. The matrix is positive definite, so no pivot is 0."""
    rows = [[*row, value] for row, value in zip(matrix, vector, strict=True)]
    for i in range(len(rows)):
        pivot = [value / rows[i][i] for value in rows[i]]
        rows = [[a - row[i] * b for a, b in zip(row, pivot, strict=True)] for row in rows]
        rows[i] = pivot
    return [row[-1] for row in rows]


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
