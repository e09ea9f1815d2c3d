"""The value of a parameter: what its type, its callers or a library call make it."""

from aigi_analyzers.big_o.inference import ANYTHING, FIXED, Inference, Value, joined
from aigi_analyzers.big_o.library import host_of, is_inline
from aigi_analyzers.big_o.parts import each_item
from aigi_analyzers.big_o.summary import CONSTANT, LINEAR
from aigi_analyzers.big_o.variables import is_spread
from aigi_analyzers.ir import model as m
from aigi_analyzers.knowledge.tables.operations import Kind
from aigi_analyzers.semantic.code import last_name


def passed_to(parameter: m.Parameter, known: Inference) -> Value:
    function, sources = parameter.parent, frozenset({parameter})
    if isinstance(function, m.Lambda):
        item = _keyed_item(function, known)
        return item or Value(_kind_given_to(function, parameter, known), LINEAR, sources)
    if not isinstance(function, m.Function):
        return Value(sources=sources)
    if item := _from_library(function, parameter, known):
        return item
    if parameter.annotation in ("bool", "boolean"):
        return FIXED
    callers = known.callees.callers.get(function, [])[:40]
    if parameter.passing == "rest" and callers and not any(map(_spreads, callers)):
        return FIXED._replace(kind="list", item=Value(sources=sources))
    return _from_callers(parameter, function, callers, known)


def _from_callers(
    parameter: m.Parameter, function: m.Function, callers: list[m.Call], known: Inference
) -> Value:
    outside = [each for each in callers if not function.contains(each)]
    given = joined([known.value(known.callees.argument(each, parameter)) for each in outside[:4]])
    is_recursive = function in known.callees.cycles
    if is_recursive and _is_fixed_table(given, parameter, function, known):
        return given
    kind = annotated(parameter.annotation, known) or given.kind
    one_of = function if is_recursive and descends(parameter, function, known) else None
    return Value(kind, max(LINEAR, given.size), frozenset({parameter}), None, one_of)


def _is_fixed_table(
    given: Value, parameter: m.Parameter, function: m.Function, known: Inference
) -> bool:
    is_table = given.kind == "list" and given.size == CONSTANT and given.item is not None
    return is_table and _is_helper(function) and not known.variables.changes(parameter.target)


def annotated(annotation: str | None, known: Inference) -> Kind | None:
    return known.library.annotations.get(annotation or "")


def _is_helper(function: m.Function) -> bool:
    """Nothing outside can call it, so a fixed table that it is handed is all that it gets."""
    return function.unit.parent is not None or "private" in function.modifiers


def _from_library(function: m.Function, parameter: m.Parameter, known: Inference) -> Value | None:
    """What a call that goes over a collection gives to its callback."""
    call = function.parent
    use = known.callees.uses.get(call) if call and is_inline(function) else None
    if not (isinstance(call, m.Call) and use and use.subject) or use.subject is function:
        return None
    is_fold = last_name(call.callee) in known.library.folds
    position = function.parameters.index(parameter) - is_fold
    if position == 0:
        return each_item(use.subject, call, known)
    return Value(one_of=call) if position > 0 else ANYTHING


def _kind_given_to(function: m.Lambda, parameter: m.Parameter, known: Inference) -> Kind | None:
    match function.parent:
        case m.Assign([m.Name() as name]):
            at = function.parameters.index(parameter)
            for use in known.code.uses(name)[:4]:
                if isinstance(call := use.parent, m.Call) and call.callee is use:
                    return joined(map(known.value, call.arguments[at : at + 1])).kind
    return None


def descends(parameter: m.Parameter, function: m.Function, known: Inference) -> bool:
    """Whether a recursion gives a parameter another value in each call."""
    members, own = known.callees.cycles[function], known.variables.of(parameter.target)
    calls = (
        each
        for each in known.callees.callers[function][:20]
        if known.callees.cycles.get(host_of(each)) is members
    )
    given = (known.callees.argument(each, parameter) for each in calls)
    return any(each and known.variables.of(each) != own for each in given)


def _spreads(call: m.Call) -> bool:
    return any(map(is_spread, call.arguments))


def _keyed_item(function: m.Lambda, known: Inference) -> Value | None:
    """The key of a sort is given each item once."""
    call = function.parent.parent if isinstance(function.parent, m.Entry) else None
    use = known.callees.uses.get(call) if call else None
    if call and use and use.subject and use.action in ("sort", "least", "most") and not use.rest:
        return each_item(use.subject, call, known)
    return None
