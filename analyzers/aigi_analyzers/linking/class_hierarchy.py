"""Which members a class has, in all its parts and through its bases, and who overrides them."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from msgspec import Struct

from aigi_analyzers.linking import Member, Place
from aigi_analyzers.linking.imports import Imports
from aigi_analyzers.memoising import Memoised
from aigi_analyzers.results import UnitFacts
from aigi_analyzers.semantic.symbols import DECLARED, Certainty, ClassSymbol, Reference

_MOST_RELATIVES = 20
_MOST_OVERRIDES = 32
# Packages keep only so many files for one name, so some parts of a larger class may be lost.
_MOST_PARTS = 200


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


class _Members(Struct, frozen=True):
    definitions: list[tuple[int, ClassSymbol]]
    methods: dict[str, list[Place]]
    fields: dict[str, tuple[int, Reference]]


class ClassHierarchy:
    def __init__(
        self,
        members: Sequence[Member],
        imports: Imports,
        class_at: Callable[[int, Reference], tuple[Class | None, Certainty]],
    ) -> None:
        self._members, self._imports, self._class_at = members, imports, class_at
        self._has_tests = Memoised(lambda index: any(e.is_test for e in members[index].facts.units))
        self._definitions: dict[Class, list[ClassSymbol]] = defaultdict(list)
        self._methods: dict[Class, list[Place]] = defaultdict(list)
        self._named_heirs: dict[str, list[Class]] = defaultdict(list)
        self._lineages: dict[Class, Lineage] = {}
        self._merged = Memoised(self._merge)
        self._own, self._heirs = Memoised(self._own_members), Memoised(self._heirs_of)
        self._overriding = Memoised(self._overriding_methods)
        self._overridden, self._closed = (
            Memoised(self._overridden_names),
            Memoised(self._is_all_given),
        )
        for index, member in enumerate(members):
            self._add(index, member)

    def __contains__(self, wanted: Class) -> bool:
        return wanted in self._definitions

    def definitions(self, owner: Class) -> list[tuple[int, ClassSymbol]]:
        """Each part of a class, with its source."""
        return self._own(owner).definitions

    def ancestry(self, heir: Class) -> list[tuple[int, ClassSymbol]]:
        """The same, for a class and all its bases."""
        return [part for each in self.lineage(heir).classes for part in self.definitions(each)]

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

    def dispatch(self, owner: Class, name: str, *, is_virtual: bool, is_inherited: bool) -> Found:
        """What a call on an object may run. Where it `is_virtual`, that may be of a subclass."""
        methods, field, certainty = self.member(owner, name, is_inherited=is_inherited)
        naming = self._members[owner.source].naming
        is_virtual &= not naming.bases_are_embedded
        overriding = self._overriding(owner).get(name, [])[:_MOST_OVERRIDES] if is_virtual else []
        if naming.overloads and any(self._unit(e).owner == name for e in (*methods, *overriding)):
            # The name of a constructor is that of its class.
            return Found()
        if not (methods or overriding):
            return Found((), field, certainty if naming.types_are_declared else Certainty.PRESUMED)
        if not self._are_all_seen(owner, name, overriding):
            certainty = Certainty.PRESUMED
        # A test's stand-in is not what the program runs.
        heirs = [each for each in overriding if not self._has_tests(each[0])]
        return Found((*methods, *heirs), None, certainty)

    def constructors(self, made: Class, *, is_inherited: bool = False) -> Found:
        naming, own = self._members[made.source].naming, made.name.rpartition(".")[2]
        names = [own] if naming.is_constructor(own, own) else sorted(naming.constructors)
        for number, name in enumerate(names):
            if (found := self.member(made, name, is_inherited=is_inherited)).methods:
                return found._replace(certainty=Certainty.PRESUMED) if number else found
        return Found()

    def is_closed(self, owner: Class, name: str) -> bool:
        """Whether the text that was given shows every member of that name that a class has."""
        naming = self._members[owner.source].naming
        return not naming.is_on_every_object(name) and self._closed(owner)

    def _is_all_given(self, owner: Class) -> bool:
        parts = self.ancestry(owner)
        is_whole = self.lineage(owner).is_whole and len(parts) < _MOST_PARTS
        return is_whole and all(not e.is_open and self._imports.is_complete(at) for at, e in parts)

    def lacks(self, owner: Class, name: str, *, is_static: bool) -> bool:
        """Whether a member that was not found is surely not there."""
        naming = self._members[owner.source].naming
        if not self.is_closed(owner, name) or self.member(owner, name) != Found():
            return False
        every = () if naming.bases_are_embedded else self._namesakes_heirs(owner.name)
        heirs = list(islice(every, _MOST_OVERRIDES))
        if naming.types_are_declared:
            # The tree leaves casts out, so the object may be of any subclass.
            is_whole = naming.members_are_declared and self._imports.has_whole_package(owner.source)
            is_whole &= len(heirs) < _MOST_OVERRIDES
            return is_whole and all(
                self.is_closed(each, name) and self.member(each, name) == Found() for each in heirs
            )
        # A class has more members than its objects do.
        if is_static or heirs or self._is_assigned(owner, name):
            return False
        # A line of classes that never sets an object up is likely to be mixed into another.
        return bool(self.constructors(owner).methods) or len(self.lineage(owner).classes) == 1

    def _namesakes_heirs(self, name: str) -> Iterator[Class]:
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
        return name in self._overridden(owner)

    def _overridden_names(self, owner: str) -> set[str]:
        methods = (e for heir in self._namesakes_heirs(owner) for e in self.methods(heir).items())
        return {
            name for name, places in methods if not all(self._unit(e).is_hollow for e in places)
        }

    def _are_all_seen(self, owner: Class, name: str, overriding: Sequence[Place]) -> bool:
        """Whether no overload that we lack, and nothing that is assigned, may answer a call."""
        naming = self._members[owner.source].naming
        if not naming.types_are_declared:
            return not self._is_assigned(owner, name)
        if not naming.overloads:
            return naming.members_are_declared or not overriding
        # A method with no body shows only in a class that can be made, which must have one for it.
        for each in (owner, *(Class(e[0], self._unit(e).owner) for e in overriding[:1])):
            if each not in self or not self.is_closed(each, name):
                return False
            hiding = [e for e in self.lineage(each).classes if name in self._own(e).fields]
            if not hiding or (not self._is_abstract(each) and all(map(self._is_abstract, hiding))):
                return True
        return False

    def _is_abstract(self, owner: Class) -> bool:
        return any(each.is_abstract for _, each in self.definitions(owner))

    def _is_assigned(self, owner: Class, name: str) -> bool:
        classes = self.lineage(owner).classes
        tables = (
            (self._own(e).fields, self._members[e.source].facts.symbols.assigned) for e in classes
        )
        return any(name in fields or name in assigned for fields, assigned in tables)

    def _unit(self, place: Place) -> UnitFacts:
        return self._members[place[0]].facts.units[place[1]]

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
        return self._merged(frozenset({owner.source, *self._imports.parts(*owner)}), owner.name)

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
                method = self._unit(place).name
                merged.methods.setdefault(method, []).append(place)
        return merged

    def _by_types(self, places: Sequence[Place], owner: Class) -> dict[object, list[Place]]:
        """Of two that are alike, the one beside the class is meant, and not a namesake's."""
        found: dict[object, list[Place]] = {}
        for place in places:
            types = self._unit(place).symbol.signature.types
            found.setdefault(types, []).append(place)
        return {
            types: [each for each in alike if each[0] == owner.source] or alike
            for types, alike in found.items()
        }

    def _bases(self, heir: Class) -> list[tuple[Class | None, Certainty]]:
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
                is_whole &= all(
                    base not in (None, heir) and sure == Certainty.PROVEN for base, sure in bases
                )
                is_ordered &= len(bases) < 2
                pending += [base for base, _ in reversed(bases) if base and base != heir]
        return Lineage(tuple(found), is_whole and not pending, is_ordered)

    def _heirs_of(self, name: str) -> dict[Class, list[Class]]:
        """For each class of that name, by its first part, those that derive from it."""
        found: dict[Class, list[Class]] = defaultdict(list)
        for heir in dict.fromkeys(self._namesakes_heirs(name)):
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
