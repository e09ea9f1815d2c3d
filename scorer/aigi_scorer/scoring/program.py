"""The analysed sources, linked to each other."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

from msgspec.structs import replace

from aigi_analyzers.analysis import Reach, link
from aigi_analyzers.knowledge.layouts import FileRole
from aigi_analyzers.linking import Place, Placement, Surroundings
from aigi_analyzers.linking.file_tree import FileTree
from aigi_analyzers.linking.roles import build_plugins
from aigi_analyzers.memoising import Memoised
from aigi_analyzers.results import FileFacts, Finding, UnitFacts
from aigi_analyzers.scales import Dimension
from aigi_analyzers.source import Source
from aigi_scorer._grouping import grouped
from aigi_scorer.inputs.coverage import CoverageReport
from aigi_scorer.inputs.manifests import Declared
from aigi_scorer.scoring.basis import Basis, Part, Rank, basis_of
from aigi_scorer.scoring.calibration import calibration
from aigi_scorer.scoring.entries import Entry, unread_member
from aigi_scorer.scoring.measurement import Measurement
from aigi_scorer.scoring.project_facts import NO_PROJECT, ProjectFacts
from aigi_scorer.settings import Scope, sanitisers_in

# A tree of this many is an application, even if it is mostly wiring and markup.
_MANY_FILES = 30


class Program:
    def __init__(
        self,
        entries: Sequence[Entry],
        deleted: Sequence[str] = (),
        coverage: CoverageReport | None = None,
        from_root: Callable[[str], str] = str,
        declared: Sequence[Declared] = (),
        whole_packages: Mapping[str, str] | None = None,
        project: ProjectFacts = NO_PROJECT,
        *,
        scopes: Callable[[str], Iterable[Scope]] = lambda _: (),
    ) -> None:
        """`deleted` names files that an earlier layer or commit had."""
        self.from_root = from_root
        self.project = project
        self.entries = [entry for entry in entries if entry.facts]
        self.set_aside = [entry for entry in entries if not entry.facts]
        self.pages = [each.snippet.text for each in entries if each.snippet.language == "html"]
        self.members = [
            e.member(project.findings.get(e), project.syntax.get(e)) for e in self.entries
        ]
        linkable = [
            replace(
                member,
                placement=project.placements.get(entry),
                acceptance=project.accepted.get(entry),
            )
            if entry.has_front_end
            else replace(member, facts=FileFacts())
            for entry, member in zip(self.entries, self.members, strict=True)
        ]
        surroundings = Surroundings(
            checkout=project.checkout,
            declared=frozenset((each.family, each.package) for each in declared),
            deleted=_gone(deleted, entries),
            whole_packages=whole_packages or {},
            context=tuple(
                replace(each.member(), placement=Placement(each.name or "", is_located=True))
                for each in project.context
            ),
            revised=project.revised,
            sanitisers=tuple(
                sanitisers_in(scopes(from_root(entry.snippet.path))) for entry in self.entries
            ),
        )
        self.linked = link(linkable, surroundings)
        self.roles = self.linked.roles
        self.checkout, self.evidence = project.checkout, project.evidence + self.linked.evidence
        self.contributions = project.contributions
        self._has_unread = any(entry.is_program and not entry.facts for entry in entries)
        self.measurement = Measurement(coverage, self.entries, self.roles.test_sources, from_root)
        self.supplies_tests = not self.roles.testers.isdisjoint(self.measuring("coverage"))
        self.has_tests = self.supplies_tests or bool(self.measurement.files)

    @cached_property
    def reach(self) -> Reach:
        """The estimate, which is never made if a report covers every source."""
        return self.linked.reach(self.files)

    @cached_property
    def file_roles(self) -> list[FileRole]:
        """What each source is for. Folders above the root do not count."""
        paths = [
            (entry.name or "") if entry.snippet.is_in_answer else self.from_root(entry.snippet.path)
            for entry in self.entries
        ]
        roles = self.linked.file_roles(paths)
        # One import would make a tool of any new file, so a change is not spared.
        if self.checkout and self.checkout.is_surveyed:
            for index in build_plugins(self.members, self.linked.edges, paths):
                roles[index] = "tooling" if roles[index] == "source" else roles[index]
        return roles

    def role_of(self, index: int) -> FileRole:
        """The role that it is judged in. With nothing else there, examples are the code."""
        return self.file_roles[index] if self._ships_code else "source"

    @cached_property
    def _ships_code(self) -> bool:
        return any(
            unit.work and (index, number) not in self.roles.test_units
            for index in self.measuring("complexity")
            if self.file_roles[index] == "source"
            for number, unit in enumerate(self.members[index].facts.units)
        )

    def coverage_note(self) -> dict[str, Any]:
        """Which sources' coverage was measured, and why that of the others is an estimate."""
        return self.measurement.note()

    def measuring(self, dimension: Dimension, sources: Iterable[int] | None = None) -> list[int]:
        chosen = range(len(self.members)) if sources is None else sources
        return [index for index in chosen if dimension in self.members[index].facts.measured]

    def production(self, sources: Iterable[int] | None = None) -> Iterator[tuple[Place, UnitFacts]]:
        """The units of programs that are not test code, nor examples."""
        for index in self.measuring("complexity", sources):
            if self.role_of(index) in ("test support", "example"):
                continue
            for number, unit in enumerate(self.members[index].facts.units):
                if (index, number) not in self.roles.test_units:
                    yield (index, number), unit

    def substance(self, sources: Iterable[int] | None = None) -> int:
        """How many distinct statements carry logic."""
        keys = self._substance if sources is None else [self._substance[n] for n in sources]
        return len(keys[0] if len(keys) == 1 else frozenset().union(*keys))

    @cached_property
    def is_surveyed(self) -> bool:
        """It is a whole application, judged as it stands and not for a change."""
        return bool(self.checkout and self.checkout.is_surveyed and self.is_application)

    @cached_property
    def imported(self) -> set[int]:
        return {target for edges in self.linked.edges for _, target in edges}

    @cached_property
    def tree(self) -> FileTree:
        return FileTree((), self.checkout)

    def absent_path(self, finding: Finding) -> str | None:
        """For an import of a file that the project lacks, the outermost thing that is missing."""
        is_absent = finding.message.endswith(f"the project has no `{finding.subject}`")
        return self.tree.first_missing(finding.subject) if is_absent else None

    @cached_property
    def is_application(self) -> bool:
        checkout = self.checkout
        is_whole = (
            bool(checkout and checkout.is_surveyed)
            and len(self.measuring("complexity")) >= _MANY_FILES
        )
        is_known = is_whole or bool(checkout and checkout.extent)
        return is_known or self.substance() >= calibration().application_substance

    def basis(self, sources: Sequence[int] | None, hidden: Container[int]) -> Basis:
        chosen = range(len(self.members)) if sources is None else sources
        parts: list[Part] = [(self.rank(index), self.scored_on(index, hidden)) for index in chosen]
        if sources is None and self._has_unread:
            parts.append((Rank.PROGRAM, ()))
        # Most often every dimension has the same sources.
        counted = Memoised(self.substance)
        files = grouped(self.measuring("coverage", chosen), lambda n: _file_of(self.entries[n]))
        testable = sum(map(self.substance, files.values()))
        return basis_of(parts, lambda name: counted(tuple(self.measuring(name, chosen))), testable)

    def scored_on(self, index: int, hidden: Container[int]) -> tuple[Dimension, ...]:
        """Code that is hidden can be called wrong, and nothing more."""
        return ("correctness",) if index in hidden else self.entries[index].measured

    @cached_property
    def does_work(self) -> bool:
        """There is a program in it, or a recipe for building or running one."""
        return self._has_unread or any(map(_may_work, self.entries))

    def path_of(self, index: int) -> str:
        """From the project's root."""
        return self.from_root(self.entries[index].snippet.path)

    def rank(self, index: int) -> Rank:
        if self._substance[index]:
            return Rank.SUBSTANTIAL
        if self.members[index].facts.is_empty:
            return Rank.EMPTY
        return Rank.COMPANION if self.entries[index].is_companion else Rank.PROGRAM

    @cached_property
    def files(self) -> list[list[int]]:
        """The sources that make up each file. An answer's unnamed blocks count as one of a kind."""
        indices = range(len(self.entries))
        return list(grouped(indices, lambda index: _file_of(self.entries[index])).values())

    @cached_property
    def _substance(self) -> list[frozenset[int]]:
        return [
            frozenset().union(*(unit.substance for _, unit in self.production([index])))
            for index in range(len(self.members))
        ]


def _file_of(entry: Entry) -> tuple[str, str | None, bool]:
    return entry.name or entry.pool or entry.snippet.path, entry.family, entry.is_companion


def _may_work(entry: Entry) -> bool:
    units = entry.units
    only_declares = len(units) == 1 and not (units[0].work or units[0].mentions)
    return entry.is_recipe or (entry.is_program and not only_declares)


def _gone(deleted: Sequence[str], entries: Sequence[Entry]) -> tuple[Source, ...]:
    """Less those that may live on in code that is not linked: in Kotlin, or in a generated file."""
    unlinked = (e for e in entries if not e.is_companion and not (e.facts and e.has_front_end))
    stems = {PurePosixPath(each.snippet.path).stem for each in unlinked if deleted}
    names = (name for name in deleted if PurePosixPath(name).stem not in stems)
    return tuple(unread_member(name).source for name in names)
