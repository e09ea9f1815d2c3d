"""Which unit a call runs, and which stores a variable reads, across blocks and files."""

import re
from collections.abc import Iterator, Sequence
from typing import TypeVar

from aigi_analyzers.languages import FAMILIES
from aigi_analyzers.linking import Edges, Member, Place, naming_of
from aigi_analyzers.linking.symbols import Symbols
from aigi_analyzers.results import UnitFacts
from aigi_analyzers.taint.summary import Callee, Value

T = TypeVar("T")
_REEXPORTS = 3
_MOST_CANDIDATES = 4
_MOST_BASES = 8


class Definitions:
    """Units go by name, since the loop renumbers them."""

    def __init__(self, members: Sequence[Member], edges: Edges) -> None:
        self._members, self._edges = members, edges
        self._symbols = Symbols(members, edges)
        self._keys: dict[tuple[int, int], Place] = {}
        self._named: dict[str, list[Place]] = {}
        self._stores: dict[str, list[tuple[int, Value]]] = {}
        self._schemas: dict[str, list[tuple[int, frozenset[str]]]] = {}
        self._bases: dict[str, list[str]] = {}
        self._classes: set[str] = set()
        self._blocks: dict[str, set[int]] = {}
        self._targets: dict[tuple[int, Callee], list[Place]] = {}
        self._imports: dict[tuple[int, str], set[int]] = {}
        for index, member in enumerate(members):
            self._add(index, member)

    def unit(self, place: Place) -> UnitFacts:
        return self._members[place[0]].facts.units[place[1]]

    def by_key(self, source: int, key: int) -> Place | None:
        return self._keys.get((source, key))

    def is_constructor(self, place: Place) -> bool:
        naming = naming_of(self._members[place[0]].source.language)
        return naming.is_constructor(self.unit(place).name, self.unit(place).owner)

    def targets(self, source: int, callee: Callee) -> list[Place]:
        if (source, callee) not in self._targets:
            self._targets[source, callee] = self._find(source, callee)[:_MOST_CANDIDATES]
        return self._targets[source, callee]

    def stores(self, source: int, name: str, is_field: bool) -> list[tuple[int, Value]]:
        """Each with the source that made it. A dotted name is a field, or else an import."""
        if is_field:
            owner, _, key = name.partition(".")
            found = [
                s for each in self._lineage(owner) for s in self._stores.get(f"{each}.{key}", ())
            ]
            return self._nearest(source, found, self._imported(source, ""))
        _, dot, bare = name.rpartition(".")
        found = self._stores.get(bare, [])
        return self._nearest(
            source, found, self._imported(source, name) if found else set(), bool(dot)
        )

    def harmless_fields(self, source: int, schema: str) -> frozenset[str] | None:
        """None for a schema that is not there to read."""
        found = self._schemas.get(schema, [])
        near = self._nearest(source, found, self._imported(source, "")) or found
        return frozenset.intersection(*(fields for _, fields in near)) if near else None

    def _add(self, index: int, member: Member) -> None:
        if member.source.context is not None:
            self._blocks.setdefault(FAMILIES[member.source.language], set()).add(index)
        for heir, base in member.facts.subclasses:
            self._bases.setdefault(heir.lower(), []).append(base)
        for number, unit in enumerate(member.facts.units):
            self._add_unit((index, number), unit)

    def _add_unit(self, place: Place, unit: UnitFacts) -> None:
        index, number = place
        self._keys[index, unit.flow.key] = place
        self._classes.add(unit.owner.lower())
        if number and (unit.parent == 0 or unit.owner):
            name = unit.owner if self.is_constructor(place) else unit.name
            self._named.setdefault(name, []).append(place)
        for name, value in unit.flow.stores if is_live(unit) else ():
            self._stores.setdefault(name, []).append((index, value))
        for name, fields in unit.flow.schemas:
            self._schemas.setdefault(name, []).append((index, fields))

    def _find(self, source: int, callee: Callee) -> list[Place]:
        if callee.via == "key":
            return [place] if (place := self.by_key(source, callee.key)) else []
        if self._members[source].is_packaged and (callee.via != "object" or callee.owner):
            return self._in_package(source, callee)
        if callee.via in ("name", "import"):
            return self._function(source, callee)
        if not (named := self._named.get(callee.name)):
            return []
        if callee.owner:
            return self._of_class(source, named, callee.owner)
        return self._only_method(source, named, self._imported(source, ""), is_import=False)

    def _in_package(self, source: int, callee: Callee) -> list[Place]:
        if callee.via in ("name", "import"):
            return self._symbols.of(source, callee.owner or callee.name)
        # Where the object came from a function, that function's name stands for its class.
        owners = [callee.owner, *self._symbols.results(source, callee.owner)]
        found = (self._symbols.method(source, each, callee.name) for each in owners)
        return next(filter(None, found), [])

    def _function(self, source: int, callee: Callee) -> list[Place]:
        is_import = callee.via == "import"
        name, named = self._candidates(callee)
        if not named:
            return []
        imported = self._imported(source, callee.owner or name)
        free = [p for p in named if not self.unit(p).owner or self.is_constructor(p)]
        found = self._nearest(source, free, imported, is_import)
        if found or not (is_import and "." in callee.owner):
            return found
        # What is imported may be an object or a class, and this one of its methods.
        return self._only_method(source, named, imported, is_import=True)

    def _candidates(self, callee: Callee) -> tuple[str, list[Place]]:
        """The name that a function was defined under, and every unit that has it."""
        if callee.via != "import":
            return callee.name, self._named.get(callee.name, [])
        original = callee.owner.rpartition(".")[2]
        name = original if original in self._named else callee.name
        return name, self._named.get(name) or self._defaults(callee.owner)

    def _defaults(self, imported: str) -> list[Place]:
        is_path = imported.startswith((".", "@/", "~/"))
        if not is_path or re.search(r"\w\.\w+$", imported.removesuffix(".js")):
            return []
        return [*self._named.get("default", ()), *self._named.get("exports", ())]

    def _of_class(self, source: int, named: list[Place], owner: str) -> list[Place]:
        if owner.lower() not in self._classes and owner.lower() not in self._bases:
            return []
        for each in self._lineage(owner):
            if found := [p for p in named if self.unit(p).owner.lower() == each.lower()]:
                return self._nearest(source, found, self._imported(source, "")) or found
        return []

    def _only_method(
        self, source: int, named: list[Place], imported: set[int], *, is_import: bool
    ) -> list[Place]:
        """With no class to go by, a name is enough only where one method in view has it."""
        methods = [p for p in named if self.unit(p).owner or self.unit(p).kind != "function"]
        found = self._nearest(source, methods, imported, is_import)
        return found if len(found) == 1 else []

    def _lineage(self, owner: str) -> list[str]:
        found = [owner]
        for each in found:
            bases = self._bases.get(each.lower(), ()) if len(found) < _MOST_BASES else ()
            found += [base for base in bases if base not in found]
        return found

    def _nearest(
        self, source: int, found: list[tuple[int, T]], imported: set[int], is_import: bool = False
    ) -> list[tuple[int, T]]:
        """From the source itself, or else what it imports, or else an answer's other blocks."""
        if not found:
            return []
        own = [] if is_import else [each for each in found if each[0] == source]
        if near := own or [each for each in found if each[0] in imported]:
            return near
        return self._in_blocks(source, found)

    def _in_blocks(self, source: int, found: list[tuple[int, T]]) -> list[tuple[int, T]]:
        origin = self._members[source].source
        blocks = self._blocks.get(FAMILIES[origin.language], set())
        others = [each for each in found if each[0] != source]
        same_file = [
            e for e in others if origin.name and self._members[e[0]].source.name == origin.name
        ]
        return same_file or [each for each in others if source in blocks and each[0] in blocks]

    def _imported(self, source: int, dotted: str) -> set[int]:
        """The sources that a dotted name may be defined in. An empty one stands for any."""
        if (source, dotted) not in self._imports:
            found = set(self._direct(source, dotted))
            level = found
            for _ in range(_REEXPORTS if dotted else 1):
                level = {target for each in level for _, target in self._edges[each]} - found
                found = found | level
                if dotted and any(self._defines(each, dotted) for each in found - level):
                    found -= level
                    break
            self._imports[source, dotted] = found
        return self._imports[source, dotted]

    def _direct(self, source: int, dotted: str) -> Iterator[int]:
        for dependency, target in self._edges[source]:
            if not dotted or dotted.startswith(dependency.module) or "*" in dependency.members:
                yield target

    def _defines(self, source: int, dotted: str) -> bool:
        name = dotted.rpartition(".")[2]
        found = (*self._named.get(name, ()), *self._stores.get(name, ()))
        return any(each[0] == source for each in found)


def is_live(unit: UnitFacts) -> bool:
    """A top level that newer code has replaced is kept, with no statements."""
    return unit.kind != "module" or bool(unit.statement_lines or unit.mentions)
