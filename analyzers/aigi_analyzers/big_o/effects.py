"""Searches and waits that a helper hides from its callers."""

from collections.abc import Iterator

from aigi_analyzers.big_o.call_sites import call_sites_in, is_unconditional, position_of
from aigi_analyzers.big_o.effect_summary import NO_EFFECTS, EffectSummary, Search, Series, Wait
from aigi_analyzers.big_o.input_dependence import confidence_in
from aigi_analyzers.big_o.library import Callees, host_of
from aigi_analyzers.big_o.variables import Variables, is_declared_in
from aigi_analyzers.grouping import grouped
from aigi_analyzers.ir import model as m
from aigi_analyzers.linking.references import callee_of, site_of
from aigi_analyzers.semantic.code import Code, written
from aigi_analyzers.semantic.loops import Scan, data_loop, is_steady, scans, varies_in
from aigi_analyzers.semantic.symbols import Site
from aigi_analyzers.semantic.types import container_of
from aigi_analyzers.semantic.waits import (
    awaits_in_series,
    is_awaited_read,
    is_per_item,
    may_block_long,
    must_not_block,
    round_trips,
)

_MOST_IN_WRAPPER = 6


def effects_of(unit: m.Function, code: Code) -> EffectSummary:
    calls = code.fact(Callees).calls.get(unit, [])
    call_sites = tuple(dict.fromkeys(call_sites_in(calls, unit, code))) if calls else ()
    is_thin = code.flow.statements_within(unit) <= _MOST_IN_WRAPPER
    if not (unit.is_async or unit in code.fact(_with_effects)):
        return EffectSummary(call_sites=call_sites, is_thin=is_thin) if call_sites else NO_EFFECTS
    blocking = _always_blocking(calls, code)
    return EffectSummary(
        *_searches(unit, code),
        _waits_for(calls, code),
        written(blocking[0]) if blocking else "",
        unit.is_async and _only_reads(calls, unit, code),
        tuple(_series(unit, code)),
        call_sites,
        is_thin,
        any(code.called(each) in code.knowledge.costs.stalling for each in blocking),
    )


def _with_effects(code: Code) -> set[m.Function]:
    """The few units that search or wait."""
    waits = (*code.fact(round_trips), *code.fact(_blocking))
    return {*code.fact(_scans_by_host), *(each.unit for each in waits)}


def _searches(
    unit: m.Function, code: Code
) -> tuple[frozenset[Search], str, tuple[tuple[int, Site, str], ...]]:
    """The parameters searched once, an outer list that is, and the parameters searched often."""
    searches, often, shared = set(), [], ""
    for scan in code.fact(_scans_by_host).get(unit, ()):
        if confidence_in(data_loop(scan.place, code), code, scan.items) == "low":
            continue
        position = position_of(scan.items, unit, code)
        if is_repeated(scan, code):
            if position is not None and not scan.is_sure and not container_of(scan.items, code):
                often.append((position, site_of(scan.place, code), written(scan.items)))
        elif position is not None and container_of(scan.items, code) in (None, "list"):
            searches.add(_search(scan, position, unit, code))
        elif _is_shared(scan, unit, code):
            shared = written(scan.items)
    return frozenset(searches), shared, tuple(often)


def _search(scan: Scan, position: int, unit: m.Function, code: Code) -> Search:
    is_sure = scan.is_sure or container_of(scan.items, code) == "list"
    keys = {position_of(each, unit, code) for each in code.module.subtree(scan.key)[:20]}
    return Search(position, is_sure, tuple(sorted(k for k in keys if k is not None)))


def _waits_for(calls: list[m.Call], code: Code) -> Wait:
    trips = code.fact(round_trips)
    always = (each for each in calls if each in trips and is_unconditional(each))
    return min((trips[each] for each in always if not is_per_item(each, code)), default="")


def _always_blocking(calls: list[m.Call], code: Code) -> list[m.Call]:
    blocking = code.fact(_blocking)
    always = (each for each in calls if each in blocking and is_unconditional(each))
    return [each for each in always if not must_not_block(each, code)]


def _blocking(code: Code) -> set[m.Call]:
    calls = code.calls_to(code.knowledge.costs.blocking)
    return {each for each in calls if may_block_long(each, code)}


def _scans_by_host(code: Code) -> dict[m.Function, list[Scan]]:
    return grouped((host_of(scan.place), scan) for scan in code.fact(scans))


def _is_shared(scan: Scan, unit: m.Function, code: Code) -> bool:
    is_outside = isinstance(scan.items, (m.Name, m.Member)) and not any(
        varies_in(each, unit, code)
        for each in code.module.every_in(scan.items, m.Name)
        if not code.names.is_receiver(each)
    )
    is_slow = scan.is_sure or container_of(scan.items, code) == "list"
    return is_outside and is_slow and varies_in(scan.key, unit, code)


def _only_reads(calls: list[m.Call], unit: m.Function, code: Code) -> bool:
    trips = [each for each in calls if each in code.fact(round_trips)]
    if not (trips and all(is_awaited_read(each, code) for each in trips)):
        return False
    return all(is_declared_in(each, unit) for each, _ in code.fact(Variables).all_within(unit))


def _series(unit: m.Function, code: Code) -> Iterator[Series]:
    for pair in awaits_in_series(unit, code):
        own = [each for each in pair if not is_awaited_read(each, code)]
        if own:
            targets = code.fact(Callees).targets
            callees = tuple(callee_of(each, code, targets.get(each)) for each in own)
            yield Series(callees, site_of(pair[1], code), written(pair[1]))


def is_repeated(scan: Scan, code: Code) -> bool:
    """Whether one collection is searched in every round of a loop, or call of a recursion."""
    loop = data_loop(scan.place, code)
    if loop is None:
        # A search that backtracks keeps only its path, which is short.
        unit, callees = host_of(scan.place), code.fact(Callees)
        is_walk = unit in callees.cycles and not any(
            callees.action(each) in ("take", "remove") for each in code.module.own(unit)
        )
        is_kept = isinstance(scan.items, m.Name) and not scan.is_sure and is_walk
        return is_kept and _is_handed_down(scan.items, unit, code)
    is_made_here = scan.items in code.fact(Callees).uses and not scan.is_sure
    return (
        not is_made_here and varies_in(scan.key, loop, code) and is_steady(scan.items, loop, code)
    )


def _is_handed_down(items: m.Node, unit: m.Function, code: Code) -> bool:
    bindings = code.names.bindings(items)
    return bool(bindings) and (
        not unit.contains(bindings[0])
        or any(
            written(each) == written(items)
            for call in code.fact(Callees).callers[unit]
            if unit.contains(call)
            for each in call.arguments
        )
    )
