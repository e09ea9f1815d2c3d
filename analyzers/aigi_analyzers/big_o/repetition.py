"""Repetition within repetition, counted in whatever form it is written."""

from collections import Counter
from collections.abc import Iterable, Iterator

from aigi_analyzers.big_o.library import Callees
from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import Code
from aigi_analyzers.semantic.loops import loops_around, scans
from aigi_analyzers.semantic.types import container_of

_PASSES = ("sort", "pass", "least", "most", "shift", "insert")


def nested_loops(code: Code) -> Counter[m.Function]:
    """How many times each unit repeats within a repetition.

    A `while` or a recursion counts whatever bounds it, and a search counts unless it is known to
    be of a set or a map, so that hiding a loop never looks like removing one. A callback's count
    goes to the function around it too.
    """
    callees = code.fact(Callees)
    places = dict.fromkeys(_repetitions(callees, code))
    places |= dict.fromkeys(
        _calls_that_reach([*(each.unit for each in places), *callees.cycles], callees)
    )
    counts: Counter[m.Function] = Counter()
    for place in places:
        if next(loops_around(place, code), None) or place.unit in callees.cycles:
            counts.update(place.enclosing(m.Function))
    return counts


def _repetitions(callees: Callees, code: Code) -> Iterator[m.Node]:
    yield from code.module.every(m.Loop)
    yield from (call for call, _ in code.method_calls(code.knowledge.costs.iterators))
    for call, use in callees.uses.items():
        if use.action in _PASSES and not (use.rest and use.action in ("least", "most")):
            yield call
    for scan in code.fact(scans):
        if container_of(scan.items, code) not in ("set", "map"):
            yield scan.place


def _calls_that_reach(units: Iterable[m.Function], callees: Callees) -> Iterator[m.Call]:
    pending = list(dict.fromkeys(units))
    seen = set(pending)
    for unit in pending:
        for call in callees.callers.get(unit, ()):
            yield call
            if call.unit not in seen:
                seen.add(call.unit)
                pending.append(call.unit)
