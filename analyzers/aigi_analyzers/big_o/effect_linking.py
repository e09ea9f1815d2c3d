"""Findings that a helper would hide: it searches or waits, and its caller does so in a loop."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from aigi_analyzers.big_o.effect_summary import (
    CallSite,
    EffectSummary,
    Exposure,
    Passed,
    Search,
    Wait,
)
from aigi_analyzers.linking import Findings, Place
from aigi_analyzers.linking.call_graph import Callers, CallGraph
from aigi_analyzers.results import Finding
from aigi_analyzers.rules.performance.blocking_in_async import blocking_in_async
from aigi_analyzers.rules.performance.quadratic_search import quadratic_search
from aigi_analyzers.rules.performance.round_trip_per_item import round_trip_per_item
from aigi_analyzers.rules.performance.serial_awaits import serial_awaits
from aigi_analyzers.rules.rule import Rule, charged_if
from aigi_analyzers.scales import Confidence, Severity
from aigi_analyzers.semantic.symbols import Site

_DEEPEST_HELPER = 4
_Effects = dict[Place, EffectSummary]


class _Call(Struct, frozen=True):
    caller: Place
    site: CallSite
    target: Place
    arguments: dict[int, Passed]
    """By the number of the callee's parameter."""


class _LinkedFault(NamedTuple):
    place: Place
    rule: Rule
    site: Site
    message: str
    severity: Severity | None = None
    confidence: Confidence = "high"
    is_evident: bool = False


def linked(findings: Findings, graph: CallGraph) -> Findings:
    effects = {
        (index, number): unit.cost.effects
        for index, member in enumerate(graph.members)
        for number, unit in enumerate(member.facts.units)
        if unit.statement_lines
    }
    if not any(each.is_costly or each.searches_often or each.series for each in effects.values()):
        return findings
    sites = [(at, each.callee, each) for at, own in effects.items() for each in own.call_sites]
    callers = Callers(graph, sites)
    _pass_up(effects, callers)
    telling = (at for at, each in effects.items() if each.is_costly or each.searches_often)
    calls = _calls_to(telling, callers)
    added: dict[tuple[int, str, int], _LinkedFault] = {}
    for fault in (*_hidden(calls, effects, graph), *_needless_waits(effects, graph)):
        added.setdefault((fault.place[0], fault.rule.name, fault.site.order), fault)
    merged = [list(each) for each in findings]
    for fault in added.values():
        merged[fault.place[0]].append(_finding(fault, graph))
    return [tuple(each) for each in merged]


def _calls_to(targets: Iterable[Place], callers: Callers[CallSite]) -> list[_Call]:
    return [
        _Call(caller, site, target, edge.bound(site.arguments, site.callee.keywords))
        for target in targets
        for caller, site, edge in callers.of(target)
        if not edge.is_guessed
    ]


def _pass_up(effects: _Effects, callers: Callers[CallSite]) -> None:
    changed = {place: each for place, each in effects.items() if each.is_costly}
    for _ in range(_DEEPEST_HELPER):
        costly, changed = changed, {}
        for call in _calls_to(costly, callers):
            own = effects[call.caller]
            taken = _taken_on(own, call, costly[call.target])
            if taken != own:
                effects[call.caller] = changed[call.caller] = taken


def _needless_waits(effects: _Effects, graph: CallGraph) -> Iterator[_LinkedFault]:
    for place, own in effects.items():
        for series in own.series:
            edges = [graph.followed(place[0], each) for each in series.callees]
            called = [effects.get(each[0].target) if each else None for each in edges]
            if all(each and each.only_reads for each in called):
                message = f"`{series.written}` waits for a read that it does not need"
                yield _LinkedFault(place, serial_awaits, series.site, message)


