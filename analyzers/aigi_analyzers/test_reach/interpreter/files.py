"""The files of one language family, and how an import or a bare name finds one."""

import posixpath
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from aigi_analyzers.knowledge import knowledge_of
from aigi_analyzers.linking import Edges, Member, Place
from aigi_analyzers.linking.packages import links_in
from aigi_analyzers.linking.roles import Roles
from aigi_analyzers.results import UnitFacts
from aigi_analyzers.test_reach import instructions as ir
from aigi_analyzers.test_reach.interpreter.values import (
    Arguments,
    Cells,
    Closure,
    File,
    Frame,
    Value,
)


class Suite(NamedTuple):
    """What a test that is declared by a call inherits from the calls around it."""

    before: list[Value]
    after: list[Value]


class Files:
    def __init__(
        self, members: Sequence[Member], groups: list[list[int]], edges: Edges, roles: Roles
    ) -> None:
        self.language = members[groups[0][0]].source.language
        self.is_packaged = members[groups[0][0]].is_packaged
        self.members, self.edges, self.roles = members, edges, roles
        groups = sorted(groups, key=lambda group: self.identity(group[0]))
        self.all = [File(group, _dotted(members[group[0]])) for group in groups]
        self.of = {source: file for file in self.all for source in file.sources}
        self.patches: Cells = {}
        """What tests have put in the place of foreign names, and of whole files."""
        self.routes: Cells = {}
        self.suites: list[Suite] = []
        self.declared: list[tuple[File, Closure, Arguments, list[Suite]]] = []
        self.mocked: dict[File, list[File]] = {}
        self.failure = ""
        """Why some test could not be followed to its end, by a fault of ours."""
        self._links = cache(lambda source: links_in(edges[source]))
        self._by_key: dict[tuple[int, int], Place] = {}
        self._by_name: dict[tuple[File, str], Place] = {}
        self._by_ending: dict[str, list[File]] = {}
        self._definers: dict[str, list[File]] = {}
        self._methods: dict[str, list[tuple[File, str]]] = {}
        for file in self.all:
            self._index(file)

    def identity(self, source: int) -> tuple[str, list[int]]:
        """An order that neither a comment nor the order of the input can change."""
        member = self.members[source]
        return member.source.name or "", [each.paths.digest for each in member.facts.units[:1]]

    def unit(self, place: Place) -> UnitFacts:
        return self.members[place[0]].facts.units[place[1]]

    def top_level(self, source: int) -> ir.FunctionIR:
        units = self.members[source].facts.units
        return units[0].paths.ir if units else ir.FunctionIR()

    def place_of(self, source: int, function: ir.Function) -> Place | None:
        """The unit that a definition makes, or the newer one that has taken its place."""
        file, name = self.of[source], function.qualified_name
        return (
            self._by_key.get((source, function.key))
            or self._by_name.get((file, name))
            or self._by_name.get((file, name.rpartition(".")[2]))
        )

    def may_test(self, file: File) -> bool:
        """Or is a block, on which a test may lean without an import."""
        return any(each in self.roles.testers or self.is_loose(each) for each in file.sources)

    def imported_by(self, start: Iterable[File], *, even_later: bool = False) -> list[File]:
        """Some files and all that they import. `even_later` takes deferred imports too."""
        seen = set(start)
        pending = list(seen)
        for file in pending:
            edges = (edge for source in file.sources for edge in self.edges[source])
            targets = (target for by, target in edges if even_later or not by.deferred)
            fresh = {self.of[each] for each in targets if each in self.of} - seen
            seen.update(fresh)
            pending += fresh
        return [each for each in self.all if each in seen]

    def path_of(self, file: File) -> str:
        return self.members[file.sources[0]].source.name or ""

    def above(self, file: File, name: str) -> list[File]:
        """The files of one name in a file's folder and those above it, outermost first."""
        path, found = self.path_of(file), self._by_ending.get(_without_suffix(name), [])
        homes = [(posixpath.dirname(self.path_of(each)), each) for each in found]
        above = [each for each in homes if not each[0] or path.startswith(f"{each[0]}/")]
        return [file for _, file in sorted(above, key=lambda each: len(each[0]))]

    def is_loose(self, source: int) -> bool:
        """Whether a source may use names that its imports do not explain."""
        return source in self.roles.test_sources or self.members[source].source.context is not None

    def may_be(self, file: File, dotted: str) -> bool:
        """Whether an import that led nowhere may mean this file, or a package around it."""
        steps = [step for step in dotted.replace("/", ".").split(".") if step]
        is_block = self.members[file.sources[0]].source.context is not None
        return is_block or not set(file.dotted.split(".")).isdisjoint(steps[:-1])

    def imported(self, source: int, module: str, members: tuple[str, ...]) -> list[File]:
        return [
            self.of[target]
            for by, target in self.edges[source]
            if by.module == module and by.members == members and target in self.of
        ]

    def linked(self, source: int, dotted: str) -> list[File]:
        """The files that define a name which a source takes from its packages."""
        return [self.of[each] for each in self._links(source).get(dotted, ()) if each in self.of]

    def named(self, dotted: str) -> File | None:
        found = self._by_ending.get(dotted, ())
        return found[0] if len(found) == 1 else None

    def beside(self, file: File, path: str) -> File | None:
        """The file that a path in another one means."""
        folder = posixpath.dirname(self.path_of(file))
        joined = posixpath.normpath(posixpath.join(folder, path)) if path[:1] == "." else path[2:]
        return self.named(joined.replace("/", ".")) or self.named(_without_suffix(joined))

    def definer(self, name: str, asker: Frame) -> File | None:
        """For a name that no import explains: answers seldom say which file a block is."""
        found = self._definers.get(name, ()) if self.is_loose(asker.place[0]) else ()
        return next((each for each in found if each is not asker.file), None)

    def only_class_with(self, method: str) -> tuple[File, str] | None:
        found = self._methods.get(method, ())
        return found[0] if len(found) == 1 else None

    def _index(self, file: File) -> None:
        steps = file.dotted.split(".") if file.dotted else []
        for start in range(len(steps)):
            self._by_ending.setdefault(".".join(steps[start:]), []).append(file)
        for source in file.sources:
            for number, unit in enumerate(self.members[source].facts.units):
                place = source, number
                self._by_key[source, unit.paths.key] = place
                self._by_name[file, unit.qualified_name] = place
                if number and unit.parent == 0 and place not in self.roles.test_units:
                    self._definers.setdefault(unit.owner or unit.name, []).append(file)
                    if unit.owner:
                        self._methods.setdefault(unit.name, []).append((file, unit.owner))


def _dotted(member: Member) -> str:
    index = knowledge_of(member.source.language).naming.index_file
    return _without_suffix(member.source.name or "").removesuffix(f".{index}")


def _without_suffix(path: str) -> str:
    return posixpath.splitext(path)[0].strip("/").replace("/", ".")
