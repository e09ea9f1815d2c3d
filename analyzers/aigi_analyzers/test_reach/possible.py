"""The code that tests may run: an upper bound, as what the interpreter sees is a lower one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from aigi_analyzers.knowledge import drivers, layouts
from aigi_analyzers.languages import FAMILIES
from aigi_analyzers.linking import Member, Place
from aigi_analyzers.linking.imports import Imports
from aigi_analyzers.linking.roles import Roles
from aigi_analyzers.semantic.cycles import reachable

_Node = Place | str
"""A unit, or a name that code may mention."""


class PossibleReach:
    def __init__(self, members: Sequence[Member], imports: Imports, roles: Roles) -> None:
        self._members, self._imports, self._roles = members, imports, roles
        paths = imports.paths
        self._at = {path: index for index, path in enumerate(paths)}
        self._family = {
            n: FAMILIES[e.source.language] for n, e in enumerate(members) if e.facts.units
        }
        aside = {n for n in self._family if layouts.role_by_path(paths[n]) == "test support"}
        # A file may hold tests in a style that we do not know.
        collected = {n for n in self._family if layouts.is_collected(paths[n])}
        self._tests = (collected | roles.testers) & self._family.keys()
        self._support = aside | collected | roles.test_sources

    def is_driven(self, source: int) -> bool:
        """Whether tests may start it from outside, as by a request or a command."""
        return self._family.get(source) in self._driven

    def may_run(self, place: Place) -> bool:
        return self.is_driven(place[0]) or place in self._named

    @cached_property
    def _driven(self) -> set[str]:
        """The families of languages."""
        helpers = set(reachable(self._tests, lambda n: self._imported(n) & self._support))
        # A harness need not lie among the tests.
        near = helpers.union(*map(self._imported, self._tests))
        if any(map(drivers.SCENARIOS.search, self._imports.tree.names)) or any(
            drivers.BROWSERS.search(module) for each in near for module in self._modules(each)
        ):
            return set(self._family.values())
        helpers &= self._support
        hosts = (n for n in helpers if any(map(drivers.HOSTS.match, self._modules(n))))
        driven = {self._family[n] for n in (*hosts, *filter(self._is_black_box, self._tests))}
        # A language that is used only for tests is there to drive the others.
        shipped = {family for n, family in self._family.items() if self._is_shipped(n)}
        return driven if driven <= shipped else set(self._family.values())

    def _is_shipped(self, source: int) -> bool:
        path = self._imports.paths[source]
        return source not in self._support and layouts.role_by_path(path) == "source"

    def _is_black_box(self, source: int) -> bool:
        """It has tests and imports none of the program, so it has some other way in."""
        member = self._members[source]
        asserts = any(each.assertions or each.disarmed for each in member.facts.tests)
        is_placeholder = asserts and not member.facts.checks
        if member.is_block or is_placeholder or not member.facts.units[1:]:
            return False
        return all(map(self._support.__contains__, reachable([source], self._imported)))

    @cached_property
    def _named(self) -> set[_Node]:
        """All that tests lead to in a call graph by name, over the files that they load."""
        found: set[_Node] = set()
        for family in {self._family[each] for each in self._tests} - self._driven:
            sources = [n for n, each in self._family.items() if each == family]
            reached = set(self._search(sources))
            found |= reached if drivers.LOADERS.isdisjoint(reached) else {*self._units(sources)}
        return found

    def _search(self, sources: list[int]) -> Iterator[_Node]:
        starts = [n for n in sources if n in self._support or n in self._tests]
        is_packaged = self._members[sources[0]].is_packaged
        loaded = sources if is_packaged else list(reachable(starts, self._loaded_with))
        onward = self._graph(loaded, self._called_by_name(sources))
        tests = [
            each
            for each in self._units(starts)
            if each[0] in self._support or each in self._roles.test_units
        ]
        top_levels = [] if is_packaged else [(each, 0) for each in loaded]
        return reachable([*tests, *top_levels], onward.__getitem__)

    def _called_by_name(self, sources: list[int]) -> set[str]:
        """Less those that only a namesake mentions, as an override and a thin wrapper do."""
        units = (unit for each in sources for unit in self._members[each].facts.units)
        return set[str]().union(*[unit.mentions - {unit.name} for unit in units])

    def _graph(self, sources: list[int], called: set[str]) -> dict[_Node, list[_Node]]:
        onward: dict[_Node, list[_Node]] = defaultdict(list)
        for source in sources:
            # A variable may hold a function that has no name of its own.
            for name, _ in self._members[source].facts.symbols.variables:
                onward[name].append((source, 0))
        for place in self._units(sources):
            unit = self._members[place[0]].facts.units[place[1]]
            onward[place] += (*unit.mentions, (place[0], 0))
            onward[unit.name].append(place)
            # What no code calls by name is for a framework, a registry or a runtime to call.
            if unit.parent or unit.name not in called or unit.name == unit.owner:
                is_of_class = not unit.parent and unit.owner in called
                onward[unit.owner if is_of_class else (place[0], unit.parent)].append(place)
        return onward

    def _units(self, sources: list[int]) -> list[Place]:
        return [(n, each) for n in sources for each in range(len(self._members[n].facts.units))]

    def _modules(self, source: int) -> list[str]:
        return [each.module for each in self._members[source].facts.dependencies]

    def _imported(self, source: int) -> set[int]:
        return {target for _, target in self._imports.edges[source]}

    def _loaded_with(self, source: int) -> set[int]:
        """With the packages that it is in."""
        paths = self._at.keys() & self._imports.loaded_with(source)
        return self._imported(source).union(map(self._at.__getitem__, paths))
