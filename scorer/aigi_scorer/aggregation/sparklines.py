"""A series as one line for the terminal."""

from collections.abc import Sequence

from aigi_scorer.aggregation.series import require_finite

_BARS = "▁▂▃▄▅▆▇█"


def sparkline(values: Sequence[float], *, span: float = 0.0) -> str:
    """One bar for each value, from the lowest to the highest.

    The bars cover a range of at least `span`, so that a tiny wobble does not look like a cliff.
    """
    require_finite(values)
    if not values:
        return ""
    middle = (min(values) + max(values)) / 2
    height = max(max(values) - min(values), span) or 1.0
    levels = (int((0.5 + (value - middle) / height) * len(_BARS)) for value in values)
    return "".join(_BARS[min(max(level, 0), len(_BARS) - 1)] for level in levels)
