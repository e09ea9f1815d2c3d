"""The value of a variable: what it is set to or passed, and what is added to it afterwards."""

from itertools import islice

from aigi_analyzers.big_o.accumulation import built_up, each_item, grown
from aigi_analyzers.big_o.induction import limits_of, loops_running, nearest_loop
from aigi_analyzers.big_o.inference import (
    ANYTHING,
    COLLECTIONS,
    FIXED,
    Estimate,
    Inference,
    as_number,
    item_of,
    joined,
    of_size,
)
from aigi_analyzers.big_o.library import host_of, is_inline
from aigi_analyzers.big_o.summary import CONSTANT, LINEAR
from aigi_analyzers.big_o.variables import Change, is_spread, paired
from aigi_analyzers.ir import model as m
from aigi_analyzers.knowledge.tables.operations import DataType
from aigi_analyzers.semantic.code import last_name
from aigi_analyzers.semantic.scopes import binder_of

_MOST_BINDINGS = 8


def value_of_variable(name: m.Name, known: Inference) -> Estimate:
    bindings = known.code.names.bindings(name)
    if len(bindings) > 1:
        bindings = _in_a_header(name, bindings) or _reaching(name, bindings, known)
    if len(bindings) == 1:
        return known.ask(_bound_to, bindings[0], ANYTHING)
    return joined([known.ask(_bound_to, each, ANYTHING) for each in bindings] or [ANYTHING])


def value_of_field(field: m.Member, known: Inference) -> Estimate:
    settings = known.variables.settings(known.variables.of(field))
    bindings = [each for change in settings[:_MOST_BINDINGS] for each in _set_by(change, field)]
    values = [known.ask(_bound_to, each, ANYTHING) for each in bindings]
    value = joined(values)
    is_open = field.name in known.variables.shared_fields or len(settings) > _MOST_BINDINGS
    if is_open or not (value.kind or value.size != CONSTANT):
        value = joined((*values, ANYTHING))
    value = _as_declared(value, known.callees.type_of(field), known)
    if all(each.unit is field.unit for each in bindings):
        return value
    return value._replace(one_of=None, part_of=None)


def _set_by(change: Change, field: m.Member) -> list[m.Node]:
    wholes = change.node.targets if isinstance(change.node, m.Assign) and change.value else []
    targets = (target for whole in wholes for target, _ in paired(whole, None))
    return [each for each in targets if getattr(each, "name", None) == field.name]


def _in_a_header(name: m.Name, bindings: list[m.Node]) -> list[m.Node]:
    """The binding by the nearest loop around a use that has one."""
    for loop in loops_running(name):
        heads = [*loop.start, *filter(None, [loop.target])]
        if own := [each for each in bindings[:200] if any(head.contains(each) for head in heads)]:
            return own[:1]
    return []


def _reaching(name: m.Name, bindings: list[m.Node], known: Inference) -> list[m.Node]:
    """The bindings before a use, and those that a loop brings round to it."""
    found = list(islice(known.code.names.reaching(name), _MOST_BINDINGS))
    first = min(found, key=lambda each: each.order, default=name)
    loops = [each for each in name.enclosing(m.Loop) if not each.contains(first)]
    later = (each for each in bindings[:200] if each.order > name.order)
    return [*found, *islice(filter(loops[-1].contains, later), _MOST_BINDINGS)] if loops else found


def _bound_to(binding: m.Node, known: Inference) -> Estimate:
    holder = binder_of(binding.parent if type(binding) is m.Member and binding.parent else binding)
    match holder:
        case m.Assign(parent=m.Loop() as loop) if holder in loop.start:
            if counter := _counter(binding, holder, loop, known):
                return counter
            value = _assigned(binding, holder, known)
        case m.Assign():
            value = built_up(binding, holder, known) or _assigned(binding, holder, known)
        case m.Parameter(m.Collection("tuple") as pattern):
            return _unpacked(binding, _passed_to(holder, known), pattern)
        case m.Parameter():
            value = _passed_to(holder, known)
        case m.Loop(iterable=m.Node() as items):
            return _unpacked(binding, each_item(items, holder, known), holder.target)
        case m.Opaque("pattern", parent=m.Case(parent=m.Switch(subject))):
            whole = known.value(subject)
            return of_size(LINEAR, whole)._replace(one_of=whole.one_of)
        case _:
            return FIXED if isinstance(holder, (m.Function, m.Class)) else ANYTHING
    if value.kind in COLLECTIONS:
        known.settle(_bound_to, binding, Estimate(value.kind, max(LINEAR, value.size)))
    return grown(value, binding, known)


def _counter(binding: m.Node, start: m.Assign, loop: m.Loop, known: Inference) -> Estimate | None:
    """A variable that a loop's header sets, and that the loop moves."""
    of = known.variables.of
    if len(known.variables.settings(of(binding), loop)) < 2:
        return None
    ends = limits_of(loop)
    limits = [limit for side, limit in ends if of(binding) in known.variables.read_in(side)]
    first, last = known.value(start.value), known.value(limits[0]) if limits else ANYTHING
    index = joined((as_number(first), as_number(last)))
    return index._replace(one_of=loop)


