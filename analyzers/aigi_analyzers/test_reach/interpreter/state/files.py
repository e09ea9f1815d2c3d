"""The files of one language family, and how an import or a bare name finds one."""

import posixpath
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from aigi_analyzers.knowledge import knowledge_of
from aigi_analyzers.linking import Edges, Member, Place
from aigi_analyzers.linking.packages import links_in
from aigi_analyzers.linking.roles import Roles
from aigi_analyzers.results import UnitFacts
from aigi_analyzers.test_reach.interpreter.state.scopes import Closure, File
from aigi_analyzers.test_reach.interpreter.state.values import Cells, Value

if TYPE_CHECKING:
    from aigi_analyzers.test_reach.interpreter.state.run import Run


@dataclass(frozen=True, slots=True)
class Suite:
    """What a test that is declared by a call inherits from the calls around it."""

    before: list[Value]
    after: list[Value]


class Files:
    load: Callable[[File], None]
    current: "Run"
    """A generator that was made as a file loaded may be drawn on by a test."""

    def __init__(
        self, members: Sequence[Member], groups: list[list[int]], edges: Edges, roles: Roles
    ) -> None:
        self.language = members[groups[0][0]].source.language
        self.members, self.edges, self.roles = members, edges, roles
        # In the order of their content, so that the order of the input changes nothing.
        groups = sorted(groups, key=lambda group: self._identity(group[0]))
        self.all = [File(group, _dotted(members[group[0]])) for group in groups]
        self.of = {source: file for file in self.all for source in file.sources}
        self.patches: Cells = {}
        """What tests have put in the place of foreign names, and of whole files."""
        self.routes: Cells = {}
        self.suites: list[Suite] = []
        self.declared: list[tuple[File, Closure, Sequence[Value] | None, list[Suite]]] = []
        self.mocked: dict[File, list[File]] = {}
        self.is_packaged = members[groups[0][0]].is_packaged
        self._links = cache(lambda source: links_in(edges[source]))
        self._by_key: dict[tuple[int, int], Place] = {}
        self._by_name: dict[tuple[File, str], Place] = {}
        self._by_ending: dict[str, list[File]] = {}
        self._definers: dict[str, list[File]] = {}
        self._methods: dict[str, list[tuple[File, str]]] = {}
        for file in self.all:
            self._index(file)

    def unit(self, source: int, key: int, qualified_name: str) -> Place | None:
        """The unit that a definition makes, or the newer one that has taken its place."""
        file = self.of[source]
        return (
            self._by_key.get((source, key))
            or self._by_name.get((file, qualified_name))
            or self._by_name.get((file, qualified_name.rpartition(".")[2]))
        )

    def mentions(self, function: Closure) -> frozenset[str]:
        source, number = function.place
        return self.members[source].facts.units[number].mentions

    def loaded(self, file: File) -> File:
        if not file.is_started:
            self.load(file)
        return file

    def may_test(self, file: File) -> bool:
        """Or is a block, on which a test may lean without an import."""
        return any(each in self.roles.testers or self.is_loose(each) for each in file.sources)

    def imported_by(self, start: Iterable[File], *, even_later: bool = False) -> list[File]:
        """Some files and all that they import. `even_later` takes deferred imports too."""
        seen = set(start)
        pending = list(seen)
        for file in pending:
            fresh = self._imports_of(file, even_later=even_later) - seen
            seen.update(fresh)
            pending += fresh
        return [each for each in self.all if each in seen]

    def path_of(self, file: File) -> str:
        return self.members[file.sources[0]].source.name or ""

    def shared_with(self, folder: str, name: str) -> list[File]:
        """The files of one name in a folder and those above it, outermost first."""
        found = self._by_ending.get(_without_suffix(name), [])
        homes = [(posixpath.dirname(self.path_of(each)), each) for each in found]
        above = [each for each in homes if not each[0] or f"{folder}/".startswith(f"{each[0]}/")]
        return [self.loaded(file) for _, file in sorted(above, key=lambda each: len(each[0]))]

    def is_loose(self, source: int) -> bool:
        """Whether a source may use names that its imports do not explain."""
        return source in self.roles.test_sources or self.members[source].source.context is not None

    def may_be(self, file: File, dotted: str) -> bool:
        """Whether an import that led nowhere may mean this file, or a package around it."""
        steps = [step for step in dotted.replace("/", ".").split(".") if step]
        is_block = self.members[file.sources[0]].source.context is not None
        return is_block or not set(file.dotted.split(".")).isdisjoint(steps[:-1])

    def imported(self, source: int, module: str, members: Sequence[str]) -> list[File]:
        return [
            self.of[target]
            for dependency, target in self.edges[source]
            if (dependency.module, dependency.members) == (module, (*members,))
            and target in self.of
        ]

    def linked(self, source: int, dotted: str) -> list[File]:
        """The files that define a name which a source takes from its packages."""
        return [self.of[each] for each in self._links(source).get(dotted, ()) if each in self.of]

    def named(self, dotted: str) -> File | None:
        found = self._by_ending.get(dotted, [])
        return found[0] if len(found) == 1 else None

    def beside(self, file: File, path: str) -> File | None:
        """The file that a path in another one means."""
        folder = posixpath.dirname(self.path_of(file))
        joined = posixpath.normpath(posixpath.join(folder, path)) if path[:1] == "." else path[2:]
        return self.named(joined.replace("/", ".")) or self.named(_without_suffix(joined))

    def definer(self, name: str, asker: File) -> File | None:
        """For a name that no import explains: answers seldom say which file a block is."""
        found = [each for each in self._definers.get(name, ()) if each is not asker]
        return found[0] if found else None

    def only_class_with(self, method: str) -> Value:
        found = self._methods.get(method, [])
        return self.loaded(found[0][0]).cells.get(found[0][1]) if len(found) == 1 else None

    def _imports_of(self, file: File, *, even_later: bool) -> set[File]:
        edges = (edge for source in file.sources for edge in self.edges[source])
        targets = [target for by, target in edges if even_later or not by.deferred]
        return {self.of[each] for each in targets if each in self.of}

    def _identity(self, source: int) -> tuple[str, str]:
        return self.members[source].source.name or "", self.members[source].source.text

    def _index(self, file: File) -> None:
        steps = file.dotted.split(".") if file.dotted else []
        for start in range(len(steps)):
            self._by_ending.setdefault(".".join(steps[start:]), []).append(file)
        for source in file.sources:
            for number, unit in enumerate(self.members[source].facts.units):
                self._index_unit(file, (source, number), unit)

    def _index_unit(self, file: File, place: Place, unit: UnitFacts) -> None:
        self._by_key[place[0], unit.paths.key] = self._by_name[file, unit.qualified_name] = place
        if place[1] and unit.parent == 0 and place not in self.roles.test_units:
            self._definers.setdefault(unit.owner or unit.name, []).append(file)
            if unit.owner:
                self._methods.setdefault(unit.name, []).append((file, unit.owner))


def _dotted(member: Member) -> str:
    index = knowledge_of(member.source.language).naming.index_file
    return _without_suffix(member.source.name or "").removesuffix(f".{index}")


def _without_suffix(path: str) -> str:
    return posixpath.splitext(path)[0].strip("/").replace("/", ".")
