"""Which functions each call may run, and how certain that is."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from aigi_analyzers.linking import Place
from aigi_analyzers.linking.symbol_table import NOTHING, Resolved, Symbol, SymbolTable
from aigi_analyzers.memoising import Memoised
from aigi_analyzers.semantic.symbols import (
    CALLED,
    DECLARED,
    INHERITED,
    Callee,
    Certainty,
    Reference,
    Signature,
    unlabelled,
)

_T = TypeVar("_T")
_MOST_TARGETS = 8


class Edge(Struct, frozen=True):
    target: Place
    certainty: Certainty
    signature: Signature
    is_unbound: bool = False
    """The first argument is the method's object."""

    @property
    def is_certain(self) -> bool:
        """Otherwise it is only possible, and no claim that rests on it may block."""
        return self.certainty >= Certainty.PRESUMED

    @property
    def is_guessed(self) -> bool:
        """Too weak to charge a caller with its target's work."""
        return self.certainty == Certainty.GUESSED

    def bound(self, arguments: Sequence[_T], keywords: Sequence[str]) -> dict[int, _T]:
        """Each argument by the number of its parameter. Those with `keywords` come last."""
        first = len(arguments) - len(keywords)
        found = dict(enumerate(arguments[self.is_unbound : first]))
        for keyword, argument in zip(keywords, arguments[first:], strict=False):
            if keyword in self.signature.names:
                found[self.signature.names.index(keyword)] = argument
        return found


