"""What each name stands for, through imports, exports, packages, variables and base classes.

`resolve` answers for a whole `Reference`. `lookup`, `exported` and `member` each take one step, for
an analysis that follows values by itself. Every answer says how certain it is, and is kept.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from aigi_analyzers.languages import FAMILIES
from aigi_analyzers.linking import Member, Place
from aigi_analyzers.linking.class_hierarchy import Class, ClassHierarchy
from aigi_analyzers.linking.imports import Imports
from aigi_analyzers.memoising import Memoised
from aigi_analyzers.results import UnitFacts
from aigi_analyzers.semantic.symbols import (
    CALLED,
    DECLARED,
    INHERITED,
    UNKNOWN,
    Certainty,
    Reference,
    unlabelled,
)

_DEEPEST = 40
_MOST_SYMBOLS = 32
SymbolKind = Literal[
    "module", "variable", "function", "unbound", "class", "object", "declared", "inherited",
    "missing",
]  # fmt: skip
# From a class, each of these steps leads to a kind of object.
_OBJECTS: dict[str, SymbolKind] = {CALLED: "object", DECLARED: "declared", INHERITED: "inherited"}


class Symbol(Struct, frozen=True):
    kind: SymbolKind
    """An `object` is of just that class, a `declared` one may be of a subclass, and an `inherited`
    one is seen through `super`. An `unbound` method takes its object as a first argument."""
    source: int
    """Where it is defined. For what is `missing`, where it was looked for."""
    name: str = ""
    """Qualified, for a function or a class."""
    unit: int = 0
    """A function's index among the units of its source."""
    owner: str = ""
    """The class that lacks what is missing. Empty where a module or a package does."""

    @property
    def place(self) -> Place:
        return self.source, self.unit

    @property
    def as_class(self) -> Class:
        return Class(self.source, self.name)


class Resolved(NamedTuple):
    """No symbols means that nothing is known. Several are overloads, or alternatives."""

    symbols: tuple[Symbol, ...] = ()
    certainty: Certainty = Certainty.PROVEN

    @property
    def only(self) -> Symbol | None:
        return self.symbols[0] if len(self.symbols) == 1 else None

    @property
    def is_found(self) -> bool:
        return bool(self.symbols) and self.symbols[0].kind != "missing"

    def at_most(self, certainty: Certainty) -> "Resolved":
        return self if self.certainty <= certainty else Resolved(self.symbols, certainty)


NOTHING = Resolved()


class _Scope:
    """The top level of one source."""

    def __init__(self, index: int, member: Member) -> None:
        symbols = member.facts.symbols
        self.imports, self.variables = dict(symbols.imports), dict(symbols.variables)
        self.exports = dict(symbols.exports)
        self.definitions: dict[str, list[Symbol]] = defaultdict(list)
        for name in dict.fromkeys(each.name for each in symbols.classes):
            # Packages offer an inner class under its bare name too.
            for each in {name, name.rpartition(".")[2] if member.is_packaged else name}:
                self.definitions[each].append(Symbol("class", index, name))
        for number, unit in enumerate(member.facts.units[1:], 1):
            symbol = Symbol("function", index, unit.qualified_name, number)
            is_bound = unit.kind == "function" or (unit.kind == "method" and member.is_packaged)
            for each in {unit.symbol.label, unit.qualified_name if is_bound else unit.symbol.label}:
                self.definitions[each].append(symbol)


