"""The value of a variable: what it is set to, and what is added to it afterwards."""

from itertools import islice

from aigi_analyzers.big_o.growing import grown
from aigi_analyzers.big_o.inference import (
    ANYTHING,
    COLLECTIONS,
    FIXED,
    Inference,
    Value,
    as_number,
    item_of,
    joined,
)
from aigi_analyzers.big_o.parameters import annotated, passed_to
from aigi_analyzers.big_o.parsing import is_unpacked
from aigi_analyzers.big_o.parts import each_item
from aigi_analyzers.big_o.spans import limits_of, loops_above, loops_running, nearest_loop
from aigi_analyzers.big_o.summary import CONSTANT, LINEAR
from aigi_analyzers.big_o.tallies import built_up
from aigi_analyzers.big_o.variables import Change, is_spread, paired
from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.scopes import binder_of

_MOST_BINDINGS = 8


def value_of_variable(name: m.Name, known: Inference) -> Value:
    bindings = known.code.names.bindings(name)
    if len(bindings) > 1:
        bindings = _in_a_header(name, bindings) or _reaching(name, bindings, known)
    if len(bindings) == 1:
        return known.ask(_bound_to, bindings[0], ANYTHING)
    return joined([known.ask(_bound_to, each, ANYTHING) for each in bindings] or [ANYTHING])


def value_of_field(field: m.Member, known: Inference) -> Value:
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
    loops = [each for each in loops_above(name) if not each.contains(first)]
    return [*found, *(_brought_round(name, bindings, loops[-1], known) if loops else ())]


def _brought_round(
    name: m.Name, bindings: list[m.Node], loop: m.Loop, known: Inference
) -> list[m.Node]:
    """Later bindings in a loop, and that of a list which this very statement rebuilds."""
    statement = known.code.flow.statement_of(name)
    is_rebuilt = isinstance(statement, m.Assign) and isinstance(name.parent, m.Loop)
    later = (
        each
        for each in bindings[:200]
        if loop.contains(each)
        and (each.order > name.order or (is_rebuilt and each.parent is statement))
    )
    return list(islice(later, _MOST_BINDINGS))


def _bound_to(binding: m.Node, known: Inference) -> Value:
    holder = binder_of(binding.parent if type(binding) is m.Member and binding.parent else binding)
    if type(holder) is m.Assign:
        return _by_assignment(binding, holder, known)
    if type(holder) is m.Parameter:
        return _by_parameter(binding, holder, known)
    match holder:
        case m.Loop(iterable=m.Node() as items):
            return _unpacked(binding, each_item(items, holder, known), holder.target)
        case m.Opaque("pattern", parent=m.Case(parent=m.Switch(subject))):
            whole = known.value(subject)
            return Value(sources=whole.sources or ANYTHING.sources, one_of=whole.one_of)
    return FIXED if isinstance(holder, (m.Function, m.Class)) else ANYTHING


def _by_parameter(binding: m.Node, parameter: m.Parameter, known: Inference) -> Value:
    value = passed_to(parameter, known)
    if isinstance(parameter.target, m.Collection) and parameter.target.kind == "tuple":
        return _unpacked(binding, value, parameter.target)
    return _with_additions(value, binding, known)


def _by_assignment(binding: m.Node, assign: m.Assign, known: Inference) -> Value:
    if type(loop := assign.parent) is m.Loop and assign in loop.start:
        counter = _counter(binding, assign, loop, known)
        return counter or _with_additions(_assigned(binding, assign, known), binding, known)
    value = built_up(binding, assign, known) or _assigned(binding, assign, known)
    if _is_taken_apart(binding, known):
        return value._replace(size=CONSTANT, item=item_of(value), is_raw=False)
    return _with_additions(value, binding, known)


def _with_additions(value: Value, binding: m.Node, known: Inference) -> Value:
    if value.kind in COLLECTIONS:
        known.settle(_bound_to, binding, Value(value.kind, max(LINEAR, value.size)))
    return grown(value, binding, known)


def _counter(binding: m.Node, start: m.Assign, loop: m.Loop, known: Inference) -> Value | None:
    """A variable that a loop's header sets, and that the loop moves."""
    of = known.variables.of
    if len(known.variables.settings(of(binding), loop)) < 2:
        return None
    ends = limits_of(loop)
    limits = [limit for side, limit in ends if of(binding) in known.variables.read_in(side)]
    first, last = known.value(start.value), known.value(limits[0]) if limits else ANYTHING
    index = joined((as_number(first), as_number(last)))
    return index._replace(one_of=loop)


def _unpacked(binding: m.Node, whole: Value, target: m.Node | None) -> Value:
    if binding is target or is_spread(binding.parent):
        return whole
    item = item_of(whole) if whole.item and whole.item.size == CONSTANT else None
    sources = whole.sources or ANYTHING.sources
    return item or Value(None, LINEAR, sources, None, whole.one_of, whole.part_of)


def _assigned(binding: m.Node, assign: m.Assign, known: Inference) -> Value:
    if assign.operator != "=":
        return _stepped(binding, assign, known)
    for whole in assign.targets:
        for target, given in paired(whole, assign.value):
            if target.contains(binding):
                value = known.value(given)
                if whole is not target and given is assign.value and target is binding:
                    return item_of(value)._replace(one_of=value.one_of)
                return _as_declared(
                    value, assign.annotation or known.code.names.type_of(binding), known
                )
    return ANYTHING


def _stepped(binding: m.Node, assign: m.Assign, known: Inference) -> Value:
    step = known.value(assign.value)
    if step.kind in COLLECTIONS:
        return step
    loop = nearest_loop(assign)
    is_shared = known.variables.of(binding) is not binding and assign.unit.parent is not None
    size = LINEAR if assign.operator == "-" and step.size.tier else max(LINEAR, step.size)
    return Value(None, size, one_of=loop) if loop or is_shared else step


def _as_declared(value: Value, annotation: str | None, known: Inference) -> Value:
    kind = annotated(annotation, known)
    if kind == "number" and value.kind is None:
        return as_number(value)
    # A declared list may be made as a queue, but what is declared to hash does.
    kind = kind if kind in ("set", "map") else value.kind or kind
    return value if kind == value.kind else value._replace(kind=kind)


def _is_taken_apart(binding: m.Node, known: Inference) -> bool:
    """`x, y = pair` fails unless the list has just two items."""
    if not isinstance(binding, m.Name) or len(known.variables.changes(binding)) != 1:
        return False
    uses = known.code.uses(binding)[:20]
    return any(isinstance(each.parent, m.Assign) and is_unpacked(each, known) for each in uses)
