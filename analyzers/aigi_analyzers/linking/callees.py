"""Which unit a summary's call runs, in its own source or in another."""

from collections.abc import Sequence
from functools import cache

from aigi_analyzers.languages import FAMILIES
from aigi_analyzers.linking import Edges, Member, Place, naming_of
from aigi_analyzers.linking.symbols import Symbols
from aigi_analyzers.results import UnitFacts

_LONGEST_REEXPORT = 3
_MOST_CANDIDATES = 8


class Callees:
    def __init__(self, members: Sequence[Member], edges: Edges) -> None:
        self._members, self._edges = members, edges
        self._symbols = Symbols(members, edges)
        self._units: dict[tuple[int, str], list[Place]] = {}
        self._in_blocks: dict[tuple[str, str], list[Place]] = {}
        self._imported, self._exported = cache(self._imported_by), cache(self._exported_by)
        self._modules = cache(self._modules_of)
        for index, member in enumerate(members):
            self._add(index, member)

    def of(self, callee: str, source: int, *, is_local: bool) -> list[Place]:
        """Every unit that has the name: a function may be defined once for each platform."""
        if is_local and (found := self._units.get((source, callee))):
            return found[:_MOST_CANDIDATES]
        if self._members[source].is_packaged:
            return self._symbols.of(source, callee)[:_MOST_CANDIDATES]
        return self._imported(callee.replace("()", ""), source)[:_MOST_CANDIDATES]

    def _add(self, index: int, member: Member) -> None:
        constructor = _constructor_in(member)
        for number, unit in enumerate(member.facts.units):
            for name in _names_of(unit, constructor):
                self._units.setdefault((index, name), []).append((index, number))
                if member.source.context is not None:
                    key = (FAMILIES[member.source.language], name)
                    self._in_blocks.setdefault(key, []).append((index, number))

    def _imported_by(self, name: str, source: int) -> list[Place]:
        for module, target in self._modules(source).get(_first_step(name), ()):
            if name == module or name.startswith(module.rstrip(".") + "."):
                steps = name.removeprefix(module).strip(".").split(".")
                for start in range(len(steps)):
                    if found := self._exported(target, ".".join(steps[start:]) or "default"):
                        return found
        return self._in_blocks.get((FAMILIES[self._members[source].source.language], name), [])

    def _modules_of(self, source: int) -> dict[str, list[tuple[str, int]]]:
        """What a source imports, in order, by the first step of each module's name."""
        found: dict[str, list[tuple[str, int]]] = {}
        for module, target in dict.fromkeys([(by.module, to) for by, to in self._edges[source]]):
            found.setdefault(_first_step(module), []).append((module, target))
        return found

    def _exported_by(self, source: int, name: str, hops: int = _LONGEST_REEXPORT) -> list[Place]:
        if (found := self._units.get((source, name))) or not hops:
            return found or []
        if name == "default":
            return self._default_export(source)
        first = _first_step(name)
        for dependency, target in self._edges[source]:
            if first in dependency.members:
                return self._exported(target, name, hops - 1)
        return []

    def _default_export(self, source: int) -> list[Place]:
        """The facts do not say which function that is, unless there is only one."""
        units = enumerate(self._members[source].facts.units)
        top = [(source, at) for at, unit in units if at and not unit.parent and not unit.owner]
        return top if len(top) == 1 else []


def _first_step(dotted: str) -> str:
    return dotted.partition(".")[0]


def _constructor_in(member: Member) -> str | None:
    """The method that calling a class runs. In a package, `Symbols` knows that."""
    constructors = naming_of(member.source.language).constructors
    return None if member.is_packaged else min(constructors, default=None)


def _names_of(unit: UnitFacts, constructor: str | None) -> tuple[str, ...]:
    name = unit.qualified_name
    return (name, name.rpartition(".")[0]) if unit.name == constructor and unit.owner else (name,)
