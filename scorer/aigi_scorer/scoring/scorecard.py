"""Everything that is known about a body of code, with its scores."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Literal

from aigi_analyzers.results import DIMENSIONS
from aigi_analyzers.rules.testability import UNTESTED_CODE
from aigi_scorer.inputs.coverage import CoverageReport
from aigi_scorer.inputs.manifests import Declared
from aigi_scorer.scoring.charge import Charge
from aigi_scorer.scoring.classes import Classes
from aigi_scorer.scoring.coverage_debts import coverage_charges
from aigi_scorer.scoring.curve import SCORE_NAMES, Account, Debt
from aigi_scorer.scoring.entries import Entry
from aigi_scorer.scoring.finding_debts import finding_charges
from aigi_scorer.scoring.overrides import as_set
from aigi_scorer.scoring.program import Program
from aigi_scorer.scoring.structure_debts import structure_charges
from aigi_scorer.settings import Settings

Status = Literal["scored", "nothing_to_score", "incomplete"]
Scores = dict[str, float | None]
ONLY_SECRETS = "it is only searched for secrets"
_SECURITY_ALONE = {name: float(name == "security") for name in DIMENSIONS}


class Scorecard:
    def __init__(
        self,
        entries: Sequence[Entry],
        settings: Settings,
        declared: Sequence[Declared] = (),
        deleted: Sequence[str] = (),
        *,
        from_root: Callable[[str], str] = str,
        coverage: CoverageReport | None = None,
    ) -> None:
        """`from_root` turns the path of an entry into one from the project's root."""
        self.from_root = from_root
        self.entries, self.settings, self.declared = list(entries), settings, declared
        self.program = Program(entries, deleted, coverage)
        self.charges = [
            charge
            for find in (finding_charges, structure_charges, coverage_charges)
            for charge in find(self.program)
        ]
        self.charges = list(as_set(self.charges, self.program.entries, settings, from_root))
        self.classes = Classes(self.program)
        self.substance = self.program.substance()
        self._every = range(len(self.program.entries))
        weights = _SECURITY_ALONE if self.is_data(self._every) else settings.weights
        self.account = Account(_debts(self.charges), self.substance, weights)

    @cached_property
    def has_code(self) -> bool:
        return any(not member.facts.is_empty for member in self.program.members)

    @property
    def status(self) -> Status:
        if not all(entry.is_analysed for entry in self.program.entries):
            return "incomplete"
        return "scored" if self.has_code else "nothing_to_score"

    @property
    def scores(self) -> Scores:
        return self._measured(self.account, self._every)

    def scores_of(self, sources: Sequence[int]) -> Scores:
        return self._measured(self.account_of(sources), sources)

    def is_data(self, sources: Sequence[int]) -> bool:
        """All that they hold is configuration, which is only searched for secrets."""
        held = (self.program.entries[index] for index in sources)
        kinds = {entry.is_data for entry in held if entry.facts and not entry.facts.is_empty}
        return kinds == {True}

    def _measured(self, account: Account, sources: Sequence[int]) -> Scores:
        scores: Scores = dict.fromkeys(SCORE_NAMES)
        if self.is_data(sources):
            return scores | dict.fromkeys(("overall", "security"), account.scores()["security"])
        has_code = any(not self.program.members[index].facts.is_empty for index in sources)
        return scores | account.scores() if has_code else scores

    def account_of(self, sources: Sequence[int], measure: str | None = None) -> Account:
        """Some sources on their own, and only the debts that bear on `measure` if one is given."""
        charges = [charge for index in sources for charge in self._by_source.get(index, ())]
        if measure:
            charges = [
                c for c in charges if measure in c.rule.measures.split() or c.rule.hides_code
            ]
        return Account(_debts(charges), self.program.substance(sources), self.settings.weights)

    def shown_charges(self) -> list[Charge]:
        """The charges, with each source's untested functions as one."""
        shown = [charge for charge in self.charges if charge.rule is not UNTESTED_CODE]
        for charges in self._by_source.values():
            if untested := [charge for charge in charges if charge.rule is UNTESTED_CODE]:
                shown.append(_as_one(untested))
        return shown

    @cached_property
    def _by_source(self) -> dict[int, list[Charge]]:
        charges: dict[int, list[Charge]] = {}
        for charge in self.charges:
            charges.setdefault(charge.source, []).append(charge)
        return charges


def _debts(charges: Iterable[Charge]) -> list[Debt]:
    return [charge.debt for charge in charges if charge.debt]


def _as_one(untested: list[Charge]) -> Charge:
    first = max(untested, key=lambda charge: charge.debt.amount if charge.debt else 0)
    others = len(untested) - 1
    more = f" and {others} more" if others else ""
    message = first.finding.message + more
    total = math.fsum(debt.amount for debt in _debts(untested))
    debt = Debt(UNTESTED_CODE.dimension, total, "untested")
    return Charge(first.source, replace(first.finding, message=message), debt)
