"""The extremes, quartiles and median of many values, without sorting most of them."""

from collections.abc import Sequence
from typing import NamedTuple

_FEWEST_TO_SPLIT = 5_000
_SAMPLE_STRIDE = 41


class FiveNumbers(NamedTuple):
    """The quartiles are the values at zero-based ranks `n // 4` and `3n // 4`."""

    least: float
    first: float
    median: float
    third: float
    most: float


def five_numbers(values: Sequence[float]) -> FiveNumbers:
    """Exact, for one or more values in any order."""
    count = len(values)
    bands = _bands(values) if count >= _FEWEST_TO_SPLIT else [list(values)]

    def at(rank: int) -> float:
        for band in bands:
            if rank < len(band):
                break
            rank -= len(band)
        band.sort()
        return band[rank]

    median = (at((count - 1) // 2) + at(count // 2)) / 2
    return FiveNumbers(min(bands[0]), at(count // 4), median, at(3 * count // 4), max(bands[-1]))


def _bands(values: Sequence[float]) -> list[list[float]]:
    """Split into rising bands, with a narrow one where a sample puts each quartile.

    An unlucky sample only means that a wider band gets sorted.
    """
    sample = sorted(values[::_SAMPLE_STRIDE])
    # Three standard errors of a sample's median, in ranks.
    margin = int(1.5 * len(sample) ** 0.5)
    low1, high1, low2, high2, low3, high3 = (
        sample[quarter * len(sample) // 4 + side * margin]
        for quarter in (1, 2, 3)
        for side in (-1, 1)
    )
    bands: list[list[float]] = [[] for _ in range(7)]
    bottom, first, lower, middle, upper, third, top = bands
    # Written out, because a call to `bisect` for each value costs as much as the sort it saves.
    for value in values:
        if value < low2:
            if value < low1:
                bottom.append(value)
            elif value > high1:
                lower.append(value)
            else:
                first.append(value)
        elif value > high3:
            top.append(value)
        elif value >= low3:
            third.append(value)
        elif value > high2:
            upper.append(value)
        else:
            middle.append(value)
    return [band for band in bands if band]