class CallGraph:
    """An edge is found when it is first asked for, and is then the same for every analysis."""

    def __init__(self, symbols: SymbolTable) -> None:
        self.symbols, self.members = symbols, symbols.members
        self._edges: dict[tuple[int, Callee], tuple[Edge, ...]] = {}
        self.in_view = Memoised(self._sources_in_view)

    def edges(self, source: int, callee: Callee) -> tuple[Edge, ...]:
        """From a call in a source. Several are alternatives, and then none of them is certain."""
        found = self._edges.get((source, callee))
        if found is None:
            found = self._edges[source, callee] = self._find(source, callee)
        return found

    def followed(self, source: int, callee: Callee) -> list[Edge]:
        """Less the guesses."""
        return [each for each in self.edges(source, callee) if not each.is_guessed]

    def candidates(self, source: int, callee: Callee) -> Resolved:
        """The functions that a call names, whether or not its arguments fit them."""
        named = self.symbols.resolve(source, callee.target)
        is_plain = len(named.symbols) == 1 and named.symbols[0].kind == "function"
        return named if is_plain else self.symbols.for_each(named, self.symbols.called)

    def _find(self, source: int, callee: Callee) -> tuple[Edge, ...]:
        symbols, certainty = self.candidates(source, callee)
        if not symbols:
            symbols, certainty = self._guess(source, callee)
        if not symbols:
            return ()
        if len(symbols) > 1:
            symbols = self._chosen(source, callee, symbols)
        if len(symbols) > 1:
            certainty = min(certainty, Certainty.POSSIBLE)
        return tuple(
            Edge(each.place, certainty, self._signature(each), each.kind == "unbound")
            for each in symbols[:_MOST_TARGETS]
        )

    def _signature(self, function: Symbol) -> Signature:
        return self.symbols.unit(function.place).symbol.signature

    def _chosen(self, source: int, callee: Callee, found: tuple[Symbol, ...]) -> tuple[Symbol, ...]:
        """A function with no work in it stands for its body, or for those that override it."""
        if self.members[source].naming.overloads:
            found = self._best_overloads(source, callee, found)
        working = [each for each in found if self.symbols.unit(each.place).work]
        replaced = {self._signature(each).types for each in working}
        return tuple(e for e in found if e in working or self._signature(e).types not in replaced)

    def _best_overloads(
        self, source: int, callee: Callee, every: tuple[Symbol, ...]
    ) -> tuple[Symbol, ...]:
        fits = {each: self._fit(each, callee) for each in every}
        best = max(fits.values())
        found = tuple(each for each in every if fits[each] == best)
        for own in found:
            if own.source == source and self.symbols.unit(own.place).symbol.label == callee.local:
                # Its own source has chosen among them. Those that override that one stay.
                types = self._signature(own).types
                return tuple(each for each in found if self._signature(each).types == types)
        return found

    def _fit(self, function: Symbol, callee: Callee) -> tuple[bool, int]:
        signature = self._signature(function)
        is_refused = callee.given is not None and signature.objection(callee.given, callee.keywords)
        pairs = zip(signature.types, callee.types, strict=False)
        return not is_refused, sum(wanted.lower() == given.lower() != "" for wanted, given in pairs)

    def _guess(self, source: int, callee: Callee) -> Resolved:
        """With no class to go by, a name is enough only where one method in view has it."""
        if callee.local:
            return self.symbols.lookup(source, callee.local).at_most(Certainty.POSSIBLE)
        path = callee.target.path
        homes = self._methods.get(path[-1]) if len(path) > 1 else None
        if not homes or self._has_known_class(source, callee):
            return NOTHING
        for sources in self.in_view(source):
            if near := homes.keys() & sources:
                found = [symbol for each in near for symbol in homes[each]]
                return Resolved(tuple(found), Certainty.GUESSED) if len(found) == 1 else NOTHING
        return NOTHING

    def _has_known_class(self, source: int, callee: Callee) -> bool:
        """It is a library's, or one of the program's that has no such method."""
        target = callee.target
        owner = replace(target, path=target.path[:-1])
        if not owner.is_named:
            return False
        if owner.path[-1] == DECLARED or (owner.path[-1] == CALLED and _is_class(owner.path[-2:])):
            return True
        if self.symbols.resolve(source, owner).symbols:
            return True
        is_library = (
            target.module is not None
            and not self.symbols.imports.resolve(source, target.module).sources
        )
        return is_library and CALLED not in owner.path and not self.members[source].is_block

    def _sources_in_view(self, source: int) -> tuple[set[int], ...]:
        """Itself, then what it imports and what those do, then an answer's other blocks."""
        edges = self.symbols.imports.edges
        near = {target for _, target in edges[source]}
        further = (target for each in near for _, target in edges[each])
        blocks = self._blocks if self.members[source].is_block else set()
        return {source}, {*near, *further}, blocks

    @cached_property
    def aliases(self) -> set[str]:
        """The names that stand for something of another name, as a class does for a constructor."""
        found = {CALLED, INHERITED, "default"}
        for symbols in (member.facts.symbols for member in self.members):
            tables = (symbols.imports, symbols.variables, symbols.exports)
            for table in (*tables, *(each.fields for each in symbols.classes)):
                found.update([name for name, held in table if _is_alias(name, held)])
            found.update(each.name.rpartition(".")[2] for each in symbols.classes)
        return found

    @cached_property
    def _blocks(self) -> set[int]:
        return {index for index, each in enumerate(self.members) if each.is_block}

    @cached_property
    def _methods(self) -> dict[str, dict[int, list[Symbol]]]:
        found: dict[str, dict[int, list[Symbol]]] = defaultdict(dict)
        for index, member in enumerate(self.members):
            for number, unit in enumerate(member.facts.units):
                if unit.kind in ("method", "value"):
                    symbol = Symbol("function", index, unit.qualified_name, number)
                    found[unit.name].setdefault(index, []).append(symbol)
        return found


class Callers(Generic[_T]):
    """The graph backwards, for one analysis's call sites. A call is resolved only once some
    function is asked for that it may run: one of its name, or any if that name is an alias."""

    def __init__(self, graph: CallGraph, calls: Iterable[tuple[Place, Callee, _T]]) -> None:
        self._graph = graph
        self._pending: dict[str, list[tuple[Place, Callee, _T]]] = defaultdict(list)
        self._found: dict[Place, list[tuple[Place, _T, Edge]]] = defaultdict(list)
        name_of = Memoised(self._name_of)
        for call in calls:
            path = call[1].target.path
            self._pending[name_of(path[-1]) if path else ""].append(call)

    def of(self, place: Place) -> list[tuple[Place, _T, Edge]]:
        for name in ("", self._name_of(self._graph.symbols.unit(place).name)):
            for caller, callee, site in self._pending.pop(name, ()):
                for edge in self._graph.edges(caller[0], callee):
                    self._found[edge.target].append((caller, site, edge))
        return self._found[place]

    def _name_of(self, step: str) -> str:
        name = unlabelled(step).rpartition(".")[2]
        return "" if name in self._graph.aliases else name


def _is_alias(name: str, held: Reference) -> bool:
    return held.is_named and held.path[-1:] not in ((name,), (DECLARED,), (f"{name}#1",))


def _is_class(steps: tuple[str, ...]) -> bool:
    return steps[0][:1].isupper()
