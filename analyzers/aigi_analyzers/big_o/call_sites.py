"""What a call hands to its callee, and what would make the callee's effects a fault there."""

from collections.abc import Iterator
from functools import cache

from msgspec.structs import replace

from aigi_analyzers.big_o.effect_summary import CallSite, Exposure, Passed
from aigi_analyzers.big_o.input_dependence import confidence_in
from aigi_analyzers.big_o.library import Callees
from aigi_analyzers.ir import model as m
from aigi_analyzers.linking.references import References, callee_of, site_of
from aigi_analyzers.semantic.code import Code, written
from aigi_analyzers.semantic.loops import (
    data_loop,
    is_fixed_collection,
    is_steady,
    iterated_by,
    varies_in,
)
from aigi_analyzers.semantic.symbols import Callee
from aigi_analyzers.semantic.types import container_of
from aigi_analyzers.semantic.waits import (
    can_be_batched,
    has_other_tasks,
    is_per_item,
    is_per_row,
    is_served,
    must_not_block,
    request_handlers,
)

_MOST_ARGUMENTS = 8
_NEVER_LISTS = frozenset({m.Literal, m.Template, m.Function, m.Lambda, m.Compare})
_CONDITIONAL = frozenset({m.Handler, m.Lambda, m.Case, m.Branch})
# Equal values are one object, which is packed once.
_plainly_passed = cache(Passed)
_OTHER = _plainly_passed(None, False)


def linked_callee(call: m.Call, code: Code) -> Callee | None:
    """None for a call that can run no function of the program, here or in another source."""
    callees = code.fact(Callees)
    if target := callees.targets.get(call):
        return callee_of(call, code, target)
    if call in callees.uses:
        return None
    references = code.fact(References)
    callee = references.callee(call)
    return callee if callee.target.is_named and not references.is_foreign(callee.target) else None


def arguments_of(call: m.Call) -> list[m.Node]:
    return [*call.arguments[:_MOST_ARGUMENTS], *[each.value for each in call.keywords]]


def call_sites_in(calls: list[m.Call], unit: m.Function, code: Code) -> Iterator[CallSite]:
    """Those that tell something. Most calls are in no loop, and hand over no list."""
    callees = code.fact(Callees)
    is_exposed = unit in code.fact(_exposed_units)
    for call in calls:
        callee = linked_callee(call, code)
        if callee is None or callees.targets.get(call) is unit:
            continue
        loop = data_loop(call, code) if is_exposed else None
        exposure = _exposure(call, loop, code) if is_exposed else None
        told = _arguments(call, exposure and loop, code), is_unconditional(call), exposure
        if any(told):
            yield CallSite(callee, *told)


def _exposed_units(code: Code) -> set[m.Function]:
    """Those in which a call may be repeated, or hold up an event loop."""
    units = code.module.units
    if code.fact(request_handlers):
        return set(units)
    looping = {each.unit for each in code.module.every(m.Loop)}
    return looping | {each for each in units if each.is_async or _is_run_per_item(each, code)}


def _is_run_per_item(unit: m.Function, code: Code) -> bool:
    return type(unit.parent) is m.Call and iterated_by(unit.parent, code) is not None


def _exposure(call: m.Call, loop: m.Node | None, code: Code) -> Exposure | None:
    ways = (
        loop is not None and _is_repeated(call, loop, code),
        loop is not None and _is_waited_for(call, code) and is_per_item(call, code),
        must_not_block(call, code),
    )
    if not any(ways):
        return None
    is_batched = ways[1] and can_be_batched(call, code)
    is_shared = ways[2] and code.fact(has_other_tasks)
    evidence = is_batched and is_per_row(call, code), is_shared and is_served(call, code)
    return Exposure(*ways, site_of(call, code), written(call), is_batched, is_shared, *evidence)


def _is_repeated(call: m.Call, loop: m.Node, code: Code) -> bool:
    return (
        any(varies_in(each, loop, code) for each in arguments_of(call))
        and not varies_in(call.callee, loop, code)
        and confidence_in(loop, code) == "high"
    )


def _is_waited_for(call: m.Call, code: Code) -> bool:
    if isinstance(call.parent, m.Await):
        return True
    if getattr(call.parent, "operator", "") == "go":
        return False
    target = code.fact(Callees).targets.get(call)
    return not (code.knowledge.costs.has_one_thread or (target and target.is_async))


def _arguments(call: m.Call, loop: m.Node | None, code: Code) -> tuple[Passed, ...]:
    given = arguments_of(call)
    passed = [_passed(each, call.unit, code) for each in given]
    if loop:
        return tuple(_in_loop(*pair, loop, code) for pair in zip(passed, given, strict=True))
    return () if passed.count(_OTHER) == len(passed) else tuple(passed)


def _passed(node: m.Node, unit: m.Function, code: Code) -> Passed:
    if type(node) in _NEVER_LISTS:
        return _OTHER
    # A list that is spelled out in a function is short. At the top level it is only an example.
    is_list = container_of(node, code) == "list" and not (
        unit.parent is not None and is_fixed_collection(node, code)
    )
    return _plainly_passed(position_of(node, unit, code), is_list)


def _in_loop(passed: Passed, node: m.Node, loop: m.Node, code: Code) -> Passed:
    is_long = (
        isinstance(node, (m.Name, m.Member))
        and is_steady(node, loop, code)
        and not is_fixed_collection(node, code)
        and not _is_constant(node, code)
    )
    steady = written(node) if is_long else ""
    return replace(passed, varies=varies_in(node, loop, code), steady=steady)


def _is_constant(node: m.Node, code: Code) -> bool:
    """Where every variable is declared, a name that is not belongs to a table of constants."""
    root = node.owner if isinstance(node, m.Member) else node
    if not (code.knowledge.naming.types_are_declared and isinstance(root, m.Name)):
        return False
    is_variable = any(isinstance(each, m.Name) for each in code.names.bindings(root)[:1])
    return not (is_variable or code.names.is_receiver(root))


def position_of(node: m.Node, unit: m.Function, code: Code) -> int | None:
    """Which of a unit's parameters a node is, if nothing else is ever put in that."""
    bindings = code.names.bindings(node)
    if len(bindings) != 1 or bindings[0].unit is not unit:
        return None
    for at, parameter in enumerate(code.fact(Callees).parameters(unit)):
        if parameter.contains(bindings[0]):
            return at
    return None


def is_unconditional(call: m.Call) -> bool:
    """Whether no condition stands between a call and its unit."""
    node: m.Node = call
    while (outer := node.parent) is not call.unit and outer is not None:
        if type(outer) in _CONDITIONAL and not (type(outer) is m.Branch and outer.test is node):
            return False
        node = outer
    return True
