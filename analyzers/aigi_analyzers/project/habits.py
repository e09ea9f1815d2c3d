"""Findings that a helper would hide: it searches or waits, and its caller does so in a loop."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from aigi_analyzers.project import Edges, Findings, Member, Place
from aigi_analyzers.project.callees import Callees
from aigi_analyzers.results import Finding, Severity, UnitFacts
from aigi_analyzers.rules.efficiency import quadratic_search
from aigi_analyzers.rules.rule import Rule
from aigi_analyzers.rules.scalability import blocking_in_async, round_trip_per_item, serial_awaits
from aigi_analyzers.summaries.habits import Habits, Handover, Search, Spot

_DEEPEST_HELPER = 4
_Fault = tuple[Place, Rule, Spot, str, Severity | None]


def with_hidden(findings: Findings, members: Sequence[Member], edges: Edges) -> Findings:
    callees = Callees(members, edges)
    units = {
        (index, number): unit
        for index, member in enumerate(members)
        for number, unit in enumerate(member.facts.units)
        if unit.statement_lines
    }
    calls = [
        (place, call, target)
        for place, unit in units.items()
        for call in unit.cost.habits.handovers
        for target in callees.of(call.callee, place[0], is_local=call.is_local)
        if target in units
    ]
    habits = _passed_up({place: unit.cost.habits for place, unit in units.items()}, calls)
    faults = [each for call in calls for each in _faults(*call, habits[call[2]])]
    faults += _needless_waits(units, habits, callees)
    return _with_faults(findings, faults, units)


def _passed_up(
    habits: dict[Place, Habits], calls: list[tuple[Place, Handover, Place]]
) -> dict[Place, Habits]:
    for _ in range(_DEEPEST_HELPER):
        before = dict(habits)
        for place, call, target in calls:
            habits[place] = _taken_on(habits[place], call, before[target])
    return habits


def _needless_waits(
    units: dict[Place, UnitFacts], habits: dict[Place, Habits], callees: Callees
) -> Iterator[_Fault]:
    for place, unit in units.items():
        for series in unit.cost.habits.series:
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
    if not (callee.searches or callee.searches_shared or callee.waits_for or callee.blocks_on):
        return own
    waits = callee.waits_for if call.is_certain and not call.is_per_item else ""
    blocks = callee.blocks_on if call.is_certain and not call.must_not_block else ""
    return replace(
        own,
        searches=own.searches if call.is_repeated else own.searches | _own_searches(call, callee),
        waits_for=min(own.waits_for, waits) or own.waits_for or waits,
        blocks_on=own.blocks_on or blocks,
    )


def _own_searches(call: Handover, callee: Habits) -> set[Search]:
    """The callee's searches of what the caller was itself given."""
    own_at = {at: a.parameter for at, a in enumerate(call.arguments) if a.parameter is not None}
    return {
        Search(own_at[each.items], each.is_sure, tuple(own_at[k] for k in each.keys if k in own_at))
        for each in callee.searches
        if each.items in own_at
    }


def _faults(place: Place, call: Handover, target: Place, callee: Habits) -> Iterator[_Fault]:
    yield from _searches(place, call, target, callee)
    yield from _waits(place, call, callee)


def _searches(place: Place, call: Handover, target: Place, callee: Habits) -> Iterator[_Fault]:
    spot, given = call.spot, dict(enumerate(call.arguments))
    searched = [
        given[at].steady
        for at, is_sure, keys in sorted(callee.searches)
        if at in given and (is_sure or given[at].is_list)
        if not keys or any(given[key].varies for key in keys if key in given)
    ]
    for name in filter(None, [*searched, callee.searches_shared]) if call.is_repeated else ():
        message = f"`{spot.written}` searches `{name}` in every round of a loop"
        yield place, quadratic_search, spot, message, None
    for at, inside in callee.searches_often:
        if at in given and given[at].is_list:
            message = f"the list `{inside.written}` is searched in every round of a loop"
            yield target, quadratic_search, inside, message, None


def _waits(place: Place, call: Handover, callee: Habits) -> Iterator[_Fault]:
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
