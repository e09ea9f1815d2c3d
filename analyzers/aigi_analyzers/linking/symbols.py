"""Which units a dotted name stands for, where files are linked by package."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from aigi_analyzers.linking import Edges, Member, Place, naming_of
from aigi_analyzers.results import Dependency

_MOST_RELATIVES = 8
_MOST_STEPS = 6


class Symbols:
    """Classes go by their names in lower case, as the summaries of data flow keep them."""

    def __init__(self, members: Sequence[Member], edges: Edges) -> None:
        self._members, self._edges = members, edges
        self._units: dict[tuple[str, str], list[Place]] = defaultdict(list)
        self._owners: dict[int, dict[str, None]] = defaultdict(dict)
        self._bases: dict[str, list[tuple[int, str]]] = defaultdict(list)
        self._heirs: dict[str, list[tuple[int, str]]] = defaultdict(list)
        self._makers: dict[str, list[tuple[int, str]]] = defaultdict(list)
        self.of = cache(self._of)
        self._links = cache(lambda source: links_in(edges[source]))
        self._linked = cache(lambda source: {target for _, target in edges[source]})
        self._in_view = cache(self._view_of)
        for index, member in enumerate(members):
            if member.is_packaged:
                self._add(index, member)

    def method(self, source: int, owner: str, name: str) -> list[Place]:
        """Its own or inherited. An interface has none, and stands for its implementations."""
        in_view = self._in_view(source)
        for each in self._lineage(owner.lower(), in_view):
            if found := [p for p in self._units.get((each, name), ()) if p[0] in in_view]:
                return self._nearest(source, found)
        return self._of_heirs(source, owner, name)

    def results(self, source: int, maker: str) -> list[str]:
        """The types that the functions of that name, in any case, are declared to give."""
        found = self._makers.get(maker.lower(), ())
        return [kind for home, kind in found if home == source or home in self._linked(source)]

    def _nearest(self, source: int, found: list[Place]) -> list[Place]:
        own = [place for place in found if place[0] == source]
        return own or [place for place in found if place[0] in self._linked(source)] or found

    def _of_heirs(self, source: int, owner: str, name: str) -> list[Place]:
        # An heir sees the very interface that the source does, and not a library's of that name.
        return [
            place
            for home, heir in self._heirs.get(owner.lower(), [])[:_MOST_RELATIVES]
            if self._definers(home, owner) & self._definers(source, owner)
            for place in self._units.get((heir, name), ())
            if place[0] == home
        ]

    def _add(self, index: int, member: Member) -> None:
        naming = naming_of(member.source.language)
        for heir, base in member.facts.subclasses:
            self._bases[heir.lower()].append((index, base.lower()))
            self._heirs[base.lower()].append((index, heir.lower()))
        for number, unit in enumerate(member.facts.units):
            if gives := unit.contract.gives:
                self._makers[unit.name.lower()].append((index, gives))
            if unit.owner:
                self._owners[index][unit.owner] = None
            if unit.owner and naming.is_constructor(unit.name, unit.owner):
                self._units["", unit.owner].append((index, number))
            if unit.owner or (number and not unit.parent):
                self._units[unit.owner.lower(), unit.name].append((index, number))

    def _of(self, source: int, written: str) -> list[Place]:
        """`written` is in the form that `Patterns` matches."""
        dotted = written.replace("<", "").replace(">", "")
        qualifier, _, name = dotted.rpartition(".")
        is_own = (
            not qualifier or qualifier in naming_of(self._members[source].source.language).receivers
        )
        homes = {*self._links(source).get(dotted, ()), *([] if qualifier else [source])}
        if found := [place for place in self._units.get(("", name), ()) if place[0] in homes]:
            return found
        owners = self._around(source) if is_own else self._types(source, qualifier)
        return next(filter(None, (self.method(source, each, name) for each in owners)), [])

    def _around(self, source: int) -> list[str]:
        """The classes whose methods a source may call with nothing before the name."""
        dependencies = self._members[source].facts.dependencies
        opened = [each.module.rpartition(".")[2] for each in dependencies if "*" in each.members]
        return [*self._owners.get(source, ()), *opened][: 2 * _MOST_RELATIVES]

    def _types(self, source: int, qualifier: str) -> list[str]:
        """A class by its name, an object of one, or what a function is declared to give."""
        called = qualifier.removesuffix("()")
        is_result = called != qualifier and qualifier.count(".") < _MOST_STEPS
        makers = [self._members[i].facts.units[n] for i, n in self.of(source, called) if is_result]
        given = [each.contract.gives for each in makers]
        home, _, name = called.rpartition(".")
        is_class = not home or called in self._links(source) or home in self._links(source)
        return [*filter(None, given[:1]), *([name] if is_class else [])]

    def _lineage(self, owner: str, in_view: set[int]) -> Iterator[str]:
        found = [owner]
        for each in found:
            yield each
            more = self._bases.get(each, ()) if len(found) < _MOST_RELATIVES else ()
            found += [name for home, name in more if home in in_view and name not in found]

    def _definers(self, source: int, owner: str) -> set[int]:
        named = {name.lower() for name in self._members[source].facts.defines}
        found = {t for by, t in self._edges[source] if owner.lower() in map(str.lower, by.members)}
        return found | ({source} if owner.lower() in named else set())

    def _view_of(self, source: int) -> set[int]:
        """A value may be of a type that only the function which made it names."""
        level = seen = {source}
        for _ in range(3):
            level = {target for each in level for _, target in self._edges[each]} - seen
            seen = seen | level
        return seen


def links_in(edges: Sequence[tuple[Dependency, int]]) -> dict[str, list[int]]:
    """Each dotted name that a source takes from others, with the sources that define it."""
    links: dict[str, list[int]] = {}
    for by, target in edges:
        for name in by.members:
            links.setdefault(f"{by.module}.{name}".lstrip("."), []).append(target)
    return links
