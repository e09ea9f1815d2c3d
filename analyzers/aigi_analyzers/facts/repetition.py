"""Repetition within repetition, counted in whatever form it is written."""

from collections import Counter

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code
from aigi_analyzers.facts.cost.library import Callees
from aigi_analyzers.facts.loops import iterated_by, loops_around
from aigi_analyzers.facts.scans import scans

_PASSES = ("sort", "pass", "least", "most", "shift", "insert")


def nested_loops(code: Code) -> Counter[m.Function]:
    """How many times each unit repeats within a repetition.

    A `while` or a recursion counts whatever bounds it, and a search counts unless it is known to
    be of a set or a map, so that hiding a loop never looks like removing one. A callback's count
    goes to the function around it too.
    """
    callees = code.fact(Callees)
    iterating = (call for call in code.module.every(m.Call) if iterated_by(call, code))
    passing = (
        call
        for call, use in callees.uses.items()
        if use.action in _PASSES and not (use.rest and use.action in ("least", "most"))
    )
    searching = (
        each.place for each in code.fact(scans) if code.container(each.items) not in ("set", "map")
    )
    places = dict.fromkeys([*code.module.every(m.Loop), *iterating, *passing, *searching])
    repeating = list(dict.fromkeys([*(place.unit for place in places), *callees.cycles]))
    seen = set(repeating)
    for unit in repeating:
        for call in callees.callers.get(unit, ()):
            places[call] = None
            if call.unit not in seen:
                seen.add(call.unit)
                repeating.append(call.unit)
    counts: Counter[m.Function] = Counter()
    for place in places:
        if next(loops_around(place, code), None) or place.unit in callees.cycles:
            counts.update(each for each in place.ancestors() if isinstance(each, m.Function))
    return counts
