"""Like-for-like gain: only faults that were fixed count, and adding code earns nothing."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import fsum

from aigi_analyzers.results import DIMENSIONS, Dimension
from aigi_scorer.loop.credit import Credit
from aigi_scorer.loop.matching import Matching, matching
from aigi_scorer.loop.rivals import Rival
from aigi_scorer.loop.snapshot import ChargeState, Snapshot
from aigi_scorer.scoring.curve import Account, Debt


@dataclass(frozen=True)
class Comparison:
    against: str
    before: dict[str, float]
    after: dict[str, float]
    """Like for like, and never above what the same files really score."""
    fixed: list[ChargeState]
    new: list[ChargeState]
    carried: list[ChargeState]
    uncredited: list[ChargeState]
    """Gone or smaller because code was deleted or hidden. They keep their debt in the gain."""
    matched: list[str]
    added: list[str]
    removed: list[str]
    newly_seen: list[str]
    """They were in the project before, unscored, so they count on neither side."""

    @property
    def hides_grave(self) -> bool:
        """A grave fault went with its code. The score is then higher than the work deserves."""
        return any(charge.debt.kind == "grave" for charge in self.uncredited)

    @property
    def gain(self) -> float:
        return round(self.after["overall"] - self.before["overall"], 2) + 0.0


def compare(base: Rival, whole: Snapshot, weights: Mapping[Dimension, float]) -> Comparison:
    old, new = base.snapshot, base.in_view(whole)
    # An estimate of coverage and a measurement of it are not like for like.
    unsure = old.unsure.union(new.unsure, ["untested-code"] * (old.is_measured != new.is_measured))
    old, new = old.without(unsure), new.without(unsure)
    pairs = matching(old, new)
    debts, fixed, uncredited = _settled(old, new, pairs)
    carried = set(pairs.charges.values())
    found = {*pairs.files.values(), *(new.units[number].file for number in pairs.units.values())}
    return Comparison(
        base.layer,
        before=_two_places(old.account(weights).exact()),
        after=_two_places(_like_for_like(debts, old, new, weights, base.proceeded)),
        fixed=fixed,
        new=[charge for number, charge in enumerate(new.charges) if number not in carried],
        carried=[charge for number, charge in enumerate(new.charges) if number in carried],
        uncredited=uncredited,
        matched=sorted({file.name for number, file in enumerate(new.files) if number in found}),
        added=sorted({file.name for number, file in enumerate(new.files) if number not in found}),
        removed=sorted({f.name for number, f in enumerate(old.files) if number not in pairs.files}),
        newly_seen=sorted({file.name for file in whole.files} - {file.name for file in new.files}),
    )


def _settled(
    old: Snapshot, new: Snapshot, pairs: Matching
) -> tuple[list[Debt], list[ChargeState], list[ChargeState]]:
    """The new debts with the old ones that still stand; the fixed findings; and the uncredited."""
    credit, debts = Credit(old, new, pairs), [charge.debt for charge in new.charges]
    fixed, uncredited = [], []
    for number, charge in enumerate(old.charges):
        twin = pairs.charges.get(number)
        if twin is None and credit.is_due(charge):
            fixed.append(charge)
        elif twin is None:
            debts.append(charge.debt)
            uncredited.append(charge)
        elif charge.debt.amount > debts[twin].amount and not credit.is_due(charge):
            debts[twin] = charge.debt
            uncredited.append(charge)
    return debts, fixed, uncredited


def _like_for_like(
    debts: list[Debt],
    old: Snapshot,
    new: Snapshot,
    weights: Mapping[Dimension, float],
    is_new_task: bool,
) -> dict[str, float]:
    like, actual = Account(debts, old.substance, weights).exact(), new.account(weights).exact()
    if is_new_task:
        # New code is expected. It earns nothing, and costs nothing unless it is worse.
        before, diluted = (
            old.account(weights).exact(),
            Account(debts, new.substance, weights).exact(),
        )
        like = {name: max(like[name], min(before[name], diluted[name])) for name in DIMENSIONS}
    after: dict[str, float] = {name: min(like[name], actual[name]) for name in DIMENSIONS}
    return {"overall": fsum(after[name] * weights[name] for name in DIMENSIONS), **after}


def _two_places(scores: Mapping[str, float]) -> dict[str, float]:
    return {name: round(score, 2) for name, score in scores.items()}
