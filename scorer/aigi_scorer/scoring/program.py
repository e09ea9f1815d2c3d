"""The analysed sources, linked to each other."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from aigi_analyzers.languages import FAMILIES
from aigi_analyzers.project import Place
from aigi_analyzers.project.imports import import_edges
from aigi_analyzers.project.reach import UnitReach, reach_of
from aigi_analyzers.project.roles import roles_of
from aigi_analyzers.results import UnitFacts
from aigi_scorer.inputs.coverage import CoverageReport
from aigi_scorer.scoring.entries import Entry, unread_member
from aigi_scorer.scoring.measurement import Measurement


class Program:
    def __init__(
        self,
        entries: Sequence[Entry],
        deleted: Sequence[str] = (),
        coverage: CoverageReport | None = None,
    ) -> None:
        """`deleted` names files that an earlier layer had."""
        self.entries = [entry for entry in entries if entry.facts]
        self.members = [entry.member() for entry in self.entries]
        count = len(self.members)
        edges = import_edges([*self.members, *map(unread_member, deleted)])[:count]
        self.edges = [[edge for edge in each if edge[1] < count] for each in edges]
        self.dangling = [
            (index, dependency, deleted[target - count])
            for index, each in enumerate(edges)
            for dependency, target in each
            if target >= count
        ]
        self.roles = roles_of(self.members, self.edges)
        self.measurement = Measurement(coverage, self.entries, self.roles.test_sources)
        self.supplies_tests = bool(self.roles.test_units) or any(
            m.facts.checks for m in self.members
        )
        self.has_tests = self.supplies_tests or bool(self.measurement.files)

    @cached_property
    def reach(self) -> dict[Place, UnitReach]:
        """The estimate, which is never made if a report covers every source."""
        return reach_of(self.members, self.files, self.edges, self.roles)

    def coverage_note(self) -> dict[str, Any]:
        """Which sources' coverage was measured, and why that of the others is an estimate."""
        return self.measurement.note()

    def production(self, sources: Iterable[int] | None = None) -> Iterator[tuple[Place, UnitFacts]]:
        """The units that are not test code."""
        for index in range(len(self.members)) if sources is None else sources:
            for number, unit in enumerate(self.members[index].facts.units):
                if (index, number) not in self.roles.test_units:
                    yield (index, number), unit

    def substance(self, sources: Iterable[int] | None = None) -> int:
        """How many distinct statements carry logic."""
        return len(frozenset().union(*(unit.substance for _, unit in self.production(sources))))

    @cached_property
    def files(self) -> list[list[int]]:
        """The sources that make up each file. An answer's unnamed blocks count as one file."""
        groups: dict[tuple[str | None, str | None], list[int]] = {}
        for index, entry in enumerate(self.entries):
            family = FAMILIES.get(entry.piece.language or "")
            groups.setdefault((entry.name or entry.pool or entry.piece.path, family), []).append(
                index
            )
        return list(groups.values())
