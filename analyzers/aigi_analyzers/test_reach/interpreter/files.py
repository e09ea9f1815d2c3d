"""The files of one language family, and what loading them has set up for the tests."""

import posixpath
from collections.abc import Iterable
from typing import NamedTuple

from aigi_analyzers.linking import Place
from aigi_analyzers.linking.roles import Roles
from aigi_analyzers.linking.symbol_table import SymbolTable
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
    def __init__(self, symbols: SymbolTable, groups: list[list[int]], roles: Roles) -> None:
        members = symbols.members
        self.language = members[groups[0][0]].source.language
        self.is_packaged = members[groups[0][0]].is_packaged
        self.symbols, self.members, self.roles = symbols, members, roles
        self.unit, self._imports = symbols.unit, symbols.imports
        groups = sorted(groups, key=lambda group: self.identity(group[0]))
        self.all = [File(group) for group in groups]
        self.of = {source: file for file in self.all for source in file.sources}
        self.patches: Cells = {}
        """What tests have put in the place of foreign names, and of whole files."""
        self.routes: Cells = {}
        self.suites: list[Suite] = []
        self.declared: list[tuple[File, Closure, Arguments, list[Suite]]] = []
        self.mocked: dict[File, list[File]] = {}
        self.failure = ""
        """Why some test could not be followed to its end, by a fault of ours."""
        self._by_key: dict[tuple[int, int], Place] = {}
        self._by_name: dict[tuple[File, str], Place] = {}
        self._by_stem: dict[str, list[File]] = {}
        self._homes: dict[str, list[File]] = {}
        self._methods: dict[str, list[tuple[File, str]]] = {}
        for file in self.all:
            self._index(file)

    def production_names(self) -> set[str]:
        """Those of its functions, classes and methods."""
        return {*self._homes, *self._methods}

    def identity(self, source: int) -> tuple[str, list[int]]:
        """An order that neither a comment nor the order of the input can change."""
        member = self.members[source]
        return member.source.name or "", [each.paths.digest for each in member.facts.units[:1]]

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
            edges = (edge for source in file.sources for edge in self._imports.edges[source])
            fresh = set(self._files(to for by, to in edges if even_later or not by.deferred)) - seen
            seen.update(fresh)
            pending += fresh
        return [each for each in self.all if each in seen]

    def path_of(self, file: File) -> str:
        return self.members[file.sources[0]].source.name or ""

    def above(self, file: File, name: str) -> list[File]:
        """The files of one name in a file's folder and those above it, outermost first."""
        path, found = self.path_of(file), self._by_stem.get(_stem(name), [])
        homes = [(posixpath.dirname(self.path_of(each)), each) for each in found]
        above = [each for each in homes if not each[0] or path.startswith(f"{each[0]}/")]
        return [file for _, file in sorted(above, key=lambda each: len(each[0]))]

    def is_loose(self, source: int) -> bool:
        """Whether a source may use names that its imports do not explain."""
        return source in self.roles.test_sources or self.members[source].is_block

    def may_be(self, file: File, dotted: str) -> bool:
        """Whether an import that led nowhere may mean this file, or a package around it."""
        steps = [step for step in dotted.replace("/", ".").split(".") if step]
        own = posixpath.splitext(self.path_of(file))[0].replace("/", ".").split(".")
        return self.members[file.sources[0]].is_block or not set(own).isdisjoint(steps[:-1])

    def imported(self, source: int, step: ir.Import) -> list[File]:
        """Those that an import loads."""
        edges, wanted = self._imports.edges[source], (step.module, step.members)
        return self._files(to for by, to in edges if (by.module, by.members) == wanted)

    def module(self, source: int, written: str) -> File | None:
        found = () if self.is_packaged else self._imports.resolve(source, written).sources
        return self.of.get(found[0]) if found else None

    def definers(self, source: int, dotted: str) -> list[File]:
        """Those that a source may take a name from, where packages are imported whole."""
        qualifier, _, name = dotted.rpartition(".")
        return self._files(self._imports.definers(source, qualifier, name))

    def parts(self, source: int, name: str) -> list[File]:
        """The others that give members to one of a source's classes."""
        return self._files(self._imports.parts(source, name))

    def script(self, path: str) -> File | None:
        found = self._by_stem.get(_stem(path), ())
        return found[0] if len(found) == 1 else None

    def likely_home(self, name: str, asker: Frame) -> File | None:
        """A guess for a name that nothing explains: a test may come with part of a project."""
        found = self._homes.get(name, ()) if self.is_loose(asker.place[0]) else ()
        return next((each for each in found if each is not asker.file), None)

    def only_class_with(self, method: str) -> tuple[File, str] | None:
        found = self._methods.get(method, ())
        return found[0] if len(found) == 1 else None

    def _files(self, sources: Iterable[int]) -> list[File]:
        return [self.of[each] for each in sources if each in self.of]

    def _index(self, file: File) -> None:
        self._by_stem.setdefault(_stem(self.path_of(file)), []).append(file)
        for source in file.sources:
            for number, unit in enumerate(self.members[source].facts.units):
                place = source, number
                self._by_key[source, unit.paths.key] = place
                self._by_name[file, unit.qualified_name] = place
                if number and unit.parent == 0 and place not in self.roles.test_units:
                    self._homes.setdefault(unit.owner or unit.name, []).append(file)
                    if unit.owner:
                        self._methods.setdefault(unit.name, []).append((file, unit.owner))


def _stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]
