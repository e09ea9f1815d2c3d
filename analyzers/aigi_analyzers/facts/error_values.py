"""The calls that give an error as a value, and what becomes of each."""

from bisect import bisect_right
from typing import NamedTuple

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code, last_name
from aigi_analyzers.knowledge.patterns import NOTHING


class Outcome(NamedTuple):
    call: m.Call
    value: m.Node | None
    """What takes the result that comes beside the error."""
    error: m.Node | None
    """None where the call stands alone."""


def outcomes(code: Code) -> list[Outcome]:
    """An error that is returned, handed on or made fatal at once is not ignored."""
    errors, found = code.knowledge.errors, []
    for call in code.module.every(m.Call) if errors.types or errors.fallible is not NOTHING else ():
        whole = call.parent if isinstance(call.parent, m.Await) else call
        if call.optional or whole in code.module.forced:
            continue
        if code.flow.is_statement(whole):
            is_release = last_name(call.callee) in code.knowledge.costs.releases
            if not is_release and _can_fail(call, code):
                found.append(Outcome(call, None, None))
        elif isinstance(assign := whole.parent, m.Assign) and assign.value is whole:
            target = assign.targets[0]
            *values, error = getattr(target, "items", None) or [target]
            if getattr(error, "name", "") in errors.names or _can_fail(call, code):
                found.append(Outcome(call, next(iter(values), None), error))
    return found


def first_read(variable: m.Name, code: Code) -> m.Name | None:
    """The first use after the statement that sets a variable."""
    statement, uses = code.flow.statement_of(variable), code.uses(variable)
    at = bisect_right(uses, statement.order + statement.size - 1, key=lambda each: each.order)
    return uses[at] if at < len(uses) else None


def is_overwritten(error: m.Name, code: Code) -> bool:
    """Whether the same block sets the variable again, with nothing between that could read it."""
    bindings = code.names.bindings(error)
    at = bisect_right(bindings, error.order, key=lambda each: each.order)
    if at == len(bindings) or error.unit is not bindings[0].unit:
        return False
    first, second = code.flow.statement_of(error), code.flow.statement_of(bindings[at])
    read = first_read(error, code)
    if read and read.order < second.order + second.size:
        return False
    is_next = first.parent is second.parent and code.flow.always_precedes(first, second)
    between = code.module.nodes[first.order + first.size : second.order]
    is_straight = is_next and not any(isinstance(each, m.Jump) for each in between)
    return is_straight and id(bindings) not in code.fact(_shared_with_closures)


def _shared_with_closures(code: Code) -> set[int]:
    return {
        id(bindings)
        for name in code.module.every(m.Name)
        if (bindings := code.names.bindings(name)) and bindings[0].unit is not name.unit
    }


def _can_fail(call: m.Call, code: Code) -> bool:
    errors = code.knowledge.errors
    function = code.target(call) or code.fact(_methods).get(code.called(call))
    if function is None:
        return code.called(call) in errors.fallible
    return bool(function.results) and function.results[-1] in errors.types


def _methods(code: Code) -> dict[str, m.Function]:
    """By the name that a call resolves to when its object's type is declared."""
    return {
        f"{unit.parent.name}().{unit.name}": unit
        for unit in code.module.units
        if isinstance(unit.parent, m.Class)
    }
