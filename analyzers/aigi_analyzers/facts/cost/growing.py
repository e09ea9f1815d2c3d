"""How long a collection becomes through what is added to it."""

from aigi_analyzers import model as m
from aigi_analyzers.facts.cost.inference import (
    ANYTHING,
    COLLECTIONS,
    Inference,
    Value,
    joined,
    product,
)
from aigi_analyzers.facts.cost.library import host_of
from aigi_analyzers.facts.cost.spans import span_of
from aigi_analyzers.facts.cost.variables import Change, Variable, is_spread
from aigi_analyzers.summaries.cost import CONSTANT, EXPONENTIAL, LINEAR, UNKNOWN

_MOST_PARTS = 30


def grown(value: Value, binding: m.Node, known: Inference) -> Value:
    if value.kind == "number":
        return value
    changes = known.variables.changes(known.variables.of(binding))
    if value.kind is None and all(each.how == "set" for each in changes):
        return value
    if any(known.callees.action(each.node) in ("push", "pull") for each in changes):
        value = value._replace(kind="heap")
    is_empty = value.kind in ("list", "set", "map", "queue", "heap") and value.item is None
    is_empty = is_empty and not _is_allocated(binding, known)
    if is_empty and value.size == CONSTANT and not any(adds_to(each, value) for each in changes):
        # Nobody keeps a collection empty: it is filled through another name.
        return Value(value.kind) if _is_handed_on(binding, known) else value
    return _filled(value, changes, binding, known)


def _filled(value: Value, changes: list[Change], binding: m.Node, known: Inference) -> Value:
    if rows := _short_rows(value, changes, known):
        return value._replace(item=rows)
    for change in changes:
        if change.how == "store" or (change.keys and change.how != "take"):
            value = _with_stored(value, change)
        if adds_to(change, value):
            value = joined((value, _added(value, change, binding, known)))._replace(is_raw=False)
    return value


def _short_rows(value: Value, changes: list[Change], known: Inference) -> Value | None:
    """`table[i] = new int[27]`, where nothing else replaces or lengthens a row."""
    rows = [each for each in changes if len(each.keys) < 2 or each.how != "store"]
    if value.kind != "list" or value.item or not rows:
        return None
    if not all(c.how == "store" and known.callees.action(c.value) == "allocate" for c in rows):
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
    repeats = [each for each in known.repeats(change.node) if not each.owner.contains(binding)]
    growth, added = product(repeats).growth, known.value(change.value)
    is_many = change.how in ("extend", "set") or is_spread(change.value)
    if growth == UNKNOWN or host_of(change.node) is not host_of(binding):
        growth = LINEAR if growth == UNKNOWN else max(growth, LINEAR)
    if is_many:
        growth = max(growth, added.size)
    if value.kind in ("map", "set"):
        growth = min(growth, max(LINEAR, key_count(change, known).size))
    elif repeats and _doubles(change, known.variables.of(binding), known):
        growth = EXPONENTIAL
    sources = added.sources.union(*(each.sources for each in repeats)) or ANYTHING.sources
    item = None if is_many or change.keys else added
    return Value(value.kind, growth, sources, item, part_of=value.part_of)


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
        around = [each for each in change.node.ancestors() if isinstance(each, m.Loop)]
        is_always = len(around) > 1 and change.node.parent is around[0]
        span = span_of(around[0], known) if is_always else None
        head = span.stop if span and not around[0].iterable else None
        return [head or around[0].iterable or around[0].test] if is_always else []
    inside = known.code.module.subtree(change.value)[:40] if change.value else []
    copies = (known.callees.uses[each] for each in inside if known.callees.action(each) == "copy")
    return [
        *(each.iterable for each in inside if isinstance(each, m.Loop) and not each.filters),
        *(each.subject for each in copies),
    ]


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


def key_parts(keys: tuple[m.Node, ...], known: Inference) -> list[m.Node]:
    """The values that a key is made of, through tuples, strings, helpers and mixed radixes."""
    parts: list[m.Node] = []
    pending = list(keys)
    for _ in range(_MOST_PARTS):
        if not pending:
            break
        written = pending.pop()
        match value := known.code.names.value(written):
            case m.Collection(_, inner) | m.Template(inner):
                pending += inner
            case m.Operator("+", [m.Operator("*" | "+"), _] as inner) if _is_packed(value):
                pending += inner
            case m.Operator("*", [digit, _]):
                pending.append(digit)
            case m.Call(m.Member(m.Collection() as items, _)):
                pending.append(items)
            case m.Call(_, arguments, keywords, constructs=True) if arguments or keywords:
                pending += (*arguments, *(each.value for each in keywords))
            case m.Call(_, arguments) if arguments and value in known.callees.targets:
                pending += arguments
            case m.Literal() if value is written:
                pass
            case _:
                parts.append(written)
    return parts


def _is_packed(total: m.Node) -> bool:
    """`row * width + column` stands for two indexes; `row + 1` for one."""
    while isinstance(total, m.Operator) and total.operator == "+":
        total = total.operands[0]
    return isinstance(total, m.Operator) and total.operator == "*"


def key_count(change: Change, known: Inference) -> Value:
    """How many different keys a change can use."""
    keys = change.keys or tuple(filter(None, [change.value]))
    size = CONSTANT
    for part in key_parts(keys, known):
        size = size.times(min(known.value(part).size, LINEAR))
    return Value("number", size)
