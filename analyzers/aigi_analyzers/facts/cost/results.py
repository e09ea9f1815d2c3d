"""The values that calls give."""

from aigi_analyzers import model as m
from aigi_analyzers.facts.cost.arithmetic import calculated, distance, literal, logarithm
from aigi_analyzers.facts.cost.inference import (
    ANYTHING,
    FIXED,
    SMALL,
    Inference,
    Value,
    as_number,
    item_of,
    joined,
)
from aigi_analyzers.facts.cost.parts import looked_up
from aigi_analyzers.facts.cost.slices import sliced
from aigi_analyzers.facts.cost.uses import Use
from aigi_analyzers.facts.cost.variables import is_spread
from aigi_analyzers.summaries.cost import CONSTANT, EXPONENTIAL, FACTORIAL, LINEAR


def result_of(call: m.Call, known: Inference) -> Value:
    if use := known.callees.uses.get(call):
        return _of_number(use, known) or _of_collection(call, use, known)
    function = known.callees.targets.get(call) or known.code.names.value(call.callee)
    if isinstance(function, (m.Lambda, m.Function)):
        return _seen_from(call, function, known)
    return _unknown_from([call.callee, *call.arguments], known)


def returned(function: m.Node, known: Inference) -> Value:
    if isinstance(function, m.Lambda):
        return known.value(function.value)
    nodes = known.code.module.own(function) if isinstance(function, m.Function) else []
    values = [each.value for each in nodes if isinstance(each, m.Return) and each.value]
    return joined(map(known.value, values[:8])) if values else ANYTHING


def _seen_from(call: m.Call, function: m.Node, known: Inference) -> Value:
    """What a function returns, with its own parameters and reads put in the caller's terms."""
    value = known.ask(returned, function, ANYTHING)
    sources: set[m.Node | None] = set()
    for source in value.sources:
        if source is None or not function.contains(source):
            sources.add(source)
        elif isinstance(source, m.Parameter):
            sources.update(*(known.value(each).sources for each in call.arguments))
        else:
            sources.add(call)
    part_of = call if call in sources else None
    item = value.item and value.item._replace(sources=frozenset(sources))
    return value._replace(sources=frozenset(sources), item=item, one_of=None, part_of=part_of)


def _unknown_from(nodes: list[m.Node], known: Inference) -> Value:
    """The result of a call that we know nothing of is sized by what the call was given."""
    callee, *arguments = nodes
    given = [callee.owner, *arguments] if isinstance(callee, m.Member) else arguments
    whole = joined(known.value(each) for each in given[:4])
    part_of = whole.part_of or whole.one_of
    return Value(sources=whole.sources or ANYTHING.sources, part_of=part_of)


def _of_number(use: Use, known: Inference) -> Value | None:
    subject = known.value(use.subject)
    number = Value("number", subject.size, subject.sources, None, subject.one_of, subject.part_of)
    match use.action:
        case "length":
            return number
        case "divide":
            return FIXED._replace(kind="list", item=as_number(subject))
        case "number" | "euclid":
            return as_number(subject)
        case "small" | "has" | "exit" | "scan":
            return SMALL
        case "root":
            return number._replace(size=subject.size.raised(0.5))
        case "logarithm":
            return logarithm(subject)
        case "power" if use.subject and len(use.rest) == 1:
            return calculated("**", use.subject, use.rest[0], known)
        case "digits":
            is_number = subject.kind == "number" or _is_calculated_with(use.subject, known)
            text = logarithm(subject) if is_number else subject
            return text._replace(kind="text")
        case "least" | "most" if use.rest:
            every = [subject, *map(known.value, use.rest)]
            least = min(every, key=lambda each: each.size)
            return (least if use.action == "least" else joined(every))._replace(one_of=None)
        case "least" | "most":
            return item_of(subject)
        case "search" if CONSTANT < subject.size < LINEAR:
            return number
        case "pass" | "search" | "bisect":
            return Value(sources=subject.sources or ANYTHING.sources, part_of=subject.part_of)
    return None


