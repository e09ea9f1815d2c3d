"""Which unit a summary's call runs, in its own source or in another."""

from collections.abc import Sequence

from aigi_analyzers.languages import FAMILIES
from aigi_analyzers.project import Edges, Member, Place, naming_of
from aigi_analyzers.project.symbols import Symbols
from aigi_analyzers.results import UnitFacts

_LONGEST_REEXPORT = 3
_MOST_CANDIDATES = 8


class Callees:
    def __init__(self, members: Sequence[Member], edges: Edges) -> None:
        self._members, self._edges = members, edges
        self._symbols = Symbols(members, edges)
        self._units: dict[tuple[int, str], list[Place]] = {}
        self._in_blocks: dict[tuple[str, str], list[Place]] = {}
        for index, member in enumerate(members):
            for number, unit in enumerate(member.facts.units):
                for name in _names_of(unit, member):
                    self._units.setdefault((index, name), []).append((index, number))
                    if member.source.context is not None:
                        key = (FAMILIES[member.source.language], name)
                        self._in_blocks.setdefault(key, []).append((index, number))

    def of(self, callee: str, source: int, *, is_local: bool) -> list[Place]:
        """Every unit that has the name: a function may be defined once for each platform."""
        if is_local and (found := self._units.get((source, callee))):
            return found[:_MOST_CANDIDATES]
        if self._members[source].is_packaged:
            return self._symbols.of(source, callee)[:_MOST_CANDIDATES]
        return self._imported(callee.replace("()", ""), source)[:_MOST_CANDIDATES]

    def _imported(self, name: str, source: int) -> list[Place]:
        for dependency, target in self._edges[source]:
            if name == dependency.module or name.startswith(dependency.module.rstrip(".") + "."):
                steps = name.removeprefix(dependency.module).strip(".").split(".")
                for start in range(len(steps)):
                    if found := self._exported(target, ".".join(steps[start:]) or "default"):
                        return found
        return self._in_blocks.get((FAMILIES[self._members[source].source.language], name), [])

    def _exported(self, source: int, name: str, hops: int = _LONGEST_REEXPORT) -> list[Place]:
        if (found := self._units.get((source, name))) or not hops:
            return found or []
        if name == "default":
            return self._default_export(source)
        for dependency, target in self._edges[source]:
            if name.partition(".")[0] in dependency.members:
                return self._exported(target, name, hops - 1)
        return []

    def _default_export(self, source: int) -> list[Place]:
        """The facts do not say which function that is, unless there is only one."""
        units = enumerate(self._members[source].facts.units)
        top = [(source, at) for at, unit in units if at and not unit.parent and not unit.owner]
        return top if len(top) == 1 else []


def _names_of(unit: UnitFacts, member: Member) -> list[str]:
    """Calling a class runs its first constructor. In a package, `Symbols` knows that."""
    constructors = naming_of(member.source.language).constructors
    is_first = unit.name in constructors and unit.name == min(constructors)
    if is_first and unit.owner and not member.is_packaged:
        return [unit.qualified_name, unit.qualified_name.rpartition(".")[0]]
    return [unit.qualified_name]
