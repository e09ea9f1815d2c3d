"""Everything that is known about a body of code, with its scores."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from functools import cached_property
from typing import Any, Literal

from msgspec.structs import replace

from aigi_analyzers.scales import Dimension
from aigi_scorer._grouping import grouped
from aigi_scorer.inputs.coverage import CoverageReport
from aigi_scorer.inputs.manifests import Declared
from aigi_scorer.scoring.basis import Basis
from aigi_scorer.scoring.causes import with_causes
from aigi_scorer.scoring.charge import Charge
from aigi_scorer.scoring.classes import Classes
from aigi_scorer.scoring.coverage_debts import coverage_charges
from aigi_scorer.scoring.curve import SCORE_NAMES, Account, Debt
from aigi_scorer.scoring.entries import Entry
from aigi_scorer.scoring.finding_debts import finding_charges
from aigi_scorer.scoring.listing import untested_by_source
from aigi_scorer.scoring.overrides import as_set
from aigi_scorer.scoring.program import Program
from aigi_scorer.scoring.project_facts import NO_PROJECT, ProjectFacts
from aigi_scorer.scoring.redaction import Redactor
from aigi_scorer.scoring.roles import by_role
from aigi_scorer.scoring.structure_debts import structure_charges
from aigi_scorer.settings import Scope, Settings, innermost

Status = Literal["scored", "nothing_to_score", "incomplete"]
Scores = dict[str, float | None]


class Scorecard:
    def __init__(
        self,
        entries: Sequence[Entry],
        settings: Settings,
        declared: Sequence[Declared] = (),
        deleted: Sequence[str] = (),
        *,
        from_root: Callable[[str], str] = str,
        scopes: Callable[[str], Iterable[Scope]] | None = None,
        coverage: CoverageReport | None = None,
        follows_tests: bool = True,
        whole_packages: Mapping[str, str] | None = None,
        project: ProjectFacts = NO_PROJECT,
    ) -> None:
        """`from_root` turns the path of an entry into one from the project's root.

        `scopes` gives the settings that govern such a path, where packages may have their own.
        Unless it `follows_tests`, which takes most of the time, only its findings are of use.
        """
        self.from_root, self.follows_tests = from_root, follows_tests
        self._scopes = scopes or (lambda _: [Scope("", settings)])
        self.entries, self.settings, self.declared = list(entries), settings, declared
        self.program = Program(
            entries,
            deleted,
            coverage,
            from_root,
            declared,
            whole_packages,
            project,
            scopes=self._scopes,
        )
        found = (finding_charges, structure_charges, *[coverage_charges] * follows_tests)
        owed = by_role((charge for find in found for charge in find(self.program)), self.program)
        charges: Sequence[Charge] = [each for each in owed if _is_measured(each, self.program)]
        if self.program.is_surveyed:
            from aigi_scorer.scoring.survey import as_surveyed

            charges = as_surveyed(charges, self.program)
        charges = self.as_set(charges)
        self.hidden = _hidden(charges, self.program)
        seen = (c for c in charges if c.source not in self.hidden or c.rule.dimension != "coverage")
        self.charges = list(with_causes(seen, self.program))
        self.classes = Classes(self.program)
        self.substance = self.program.substance()
        self.basis = self.program.basis(None, self.hidden)
        self._excused: frozenset[Charge] = frozenset()
        self.account = self._account(self.charges, self.basis)
        self.has_code = bool(self.account.dimensions) and not all(
            member.facts.is_empty for member in self.program.members
        )

    @cached_property
    def redactor(self) -> Redactor:
        return Redactor(self.program.entries)

    def as_set(self, charges: Sequence[Charge]) -> list[Charge]:
        """With the severities that the settings give them, and less those that are turned off."""
        return list(as_set(charges, self.program.entries, self.from_root, self._scopes))

    def setting(self, key: str, source: int) -> Any:
        """One that each package may choose for itself."""
        return innermost(self._scopes(self.program.path_of(source)), key)

    @property
    def status(self) -> Status:
        if not all(entry.is_analysed for entry in self.program.entries):
            return "incomplete"
        return "scored" if self.has_code else "nothing_to_score"

    @property
    def scores(self) -> Scores:
        scores = in_full(self.account.scores() if self.has_code else {})
        return scores if self.has_overall else scores | {"overall": None}

    @cached_property
    def has_overall(self) -> bool:
        """Constants, data and commands to type are no program. They count only to be blocked."""
        is_blocked = any(charge.blocks for charge in self.charges)
        return self.has_code and (is_blocked or self.program.does_work)

    @property
    def overall_mean(self) -> float | None:
        return self.account.mean if self.has_overall else None

    @property
    def overall_of(self) -> list[Dimension]:
        return self.account.overall_of if self.has_overall else []

    def scores_of(self, sources: Sequence[int]) -> Scores:
        has_code = not all(self.program.members[index].facts.is_empty for index in sources)
        return in_full(self.account_of(sources).scores() if has_code else {})

    def why_unmeasured(self, sources: Iterable[int] | None = None) -> str:
        """The reason for the dimensions that have no score. A program's outranks a companion's."""
        program = self.program
        chosen = list(range(len(program.members)) if sources is None else sources)
        top = max(map(program.rank, chosen), default=0)
        reasons = {self._why_unmeasured(n) for n in chosen if program.rank(n) == top}
        return "; ".join(sorted(filter(None, reasons)))

    def _why_unmeasured(self, index: int) -> str:
        facts = self.program.members[index].facts
        if index not in self.hidden:
            return facts.why_unmeasured
        return "its work is left out" if facts.units else "the code could not be read"

    def account_of(self, sources: Sequence[int], measure: str | None = None) -> Account:
        """Some sources on their own, and only the debts that bear on `measure` if one is given."""
        if not measure and len(sources) == len(self.entries) == 1:
            return self.account
        charges = [charge for index in sources for charge in self._by_source.get(index, ())]
        if measure:
            charges = [charge for charge in charges if measure in charge.rule.measures.split()]
        return self._account(charges, self.program.basis(sources, self.hidden))

    def shown_charges(self) -> list[Charge]:
        return untested_by_source(self.charges)

    def excusing(self, charges: Iterable[Charge]) -> "Scorecard":
        """They cost their dimensions what they did, and no longer block."""
        card = copy(self)
        card._excused = frozenset(charge for charge in charges if charge.blocks)
        card.account = card._account(self.charges, self.basis)
        return card

    def debt_of(self, charge: Charge) -> Debt | None:
        debt = charge.debt
        return replace(debt, kind="excused") if debt and charge in self._excused else debt

    def _account(self, charges: Iterable[Charge], basis: Basis) -> Account:
        return Account(filter(None, map(self.debt_of, charges)), basis, self.settings.weights)

    @cached_property
    def _by_source(self) -> dict[int, list[Charge]]:
        return grouped(self.charges, lambda charge: charge.source)


def _is_measured(charge: Charge, program: Program) -> bool:
    """A source owes nothing in a dimension that it is not measured on, but a secret is a secret."""
    return charge.rule.dimension in (*program.entries[charge.source].measured, "security")


def _hidden(charges: Iterable[Charge], program: Program) -> frozenset[int]:
    """The sources in which all the work is stubbed, left out or unread."""
    hiding = (c for c in charges if c.debt and (c.rule.hides_code or c.finding.hides_work))
    return frozenset(
        index
        for index, own in grouped(hiding, lambda charge: charge.source).items()
        if not program.entries[index].is_companion
        and {n for n, unit in enumerate(program.entries[index].units) if unit.work}
        <= {charge.finding.unit for charge in own if charge.finding.hides_work}
    )


def in_full(scores: Mapping[str, float]) -> Scores:
    return {name: scores.get(name) for name in SCORE_NAMES}