def _unpacked(binding: m.Node, whole: Estimate, target: m.Node | None) -> Estimate:
    if binding is target or is_spread(binding.parent):
        return whole
    if whole.item and whole.item.size == CONSTANT:
        return item_of(whole)
    return of_size(LINEAR, whole)._replace(one_of=whole.one_of, part_of=whole.part_of)


def _assigned(binding: m.Node, assign: m.Assign, known: Inference) -> Estimate:
    if assign.operator != "=":
        return _stepped(binding, assign, known)
    for whole in assign.targets:
        for target, given in paired(whole, assign.value):
            if target.contains(binding):
                value = known.value(given)
                if whole is not target and given is assign.value and target is binding:
                    return item_of(value)._replace(one_of=value.one_of)
                declared = assign.annotation or known.code.names.type_of(binding)
                return _as_declared(value, declared, known)
    return ANYTHING


def _stepped(binding: m.Node, assign: m.Assign, known: Inference) -> Estimate:
    step = known.value(assign.value)
    if step.kind in COLLECTIONS:
        return step
    loop = nearest_loop(assign)
    is_shared = known.variables.of(binding) is not binding and assign.unit.parent is not None
    size = LINEAR if assign.operator == "-" and step.size.tier else max(LINEAR, step.size)
    return Estimate(None, size, one_of=loop) if loop or is_shared else step


def _as_declared(value: Estimate, annotation: str | None, known: Inference) -> Estimate:
    kind = annotated(annotation, known)
    if kind == "number" and value.kind is None:
        return as_number(value)
    # A declared list may be made as a queue, but what is declared to hash does.
    kind = kind if kind in ("set", "map") else value.kind or kind
    return value if kind == value.kind else value._replace(kind=kind)


def _passed_to(parameter: m.Parameter, known: Inference) -> Estimate:
    function, unknown = parameter.parent, Estimate(sources=frozenset({parameter}))
    if not isinstance(function, m.Function):
        return (function and _keyed_item(function, known)) or unknown
    if item := _from_library(function, parameter, known):
        return item
    if parameter.annotation in ("bool", "boolean"):
        return FIXED
    callers = known.callees.callers.get(function, [])[:40]
    arguments = (each for call in callers for each in call.arguments)
    if parameter.passing == "rest" and callers and not any(map(is_spread, arguments)):
        return FIXED._replace(kind="list", item=unknown)
    outside = [each for each in callers if not function.contains(each)]
    given = joined([known.value(known.callees.argument(each, parameter)) for each in outside[:4]])
    is_recursive = function in known.callees.cycles
    if is_recursive and _is_fixed_table(given, parameter, known):
        return given
    kind = annotated(parameter.annotation, known) or given.kind
    one_of = function if is_recursive and descends(parameter, function, known) else None
    return Estimate(kind, max(LINEAR, given.size), unknown.sources, one_of=one_of)


def _is_fixed_table(given: Estimate, parameter: m.Parameter, known: Inference) -> bool:
    """Nothing outside can call a helper, so a fixed table that it is handed is all that it gets."""
    is_helper = parameter.unit.unit.parent is not None or "private" in parameter.unit.modifiers
    is_table = given.kind == "list" and given.size == CONSTANT and given.item is not None
    return is_table and is_helper and not known.variables.changes(parameter.target)


def annotated(annotation: str | None, known: Inference) -> DataType | None:
    return known.library.annotations.get(annotation or "")


def _from_library(
    function: m.Function, parameter: m.Parameter, known: Inference
) -> Estimate | None:
    """What a call that goes over a collection gives to its callback."""
    call = function.parent
    use = known.callees.uses.get(call) if call and is_inline(function) else None
    if not (isinstance(call, m.Call) and use and use.subject) or use.subject is function:
        return None
    is_fold = last_name(call.callee) in known.library.folds
    position = function.parameters.index(parameter) - is_fold
    if position == 0:
        return each_item(use.subject, call, known)
    return Estimate(one_of=call) if position > 0 else ANYTHING


def descends(parameter: m.Parameter, function: m.Function, known: Inference) -> bool:
    """Whether a recursion gives a parameter another value in each call."""
    members, own = known.callees.cycles[function], known.variables.of(parameter.target)
    callers = known.callees.callers[function][:20]
    calls = (each for each in callers if known.callees.cycles.get(host_of(each)) is members)
    given = (known.callees.argument(each, parameter) for each in calls)
    return any(each and known.variables.of(each) != own for each in given)


def _keyed_item(function: m.Node, known: Inference) -> Estimate | None:
    """The key of a sort is given each item once."""
    call = function.parent.parent if isinstance(function.parent, m.Entry) else None
    use = known.callees.uses.get(call) if call else None
    if call and use and use.subject and use.action in ("sort", "least", "most") and not use.rest:
        return each_item(use.subject, call, known)
    return None
