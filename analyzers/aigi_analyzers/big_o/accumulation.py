"""How large a value becomes as loops add to it, and how that size is shared among its items."""

from aigi_analyzers.big_o.arithmetic import literal
from aigi_analyzers.big_o.contests.cases import is_record
from aigi_analyzers.big_o.induction import nearest_loop, span_of
from aigi_analyzers.big_o.inference import (
    ANYTHING,
    COLLECTIONS,
    Estimate,
    Inference,
    item_of,
    joined,
    of_size,
    product,
    sources_of,
)
from aigi_analyzers.big_o.library import host_of
from aigi_analyzers.big_o.memos import key_count
from aigi_analyzers.big_o.summary import CONSTANT, EXPONENTIAL, LINEAR, UNKNOWN
from aigi_analyzers.big_o.variables import Change, Variable, is_spread
from aigi_analyzers.ir import model as m


def grown(value: Estimate, binding: m.Node, known: Inference) -> Estimate:
    if value.kind == "number":
        return value
    changes = known.variables.changes(known.variables.of(binding))
    if value.kind is None and all(each.how == "set" for each in changes):
        return value
    if any(known.callees.action(each.node) in ("push", "pull") for each in changes):
        value = value._replace(kind="heap")
    if _stays_empty(value, changes, binding, known):
        # Nobody keeps a collection empty: it is filled through another name.
        return Estimate(value.kind) if _is_handed_on(binding, known) else value
    for change in changes:
        if change.how == "store" or (change.keys and change.how != "take"):
            value = _with_stored(value, change)
        if _adds_to(change, value):
            value = joined((value, _added(value, change, binding, known)))._replace(is_raw=False)
    return value


def _stays_empty(value: Estimate, changes: list[Change], binding: m.Node, known: Inference) -> bool:
    if value.kind in (None, "text", "stream") or value.item or value.size != CONSTANT:
        return False
    # `[0] * 26` has its slots from the start.
    made = binding.parent.value if isinstance(binding.parent, m.Assign) else None
    has_slots = getattr(made, "operator", "") == "*" or known.callees.action(made) == "allocate"
    return not has_slots and not any(_adds_to(each, value) for each in changes)


def _is_handed_on(binding: m.Node, known: Inference) -> bool:
    uses = known.code.uses(binding)[:40] if isinstance(binding, m.Name) else None
    return uses is None or any(not isinstance(each.parent, (m.Member, m.Index)) for each in uses)


def _added(value: Estimate, change: Change, binding: m.Node, known: Inference) -> Estimate:
    repeats = tuple(each for each in known.repeats(change.node) if not each.owner.contains(binding))
    growth, added = product(repeats).growth, known.value(change.value)
    if growth == UNKNOWN:
        growth = LINEAR
    elif host_of(change.node) is not host_of(binding):
        growth = max(growth, LINEAR)  # Another function may be called any number of times.
    item = None if change.keys else added
    if change.how in ("extend", "set") or is_spread(change.value):
        growth, item = max(growth, added.size), None
    if value.kind in ("map", "set"):
        growth = min(growth, max(LINEAR, key_count(change, known)))
    elif repeats and _doubles(change, known.variables.of(binding), known):
        growth = EXPONENTIAL
    sources = sources_of(repeats) | added.sources or ANYTHING.sources
    return Estimate(value.kind, growth, sources, item, part_of=value.part_of)


def _doubles(change: Change, variable: Variable, known: Inference) -> bool:
    """Each iteration of an outer loop adds an item for every item that is there."""
    if change.keys or any(each.how == "take" for each in known.variables.changes(variable)):
        return False
    heads = filter(None, _added_for_each_of(change, known))
    return any(
        known.variables.of(each) == variable and not isinstance(each.parent, m.Index)
        for part in known.code.module.subtrees(heads, 10)
        for each in (part, *(known.code.names.value(part).children if type(part) is m.Name else ()))
    )


def _added_for_each_of(change: Change, known: Inference) -> list[m.Node | None]:
    if change.how == "add" and not is_spread(change.value):
        return [_head_of_inner_loop(change.node, known)]
    inside = known.code.module.subtree(change.value)[:40] if change.value else []
    copies = (known.callees.uses[each] for each in inside if known.callees.action(each) == "copy")
    return [
        *(each.iterable for each in inside if isinstance(each, m.Loop) and not each.filters),
        *(each.subject for each in copies),
    ]


