"""Statistics that the caller plugs in, and a few ready to plug."""

import math
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from statistics import fmean, geometric_mean, median

from aigi_scorer.errors import ScorerError

Statistic = Callable[[Sequence[float]], float]


def _trimmed_mean(ordered: Sequence[float]) -> float:
    cut = len(ordered) // 10
    return fmean(ordered[cut : len(ordered) - cut])


def _median_deviation(ordered: Sequence[float]) -> float:
    middle = median(ordered)
    return median(abs(value - middle) for value in ordered)


def _geometric_mean(ordered: Sequence[float]) -> float:
    return geometric_mean(ordered) if ordered[0] else 0.0


BUILT_IN: Mapping[str, Statistic] = {
    "geometric-mean": _geometric_mean,
    "median-deviation": _median_deviation,
    "trimmed-mean": _trimmed_mean,
}


def find_statistic(name: str) -> Statistic:
    """A built-in statistic, or an importable one named `module:function`."""
    if name in BUILT_IN:
        return BUILT_IN[name]
    module, _, attribute = name.partition(":")
    if not module or not attribute:
        raise ScorerError(f"unknown statistic {name}: use {', '.join(BUILT_IN)} or MODULE:FUNCTION")
    try:
        function: Statistic = getattr(import_module(module), attribute)
    except Exception as error:  # Importing runs the user's module, which can raise anything.
        raise ScorerError(f"cannot load the statistic {name}: {error}") from None
    if not callable(function):
        raise ScorerError(f"cannot load the statistic {name}: it is not a function")
    return function


def apply_statistics(
    statistics: Mapping[str, Statistic], scores: Sequence[float]
) -> tuple[dict[str, float | None], dict[str, str]]:
    """Each statistic's value, or None; and the reason for each None. `scores` are sorted."""
    ordered = tuple(scores) if statistics else ()
    values: dict[str, float | None] = dict.fromkeys(statistics)
    reasons: dict[str, str] = {}
    for name, statistic in statistics.items():
        if not ordered:
            reasons[name] = "no valid score"
            continue
        try:
            value = float(statistic(ordered))
        except Exception as error:  # One faulty plug-in must not cost the caller the rest.
            reasons[name] = f"{type(error).__name__}: {error}"
            continue
        if math.isfinite(value):
            values[name] = value
        else:
            reasons[name] = f"it returned {value}"
    return values, reasons
