"""The least gain that counts, and each step on the way to it."""

import math
from collections.abc import Sequence

from msgspec import Struct

from aigi_scorer.settings import Settings

_SMALL_CODEBASE = 100


class Adjustment(Struct, frozen=True):
    factor: str
    epsilon: float
    """After this step."""
    reason: str


class Epsilon(Struct, frozen=True):
    adjustments: tuple[Adjustment, ...]
    is_stalled: bool

    @property
    def value(self) -> float:
        return self.adjustments[-1].epsilon


def epsilon_for(
    number: int,
    substance: int,
    complexity: float,
    moves: Sequence[float],
    settings: Settings,
) -> Epsilon:
    """`substance` and `complexity` are as first measured, so that padding cannot shrink it.

    `moves` are the layers' changes in `overall` since the last "proceed", this layer's last.
    """
    later = max(0, number - 1)
    tenfolds = math.log10(max(1, substance / _SMALL_CODEBASE))
    shortfall = 1 - complexity / 100
    cuts = (
        ("layer", settings.epsilon_layer_step * later, f"layer {number}"),
        (
            "size",
            settings.epsilon_size_step * tenfolds,
            f"{substance} statements of substance at first",
        ),
        (
            "complexity",
            settings.epsilon_complexity_step * shortfall,
            f"a complexity score of {complexity:g} at first",
        ),
    )
    steps = [Adjustment("project", float(settings.epsilon), "the project's setting")]
    least = round(settings.epsilon * settings.epsilon_least_share, 2)
    for factor, cut, cause in cuts:
        share = round(max(0.0, 1 - cut), 3)
        value = round(steps[-1].epsilon * share, 2)
        held = f", held at the least, {least:g}" if value < least else ""
        steps.append(Adjustment(factor, max(value, least), f"{cause}: times {share:g}{held}"))
    value, wanted = steps[-1].epsilon, settings.plateau_layers
    still = 0
    for move in reversed(moves):
        if move and abs(move) >= value:
            break
        still += 1
    is_stalled = still >= wanted
    reason = f"{still} in a row moved by less than {value:g}; at {wanted} it falls to 0"
    steps.append(Adjustment("convergence", 0.0 if is_stalled else value, reason))
    return Epsilon(tuple(steps), is_stalled)
