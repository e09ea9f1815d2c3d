"""Logistic regression on a handful of inputs, by Newton's method."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

# A weak pull toward 0 keeps a fit finite when every outcome is right, or the inputs separate them.
_INTERCEPT_PULL = 0.25
_SLOPE_PULL = 1.0
_LONGEST_STEP = 1.0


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
