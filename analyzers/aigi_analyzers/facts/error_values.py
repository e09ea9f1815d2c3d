"""The calls that give an error as a value, and what becomes of each."""

from bisect import bisect_right
from typing import NamedTuple

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code, last_name


class Outcome(NamedTuple):
    call: m.Call
    value: m.Node | None
    """What takes the result that comes beside the error."""
    error: m.Node | None
    """None where the call stands alone."""


def outcomes(code: Code) -> list[Outcome]:
    errors = code.knowledge.errors
    calls = code.module.every(m.Call) if errors.types or errors.fallible else []
    return [found for each in calls if (found := _outcome_of(each, code))]


def _outcome_of(call: m.Call, code: Code) -> Outcome | None:
    """An error that is returned, handed on or made fatal at once is not ignored."""
    whole = call.parent if isinstance(call.parent, m.Await) else call
    if call.optional or whole in code.module.forced:
        return None
    if code.flow.is_statement(whole):
        is_release = last_name(call.callee) in code.knowledge.costs.releases
        can_fail = _can_fail(call, code) or code.called(call) in code.knowledge.errors.must_use
        return Outcome(call, None, None) if can_fail and not is_release else None
    if isinstance(whole.parent, m.Assign) and whole.parent.value is whole:
        return _kept_in(whole.parent.targets[0], call, code)
    return None


def _kept_in(target: m.Node, call: m.Call, code: Code) -> Outcome | None:
    *values, error = getattr(target, "items", None) or [target]
    is_error = last_name(error) in code.knowledge.errors.names or _can_fail(call, code)
    return Outcome(call, next(iter(values), None), error) if is_error else None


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
    return _follows_straight(first, second, code) and id(bindings) not in code.fact(_shared)


def _follows_straight(first: m.Node, second: m.Node, code: Code) -> bool:
    if first.parent is not second.parent or not code.flow.always_precedes(first, second):
        return False
    # What the head of an `if` declares stands before it in the model, and is another variable.
    end = second.order + second.size
    heads = (each for each in code.module.nodes[end : end + 1] if each.line == second.line)
    if any(isinstance(each, (m.If, m.Switch)) for each in heads):
        return False
    between = code.module.nodes[first.order + first.size : second.order]
    return not any(isinstance(each, m.Jump) for each in between)


def _shared(code: Code) -> set[int]:
    """The variables that a closure may read at any time."""
    return {
        id(bindings)
        for name in code.module.every(m.Name)
        if (bindings := code.names.bindings(name)) and bindings[0].unit is not name.unit
    }


def _can_fail(call: m.Call, code: Code) -> bool:
    errors, name = code.knowledge.errors, code.called(call)
    function = code.target(call)
    results = function.results if function else code.fact(_declared_results).get(name)
    if results is None:
        return name in errors.fallible
    return bool(results) and results[-1] in errors.types


def _declared_results(code: Code) -> dict[str, tuple[str, ...]]:
    """Of each method, by the name that a call resolves to when its object's type is declared."""
    found = {}
    for owner in code.module.every(m.Class):
        for each in owner.body:
            if isinstance(each, m.Function):
                found[f"{owner.name}().{each.name}"] = each.results
            elif owner.is_abstract and isinstance(each, m.Assign) and each.annotation:
                found[f"{owner.name}().{last_name(each.targets[0])}"] = (each.annotation,)
    return found
