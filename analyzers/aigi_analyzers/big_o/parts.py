"""Items whose sizes add up to the size of the whole: children, neighbours and buckets."""

from aigi_analyzers.big_o.inference import ANYTHING, Inference, Value, item_of
from aigi_analyzers.big_o.spans import nearest_loop
from aigi_analyzers.big_o.summary import CONSTANT, LINEAR
from aigi_analyzers.big_o.variables import Change
from aigi_analyzers.ir import model as m


def looked_up(owner: m.Node, key: m.Node, known: Inference) -> Value:
    whole = known.value(owner)
    if isinstance(key, m.Literal) and isinstance(key.value, str):
        return field_of(whole)
    item = item_of(whole)
    if loop := known.value(key).one_of:
        return each_item(owner, loop, known)
    return item._replace(one_of=_takes_each(owner, key, known) or whole.one_of)


def _takes_each(owner: m.Node, key: m.Node, known: Inference) -> m.Loop | None:
    """`node = queue[0]`, in a loop that then drops that end, is another item in each round."""
    match key:
        case m.Literal(0) | m.Operator("-", [m.Literal(1)] | [_, m.Literal(1)]):
            loop = nearest_loop(owner)
            changes = known.variables.changes(known.variables.of(owner), loop) if loop else []
            if any(each.how == "take" and each.node.parent is loop for each in changes):
                return loop
    return None


def field_of(whole: Value) -> Value:
    sources = whole.sources or ANYTHING.sources
    return Value(None, LINEAR, sources, None, whole.one_of, whole.one_of or whole.part_of)


def each_item(items: m.Node, loop: m.Node, known: Inference) -> Value:
    """The item of a collection that one round of a loop has."""
    whole = known.value(items)
    item = item_of(whole)._replace(one_of=loop)
    if item.kind == "number" and whole.kind == "stream":
        return item
    variable = known.variables.of(_behind_views(items, known))
    if any(map(_deals_out, known.variables.changes(variable))):
        sources = item.sources or ANYTHING.sources
        return item._replace(size=max(item.size, LINEAR), sources=sources, part_of=loop)
    is_table = variable in known.variables.tables or _has_rows(whole, item, loop, known)
    if item.size == CONSTANT or (is_table and whole.kind != "map"):
        return item
    return item._replace(part_of=loop)


def _deals_out(change: Change) -> bool:
    """It puts an item in a bucket, so all the buckets together hold each item once."""
    return len(change.keys) == 1 and (change.how == "add" or change.operator == "+")


def _has_rows(whole: Value, item: Value, loop: m.Node, known: Inference) -> bool:
    return bool(whole.item and whole.item.kind) and not _is_record(item, loop, known)


def _behind_views(items: m.Node, known: Inference) -> m.Node:
    while (use := known.callees.uses.get(items)) and use.subject:
        if use.action not in ("view", "pairs", "sort", "copy"):
            break
        items = use.subject
    return items


def _is_record(item: Value, loop: m.Node, known: Inference) -> bool:
    """Lines of fields, kept as they were read, add up to the input. A grid is looped over."""
    if not (item.is_raw and item.kind == "list"):
        return False
    return not any(isinstance(each, m.Loop) for each in known.code.module.subtree(loop)[1:200])