class SymbolTable:
    def __init__(self, members: Sequence[Member], imports: Imports) -> None:
        self.members, self.imports = members, imports
        self.hierarchy = ClassHierarchy(members, imports, self._class_at)
        self._scope = Memoised(lambda index: _Scope(index, members[index]))
        self._starred = Memoised(self._sort_starred)
        self._answers: dict[tuple[object, ...], Resolved] = {}
        self._depth = 0

    def unit(self, place: Place) -> UnitFacts:
        return self.members[place[0]].facts.units[place[1]]

    def resolve(self, source: int, reference: Reference) -> Resolved:
        """What a reference in a source stands for. A variable stands for what it holds."""
        found = self._answers.get((source, reference))
        if found is None:
            found = self.value(self.definition(source, reference))
            if not self._depth:
                self._answers[source, reference] = found
        return found

    def definition(self, source: int, reference: Reference) -> Resolved:
        """The same, but a variable at the end is left as it is."""
        found = self._once(self._walk, source, reference.module, reference.path, reference.within)
        return found.at_most(reference.certainty)

    def value(self, found: Resolved) -> Resolved:
        """With what each variable holds in its place."""
        for each in found.symbols:
            if each.kind == "variable":
                return self.for_each(found, lambda each: self._once(self._held_by, each))
        return found

    def lookup(self, source: int, name: str) -> Resolved:
        """A bare name at a source's top level: its own, imported, or of its package or answer."""
        return self._once(self._lookup, source, name)

    def exported(self, module: int, name: str) -> Resolved:
        """What an import of one name from a source gets, through any chain of re-exports."""
        return self._once(self._exported, module, name)

    def member(self, owner: Symbol, name: str) -> Resolved:
        """A name in a module, a class or an object."""
        if owner.kind == "module":
            return self.exported(owner.source, name)
        if owner.kind == "function" and (holds := self.unit(owner.place).symbol.holds):
            found = self._once(self.resolve, owner.source, holds.then(name))
            return found.at_most(Certainty.PRESUMED) if found.is_found else NOTHING
        is_class = owner.kind == "class" or owner.kind in _OBJECTS.values()
        return self._once(self._of_class, owner, name) if is_class else NOTHING

    def called(self, callee: Symbol) -> Resolved:
        """What a call of it runs: a function itself, a class's constructors, a module's export."""
        if callee.kind == "module":
            exports = self._scope(callee.source).exports
            whole = exports.get("") or exports.get("default")
            return self._once(self._called_as, callee.source, whole) if whole else NOTHING
        if callee.kind in ("class", "inherited"):
            return self._once(self._constructors, callee)
        return Resolved((callee,)) if callee.kind in ("function", "unbound") else NOTHING

    def _once(self, find: Callable[..., Resolved], *given: object) -> Resolved:
        """A cycle, or a chain that is too long, leads nowhere."""
        key = (find.__name__, *given)
        found = self._answers.get(key)
        if found is None:
            if self._depth >= _DEEPEST:
                return NOTHING
            self._answers[key] = NOTHING
            self._depth += 1
            found = self._answers[key] = find(*given)
            self._depth -= 1
        return found

    def for_each(self, found: Resolved, step: Callable[[Symbol], Resolved]) -> Resolved:
        """One step further from each of some symbols."""
        if len(found.symbols) < 2:
            return step(found.symbols[0]).at_most(found.certainty) if found.symbols else NOTHING
        return _united(map(step, found.symbols)).at_most(found.certainty)

    def _walk(
        self, source: int, module: str | None, path: tuple[str, ...], within: str
    ) -> Resolved:
        if not path:
            return self._module(source, module or "")
        name = path[-1]
        if module is None and len(path) == 1:
            return self._in_classes(source, name, within) if name != UNKNOWN else NOTHING
        owner = self.value(self._once(self._walk, source, module, path[:-1], within))
        if name in _OBJECTS:
            if name == DECLARED and not owner.symbols and module is None and len(path) == 2:
                owner = self._type_in_any_case(source, path[0])
            return self.for_each(owner, lambda each: self._step(each, name))
        found = self.for_each(owner, lambda each: self.member(each, name))
        if found.is_found or not _OBJECTS.keys().isdisjoint(path):
            return found
        other = self._by_full_name(source, module, path, is_lost=not owner.symbols)
        return other if other.symbols else found

    def _step(self, start: Symbol, step: str) -> Resolved:
        if start.kind == "class":
            return Resolved((replace(start, kind=_OBJECTS[step]),))
        if step == CALLED and start.kind == "module":
            whole = self._scope(start.source).exports.get("")
            return self.resolve(start.source, whole.then(CALLED)) if whole else NOTHING
        is_function = step == CALLED and start.kind in ("function", "unbound")
        gives = self.unit(start.place).symbol.gives if is_function else None
        return self.resolve(start.source, gives) if gives else NOTHING

    def _module(self, source: int, written: str) -> Resolved:
        found = self.imports.resolve(source, written)
        if self.members[source].is_packaged or not found.sources:
            return NOTHING
        certainty = Certainty.PROVEN if found.is_certain else Certainty.POSSIBLE
        return Resolved((Symbol("module", found.sources[0]),), certainty)

    def _by_full_name(
        self, source: int, module: str | None, path: tuple[str, ...], *, is_lost: bool
    ) -> Resolved:
        """A name in a package, which no one file need stand for."""
        member, (*steps, name) = self.members[source], path
        if member.is_packaged:
            qualifier = ".".join([module, *steps] if module else steps)
            return self._in_package(source, qualifier, name)
        if module is None:
            return NOTHING
        if not member.naming.imports_are_paths:
            inner = module + "." * (module[-1:] != ".") + ".".join(path)
            found = self._module(source, inner) if self.imports.has_module_named(name) else NOTHING
            if found.symbols:
                return found
        # Answers seldom say which file a block is.
        is_astray = is_lost and member.is_block
        if is_astray and self.imports.resolve(source, module).kind in ("unknown", "nothing"):
            return self._in_blocks(source, name).at_most(Certainty.PRESUMED)
        return NOTHING

    def _in_classes(self, source: int, name: str, within: str) -> Resolved:
        """The classes around a name come before the top level, from the innermost out."""
        is_whole, outermost = True, None
        while within:
            if Class(source, within) in self.hierarchy:
                outermost = self.member(Symbol("declared", source, within), name)
                if outermost.is_found:
                    return outermost if is_whole else outermost.at_most(Certainty.PRESUMED)
                is_whole = is_whole and bool(outermost.symbols)
            within = within.rpartition(".")[0]
        found = self.lookup(source, name)
        if found.symbols or not (outermost and is_whole):
            # A base that we lack may have a method of that name, which would come first.
            is_hidden = not is_whole and any(each.kind == "function" for each in found.symbols)
            return found.at_most(Certainty.PRESUMED) if is_hidden else found
        # What is imported may be a library's, and so may any name that comes with a star.
        imports = self.members[source].facts.dependencies
        may_be_imported = name in self.members[source].facts.defines or name[:1].isupper()
        return NOTHING if may_be_imported or any("*" in e.members for e in imports) else outermost

    def _lookup(self, source: int, name: str) -> Resolved:
        member = self.members[source]
        found = self._in_file(source, name)
        if found is not None:
            return found
        if member.is_packaged:
            found = self._in_package(source, "", name)
            return found if found.symbols else self._opened_classes(source, name)
        has_stars = member.naming.exports_every_name and member.facts.symbols.passes_on
        found = self._passed_on(source, name) if has_stars else NOTHING
        return found if found.is_found else self._in_blocks(source, unlabelled(name))

    def _in_file(self, source: int, name: str) -> Resolved | None:
        """None if the name is not bound there."""
        if (found := self._in_source(source, name)) is not None:
            return found
        bare = unlabelled(name)
        others = (self._in_source(each, bare) for each in self.imports.peers(source))
        return next((each.at_most(Certainty.PRESUMED) for each in others if each is not None), None)

    def _in_source(self, source: int, name: str) -> Resolved | None:
        scope = self._scope(source)
        own = scope.definitions.get(name, [])
        if name in scope.variables:
            if own and not self.members[source].is_packaged:
                # Most likely it is wrapped: `run = cached(run)`.
                return Resolved(tuple(own), Certainty.PRESUMED)
            own = [Symbol("variable", source, name)]
        if name not in scope.imports:
            return Resolved(tuple(own)) if own else None
        target = scope.imports[name]
        if target.module is None and target.path == (name,):
            return Resolved(tuple(own)) if own else None
        imported = self.definition(source, target)
        # The import itself is at fault for a name that is missing.
        imported = imported if imported.is_found else NOTHING
        if own and not self.members[source].is_packaged:
            return _united([imported, Resolved(tuple(own))]).at_most(Certainty.POSSIBLE)
        return imported if imported.symbols else Resolved(tuple(own))

    def _in_package(self, source: int, qualifier: str, name: str) -> Resolved:
        homes = self.imports.definers(source, qualifier, name)
        if not homes:
            home = self.imports.package_without(source, qualifier, name)
            return NOTHING if home is None else Resolved((Symbol("missing", home, name),))
        symbols: list[Symbol] = []
        parts: set[int] = set()
        # One part of a class stands for all.
        for home in (each for each in homes if each not in parts):
            for each in (self._in_source(home, name) or NOTHING).symbols:
                symbols.append(each)
                parts.update(self.imports.parts(*each.as_class) if each.kind == "class" else ())
        is_inner = any("." in each.name for each in symbols)
        is_sure = not is_inner and self.imports.is_exact(source, qualifier, homes[0], name)
        found = Resolved(tuple(symbols[:_MOST_SYMBOLS]))
        return found if is_sure else found.at_most(Certainty.PRESUMED)

    def _opened_classes(self, source: int, name: str) -> Resolved:
        """`import static a.B.*`."""
        names = (each.rpartition(".")[2] for each in self.members[source].facts.symbols.passes_on)
        owners = (self._in_package(source, "", each).only for each in names)
        found = (self.member(each, name) for each in owners if each and each.kind == "class")
        return _united(each for each in found if each.is_found).at_most(Certainty.PRESUMED)

    def _in_blocks(self, source: int, name: str) -> Resolved:
        """Those of its own answer come first. A file, too, may lean on a block."""
        member = self.members[source]
        homes = self._block_names.get((FAMILIES[member.source.language], name), ())
        if not homes:
            return NOTHING
        others = [each for each in homes[:_MOST_SYMBOLS] if each != source]
        near = [e for e in others if self.members[e].source.context == member.source.context]
        found = _united(self._in_source(each, name) or NOTHING for each in near or others)
        return found if near else found.at_most(Certainty.PRESUMED)

    @cached_property
    def _block_names(self) -> dict[tuple[str, str], list[int]]:
        """The blocks that bind each name."""
        found: dict[tuple[str, str], list[int]] = defaultdict(list)
        for index, member in enumerate(self.members):
            for name in member.facts.defines if member.is_block else ():
                found[FAMILIES[member.source.language], name].append(index)
        return found

    @cached_property
    def _class_names(self) -> dict[str, str]:
        classes = (each for member in self.members for each in member.facts.symbols.classes)
        return {name.lower(): name for name in sorted(each.name for each in classes)}

    def _type_in_any_case(self, source: int, name: str) -> Resolved:
        """An annotation in lower case, which no import or class of its source has explained."""
        spelled = None if self.members[source].is_packaged else self._class_names.get(name)
        return self.value(self.lookup(source, spelled)) if spelled else NOTHING

    def _exported(self, home: int, name: str) -> Resolved:
        member, naming = self.members[home], self.members[home].naming
        found = self._in_file(home, name) if naming.exports_every_name else self._listed(home, name)
        if found is not None and found.symbols:
            return found
        if self.imports.is_package(home):
            # A name in it may be a module that was not given.
            inner = self._module(home, f".{name}")
            if inner.symbols and (starred := self._found_in_stars(home, name)).symbols:
                # After `from .shop import *`, `shop` may be a variable of that module instead.
                return inner if starred == inner else starred.at_most(Certainty.PRESUMED)
            if inner.symbols or found is not None:
                return inner
            if not self.imports.lacks_module(home, name):
                return self._found_in_stars(home, name)
        if found is not None:
            return NOTHING
        passed = self._passed_on(home, name)
        if passed.is_found or not passed.symbols:
            return passed
        if member.facts.symbols.is_open and not naming.exports_every_name:
            # Its exports could not be listed, so any of its names may be one.
            return (self._in_file(home, name) or NOTHING).at_most(Certainty.PRESUMED)
        is_closed = not member.facts.symbols.is_open and self.imports.is_complete(home)
        is_closed &= not naming.is_on_every_object(name)
        return Resolved((Symbol("missing", home, name),)) if is_closed else NOTHING

    def _found_in_stars(self, home: int, name: str) -> Resolved:
        found = self._passed_on(home, name)
        return found if found.is_found else NOTHING

    def _listed(self, home: int, name: str) -> Resolved | None:
        for part in (home, *self.imports.peers(home)):
            exports = self._scope(part).exports
            target = exports.get(name) or (exports.get("") if name == "default" else None)
            if target is None and "" in exports:
                target = exports[""].then(name).at_most(Certainty.PRESUMED)
            if target is not None:
                found = self.definition(part, target)
                return found if found.is_found else NOTHING
        is_whole_module = name == "default" and self.members[home].facts.symbols.is_own_default
        return Resolved((Symbol("module", home),)) if is_whole_module else None

    def _passed_on(self, home: int, name: str) -> Resolved:
        """From the modules that a source takes every name from. Missing, if they all lack it."""
        by_name, others = self._starred(home)
        modules = (*others[:_MOST_SYMBOLS], *by_name.get(name, ())[-_MOST_SYMBOLS:])
        answers = [self.definition(home, Reference(each, (name,))) for each in modules]
        if found := [each for each in answers if each.is_found]:
            # The last one wins, unless its `__all__` leaves the name out.
            is_one = all(each.symbols == found[-1].symbols for each in found)
            return found[-1] if is_one else found[-1].at_most(Certainty.PRESUMED)
        is_sure = all(each.symbols and each.certainty == Certainty.PROVEN for each in answers)
        is_missing = is_sure and len(others) <= _MOST_SYMBOLS
        return Resolved((Symbol("missing", home, name),)) if is_missing else NOTHING

    def _sort_starred(self, home: int) -> tuple[dict[str, list[str]], list[str]]:
        """The modules whose names are all known, by those, and the others. A barrel has many."""
        by_name, others = defaultdict(list), []
        for module in self.members[home].facts.symbols.passes_on:
            found = self._module(home, module).only
            if found and (names := self._all_exports(found.source)):
                for name in names:
                    by_name[name].append(module)
            else:
                others.append(module)
        return by_name, others

    def _all_exports(self, home: int) -> Collection[str]:
        """Empty unless its own text shows them all."""
        member, symbols = self.members[home], self.members[home].facts.symbols
        is_open = symbols.is_open or symbols.passes_on or self.imports.is_package(home)
        if is_open or not self.imports.is_complete(home):
            return ()
        return (
            member.facts.defines if member.naming.exports_every_name else self._scope(home).exports
        )

    def _held_by(self, symbol: Symbol) -> Resolved:
        if symbol.kind != "variable":
            return Resolved((symbol,))
        found = self.resolve(symbol.source, self._scope(symbol.source).variables[symbol.name])
        return found if found.is_found else NOTHING

    def _of_class(self, owner: Symbol, name: str) -> Resolved:
        home, kind = owner.as_class, owner.kind
        if (inner := Class(owner.source, f"{owner.name}.{name}")) in self.hierarchy:
            return Resolved((Symbol("class", *inner),))
        methods, field, certainty = self.hierarchy.dispatch(
            home, name, is_virtual=kind == "declared", is_inherited=kind == "inherited"
        )
        if field:
            found = self.resolve(*field).at_most(certainty)
            return found if found.is_found else NOTHING
        if methods:
            return self._functions(methods, certainty, is_static=kind == "class")
        missing = Symbol("missing", owner.source, name, owner=owner.name.rpartition(".")[2])
        is_missing = self.hierarchy.lacks(home, name, is_static=kind == "class")
        return Resolved((missing,)) if is_missing else NOTHING

    def _functions(
        self, places: Sequence[Place], certainty: Certainty, *, is_static: bool = False
    ) -> Resolved:
        symbols = []
        for source, number in places[:_MOST_SYMBOLS]:
            unit = self.unit((source, number))
            found = Symbol("function", source, unit.qualified_name, number)
            is_unbound = is_static and unit.symbol.signature.takes_receiver
            symbols.append(replace(found, kind="unbound") if is_unbound else found)
        return Resolved(tuple(symbols), certainty)

    def _called_as(self, source: int, reference: Reference) -> Resolved:
        return self.for_each(self.resolve(source, reference), self.called)

    def _constructors(self, made: Symbol) -> Resolved:
        found = self.hierarchy.constructors(made.as_class, is_inherited=made.kind == "inherited")
        return self._functions(found.methods, found.certainty)

    def _class_at(self, source: int, reference: Reference) -> tuple[Class | None, Certainty]:
        # A class's own members are not yet in view where its bases are named.
        found = self.resolve(source, replace(reference, within=""))
        is_class = (
            found.only and found.only.kind == "class" and found.certainty > Certainty.POSSIBLE
        )
        return found.symbols[0].as_class if is_class else None, found.certainty


def _united(answers: Iterable[Resolved]) -> Resolved:
    """Alternatives, of which any may be meant. Nothing is missing if one of them is not known."""
    every = list(answers)
    found = [each for each in every if each.is_found]
    symbols = dict.fromkeys(symbol for each in found for symbol in each.symbols)
    certainty = min((each.certainty for each in found), default=Certainty.PROVEN)
    united = Resolved(tuple(symbols)[:_MOST_SYMBOLS], certainty)
    return united if len(found) == len(every) else united.at_most(Certainty.POSSIBLE)
