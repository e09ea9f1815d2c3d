"""How long a collection becomes through what is added to it."""

from aigi_analyzers.big_o.inference import (
    ANYTHING,
    COLLECTIONS,
    Chain,
    Inference,
    Value,
    joined,
    product,
    sources_of,
)
from aigi_analyzers.big_o.keys import key_count
from aigi_analyzers.big_o.library import host_of
from aigi_analyzers.big_o.spans import nearest_loop, span_of
from aigi_analyzers.big_o.summary import CONSTANT, EXPONENTIAL, LINEAR, UNKNOWN, Growth
from aigi_analyzers.big_o.variables import Change, Variable, is_spread
from aigi_analyzers.ir import model as m


def grown(value: Value, binding: m.Node, known: Inference) -> Value:
    if value.kind == "number":
        return value
    changes = known.variables.changes(known.variables.of(binding))
    if value.kind is None and all(each.how == "set" for each in changes):
        return value
    if any(known.callees.action(each.node) in ("push", "pull") for each in changes):
        value = value._replace(kind="heap")
    if _stays_empty(value, changes, binding, known):
        # Nobody keeps a collection empty: it is filled through another name.
        return Value(value.kind) if _is_handed_on(binding, known) else value
    return _filled(value, changes, binding, known)


def _stays_empty(value: Value, changes: list[Change], binding: m.Node, known: Inference) -> bool:
    return (
        value.kind in ("list", "set", "map", "queue", "heap")
        and value.item is None
        and value.size == CONSTANT
        and not _is_allocated(binding, known)
        and not any(adds_to(each, value) for each in changes)
    )


def _filled(value: Value, changes: list[Change], binding: m.Node, known: Inference) -> Value:
    if value.kind == "list" and not value.item and (rows := _short_rows(changes, known)):
        return value._replace(item=rows)
    for change in changes:
        if change.how == "store" or (change.keys and change.how != "take"):
            value = _with_stored(value, change)
        if adds_to(change, value):
            value = joined((value, _added(value, change, binding, known)))._replace(is_raw=False)
    return value


def _short_rows(changes: list[Change], known: Inference) -> Value | None:
    """`table[i] = new int[27]`, where nothing else replaces or lengthens a row."""
    rows = [each for each in changes if len(each.keys) < 2 or each.how != "store"]
    ways = {(each.how, known.callees.action(each.value)) for each in rows}
    if ways != {("store", "allocate")}:
        return None
    row = joined(known.value(each.value) for each in rows)
    return row if row.size == CONSTANT else None


def _is_allocated(binding: m.Node, known: Inference) -> bool:
    """`[0] * 26` has its slots from the start."""
    match binding.parent:
        case m.Assign(_, m.Operator("*")):
            return True
        case m.Assign(_, m.Call() as call):
            return known.callees.action(call) == "allocate"
    return False


def _is_handed_on(binding: m.Node, known: Inference) -> bool:
    uses = known.code.uses(binding)[:40] if isinstance(binding, m.Name) else None
    return uses is None or any(not isinstance(each.parent, (m.Member, m.Index)) for each in uses)


def _added(value: Value, change: Change, binding: m.Node, known: Inference) -> Value:
    repeats = tuple(each for each in known.repeats(change.node) if not each.owner.contains(binding))
    growth, added = _count_of(repeats, change, binding), known.value(change.value)
    item = None if change.keys else added
    if change.how in ("extend", "set") or is_spread(change.value):
        growth, item = max(growth, added.size), None
    if value.kind in ("map", "set"):
        growth = min(growth, max(LINEAR, key_count(change, known)))
    elif repeats and _doubles(change, known.variables.of(binding), known):
        growth = EXPONENTIAL
    sources = sources_of(repeats) | added.sources or ANYTHING.sources
    return Value(value.kind, growth, sources, item, part_of=value.part_of)


def _count_of(repeats: Chain, change: Change, binding: m.Node) -> Growth:
    """How often a change is made. Another function may be called any number of times."""
    growth = product(repeats).growth
    if growth == UNKNOWN:
        return LINEAR
    return growth if host_of(change.node) is host_of(binding) else max(growth, LINEAR)


def _doubles(change: Change, variable: Variable, known: Inference) -> bool:
    """Each round of an outer loop adds an item for every item that is there."""
    if change.keys or any(each.how == "take" for each in known.variables.changes(variable)):
        return False
    heads = filter(None, _added_for_each_of(change, known))
    parts = (part for head in heads for part in known.code.module.subtree(head)[:10])
    return any(
        known.variables.of(each) == variable and not isinstance(each.parent, m.Index)
        for part in parts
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
    """What counts the rounds of a loop within a loop, if the statement is in every one."""
    loop = statement.parent
    if not isinstance(loop, m.Loop) or nearest_loop(loop) is None:
        return None
    span = span_of(loop, known)
    return loop.iterable or (span.stop if span else loop.test)


def _with_stored(value: Value, change: Change) -> Value:
    """Once items are overwritten or added to, what they started as no longer bounds them."""
    if value.item is None or value.item.size != CONSTANT:
        return value
    if change.how == "store" and len(change.keys) > 1:
        return value
    return value._replace(item=Value(value.item.kind))


def adds_to(change: Change, value: Value) -> bool:
    """Whether a change makes the collection in the variable itself longer."""
    if change.how == "set":
        return change.operator in ("+", "|") and value.kind in COLLECTIONS
    if change.keys:
        return value.kind == "map" and change.how != "take"
    return change.how in ("add", "extend")
