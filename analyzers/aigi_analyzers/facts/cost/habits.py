"""Searches and waits that a helper hides from its callers."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code, written
from aigi_analyzers.facts.cost.lengths import confidence_in
from aigi_analyzers.facts.cost.library import Callees, host_of
from aigi_analyzers.facts.cost.searches import is_repeated
from aigi_analyzers.facts.cost.variables import Variables
from aigi_analyzers.facts.handlers import must_not_block
from aigi_analyzers.facts.loops import data_loop, is_fixed_collection, is_steady, varies_in
from aigi_analyzers.facts.scans import Scan, scans
from aigi_analyzers.facts.series import awaits_in_series, is_awaited_read
from aigi_analyzers.facts.substance import statement_shape
from aigi_analyzers.facts.waits import Trip, is_per_item, round_trips
from aigi_analyzers.summaries.habits import Habits, Handover, Passed, Search, Series, Spot


def habits_of(unit: m.Function, code: Code) -> Habits:
    calls = [each for each in code.module.own(unit) if isinstance(each, m.Call)]
    return Habits(
        *_searches(unit, code),
        _waits_for(calls, code),
        _blocks_on(calls, code),
        unit.is_async and _only_reads(calls, unit, code),
        tuple(_series(unit, code)),
        tuple(filter(None, (_handover(each, unit, code) for each in calls))),
    )


def _searches(
    unit: m.Function, code: Code
) -> tuple[frozenset[Search], str, tuple[tuple[int, Spot], ...]]:
    """The parameters searched once, an outer list that is, and the parameters searched often."""
    searches, often, shared = set(), [], ""
    for scan in code.fact(_scans_by_host).get(unit, ()):
        if confidence_in(data_loop(scan.place, code), code, scan.items) == "low":
            continue
        position = _position(scan.items, unit, code)
        if is_repeated(scan, code):
            if position is not None and not scan.is_sure and not code.container(scan.items):
                often.append((position, _spot(scan.place, written(scan.items), code)))
        elif position is not None and code.container(scan.items) in (None, "list"):
            searches.add(_search(scan, position, unit, code))
        elif _is_shared(scan, unit, code):
            shared = written(scan.items)
    return frozenset(searches), shared, tuple(often)


def _search(scan: Scan, position: int, unit: m.Function, code: Code) -> Search:
    is_sure = scan.is_sure or code.container(scan.items) == "list"
    keys = {_position(each, unit, code) for each in code.module.subtree(scan.key)[:20]}
    return Search(position, is_sure, tuple(sorted(k for k in keys if k is not None)))


def _waits_for(calls: list[m.Call], code: Code) -> Trip | Literal[""]:
    if not (trips := code.fact(round_trips)):
        return ""
    certain = (each for each in calls if each in trips and _is_certain(each))
    return min((trips[each] for each in certain if not is_per_item(each, code)), default="")


def _blocks_on(calls: list[m.Call], code: Code) -> str:
    blocking = code.fact(_blocking)
    certain = (each for each in calls if each in blocking and _is_certain(each))
    return next((written(each) for each in certain if not must_not_block(each, code)), "")


def _blocking(code: Code) -> set[m.Call]:
    return set(code.calls_to(code.knowledge.costs.blocking))


def _scans_by_host(code: Code) -> dict[m.Function, list[Scan]]:
    found = defaultdict(list)
    for scan in code.fact(scans):
        found[host_of(scan.place)].append(scan)
    return found


def _position(node: m.Node, unit: m.Function, code: Code) -> int | None:
    bindings = code.names.bindings(node) if isinstance(node, m.Name) else []
    if len(bindings) != 1 or bindings[0].unit is not unit:
        return None
    listed = code.fact(Callees).parameters(unit)
    return next((at for at, each in enumerate(listed) if each.contains(bindings[0])), None)


def _is_shared(scan: Scan, unit: m.Function, code: Code) -> bool:
    is_outside = isinstance(scan.items, (m.Name, m.Member)) and not any(
        varies_in(each, unit, code)
        for each in code.module.subtree(scan.items)
        if isinstance(each, m.Name) and not code.names.is_receiver(each)
    )
    is_slow = scan.is_sure or code.container(scan.items) == "list"
    return is_outside and is_slow and varies_in(scan.key, unit, code)


def _is_certain(call: m.Node) -> bool:
    for outer in call.ancestors():
        if outer is call.unit:
            break
        is_test = isinstance(outer, m.Branch) and outer.test.contains(call)
        if isinstance(outer, (m.Handler, m.Lambda, m.Case, m.Branch)) and not is_test:
            return False
    return True


def _spot(node: m.Node, name: str, code: Code) -> Spot:
    statement = code.flow.statement_of(node)
    return Spot(node.line, statement.order, statement_shape(statement, code), name)


def _handover(call: m.Call, unit: m.Function, code: Code) -> Handover | None:
    callees = code.fact(Callees)
    target = callees.targets.get(call)
    name, is_local = callees.name_of(call)
    if target is unit or (target is None and (call in callees.uses or name.startswith("<"))):
        return None
    loop, given = data_loop(call, code), call.arguments[:8]
    is_waited_for = isinstance(call.parent, m.Await) or not code.knowledge.costs.has_one_thread
    is_deferred = target is not None and target.is_async and not isinstance(call.parent, m.Await)
    return Handover(
        name,
        is_local,
        _spot(call, written(call), code),
        tuple(_passed(each, loop, unit, code) for each in given),
        loop is not None
        and confidence_in(loop, code) == "high"
        and not varies_in(call.callee, loop, code)
        and any(varies_in(each, loop, code) for each in given),
        loop is not None and is_waited_for and not is_deferred and is_per_item(call, code),
        must_not_block(call, code),
        _is_certain(call),
    )


def _passed(node: m.Node, loop: m.Node | None, unit: m.Function, code: Code) -> Passed:
    is_long = (
        loop is not None and isinstance(node, (m.Name, m.Member)) and is_steady(node, loop, code)
    )
    is_long = is_long and not is_fixed_collection(node, code) and not _is_constant(node, code)
    steady = written(node) if is_long else ""
    # A list that is spelled out in a function is short. At the top level it is only an example.
    is_short = unit.parent is not None and is_fixed_collection(node, code)
    varies = loop is not None and varies_in(node, loop, code)
    is_list = code.container(node) == "list" and not is_short
    return Passed(_position(node, unit, code), is_list, varies, steady)


def _is_constant(node: m.Node, code: Code) -> bool:
    """Where variables are declared, a name that is not comes from a class's table of constants."""
    root = node.owner if isinstance(node, m.Member) else node
    if not (code.knowledge.naming.types_are_declared and isinstance(root, m.Name)):
        return False
    is_variable = any(isinstance(each, m.Name) for each in code.names.bindings(root)[:1])
    return not (is_variable or code.names.is_receiver(root))


def _only_reads(calls: list[m.Call], unit: m.Function, code: Code) -> bool:
    trips = [each for each in calls if each in code.fact(round_trips)]
    changed = (variable for variable, _ in code.fact(Variables).all_within(unit))
    is_pure = all(isinstance(each, m.Node) and unit.contains(each) for each in changed)
    return bool(trips) and is_pure and all(is_awaited_read(each, code) for each in trips)


def _series(unit: m.Function, code: Code) -> Iterator[Series]:
    for pair in awaits_in_series(unit, code):
        own = [each for each in pair if not is_awaited_read(each, code)]
        if own:
            callees = tuple(code.fact(Callees).name_of(each) for each in own)
            yield Series(callees, _spot(pair[1], written(pair[1]), code))
