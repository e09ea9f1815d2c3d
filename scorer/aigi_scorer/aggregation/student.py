"""Student's t distribution, which the standard library lacks."""

import math


def critical_t(level: float, freedom: int) -> float:
    """The t for which a share `level` of the distribution lies between -t and t."""
    # With t = sqrt(freedom) * tan(angle), the search runs over a finite range.
    low, high = 0.0, math.pi / 2
    for _ in range(50):
        angle = (low + high) / 2
        low, high = (angle, high) if _central_share(angle, freedom) < level else (low, angle)
    return math.sqrt(freedom) * math.tan(low)


def _central_share(angle: float, freedom: int) -> float:
    """For whole degrees of freedom the integral is a finite series in the angle's cosine."""
    cosine, odd = math.cos(angle), freedom % 2
    term, series = cosine**odd, 0.0
    for power in range(odd, freedom - 1, 2):
        series += term
        term *= cosine**2 * (power + 1) / (power + 2)
    share = math.sin(angle) * series
    return (angle + share) * 2 / math.pi if odd else share
