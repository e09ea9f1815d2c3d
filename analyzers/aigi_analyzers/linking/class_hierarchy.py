"""Which members a class has, in all its parts and through its bases, and who overrides them."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from aigi_analyzers.linking import Member, Place
from aigi_analyzers.semantic.symbols import DECLARED, Certainty, ClassSymbol, Reference

_MOST_RELATIVES = 20


class Class(NamedTuple):
    source: int
    name: str


class Lineage(NamedTuple):
    classes: tuple[Class, ...]
    """A class and then its bases, in the order in which a member is looked for."""
    is_whole: bool
    """Every base is among them."""
    is_ordered: bool
    """No class has several bases, whose order might depend on classes that we lack."""


class Found(NamedTuple):
    """A member: some methods, or else a field, by what it holds in the terms of its source."""

    methods: tuple[Place, ...] = ()
    field: tuple[int, Reference] | None = None
    certainty: Certainty = Certainty.PROVEN


class _Members(NamedTuple):
    definitions: list[tuple[int, ClassSymbol]]
    methods: dict[str, list[Place]]
    fields: dict[str, tuple[int, Reference]]


class ClassHierarchy:
    def __init__(
        self,
        members: Sequence[Member],
        class_at: Callable[[int, Reference], Class | None],
        parts_of: Callable[[Class], Sequence[int]],
    ) -> None:
        """`parts_of` gives the other sources that may add to a class."""
        self._members, self._class_at, self._parts_of = members, class_at, parts_of
        self._definitions: dict[Class, list[ClassSymbol]] = defaultdict(list)
        self._methods: dict[Class, list[Place]] = defaultdict(list)
        self._named_heirs: dict[str, list[Class]] = defaultdict(list)
        self._lineages: dict[Class, Lineage] = {}
        self._merged = cache(self._merge)
        self._own, self._heirs = cache(self._own_members), cache(self._heirs_of)
        self._overriding = cache(self._overriding_methods)
        for index, member in enumerate(members):
            self._add(index, member)

    def __contains__(self, wanted: Class) -> bool:
        return wanted in self._definitions

    def definitions(self, owner: Class) -> list[tuple[int, ClassSymbol]]:
        """Each part of a class, with its source."""
        return self._own(owner).definitions

    def methods(self, owner: Class) -> dict[str, list[Place]]:
        """Those that are its own, by name."""
        return self._own(owner).methods

    def lineage(self, heir: Class) -> Lineage:
        if heir not in self._lineages:
            # To find a base may take the lineage itself, as for a class within its own heir.
            self._lineages[heir] = Lineage((heir,), is_whole=False, is_ordered=False)
            self._lineages[heir] = self._line_from(heir)
        return self._lineages[heir]

    def member(self, owner: Class, name: str, *, is_inherited: bool = False) -> Found:
        """Where methods overload, those of the bases count too, unless they are overridden."""
        lineage, naming = self.lineage(owner), self._members[owner.source].naming
        methods: dict[object, list[Place]] = {}
        for each in lineage.classes[is_inherited:]:
            own = self._own(each)
            for types, places in self._by_types(own.methods.get(name, ()), each).items():
                methods.setdefault(types, places)
            is_sure = each == owner or lineage.is_ordered or naming.types_are_declared
            certainty = Certainty.PROVEN if is_sure else Certainty.PRESUMED
            if not methods and name in own.fields:
                return Found((), own.fields[name], certainty)
            if methods and not naming.functions_are_methods:
                break
        places = [place for each in methods.values() for place in each]
        return Found(tuple(places), None, certainty) if places else Found()

    def overriding(self, base: Class, name: str) -> list[Place]:
        """The methods of that name in the classes that derive from one."""
        return self._overriding(base).get(name, [])

    def namesakes_heirs(self, name: str) -> Iterator[Class]:
        """Those of any class with that bare name, since an import may not have been followed."""
        names = [name.rpartition(".")[2]]
        seen = set(names)
        for each in names:
            for heir in self._named_heirs.get(each, ()) if each else ():
                yield heir
                if (bare := heir.name.rpartition(".")[2]) not in seen:
                    seen.add(bare)
                    names.append(bare)

    def may_be_overridden(self, owner: str, name: str) -> bool:
        """Whether a class that derives from any called `owner` does work in such a method."""
        heirs = self.namesakes_heirs(owner)
        places = (place for each in heirs for place in self.methods(each).get(name, ()))
        return any(not self._members[i].facts.units[n].is_hollow for i, n in places)

    def _add(self, index: int, member: Member) -> None:
        for definition in member.facts.symbols.classes:
            own = Class(index, definition.name)
            self._definitions[own].append(definition)
            for written, base in definition.bases:
                for name in {written, *base.path[-1:]}:
                    self._named_heirs[name].append(own)
        for number, unit in enumerate(member.facts.units):
            if unit.owner:
                owner = Class(index, unit.qualified_name.removesuffix(f".{unit.name}"))
                self._methods[owner].append((index, number))

    def _own_members(self, owner: Class) -> _Members:
        return self._merged(frozenset({owner.source, *self._parts_of(owner)}), owner.name)

    def _merge(self, sources: frozenset[int], name: str) -> _Members:
        merged = _Members([], {}, {})
        for part in (Class(source, name) for source in sorted(sources)):
            for definition in self._definitions.get(part, ()):
                merged.definitions.append((part.source, definition))
                for field, held in definition.fields:
                    # One part declares a field, and others may only set it.
                    if field not in merged.fields or _is_declared(held):
                        merged.fields[field] = part.source, held
            for place in self._methods.get(part, ()):
                method = self._members[place[0]].facts.units[place[1]].name
                merged.methods.setdefault(method, []).append(place)
        return merged

    def _by_types(self, places: Sequence[Place], owner: Class) -> dict[object, list[Place]]:
        """Of two that are alike, the one beside the class is meant, and not a namesake's."""
        found: dict[object, list[Place]] = {}
        for place in places:
            types = self._members[place[0]].facts.units[place[1]].symbol.signature.types
            found.setdefault(types, []).append(place)
        return {
            types: [each for each in alike if each[0] == owner.source] or alike
            for types, alike in found.items()
        }

    def _bases(self, heir: Class) -> list[Class | None]:
        parts = self.definitions(heir)
        return [self._class_at(source, base) for source, each in parts for _, base in each.bases]

    def _line_from(self, heir: Class) -> Lineage:
        found: dict[Class, None] = {}
        pending, is_whole, is_ordered = [heir], True, True
        for _ in range(_MOST_RELATIVES):
            if pending:
                # A base that two classes share comes after both.
                found.pop(current := pending.pop(), None)
                found[current] = None
                bases = self._bases(current)
                is_whole, is_ordered = is_whole and None not in bases, is_ordered and len(bases) < 2
                pending += [base for base in reversed(bases) if base and base != heir]
        return Lineage(tuple(found), is_whole and not pending, is_ordered)

    def _heirs_of(self, name: str) -> dict[Class, list[Class]]:
        """For each class of that name, by its first part, those that derive from it."""
        found: dict[Class, list[Class]] = defaultdict(list)
        for heir in dict.fromkeys(self.namesakes_heirs(name)):
            for base in self.lineage(heir).classes[1:]:
                found[self._first_part(base)].append(heir)
        return found

    def _overriding_methods(self, base: Class) -> dict[str, list[Place]]:
        found: dict[str, dict[Place, None]] = defaultdict(dict)
        for heir in self._heirs(base.name).get(self._first_part(base), ()):
            for name, places in self.methods(heir).items():
                found[name].update(dict.fromkeys(places))
        return {name: list(places) for name, places in found.items()}

    def _first_part(self, owner: Class) -> Class:
        return next((Class(source, owner.name) for source, _ in self.definitions(owner)), owner)


def _is_declared(held: Reference) -> bool:
    return held.certainty == Certainty.PROVEN and held.path[-1:] == (DECLARED,)
