"""Like-for-like gain: only faults that were fixed count, and adding code earns nothing."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from math import fsum

from aigi_analyzers.results import DIMENSIONS, Dimension
from aigi_analyzers.rules import RULES
from aigi_scorer.loop.matching import Matching, matching
from aigi_scorer.loop.rivals import Rival
from aigi_scorer.loop.snapshot import ChargeState, Snapshot
from aigi_scorer.scoring.curve import Account

# A rewrite may be this many times shorter than what it replaces. Beyond that it is a deletion.
_SHRINKAGE = 3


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
    def gain(self) -> float:
        return round(self.after["overall"] - self.before["overall"], 2) + 0.0


def compare(base: Rival, whole: Snapshot, weights: Mapping[Dimension, float]) -> Comparison:
    old, new = base.snapshot, base.in_view(whole)
    # An estimate of coverage and a measurement of it are not like for like.
    unsure = old.unsure.union(new.unsure, ["untested-code"] * (old.is_measured != new.is_measured))
    old, new = old.without(unsure), new.without(unsure)
    pairs = matching(old, new)
    cut = _cut_units(old, new, pairs)
    debts = [charge.debt for charge in new.charges]
    fixed, uncredited = [], []
    for number, charge in enumerate(old.charges):
        twin = pairs.charges.get(number)
        if _earns_credit(charge, old, new, pairs, cut):
            fixed += [charge] if twin is None else []
        elif twin is None:
            debts.append(charge.debt)
            uncredited.append(charge)
        elif charge.debt.amount > debts[twin].amount:
            debts[twin] = charge.debt
            uncredited.append(charge)
    before = old.account(weights).exact()
    like, actual = Account(debts, old.substance, weights).exact(), new.account(weights).exact()
    if base.proceeded:
        # That task is done, and new code is expected. It earns nothing, and may be no worse.
        diluted = Account(debts, new.substance, weights).exact()
        like = {name: max(like[name], min(before[name], diluted[name])) for name in DIMENSIONS}
    after: dict[str, float] = {name: min(like[name], actual[name]) for name in DIMENSIONS}
    carried = set(pairs.charges.values())
    found = {*pairs.files.values(), *(new.units[number].file for number in pairs.units.values())}
    return Comparison(
        base.layer,
        before=_two_places(before),
        after=_two_places({"overall": fsum(after[n] * weights[n] for n in DIMENSIONS), **after}),
        fixed=fixed,
        new=[charge for number, charge in enumerate(new.charges) if number not in carried],
        carried=[charge for number, charge in enumerate(new.charges) if number in carried],
        uncredited=uncredited,
        matched=sorted({file.name for number, file in enumerate(new.files) if number in found}),
        added=sorted({file.name for number, file in enumerate(new.files) if number not in found}),
        removed=sorted({f.name for number, f in enumerate(old.files) if number not in pairs.files}),
        newly_seen=sorted({file.name for file in whole.files} - {file.name for file in new.files}),
    )


def _earns_credit(
    charge: ChargeState, old: Snapshot, new: Snapshot, pairs: Matching, cut: set[int]
) -> bool:
    remedy = RULES[charge.rule].remedy
    if remedy == "removal":
        return old.units[charge.unit].file in pairs.files or charge.rule == "duplicate-code"
    if remedy == "fewer loops" and charge.unit not in cut:
        now = new.units[pairs.units[charge.unit]]
        return now.nested_loops < old.units[charge.unit].nested_loops
    if remedy == "more code" and charge.unit not in cut:
        files = old.units[charge.unit].file, new.units[pairs.units[charge.unit]].file
        has_more = len(new.units[pairs.units[charge.unit]].work) > len(old.units[charge.unit].work)
        return has_more or _work_in(new, files[1]) > _work_in(old, files[0])
    return charge.unit not in cut


def _work_in(snapshot: Snapshot, file: int) -> int:
    return sum(len(unit.work) for unit in snapshot.units if unit.file == file)


def _cut_units(old: Snapshot, new: Snapshot, pairs: Matching) -> set[int]:
    """The units that are gone, or that lost statements and got next to nothing in their place."""
    had, has = (Counter(shape for unit in each.units for shape in unit.work) for each in (old, new))
    known = set(pairs.units.values())
    in_new_units = {s for n, unit in enumerate(new.units) if n not in known for s in unit.work}
    cut = set()
    for number, unit in enumerate(old.units):
        if number not in pairs.units:
            cut.add(number)
            continue
        now = new.units[pairs.units[number]]
        before, after = Counter(unit.work), Counter(now.work)
        lost = {shape for shape in before - after if has[shape] < had[shape]}
        written = set(after - before)
        # Only a function that was given a new statement can be calling new helpers.
        written |= in_new_units.difference(had) if written else set()
        if len(lost) > _SHRINKAGE * len(written) or (now.is_hollow and not unit.is_hollow):
            cut.add(number)
    return cut


def _two_places(scores: Mapping[str, float]) -> dict[str, float]:
    return {name: round(score, 2) for name, score in scores.items()}
