"""What a unit costs in time and space, leaving out the functions that it calls."""

from collections.abc import Iterable
from operator import attrgetter
from typing import NamedTuple

from aigi_analyzers.big_o.effect_summary import NO_EFFECTS, EffectSummary
from aigi_analyzers.semantic.compact import Compact
from aigi_analyzers.semantic.symbols import Callee


class Growth(NamedTuple):
    """How a quantity grows with the input. Tuples compare as the quantities do."""

    tier: int = 0
    """0 for a polynomial, then exponential, factorial and unknown."""
    power: float = 0
    logs: int = 0

    def times(self, other: "Growth") -> "Growth":
        if tier := max(self.tier, other.tier):
            return Growth(tier)
        return Growth(0, min(self.power + other.power, _HIGHEST_POWER), self.logs + other.logs)

    def raised(self, exponent: float) -> "Growth":
        power = min(self.power * exponent, _HIGHEST_POWER)
        return self if self.tier else Growth(0, power, self.logs)

    @property
    def label(self) -> str | None:
        """The class that is reported: a broken power rounds up, and logarithms count once."""
        if self.tier:
            return ("O(2^n)", "O(n!)", None)[self.tier - 1]
        if self.power <= SQRT.power:
            return "O(sqrt n)" if self.power else "O(log n)" if self.logs else "O(1)"
        power = -int(-self.power // 1)
        log = " log n" if self.logs and power == self.power and power < 3 else ""
        return f"O(n{log})" if power == 1 else f"O(n^{power}{log})"


_HIGHEST_POWER = 99
CONSTANT, LOG, SQRT, LINEAR = Growth(), Growth(logs=1), Growth(power=0.5), Growth(power=1)
EXPONENTIAL, FACTORIAL, UNKNOWN = Growth(1), Growth(2), Growth(3)


class Reason(NamedTuple):
    text: str
    line: int
    source: int | None = None
    """An index into the linked sources. None until they are linked."""


class Bound(Compact, frozen=True):
    """A growth, and the factors that it is the product of."""

    growth: Growth = CONSTANT
    reasons: tuple[Reason, ...] = ()

    def times(self, other: "Bound") -> "Bound":
        if self is FREE:
            return other
        if UNKNOWN in (self.growth, other.growth):
            return self if self.growth == UNKNOWN else other
        return Bound(self.growth.times(other.growth), self.reasons + other.reasons)

    def over_levels(self, work: "Bound") -> "Bound":
        """The master theorem, for these calls of a recursion on halves that each do `work`."""
        if work.growth < LINEAR or work.growth.tier:
            return self.times(work)
        is_even = self.growth.power == work.growth.power
        growth = work.growth.times(LOG) if is_even else max(self.growth, work.growth)
        return Bound(growth, self.reasons + work.reasons)


FREE = Bound()
_GROWTH = attrgetter("growth")


def because(growth: Growth, text: str, line: int) -> Bound:
    return FREE if growth == CONSTANT else Bound(growth, (Reason(text, line),))


def greatest(bounds: Iterable[Bound]) -> Bound:
    return max(bounds, key=_GROWTH, default=FREE)


Origins = frozenset[int]
"""Where sizes come from: the positions of parameters, or one of these two."""
ELSEWHERE, READ = -1, -2


class Argument(Compact, frozen=True):
    origins: Origins
    """Empty for a value of fixed size."""
    is_part: bool
    """Over all the calls, its sizes add up to the size of the input."""
    is_logarithmic: bool = False
    """It is only as long as a number has digits."""


class Repeats(Compact, frozen=True):
    """How often one run of a unit makes a call."""

    times: Bound = FREE
    over_parts: Bound = FREE
    """What is left of `times` where the callee's work is sized by parts alone."""
    over_reads: Bound = FREE
    """The same, where it is sized by what the callee reads from the input."""
    copies: Bound = FREE
    """How many of its results are held at once."""
    origins: Origins = frozenset()
    """Those of `times`."""
    is_on_halves: bool = False
    """The caller is a recursion on halves, and `times` is its count of calls."""
    in_a_case: Bound | None = None
    """What is left of `times` without a loop over cases that each bring their own input."""


ONCE = Repeats()


class CallCost(Compact, frozen=True):
    callee: Callee
    arguments: tuple[Argument, ...]
    """Those with keywords come last."""
    repeats: Repeats
    line: int
    """That of the first call which is alike in all else."""


class UnitCost(Compact, frozen=True):
    time: Bound = FREE
    space: Bound = FREE
    origins: Origins = frozenset()
    calls: tuple[CallCost, ...] = ()
    reads_input: bool = False
    is_entry: bool = False
    """A program or a thread starts here."""
    effects: EffectSummary = NO_EFFECTS
