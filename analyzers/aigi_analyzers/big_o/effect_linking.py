"""Findings that a helper would hide: it searches or waits, and its caller does so in a loop."""

from collections.abc import Iterator, Sequence
from functools import cache

from aigi_analyzers.big_o.effect_summary import Exposure, Habits, Handover, Search, Spot, Wait
from aigi_analyzers.linking import Edges, Findings, Member, Place
from aigi_analyzers.linking.callees import Callees
from aigi_analyzers.results import Finding, UnitFacts
from aigi_analyzers.rules.performance.blocking_in_async import blocking_in_async
from aigi_analyzers.rules.performance.quadratic_search import quadratic_search
from aigi_analyzers.rules.performance.round_trip_per_item import round_trip_per_item
from aigi_analyzers.rules.performance.serial_awaits import serial_awaits
from aigi_analyzers.rules.rule import Rule
from aigi_analyzers.scales import Severity

_DEEPEST_HELPER = 4
_Call = tuple[Place, Handover, Place]
_Fault = tuple[Place, Rule, Spot, str, Severity | None]


def linked(findings: Findings, members: Sequence[Member], edges: Edges) -> Findings:
    units = {
        (index, number): unit
        for index, member in enumerate(members)
        for number, unit in enumerate(member.facts.units)
        if unit.statement_lines
    }
    habits = {place: unit.cost.habits for place, unit in units.items()}
    if not any(each.is_costly or each.searches_often or each.series for each in habits.values()):
        return findings
    callees = Callees(members, edges)
    calls = _calls(habits, callees)
    habits = _passed_up(habits, calls)
    faults = [*_hidden(calls, habits), *_needless_waits(habits, callees)]
    return _with_faults(findings, faults, units)


def _calls(habits: dict[Place, Habits], callees: Callees) -> list[_Call]:
    resolved = cache(callees.of)
    return [
        (place, call, target)
        for place, own in habits.items()
        for call in own.handovers
        for target in resolved(call.callee, place[0], is_local=call.is_local)
        if target in habits
    ]


def _passed_up(habits: dict[Place, Habits], calls: list[_Call]) -> dict[Place, Habits]:
    for _ in range(_DEEPEST_HELPER):
        costly = {place: each for place, each in habits.items() if each.is_costly}
        for place, call, target in calls:
            if target in costly:
                habits[place] = _taken_on(habits[place], call, costly[target])
    return habits


def _needless_waits(habits: dict[Place, Habits], callees: Callees) -> Iterator[_Fault]:
    for place, own in habits.items():
        for series in own.series:
            targets = [callees.of(name, place[0], is_local=at) for name, at in series.callees]
            if all(each and each[0] in habits and habits[each[0]].only_reads for each in targets):
                message = f"`{series.spot.written}` waits for a read that it does not need"
                yield place, serial_awaits, series.spot, message, None


def _with_faults(
    findings: Findings, faults: list[_Fault], units: dict[Place, UnitFacts]
) -> Findings:
    added: dict[tuple[int, str, int], Finding] = {}
    for where, rule, spot, message, severity in faults:
        finding = _finding(rule, spot, message, severity, where, units[where])
        added.setdefault((where[0], rule.name, spot.site), finding)
    merged = [list(each) for each in findings]
    for (index, _, _), finding in added.items():
        merged[index].append(finding)
    return [tuple(each) for each in merged]


def _taken_on(own: Habits, call: Handover, callee: Habits) -> Habits:
    """A caller that is not at fault itself hands its callee's habits on to its own callers."""
    is_repeated, is_per_item, must_not_block = call.exposure[:3] if call.exposure else [False] * 3
    if not is_repeated:
        own = own._replace(searches=own.searches | _own_searches(call, callee))
    if call.is_certain and not is_per_item:
        own = own._replace(waits_for=_graver(own.waits_for, callee.waits_for))
    if call.is_certain and not must_not_block:
        own = own._replace(blocks_on=own.blocks_on or callee.blocks_on)
    return own


def _graver(one: Wait, other: Wait) -> Wait:
    return "query" if "query" in (one, other) else one or other


def _own_searches(call: Handover, callee: Habits) -> set[Search]:
    """The callee's searches of what the caller was itself given."""
    own_at = {at: a.parameter for at, a in enumerate(call.arguments) if a.parameter is not None}
    return {
        Search(own_at[each.items], each.is_sure, tuple(own_at[k] for k in each.keys if k in own_at))
        for each in callee.searches
        if each.items in own_at
    }


def _hidden(calls: list[_Call], habits: dict[Place, Habits]) -> Iterator[_Fault]:
    for place, call, target in calls:
        callee = habits[target]
        if call.exposure and callee.is_costly:
            yield from _searches(place, call, call.exposure, callee)
            yield from _waits(place, call.exposure, callee)
        for at, inside in callee.searches_often:
            if at < len(call.arguments) and call.arguments[at].is_list:
                message = f"the list `{inside.written}` is searched in every round of a loop"
                yield target, quadratic_search, inside, message, None


def _searches(place: Place, call: Handover, exposure: Exposure, callee: Habits) -> Iterator[_Fault]:
    if not exposure.is_repeated:
        return
    searched = [_searched_anew(each, call) for each in sorted(callee.searches)]
    for name in filter(None, [*searched, callee.searches_shared]):
        message = f"`{exposure.spot.written}` searches `{name}` in every round of a loop"
        yield place, quadratic_search, exposure.spot, message, None


def _searched_anew(search: Search, call: Handover) -> str:
    """The one list that each round hands over, if each looks for another key in it."""
    given = dict(enumerate(call.arguments))
    items = given.get(search.items)
    if items is None or not (search.is_sure or items.is_list):
        return ""
    is_new = not search.keys or any(given[key].varies for key in search.keys if key in given)
    return items.steady if is_new else ""


def _waits(place: Place, call: Exposure, callee: Habits) -> Iterator[_Fault]:
    spot = call.spot
    if callee.waits_for and call.is_per_item:
        message = f"`{spot.written}` makes a {callee.waits_for} for each item"
        severity: Severity | None = "low" if callee.waits_for == "request" else None
        yield place, round_trip_per_item, spot, message, severity
    if callee.blocks_on and call.must_not_block:
        message = f"`{spot.written}` blocks the event loop, through `{callee.blocks_on}`"
        yield place, blocking_in_async, spot, message, None


def _finding(
    rule: Rule, spot: Spot, message: str, severity: Severity | None, place: Place, unit: UnitFacts
) -> Finding:
    # Code that came from a string stands all on one line.
    line = min(max(spot.line, unit.line), unit.end_line)
    severity = severity or rule.severity
    return Finding(
        rule.name, line, message, severity, unit=place[1], site=spot.site, shape=spot.shape
    )
