"""Which unit a summary's call runs, in its own source or in another."""

from collections.abc import Sequence

from aigi_analyzers.languages import FAMILIES
from aigi_analyzers.project import Edges, Member, Place
from aigi_analyzers.project.symbols import Symbols

_LONGEST_REEXPORT = 3


class Callees:
    def __init__(self, members: Sequence[Member], edges: Edges) -> None:
        self._members, self._edges = members, edges
        self._symbols = Symbols(members, edges)
        self._units: dict[tuple[int, str], list[Place]] = {}
        self._in_blocks: dict[tuple[str, str], list[Place]] = {}
        for index, member in enumerate(members):
            for number, unit in enumerate(member.facts.units):
                names = [unit.qualified_name]
                if unit.owner and unit.name in ("__init__", "constructor"):
                    names.append(unit.qualified_name.rpartition(".")[0])
                for name in names:
                    self._units.setdefault((index, name), []).append((index, number))
                    if member.source.context is not None:
                        key = (FAMILIES[member.source.language], name)
                        self._in_blocks.setdefault(key, []).append((index, number))

    def of(self, callee: str, source: int, *, is_local: bool) -> list[Place]:
        """Every unit that has the name: a function may be defined once for each platform."""
        if is_local and (found := self._units.get((source, callee))):
            return found[:8]
        if self._members[source].is_packaged:
            return self._symbols.of(source, callee)[:8]
        return self._imported(callee.replace("()", ""), source)[:8]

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
            # The facts do not say which function is the default export, unless there is only one.
            units = enumerate(self._members[source].facts.units)
            top = [(source, at) for at, unit in units if at and not unit.parent and not unit.owner]
            return top if len(top) == 1 else []
        for dependency, target in self._edges[source]:
            if name.partition(".")[0] in dependency.members:
                return self._exported(target, name, hops - 1)
        return []
