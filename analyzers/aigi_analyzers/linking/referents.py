"""Follow a reference through imports, exports and base classes to what it names."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from aigi_analyzers.contracts.summary import INSTANCE, ClassContract, Reference
from aigi_analyzers.languages import FAMILIES
from aigi_analyzers.linking import Member, naming_of
from aigi_analyzers.linking.imports import ModuleIndex
from aigi_analyzers.results import UnitFacts

_MOST_HOPS = 6
_MOST_BASES = 20


class Defined(NamedTuple):
    source: int
    what: UnitFacts | ClassContract
    is_instance: bool = False


class Missing(NamedTuple):
    source: int
    name: str
    owner: str | None = None
    """The class that lacks it. None where the module does."""


_Found = Defined | Missing | None


class Referents:
    def __init__(self, members: Sequence[Member]) -> None:
        self._members = members
        self._modules = ModuleIndex([member.source for member in members])
        self._own: dict[tuple[int, str], list[Defined]] = defaultdict(list)
        self._shared: dict[tuple[object, str], list[int]] = defaultdict(list)
        self._versions: dict[str | None, int] = defaultdict(int)
        self.resolve = cache(self._resolve)
        self.module = cache(self._module)
        self._tables = cache(self._tables_of)
        self._whole = {index for index, each in enumerate(members) if _is_whole(each)}
        self._bases = {base for each in members for _, base in each.facts.subclasses}
        for index, member in enumerate(members):
            self._add(index, member)

    def has_heirs(self, name: str) -> bool:
        return name in self._bases

    def lineage(self, heir: Defined) -> Iterator[Defined | None]:
        """A class and then its bases. None stands for one that is not known, and ends the line."""
        for _ in range(_MOST_BASES):
            yield heir
            bases = heir.what.bases if isinstance(heir.what, ClassContract) else (None,)
            if not bases:
                return
            # With several bases, the order of lookup depends on classes that we may not have.
            reference = (
                bases[0]
                if len(bases) == 1 and INSTANCE not in getattr(bases[0], "path", ())
                else None
            )
            base = reference and self.resolve(heir.source, reference)
            if not isinstance(base, Defined) or not isinstance(base.what, ClassContract):
                break
            heir = base
        yield None

    def method(self, owner: Defined, name: str) -> Defined | None:
        for each in self.lineage(owner):
            if not (each and isinstance(each.what, ClassContract)) or each.what.may_hold(name):
                break
            if found := self._own.get((each.source, f"{each.what.name}.{name}")):
                return found[0] if len(found) == 1 else None
        return None

    def _add(self, index: int, member: Member) -> None:
        units, answer = member.facts.units, self._answer(index)
        self._versions[member.source.name] += 1
        for unit in units[1:]:
            self._own[index, unit.qualified_name].append(Defined(index, unit))
        for each in units[0].contract.classes if units else ():
            self._own[index, each.name].append(Defined(index, each))
        for name in member.facts.defines:
            self._shared[answer, name].append(index)

    def _module(self, index: int, written: str) -> int | None:
        found = self._modules.find(written, self._members[index].source)
        if found is None or not self._members[found].facts.units:
            return None
        # A file that imports its own name wraps the library of that name.
        wraps = any(each.module == written for each in self._members[found].facts.dependencies)
        return None if wraps and not written.startswith(".") else found

    def _resolve(self, index: int, reference: Reference, hops: int = _MOST_HOPS) -> _Found:
        if not hops or not reference.path:
            return None
        name, *rest = reference.path
        if reference.module is None:
            return self._local(index, name, rest, hops)
        if not naming_of(self._members[index].source.language).imports_are_paths:
            inner = reference.module + "." * (not reference.module.endswith(".")) + name
            if self.module(index, inner) is not None:
                return self.resolve(index, Reference(inner, tuple(rest)), hops - 1)
        home = self.module(index, reference.module)
        return None if home is None else self._exported(home, name, rest, hops)

    def _exported(self, home: int, name: str, rest: list[str], hops: int) -> _Found:
        # While the ledger holds a file in several parts, no one part speaks for it.
        if self._versions[self._members[home].source.name] > 1:
            return None
        exports = self._tables(home)[0]
        if exports is None or name in exports:
            return self._local(home, exports[name] if exports else name, rest, hops)
        is_known = self._is_complete(home, name) and not self._is_package(home)
        return Missing(home, name) if is_known else None

    def _local(self, index: int, name: str, rest: list[str], hops: int) -> _Found:
        homes = self._shared.get((self._answer(index), name), [])
        if (index, name) not in self._own and len(homes) == 1:
            index = homes[0]
        found = self._own.get((index, name), [])
        if passed_on := self._tables(index)[1].get(name):
            target = None if found else self.resolve(index, passed_on.then(*rest), hops - 1)
            return None if isinstance(target, Missing) and not target.owner else target
        return self._walked(found[0], rest) if len(found) == 1 else None

    def _walked(self, start: Defined, steps: list[str]) -> _Found:
        """From a class, through an object of it, to a method."""
        current: Defined | None = start
        for step in steps:
            if current is None or not isinstance(current.what, ClassContract):
                return None
            if step == INSTANCE and not current.is_instance:
                current = Defined(current.source, current.what, is_instance=True)
            elif not current.is_instance:
                # Through its class a method may be given the receiver as an argument.
                return None
            elif self._lacks(current, step):
                return Missing(current.source, step, current.what.name)
            else:
                current = self.method(current, step)
        return current

    def _lacks(self, owner: Defined, name: str) -> bool:
        if any(self._may_have(each, name) for each in self.lineage(owner)):
            return False
        # A line of classes that never sets an object up is likely to be mixed into another.
        constructors = naming_of(self._members[owner.source].source.language).constructors
        is_made = any(self.method(owner, each) for each in constructors)
        is_mixed_in = bool(getattr(owner.what, "bases", ())) and not is_made
        return not (is_mixed_in or self.has_heirs(owner.what.name))

    def _may_have(self, holder: Defined | None, name: str) -> bool:
        if holder is None or not isinstance(definition := holder.what, ClassContract):
            return True
        if definition.is_open or definition.is_decorated or definition.may_hold(name):
            return True
        is_defined = (holder.source, f"{definition.name}.{name}") in self._own
        return is_defined or not self._is_complete(holder.source, name)

    def _tables_of(self, index: int) -> tuple[dict[str, str] | None, dict[str, Reference]]:
        """A source's exports, and its imports."""
        contract = self._members[index].facts.units[0].contract
        exports = None if contract.exports is None else dict(contract.exports)
        return exports, {each.local: each.target for each in contract.imports}

    def _is_complete(self, index: int, name: str) -> bool:
        source = self._members[index].source
        naming = naming_of(source.language)
        is_whole = index in self._whole
        is_alone = not source.name or self._versions[source.name] == 1
        is_special = name.startswith("__") or name in naming.of_every_object
        return is_whole and is_alone and not is_special

    def _is_package(self, index: int) -> bool:
        """A name in it may be a module that was not given."""
        source = self._members[index].source
        naming = naming_of(source.language)
        stem = posixpath.splitext(posixpath.basename(source.name or ""))[0]
        return stem == naming.index_file and not naming.imports_are_paths

    def _answer(self, index: int) -> object:
        source = self._members[index].source
        return index if source.context is None else (source.context, FAMILIES[source.language])


def _is_whole(member: Member) -> bool:
    has_gaps = member.source.elisions or any(f.rule == "elided-code" for f in member.facts.findings)
    return member.source.form == "whole" and bool(member.facts.syntax_valid) and not has_gaps
