"""Whether a collection grows with a program's data, or is part of how the program is set up.

Data is what a function is given or fetches, and what is made from that. What an object has or
lists about itself (its options, fields, handlers or children) is rarely long.
"""

from aigi_analyzers.big_o.library import Callees, host_of
from aigi_analyzers.big_o.variables import Variables
from aigi_analyzers.ir import model as m
from aigi_analyzers.scales import Confidence
from aigi_analyzers.semantic.code import Code, last_name, once_per_node
from aigi_analyzers.semantic.loops import data_loop, is_fixed_collection, items_of
from aigi_analyzers.semantic.scopes import binder_of
from aigi_analyzers.semantic.workload import is_chore, is_in_view

_MOST_STEPS = 60
_DRAINS = ("len", "length", "next", "pop", "popleft", "shift", "readline")


@once_per_node
def _depends_on_input(items: m.Node, code: Code) -> bool:
    pending = [items]
    seen: set[m.Node] = set()
    while pending and len(seen) < _MOST_STEPS:
        node = pending.pop()
        if node not in seen:
            seen.add(node)
            parts = _made_from(node, code)
            if parts is None:
                return True
            pending += parts
    return bool(pending)


def _made_from(node: m.Node, code: Code) -> list[m.Node] | None:
    """What the length of a value comes from. None if it is data itself."""
    match node:
        case m.Name():
            return _of_variable(node, code)
        case m.Member():
            return _of_field(node, code)
        case m.Call():
            return _of_call(node, code)
        case m.Index(inner) | m.Loop(iterable=m.Node() as inner):
            return [inner, *(each for each in node.children[1:] if isinstance(each, m.Loop))]
        case m.Collection(_, items):
            return [each for each in items[:20] if isinstance(each, (m.Loop, m.Operator))]
        case m.Conditional(_, then, otherwise):
            return [then, otherwise]
    return [] if isinstance(node, (m.Function, m.Lambda)) else node.children[:8]


def _of_variable(name: m.Name, code: Code) -> list[m.Node] | None:
    if code.names.is_receiver(name):
        return []
    bindings = code.names.bindings(name)
    # What top-level code spells out for itself is an example of its data.
    if not bindings or name.unit.parent is None:
        return None
    values: list[m.Node] = []
    for binding in bindings[:8]:
        match binder_of(binding):
            case m.Parameter(passing=passing) if passing not in ("rest", "other keywords"):
                return None
            case m.Assign(_, m.Node() as value) | m.Loop(iterable=m.Node() as value):
                values.append(value)
            case m.Scoped():
                return None
    fillers = _fillers(name, code)
    return None if fillers is None else fillers + values


def _fillers(holder: m.Node, code: Code) -> list[m.Node] | None:
    """The collections that loops fill this one from."""
    variables, parts = code.fact(Variables), []
    for change in variables.changes(variables.of(holder)):
        if change.how == "take" or (change.how == "set" and change.operator == "="):
            continue
        if loop := data_loop(change.node, code):
            items = items_of(loop, code)
            if items is None:
                return None
            parts.append(items)
        elif change.node.unit is not holder.unit:
            return None  # It gains an item with each call.
        if change.value and change.how in ("extend", "set"):
            parts.append(change.value)
    return parts


def _of_field(field: m.Member, code: Code) -> list[m.Node] | None:
    if code.names.qualified(field) in code.knowledge.costs.open_ended:
        return None
    if field.name in code.knowledge.costs.operations.lengths:
        return [field.owner]
    return _fillers(field, code) if code.names.is_receiver(field.owner) else []


def _of_call(call: m.Call, code: Code) -> list[m.Node] | None:
    use = code.fact(Callees).uses.get(call)
    reflections = code.knowledge.costs.operations.reflections
    match call.callee:
        case m.Member(m.Name(name)) | m.Name(name) if name in reflections:
            return []
        case _ if use and use.action not in ("read", "take"):
            return [*filter(None, [use.subject]), *use.rest[:4]]
        case m.Member(owner) if not use and _is_at_hand(owner, code):
            return [each for each in call.arguments[:4] if not is_fixed_collection(each, code)]
    return None


def _is_at_hand(owner: m.Node, code: Code) -> bool:
    """An object that the function was given, and did not fetch."""
    while isinstance(owner, m.Member):
        owner = owner.owner
    if not isinstance(owner, m.Name):
        return False
    binders = map(binder_of, code.names.bindings(owner)[:8])
    return code.names.is_receiver(owner) or any(
        isinstance(each, (m.Parameter, m.Loop)) for each in binders
    )


def confidence_in(loop: m.Node | None, code: Code, items: m.Node | None = None) -> Confidence:
    """Repeated work is shown and not charged where there is probably little of it."""
    is_short = (loop and _has_few_iterations(loop, code)) or (items and _is_short_list(items, code))
    is_cheap = is_chore(code) or (loop and is_in_view(loop, code))
    return "low" if is_short or is_cheap else "high"


@once_per_node
def _has_few_iterations(loop: m.Node, code: Code) -> bool:
    """It goes over something that is not data, or along a chain such as of parents or redirects."""
    items = items_of(loop, code) if isinstance(loop, (m.Loop, m.Call)) else None
    if items is None:
        is_moved = any(_moves_on(each, code) for each in code.module.subtree(loop))
        return _is_capped(loop, code) or not is_moved
    match code.names.value(items):
        case m.Conditional(_, then, otherwise):
            return is_fixed_collection(then, code) or is_fixed_collection(otherwise, code)
    return not _depends_on_input(items, code)


def _moves_on(node: m.Node, code: Code) -> bool:
    """It steps a counter, or measures or drains a collection."""
    if isinstance(node, m.Assign):
        return node.operator != "=" and isinstance(node.value, m.Literal)
    table, name = code.knowledge.costs.operations, last_name(node)
    found = table.methods.get(name)
    is_listed = found is not None and found.action in ("length", "take", "remove")
    return is_listed or name in _DRAINS or name in table.lengths


def _is_capped(loop: m.Node, code: Code) -> bool:
    """It gives up with an error once a list is longer than some limit."""
    for statement in loop.children:
        match statement:
            case m.If([m.Branch(m.Compare((">" | ">=",), [length, _]), [*_, m.Throw()])]):
                return any(last_name(e) in ("len", "length") for e in code.module.subtree(length))
    return False


def _is_short_list(items: m.Node, code: Code) -> bool:
    """It is not made from data, or it is a stack that a recursion unwinds and so holds one path."""
    if not _depends_on_input(items, code):
        return True
    if not isinstance(items, m.Name):
        return False
    calls = (use.parent.parent for use in code.uses(items)[:40] if use.parent)
    return any(
        isinstance(each, m.Call)
        and last_name(each.callee) == "pop"
        and not each.arguments
        and host_of(each) in code.fact(Callees).cycles
        for each in calls
    )
