"""Debts to scores. One formula serves a block, a file, a layer and a tree."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from aigi_analyzers.results import DIMENSIONS, Dimension, Severity
from aigi_scorer.scoring.calibration import calibration

Kind = Literal["grave", "lesser", "untested"]
SCORE_NAMES = ("overall", *DIMENSIONS)


@dataclass(frozen=True, slots=True)
class Debt:
    dimension: Dimension
    amount: float
    kind: Kind = "lesser"
    elsewhere: float = 0.0
    """A lesser debt in each of the other dimensions."""


class Account:
    """Grave debts are counted, and lesser ones are a density over the code that has substance."""

    def __init__(
        self, debts: Iterable[Debt], substance: int, weights: Mapping[Dimension, float]
    ) -> None:
        self._weights = weights
        self._divisor = max(1.0, substance / calibration().substance_unit)
        grave: dict[Dimension, list[float]] = {name: [] for name in DIMENSIONS}
        lesser: dict[Dimension, list[float]] = {name: [] for name in DIMENSIONS}
        untested: list[float] = []
        for debt in debts:
            amounts = (grave if debt.kind == "grave" else lesser)[debt.dimension]
            (untested if debt.kind == "untested" else amounts).append(debt.amount)
            for name in DIMENSIONS if debt.elsewhere else ():
                lesser[name] += [debt.elsewhere] * (name != debt.dimension)
        self._untested = math.fsum(untested)
        lesser["coverage"].append(_untested_debt(self._untested))
        self._grave = {name: sorted(each, reverse=True) for name, each in grave.items()}
        self._totals = {
            name: _harmonic(self._grave[name]) + math.fsum(lesser[name]) / self._divisor
            for name in DIMENSIONS
        }
        self._reliefs: dict[Debt, float] = {}

    def exact(self) -> dict[str, float]:
        scores: dict[str, float] = {name: _score(self._totals[name]) for name in DIMENSIONS}
        overall = math.fsum(scores[name] * self._weights[name] for name in DIMENSIONS)
        return {"overall": overall, **scores}

    def scores(self) -> dict[str, float]:
        return {name: rounded(score) for name, score in self.exact().items()}

    def points(self, debt: Debt) -> float:
        """How far `overall` would rise without one of the debts. A debt never rounds to 0."""
        rise = 0.0
        for name in DIMENSIONS:
            relief = (
                self._relief(debt) if name == debt.dimension else debt.elsewhere / self._divisor
            )
            total = self._totals[name]
            rise += self._weights[name] * (_score(total - relief) - _score(total))
        return round(rise, 1) if rise >= 1 else max(round(rise, 2), 0.01 if rise > 0 else 0.0)

    def _relief(self, debt: Debt) -> float:
        if debt.kind == "untested":
            rest_untested = max(0.0, self._untested - debt.amount)
            return (_untested_debt(self._untested) - _untested_debt(rest_untested)) / self._divisor
        if debt.kind == "lesser":
            return debt.amount / self._divisor
        if debt not in self._reliefs:
            rest = list(self._grave[debt.dimension])
            rest.remove(debt.amount)
            self._reliefs[debt] = _harmonic(self._grave[debt.dimension]) - _harmonic(rest)
        return self._reliefs[debt]


def kind_of(severity: Severity) -> Kind:
    return "grave" if severity in ("high", "critical") else "lesser"


def rounded(score: float) -> float:
    """Rounding never fakes 100, nor 0."""
    if math.isclose(score, 100, abs_tol=1e-9):
        return 100.0
    return min(max(round(score, 1), 0.1 if score else 0.0), 99.9)


def percent(part: float, whole: float) -> float:
    """Of nothing, all is within reach."""
    return rounded(100 * part / whole) if whole else 100.0


def _score(debt: float) -> float:
    half = calibration().half_debt
    return 100 * half / (half + debt)


def _untested_debt(statements: float) -> float:
    """The first statements weigh more, or a short answer with no test would be all but perfect."""
    constants = calibration()
    knee = constants.untested_knee
    boost = max(1.0, (constants.substance_unit + knee) / (statements + knee))
    return constants.untested_debt * statements * boost


def _harmonic(largest_first: list[float]) -> float:
    return math.fsum(amount / rank for rank, amount in enumerate(largest_first, 1))
