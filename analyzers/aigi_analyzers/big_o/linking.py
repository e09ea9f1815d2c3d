"""Costs with those of callees included, across blocks and files."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from aigi_analyzers.big_o.summary import (
    CONSTANT,
    ELSEWHERE,
    FREE,
    LINEAR,
    LOG,
    READ,
    UNKNOWN,
    Argument,
    Bound,
    CallCost,
    Origins,
    Reason,
    Repeats,
    UnitCost,
    greatest,
)
from aigi_analyzers.linking import Place
from aigi_analyzers.linking.call_graph import CallGraph, Edge
from aigi_analyzers.results import UnitFacts
from aigi_analyzers.semantic.cycles import cycles_in

_MOST_REASONS = 12


class Total(NamedTuple):
    time: Bound
    space: Bound
    origins: Origins = frozenset()
    reads_input: bool = False


class Totals:
    def __init__(self, graph: CallGraph) -> None:
        self._members = graph.members
        self._calls = {
            (index, number): [
                (call, edge)
                for call in _cost_of(unit).calls
                for edge in graph.followed(index, call.callee)
            ]
            for index, member in enumerate(graph.members)
            for number, unit in enumerate(member.facts.units)
        }
        self._callees = {at: [e.target for _, e in calls] for at, calls in self._calls.items()}
        self._cycles = {place: cycle for cycle in cycles_in(self._callees) for place in cycle}
        self._totals: dict[Place, Total] = {}

    def of(self, place: Place) -> Total:
        pending = [place]
        while pending:
            if pending[-1] in self._totals:
                pending.pop()
                continue
            group = self._cycles.get(pending[-1], [pending[-1]])
            inside = set(group)
            needed = [t for each in group for t in self._callees[each] if t not in inside]
            if missing := [each for each in needed if each not in self._totals]:
                pending += missing
            else:
                self._totals.update(dict.fromkeys(group, self._of_group(sorted(group))))
        return self._totals[place]

    def of_sources(self, sources: Iterable[int]) -> Total | None:
        """The costliest entry point."""
        entries = [self.of(place) for index in sources for place in self._entries(index)]
        if not entries:
            return None
        return Total(greatest(e.time for e in entries), greatest(e.space for e in entries))

    def _entries(self, source: int) -> list[Place]:
        """A program that reads its input is entered only where it starts."""
        units = {(source, at): unit for at, unit in enumerate(self._members[source].facts.units)}
        if units and self.of((source, 0)).reads_input:
            return [(source, 0)]
        if not self._is_started(units):
            return list(units)
        return [
            at for at, unit in units.items() if unit.kind == "initialiser" or unit.cost.is_entry
        ]

    def _is_started(self, units: dict[Place, UnitFacts]) -> bool:
        return any(unit.cost.is_entry and self.of(at).reads_input for at, unit in units.items())

    def _of_group(self, group: list[Place]) -> Total:
        """Functions that call each other share one total: each can reach all the others' work."""
        found = [*map(self._own, group), *(each for at in group for each in self._called(at))]
        if len(found) == 1:
            return found[0]
        times, spaces, origins, reads = zip(*found, strict=True)
        sized_by = frozenset().union(*origins) if len(group) == 1 else frozenset({ELSEWHERE})
        return Total(greatest(times), greatest(spaces), sized_by, any(reads))

    def _called(self, place: Place) -> Iterator[Total]:
        for call, edge in self._calls[place]:
            if callee := self._totals.get(edge.target):
                if callee.time.growth != CONSTANT or callee.reads_input:
                    yield _through(call, edge, place[0], callee)
            elif edge.is_certain and edge.target[0] != place[0]:
                reason = Reason("the recursion runs through several sources", call.line, place[0])
                yield Total(Bound(UNKNOWN, (reason,)), Bound(UNKNOWN, (reason,)))

    def _own(self, place: Place) -> Total:
        cost = _cost_of(self._members[place[0]].facts.units[place[1]])
        time, space = _in(cost.time, place[0]), _in(cost.space, place[0])
        return Total(time, space, cost.origins, cost.reads_input)


def _cost_of(unit: UnitFacts) -> UnitCost:
    """The ledger empties top-level code that newer code has replaced."""
    return unit.cost if unit.statement_lines or unit.kind != "module" else UnitCost()


def _in(bound: Bound, source: int) -> Bound:
    if not bound.reasons:
        return bound
    return Bound(bound.growth, tuple(Reason(text, line, source) for text, line, _ in bound.reasons))


def _through(call: CallCost, edge: Edge, source: int, callee: Total) -> Total:
    """What a callee adds to its caller, given what the call passes."""
    passed, others = _sized_by(edge.bound(call.arguments, call.callee.keywords), callee)
    origins = others.union(*(each.origins for each in passed))
    if callee.time.growth == CONSTANT or (not origins and callee.time.growth != UNKNOWN):
        return Total(FREE, FREE, frozenset(), callee.reads_input)
    if not others and all(each.is_logarithmic for each in passed):
        callee = callee._replace(time=_of_digits(callee.time), space=_of_digits(callee.space))
    times = _in(_times(call.repeats, callee, passed, others), source)
    return _repeated(callee._replace(origins=origins), times, call.repeats, source)


def _repeated(callee: Total, times: Bound, repeats: Repeats, source: int) -> Total:
    time, space, origins, reads_input = callee
    time = times.over_levels(time) if repeats.is_on_halves else times.times(time)
    if space.reasons:
        space = _in(repeats.copies, source).times(space)
    if times.reasons:
        origins |= repeats.origins
    return Total(_shortened(time), _shortened(space), origins, reads_input)


def _sized_by(arguments: dict[int, Argument], callee: Total) -> tuple[list[Argument], Origins]:
    """The arguments that size a callee's work, and what else does."""
    given = callee.origins.intersection(arguments)
    passed = [arguments[at] for at in given if arguments[at].origins]
    return passed, frozenset(READ if at == READ else ELSEWHERE for at in callee.origins - given)


def _times(repeats: Repeats, callee: Total, passed: list[Argument], others: Origins) -> Bound:
    if others == {READ} and not passed:
        return repeats.over_reads
    if callee.time.growth < LINEAR:
        return repeats.times
    if not others and all(each.is_part for each in passed):
        return repeats.over_parts
    return repeats.in_a_case or repeats.times


def _of_digits(bound: Bound) -> Bound:
    """A polynomial in the digits of n is a power of log n."""
    return replace(bound, growth=LOG) if bound.growth.power else bound


def _shortened(bound: Bound) -> Bound:
    return replace(bound, reasons=bound.reasons[:_MOST_REASONS])