def _head_of_inner_loop(statement: m.Node, known: Inference) -> m.Node | None:
    """What counts the iterations of a loop within a loop, if the statement is in every one."""
    loop = statement.parent
    if not isinstance(loop, m.Loop) or nearest_loop(loop) is None:
        return None
    span = span_of(loop, known)
    return loop.iterable or (span.stop if span else loop.test)


def _with_stored(value: Estimate, change: Change) -> Estimate:
    """Once items are overwritten or added to, what they started as no longer bounds them."""
    if value.item is None or value.item.size != CONSTANT:
        return value
    if change.how == "store" and len(change.keys) > 1:
        return value
    return value._replace(item=Estimate(value.item.kind))


def _adds_to(change: Change, value: Estimate) -> bool:
    """Whether a change makes the collection in the variable itself longer."""
    if change.how == "set":
        return change.operator in ("+", "|") and value.kind in COLLECTIONS
    if change.keys:
        return value.kind == "map" and change.how != "take"
    return change.how in ("add", "extend")


def built_up(binding: m.Node, assign: m.Assign, known: Inference) -> Estimate | None:
    """A count of halvings is logarithmic, and what n iterations each multiply is exponential."""
    loop, variable = nearest_loop(assign), known.variables.of(binding)
    if not (loop and isinstance(variable, m.Name) and variable.unit is assign.unit):
        return None
    operator, step = _step(assign, variable, known)
    if step is None or known.value(step).size != CONSTANT:
        return None
    kind, count = known.value(step).kind, product(known.repeats(assign)).growth
    if operator == "+" and CONSTANT < count < LINEAR and kind in ("number", "text"):
        return Estimate(kind, count)
    is_counted = assign.parent is loop and (loop.iterable or span_of(loop, known))
    if operator == "*" and is_counted and count == LINEAR and (literal(step, known) or 0) >= 2:
        return Estimate("number", EXPONENTIAL)
    return None


def _step(assign: m.Assign, variable: Variable, known: Inference) -> tuple[str, m.Node | None]:
    """The operator and the other operand of `a += b`, `a = a + b` or `a = b + a`."""
    if assign.operator != "=":
        return assign.operator, assign.value
    match assign.value:
        case m.Operator(_, [_, _] as parts) | m.Template([_, _] as parts):
            others = [each for each in parts if known.variables.of(each) != variable]
            if len(others) == 1:
                return getattr(assign.value, "operator", "+"), others[0]
    return "", None


def looked_up(owner: m.Node, key: m.Node, known: Inference) -> Estimate:
    whole = known.value(owner)
    if isinstance(key, m.Literal) and isinstance(key.value, str):
        return field_of(whole)
    item = item_of(whole)
    if loop := known.value(key).one_of:
        return each_item(owner, loop, known)
    return item._replace(one_of=_takes_each(owner, key, known) or whole.one_of)


def _takes_each(owner: m.Node, key: m.Node, known: Inference) -> m.Loop | None:
    """`node = queue[0]`, in a loop that then drops that end, is another item in each iteration."""
    match key:
        case m.Literal(0) | m.Operator("-", [m.Literal(1)] | [_, m.Literal(1)]):
            loop = nearest_loop(owner)
            changes = known.variables.changes(known.variables.of(owner), loop) if loop else []
            if any(each.how == "take" and each.node.parent is loop for each in changes):
                return loop
    return None


def field_of(whole: Estimate) -> Estimate:
    part_of = whole.one_of or whole.part_of
    return of_size(LINEAR, whole)._replace(one_of=whole.one_of, part_of=part_of)


def each_item(items: m.Node, loop: m.Node, known: Inference) -> Estimate:
    """The item of a collection that one iteration of a loop has."""
    whole = known.value(items)
    item = item_of(whole)._replace(one_of=loop)
    if item.kind == "number" and whole.kind == "stream":
        return item
    variable = known.variables.of(_behind_views(items, known))
    buckets = (each for each in known.variables.changes(variable) if len(each.keys) == 1)
    if any(each.how == "add" or each.operator == "+" for each in buckets):
        # All the buckets together hold each item once.
        sources = item.sources or ANYTHING.sources
        return item._replace(size=max(item.size, LINEAR), sources=sources, part_of=loop)
    has_rows = whole.item and whole.item.kind and not is_record(item, loop, known)
    is_table = has_rows or variable in known.variables.tables
    if item.size == CONSTANT or (is_table and whole.kind != "map"):
        return item
    return item._replace(part_of=loop)


def _behind_views(items: m.Node, known: Inference) -> m.Node:
    while (use := known.callees.uses.get(items)) and use.subject:
        if use.action not in ("view", "pairs", "sort", "copy"):
            break
        items = use.subject
    return items