def _taken_on(own: EffectSummary, call: _Call, callee: EffectSummary) -> EffectSummary:
    """A caller that is not at fault itself hands its callee's effects on to its own callers."""
    is_unconditional, exposure = call.site.is_unconditional, call.site.exposure
    is_repeated, is_per_item, must_not_block = exposure[:3] if exposure else [False] * 3
    if not is_repeated:
        own = replace(own, searches=own.searches | _own_searches(call, callee))
    if is_unconditional and not is_per_item:
        is_thin = own.is_thin and (callee.is_thin or not callee.waits_for)
        own = replace(own, waits_for=_graver(own.waits_for, callee.waits_for), is_thin=is_thin)
    if is_unconditional and not must_not_block:
        blocks_on, stalls = own.blocks_on or callee.blocks_on, own.stalls or callee.stalls
        own = replace(own, blocks_on=blocks_on, stalls=stalls)
    return own


def _graver(one: Wait, other: Wait) -> Wait:
    return "query" if "query" in (one, other) else one or other


def _own_searches(call: _Call, callee: EffectSummary) -> set[Search]:
    """The callee's searches of what the caller was itself given."""
    own_at = {at: a.parameter for at, a in call.arguments.items() if a.parameter is not None}
    return {
        Search(own_at[each.items], each.is_sure, tuple(own_at[k] for k in each.keys if k in own_at))
        for each in callee.searches
        if each.items in own_at
    }


def _hidden(calls: list[_Call], effects: _Effects, graph: CallGraph) -> Iterator[_LinkedFault]:
    for call in calls:
        callee, exposure = effects[call.target], call.site.exposure
        if exposure and callee.is_costly:
            yield from _searches(call, exposure, callee)
            stalls = callee.stalls and _all_stall(call, effects, graph)
            yield from _waits(call.caller, exposure, replace(callee, stalls=stalls))
        for at, site, name in callee.searches_often:
            if at in call.arguments and call.arguments[at].is_list:
                message = f"the list `{name}` is searched in every round of a loop"
                yield _LinkedFault(call.target, quadratic_search, site, message)


def _all_stall(call: _Call, effects: _Effects, graph: CallGraph) -> bool:
    """Where one override among several does, it may never be the one that runs."""
    targets = (each.target for each in graph.edges(call.caller[0], call.site.callee))
    return all(each in effects and effects[each].stalls for each in targets)


def _searches(call: _Call, exposure: Exposure, callee: EffectSummary) -> Iterator[_LinkedFault]:
    if not exposure.is_repeated:
        return
    searched = [_searched_anew(each, call.arguments) for each in sorted(callee.searches)]
    for name in filter(None, [*searched, callee.searches_shared]):
        message = f"`{exposure.written}` searches `{name}` in every round of a loop"
        yield _LinkedFault(call.caller, quadratic_search, exposure.site, message)


def _searched_anew(search: Search, given: dict[int, Passed]) -> str:
    """The one list that each round hands over, if each looks for another key in it."""
    items = given.get(search.items)
    if items is None or not (search.is_sure or items.is_list):
        return ""
    is_new = not search.keys or any(given[key].varies for key in search.keys if key in given)
    return items.steady if is_new else ""


def _waits(place: Place, call: Exposure, callee: EffectSummary) -> Iterator[_LinkedFault]:
    if callee.waits_for and call.is_per_item:
        message = f"`{call.written}` makes a {callee.waits_for} for each item"
        severity: Severity | None = "low" if callee.waits_for == "request" else None
        confidence = charged_if(call.can_be_batched and callee.is_thin)
        is_evident = call.is_per_row and callee.waits_for == "query"
        yield _LinkedFault(
            place, round_trip_per_item, call.site, message, severity, confidence, is_evident
        )
    if callee.blocks_on and call.must_not_block:
        message = f"`{call.written}` blocks the event loop, through `{callee.blocks_on}`"
        confidence = charged_if(call.has_other_tasks)
        is_evident = call.is_served and callee.stalls
        yield _LinkedFault(
            place, blocking_in_async, call.site, message, None, confidence, is_evident
        )


def _finding(fault: _LinkedFault, graph: CallGraph) -> Finding:
    place, rule, site, message, severity, confidence, is_evident = fault
    unit = graph.symbols.unit(place)
    # Code that came from a string stands all on one line.
    line = min(max(site.line, unit.line), unit.end_line)
    severity = severity or rule.severity
    return Finding(
        rule.name,
        line,
        message,
        severity,
        confidence,
        unit=place[1],
        site=site.order,
        shape=site.shape,
        is_evident=is_evident,
    )