def _of_collection(call: m.Call, use: Use, known: Inference) -> Value:
    subject, rest = known.value(use.subject), use.rest
    kind = use.gives or subject.kind
    match use.action:
        case "read":
            is_raw = use.gives != "number"
            return Value(use.gives or "text", LINEAR, frozenset({call}), None, None, call, is_raw)
        case "range" if use.subject:
            return _counted(use.subject, rest, known)
        case "allocate":
            return _slots(use, known)
        case "repeat" if rest:
            return known.value(rest[0])._replace(kind="text")
        case "apply" if rest:
            return known.value(rest[0])._replace(kind=kind, item=_converted(use, known))
        case "join" if rest:
            return known.value(rest[0])._replace(kind=kind, item=None)
        case "view" | "pairs" | "sort" | "fill" | "copy":
            return _same_items(call, use, known)._replace(kind=kind)
        case "slice":
            return sliced(subject, rest, known)
        case "window" if rest:
            length = known.value(rest[-1])
            return subject._replace(size=min(subject.size, length.size), is_raw=False)
        case "lookup" | "put" if use.subject and rest:
            return looked_up(use.subject, rest[0], known)
        case "take" | "pull" | "shift" | "lookup":
            return item_of(subject)._replace(one_of=_loop_around(call))
        case "orderings" | "choices" | "product":
            return _arrangements(call, use, known)
    return ANYTHING


def _counted(first: m.Node, rest: list[m.Node], known: Inference) -> Value:
    start, stop = (first, rest[0]) if rest else (None, first)
    index = joined((known.value(start), known.value(stop)))._replace(kind="number")
    is_rising = len(rest) < 2 or not isinstance(rest[1], m.Operator)
    return distance(start, stop, known, is_rising=is_rising)._replace(kind="stream", item=index)


def _loop_around(call: m.Call) -> m.Loop | None:
    loops = (each for each in call.ancestors() if isinstance(each, m.Loop))
    return next((e for e in loops if not (e.iterable and e.iterable.contains(call))), None)


def _slots(use: Use, known: Inference) -> Value:
    lengths = use.subject.items if isinstance(use.subject, m.Collection) else [use.subject]
    value = None
    for length in reversed(lengths[:4]):
        value = known.value(length)._replace(kind="list", item=value, is_raw=False)
    return value or FIXED


def _converted(use: Use, known: Inference) -> Value | None:
    table = known.code.knowledge.costs.operations.functions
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
    if isinstance(node, m.Name) and node.name in known.builtins:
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


def _arrangements(call: m.Call, use: Use, known: Inference) -> Value:
    pool = known.value(use.subject)
    count = known.code.option(call, "repeat" if use.action == "product" else "r")
    if use.action == "product":
        for each in map(known.value, use.rest):
            pool = joined((pool, each))._replace(size=pool.size.times(each.size))
        if any(map(is_spread, call.arguments)) and pool.size != CONSTANT:
            return Value("stream", EXPONENTIAL)
    elif use.rest:
        count = use.rest[0]
    if count is None:
        is_all = use.action == "orderings" and pool.size != CONSTANT
        size, item = (FACTORIAL, pool) if is_all else (pool.size, FIXED)
    elif known.value(count).size == CONSTANT:
        size, item = pool.size.raised(max(1, literal(count, known) or 2)), FIXED
    else:
        size, item = FACTORIAL if use.action == "orderings" else EXPONENTIAL, known.value(count)
    sources = pool.sources | item.sources
    return Value("stream", size, sources, item._replace(kind="list", item=None))


def _side_by_side(first: Value, others: list[m.Node], known: Inference) -> Value:
    every = [first, *map(known.value, others[:3])]
    if all(each.kind in ("text", "list") and each.size < LINEAR for each in every):
        return first._replace(item=FIXED._replace(kind="list", item=joined(map(item_of, every))))
    return first._replace(item=None)


def _is_calculated_with(name: m.Node | None, known: Inference) -> bool:
    """A value of unknown kind is a number if it is subtracted or divided."""
    if not isinstance(name, m.Name) or known.value(name).kind:
        return False
    above = (each.parent for each in known.code.uses(name)[:20])
    return any(isinstance(e, m.Operator) and e.operator in ("-", "//", "**", ">>") for e in above)
