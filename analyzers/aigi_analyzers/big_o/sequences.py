"""The values of library calls that make a collection, or take something from one."""

from aigi_analyzers.big_o.arithmetic import distance
from aigi_analyzers.big_o.arrangements import arrangements
from aigi_analyzers.big_o.inference import ANYTHING, FIXED, Inference, Value, item_of, joined
from aigi_analyzers.big_o.parts import looked_up
from aigi_analyzers.big_o.slices import sliced
from aigi_analyzers.big_o.spans import loops_running
from aigi_analyzers.big_o.summary import LINEAR
from aigi_analyzers.big_o.uses import Use
from aigi_analyzers.ir import model as m


def sequence_of(call: m.Call, use: Use, known: Inference) -> Value:
    subject = known.value(use.subject)
    match use.action:
        case "read":
            is_raw = use.gives != "number"
            return Value(use.gives or "text", LINEAR, frozenset({call}), None, None, call, is_raw)
        case "range" if use.subject:
            return _counted(use.subject, use.rest, known)
        case "allocate":
            return _slots(use, known)
        case "view" | "pairs" | "sort" | "fill" | "copy":
            return _same_items(call, use, known)._replace(kind=use.gives or subject.kind)
        case "repeat" | "apply" | "join" if use.rest:
            return _sized_by_argument(use, subject, known)
        case "orderings" | "choices" | "product":
            return arrangements(call, use, known)
    return _part_of(call, use, subject, known)


def _sized_by_argument(use: Use, subject: Value, known: Inference) -> Value:
    value = known.value(use.rest[0])
    if use.action == "repeat":
        return value._replace(kind="text")
    item = _converted(use, known) if use.action == "apply" else None
    return value._replace(kind=use.gives or subject.kind, item=item)


def _part_of(call: m.Call, use: Use, whole: Value, known: Inference) -> Value:
    match use.action:
        case "slice":
            return sliced(whole, m.Slice(*use.rest[:2]), known)
        case "window" if use.rest:
            length = known.value(use.rest[-1])
            return whole._replace(size=min(whole.size, length.size), is_raw=False)
        case "lookup" | "put" if use.subject and use.rest:
            return looked_up(use.subject, use.rest[0], known)
        case "take" | "pull" | "shift" | "lookup":
            return item_of(whole)._replace(one_of=next(iter(loops_running(call)), None))
    return ANYTHING


def _counted(first: m.Node, rest: list[m.Node], known: Inference) -> Value:
    start, stop = (first, rest[0]) if rest else (None, first)
    index = joined((known.value(start), known.value(stop)))._replace(kind="number")
    is_rising = len(rest) < 2 or not isinstance(rest[1], m.Operator)
    return distance(start, stop, known, is_rising=is_rising)._replace(kind="stream", item=index)


def _slots(use: Use, known: Inference) -> Value:
    lengths = use.subject.items if isinstance(use.subject, m.Collection) else [use.subject]
    value = None
    for length in reversed(lengths[:4]):
        value = known.value(length)._replace(kind="list", item=value, is_raw=False)
    return value or FIXED


def _converted(use: Use, known: Inference) -> Value | None:
    table = known.library.functions
    found = table.get(known.code.names.qualified(use.subject)) if use.subject else None
    if found and found.action == "number":
        return item_of(known.value(use.rest[0]))._replace(kind="number")
    return None


def _same_items(call: m.Call, use: Use, known: Inference) -> Value:
    subject = known.value(use.subject)
    if _is_factory(use.subject, known):
        return FIXED
    if use.action == "pairs":
        return _side_by_side(subject, use.rest, known) if use.rest else subject
    if use.action == "fill" and use.rest:
        return subject._replace(item=known.value(use.rest[0])._replace(size=LINEAR))
    if use.action == "copy":
        return _copied(call, use, subject, known)
    return subject._replace(is_raw=subject.is_raw and use.action != "sort")


def _is_factory(node: m.Node | None, known: Inference) -> bool:
    """The `list` of `defaultdict(list)`."""
    if isinstance(node, m.Name) and node.name in known.library.functions:
        return not known.code.names.bindings(node)
    return isinstance(node, (m.Function, m.Lambda))


def _copied(call: m.Call, use: Use, subject: Value, known: Inference) -> Value:
    is_filter = isinstance(call.callee, m.Member) and call.callee.name == "filter"
    if use.rest and isinstance(use.rest[-1], m.Function) and not is_filter:
        return subject._replace(item=known.ask(returned, use.rest[-1], ANYTHING))
    if subject.kind != "text" and use.gives != "text":
        return joined((subject, *map(known.value, use.rest[:3])))
    is_digits = isinstance(call.callee, m.Name) and subject.size < LINEAR
    return subject._replace(item=item_of(subject)) if is_digits else subject


def _side_by_side(first: Value, others: list[m.Node], known: Inference) -> Value:
    every = [first, *map(known.value, others[:3])]
    if all(each.kind in ("text", "list") and each.size < LINEAR for each in every):
        return first._replace(item=FIXED._replace(kind="list", item=joined(map(item_of, every))))
    return first._replace(item=None)


def returned(function: m.Node, known: Inference) -> Value:
    if isinstance(function, m.Lambda):
        return known.value(function.value)
    nodes = known.code.module.own(function) if isinstance(function, m.Function) else []
    values = [each.value for each in nodes if isinstance(each, m.Return) and each.value]
    return joined(map(known.value, values[:8])) if values else ANYTHING
