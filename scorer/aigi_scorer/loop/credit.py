"""Whether a finding that went was fixed, or only lost with its code."""

from collections import Counter

from aigi_analyzers.rules import RULES
from aigi_analyzers.rules.complexity.duplicate_code import DUPLICATE_CODE
from aigi_scorer.matching.layers import Matching
from aigi_scorer.matching.snapshot import ChargeState, Snapshot, UnitState

# A rewrite may be this many times shorter than what it replaces. Beyond that it is a deletion.
_SHRINKAGE = 3


class Credit:
    def __init__(self, old: Snapshot, new: Snapshot, pairs: Matching) -> None:
        self._old, self._new, self._pairs = old, new, pairs
        self._had, self._has = (
            Counter(s for unit in each.units for s in unit.work) for each in (old, new)
        )
        known = set(pairs.units.values())
        added = (unit for number, unit in enumerate(new.units) if number not in known)
        self._in_new_helpers = {shape for unit in added for shape in unit.work}.difference(
            self._had
        )

    def is_due(self, charge: ChargeState) -> bool:
        rule = RULES[charge.rule]
        if charge.unit not in self._pairs.units:
            return rule is DUPLICATE_CODE
        then, now = self._old.units[charge.unit], self._new.units[self._pairs.units[charge.unit]]
        if self._is_shallower(then, now):
            return False
        if rule.remedy == "removal":
            return bool(now.work) or not then.work
        if self._was_cut(then, now):
            return False
        if rule.remedy == "fewer loops":
            return now.nested_loops < then.nested_loops
        if rule.remedy == "more code":
            has_grown = _work_in(self._new, now.file) > _work_in(self._old, then.file)
            return has_grown or len(now.work) > len(then.work)
        return True

    def _is_shallower(self, then: UnitState, now: UnitState) -> bool:
        """A program was written again in a language where less can be seen."""
        had, has = self._old.files[then.file].measured, self._new.files[now.file].measured
        return "complexity" in had and not set(had) <= set(has)

    def _was_cut(self, then: UnitState, now: UnitState) -> bool:
        """It lost statements, and got next to nothing in their place."""
        before, after = Counter(then.work), Counter(now.work)
        lost = {shape for shape in before - after if self._has[shape] < self._had[shape]}
        written = set(after - before)
        # Only a function that was given a new statement can be calling new helpers.
        count = len(written | self._in_new_helpers) if written else 0
        return len(lost) > _SHRINKAGE * count or (now.is_hollow and not then.is_hollow)


def _work_in(snapshot: Snapshot, file: int) -> int:
    return sum(len(unit.work) for unit in snapshot.units if unit.file == file)
