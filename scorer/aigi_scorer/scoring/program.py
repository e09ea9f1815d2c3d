"""The analysed sources, linked to each other."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from pathlib import PurePosixPath
from typing import Any

from aigi_analyzers.linking import Edges, Member, Place
from aigi_analyzers.linking.imports import import_edges
from aigi_analyzers.linking.roles import in_test_folders, roles_of
from aigi_analyzers.results import Dependency, FileFacts, UnitFacts
from aigi_analyzers.scales import Dimension
from aigi_analyzers.test_reach.interpreter import UnitReach, reach_of
from aigi_scorer.inputs.coverage import CoverageReport
from aigi_scorer.scoring.basis import Basis, Part, Rank, basis_of
from aigi_scorer.scoring.entries import Entry, unread_member
from aigi_scorer.scoring.measurement import Measurement


class Program:
    def __init__(
        self,
        entries: Sequence[Entry],
        deleted: Sequence[str] = (),
        coverage: CoverageReport | None = None,
        from_root: Callable[[str], str] = str,
    ) -> None:
        """`deleted` names files that an earlier layer or commit had."""
        self._from_root = from_root
        self.entries = [entry for entry in entries if entry.facts]
        self.members = [entry.member() for entry in self.entries]
        self.linked = [
            member if entry.has_front_end else replace(member, facts=FileFacts())
            for entry, member in zip(self.entries, self.members, strict=True)
        ]
        """The members as linking sees them."""
        self._has_unread = any(entry.is_program and not entry.facts for entry in entries)
        self.edges, self.dangling = _imports(self.linked, deleted)
        self.roles = roles_of(self.linked, self.edges)
        self.measurement = Measurement(coverage, self.entries, self.roles.test_sources, from_root)
        self.supplies_tests = not self.roles.testers.isdisjoint(self.measuring("coverage"))
        self.has_tests = self.supplies_tests or bool(self.measurement.files)

    @cached_property
    def reach(self) -> dict[Place, UnitReach]:
        """The estimate, which is never made if a report covers every source."""
        return reach_of(self.linked, self.files, self.edges, self.roles)

    @cached_property
    def test_data(self) -> set[int]:
        """The sources under a folder of tests or fixtures. Folders above the root do not count."""
        paths = [
            (entry.name or "") if entry.piece.is_in_answer else self._from_root(entry.piece.path)
            for entry in self.entries
        ]
        return in_test_folders(self.linked, self.edges, paths)

    def coverage_note(self) -> dict[str, Any]:
        """Which sources' coverage was measured, and why that of the others is an estimate."""
        return self.measurement.note()

    def measuring(self, dimension: Dimension, sources: Iterable[int] | None = None) -> list[int]:
        chosen = range(len(self.members)) if sources is None else sources
        return [index for index in chosen if dimension in self.members[index].facts.measured]

    def production(self, sources: Iterable[int] | None = None) -> Iterator[tuple[Place, UnitFacts]]:
        """The units of programs that are not test code."""
        for index in self.measuring("complexity", sources):
            for number, unit in enumerate(self.members[index].facts.units):
                if (index, number) not in self.roles.test_units:
                    yield (index, number), unit

    def substance(self, sources: Iterable[int] | None = None) -> int:
        """How many distinct statements carry logic."""
        keys = self._substance if sources is None else [self._substance[n] for n in sources]
        return len(keys[0] if len(keys) == 1 else frozenset().union(*keys))

    def basis(self, sources: Sequence[int] | None = None) -> Basis:
        chosen = range(len(self.members)) if sources is None else sources
        parts: list[Part] = [(self.rank(index), self.entries[index].measured) for index in chosen]
        if sources is None and self._has_unread:
            parts.append((Rank.PROGRAM, ()))
        # Most often every dimension has the same sources.
        counted = cache(self.substance)
        return basis_of(parts, lambda name: counted(tuple(self.measuring(name, chosen))))

    def rank(self, index: int) -> Rank:
        if self._substance[index]:
            return Rank.SUBSTANTIAL
        if self.members[index].facts.is_empty:
            return Rank.EMPTY
        return Rank.COMPANION if self.entries[index].is_companion else Rank.PROGRAM

    @cached_property
    def files(self) -> list[list[int]]:
        """The sources that make up each file. An answer's unnamed blocks count as one of a kind."""
        groups: dict[tuple[str, str | None, bool], list[int]] = {}
        for index, entry in enumerate(self.entries):
            name = entry.name or entry.pool or entry.piece.path
            groups.setdefault((name, entry.family, entry.is_companion), []).append(index)
        return list(groups.values())

    @cached_property
    def _substance(self) -> list[frozenset[int]]:
        return [
            frozenset().union(*(unit.substance for _, unit in self.production([index])))
            for index in range(len(self.members))
        ]


def _imports(
    members: Sequence[Member], deleted: Sequence[str]
) -> tuple[Edges, list[tuple[int, Dependency, str]]]:
    """Those among the members, and those of files that are gone."""
    edges = import_edges(members)
    if not deleted:
        return edges, []
    count = len(members)
    with_deleted = import_edges([*members, *map(unread_member, deleted)])[:count]
    return edges, [
        (index, dependency, deleted[target - count])
        for index, each in enumerate(with_deleted)
        for dependency, target in each
        if target >= count
        and not _has_stand_in(dependency, deleted[target - count], edges[index], members)
    ]


def _has_stand_in(
    wanted: Dependency, gone: str, edges: list[tuple[Dependency, int]], members: Sequence[Member]
) -> bool:
    """The import may lead to where the file has moved, to a name in its package, or outside."""
    stem = _stem_of(gone)
    if gone.endswith(".py") and wanted.module.partition(".")[0] in sys.stdlib_module_names:
        return True
    found = (members[target] for dependency, target in edges if dependency == wanted)
    return any(stem in (_stem_of(e.source.name or ""), *e.facts.defines) for e in found)


def _stem_of(name: str) -> str:
    path = PurePosixPath(name)
    return path.parent.name if path.stem in ("__init__", "index", "mod") else path.stem
