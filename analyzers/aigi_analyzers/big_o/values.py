"""What kind of thing an expression is, and how its size grows with the input."""

from collections.abc import Callable
from typing import Any

from aigi_analyzers.big_o.accumulation import field_of, looked_up
from aigi_analyzers.big_o.arithmetic import calculated, distance, literal, logarithm
from aigi_analyzers.big_o.bindings import value_of_field, value_of_variable
from aigi_analyzers.big_o.induction import loops_running
from aigi_analyzers.big_o.inference import (
    ANYTHING,
    COLLECTIONS,
    FIXED,
    SMALL,
    Estimate,
    Inference,
    as_number,
    item_of,
    joined,
    of_size,
)
from aigi_analyzers.big_o.library import LibraryCall, host_of
from aigi_analyzers.big_o.summary import CONSTANT, EXPONENTIAL, FACTORIAL, LINEAR
from aigi_analyzers.big_o.variables import is_spread
from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import last_name

_TEXT = FIXED._replace(kind="text")


def _of_name(node: m.Name, known: Inference) -> Estimate:
    if known.alphabets and known.code.names.qualified(node) in known.alphabets:
        return _TEXT
    return value_of_variable(node, known)


def _of_literal(node: m.Literal, _: Inference) -> Estimate:
    return FIXED if node.value is None else _TEXT if isinstance(node.value, str) else SMALL


def _of_index(node: m.Index, known: Inference) -> Estimate:
    if isinstance(node.key, m.Slice):
        return _sliced(known.value(node.owner), node.key, known)
    return looked_up(node.owner, node.key, known)


def _sliced(whole: Estimate, cut: m.Slice, known: Inference) -> Estimate:
    short = whole._replace(size=CONSTANT, sources=frozenset())
    if cut.step is None and _keeps_one_end(cut, known):
        return short
    if cut.lower is None or cut.upper is None or (literal(cut.upper, known) or 0) < 0:
        return whole
    length = distance(cut.lower, cut.upper, known)
    part = whole._replace(part_of=length.part_of or whole.part_of)
    return short if length.size == CONSTANT else part


def _keeps_one_end(cut: m.Slice, known: Inference) -> bool:
    """`a[:3]` and `a[-3:]` are short, and `a[3:]` is not."""
    match cut:
        case m.Slice(None, m.Node() as end):
            count = literal(end, known)
            return count is not None and count >= 0
        case m.Slice(m.Node() as start, None):
            return (literal(start, known) or 0) < 0
    return False


def _of_member(node: m.Member, known: Inference) -> Estimate:
    if known.alphabets and known.code.names.qualified(node) in known.alphabets:
        return _TEXT
    if node.name in known.library.lengths:
        return known.value(node.owner)._replace(kind="number", item=None, is_raw=False)
    owners = known.callees.owners
    if known.code.names.is_receiver(node.owner) or (owners and owners.declarer(node)):
        return _own_field(node, known)
    kind = known.library.annotations.get(known.callees.type_of(node) or "")
    value = field_of(known.value(node.owner))
    if kind is None:
        return value
    return as_number(value) if kind == "number" else value._replace(kind=kind)


def _own_field(field: m.Member, known: Inference) -> Estimate:
    """A method that calls itself on other objects sees other fields in each call."""
    value, unit = value_of_field(field, known), host_of(field)
    calls = known.callees.callers[unit][:20] if unit in known.callees.cycles else []
    receivers = [n for each in calls if unit.contains(each) for n in each.callee.children[:1]]
    if receivers and not any(map(known.code.names.is_receiver, receivers)):
        return value._replace(one_of=unit, part_of=unit)
    return value


def _of_template(node: m.Template, known: Inference) -> Estimate:
    texts = [_as_text(known.value(each)) for each in node.parts[:8]]
    return joined((_TEXT, *texts))._replace(is_raw=False, item=None)


def _of_assignment(node: m.Assign, known: Inference) -> Estimate:
    match node:
        case m.Assign([target], _, "+" | "-") if not isinstance(target, m.Collection):
            return joined((known.value(target), ANYTHING._replace(kind="number")))
    return known.value(node.value)


def _of_operator(node: m.Operator, known: Inference) -> Estimate:
    if node.operator in ("not", "typeof") or not node.operands:
        return SMALL
    if len(node.operands) != 2:
        return known.value(node.operands[0])
    left, right = map(known.value, node.operands)
    items, other = (left, right) if left.kind in COLLECTIONS else (right, left)
    if items.kind not in COLLECTIONS or (items.is_raw and node.operator != "+"):
        return calculated(node.operator, node.operands[0], node.operands[1], known)
    both = joined((items, other))._replace(kind=items.kind)
    if node.operator != "*":
        return both
    # The slots are there to be overwritten, so their first value says nothing of their size.
    item = items.item if items.item and items.item.kind == "list" else None
    return both._replace(size=items.size.times(other.size), item=item, is_raw=False)


def _of_collection(node: m.Collection, known: Inference) -> Estimate:
    kind = "list" if node.kind == "tuple" else node.kind
    match node.items:
        case [m.Entry(m.Literal("length"), length)] if kind == "map":
            return as_number(known.value(length))._replace(kind="list")
        case [m.Loop() as loop, *_]:
            return _comprehended(loop, node, known)._replace(kind=kind)
    if spread := [known.value(each) for each in node.items[:20] if is_spread(each)]:
        return joined(spread)._replace(kind=kind)
    item = joined(map(known.value, node.items[:4])) if node.items else None
    return Estimate(kind, CONSTANT, FIXED.sources, item, item.one_of if item else None)


def _comprehended(inner: m.Node, node: m.Collection, known: Inference) -> Estimate:
    whole = FIXED
    while isinstance(inner, m.Loop):
        items = known.value(inner.iterable)
        is_part = items.part_of is not None and node.contains(items.part_of)
        size = max(whole.size, items.size) if is_part else whole.size.times(items.size)
        whole, inner = joined((whole, items))._replace(size=size), inner.body[0]
    item = known.value(inner)
    if item.kind == "number" and item.size == CONSTANT:
        item = Estimate("number", LINEAR)
    return whole._replace(item=item, one_of=None)


def _of_call(call: m.Call, known: Inference) -> Estimate:
    if use := known.callees.uses.get(call):
        subject = known.value(use.subject)
        return _scalar(use, subject, known) or _collection(call, use, subject, known)
    function = known.callees.targets.get(call) or known.code.names.value(call.callee)
    if isinstance(function, (m.Lambda, m.Function)):
        return _seen_from(call, function, known)
    # The result of a call that we know nothing of is sized by what the call was given.
    receiver = [call.callee.owner] if isinstance(call.callee, m.Member) else []
    given = joined(map(known.value, [*receiver, *call.arguments][:4]))
    return of_size(LINEAR, given)._replace(part_of=given.part_of or given.one_of)


def _seen_from(call: m.Call, function: m.Node, known: Inference) -> Estimate:
    """What a function returns, with its own parameters and reads put in the caller's terms."""
    value = known.ask(_returned, function, ANYTHING)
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


def _returned(function: m.Node, known: Inference) -> Estimate:
    if isinstance(function, m.Lambda):
        return known.value(function.value)
    values = known.code.flow.results(function) if isinstance(function, m.Function) else []
    return joined(map(known.value, values[:8])) if values else ANYTHING


def _scalar(use: LibraryCall, subject: Estimate, known: Inference) -> Estimate | None:
    """What a library call gives, if that is a number or one thing picked from many."""
    match use.action:
        case "small" | "has" | "scan":
            return SMALL
        case "number" | "euclid":
            return as_number(subject)
        case "length" | "root":
            size = subject.size.raised(0.5) if use.action == "root" else subject.size
            return subject._replace(kind="number", size=size, item=None, is_raw=False)
        case "logarithm":
            return logarithm(subject)
        case "power" if use.subject and len(use.rest) == 1:
            return calculated("**", use.subject, use.rest[0], known)
        case "pass" | "search" | "bisect":
            return of_size(LINEAR, subject)._replace(part_of=subject.part_of)
        case "least" | "most" if use.rest:
            every = [subject, *map(known.value, use.rest)]
            least = min(every, key=lambda each: each.size)
            return (least if use.action == "least" else joined(every))._replace(one_of=None)
        case "least" | "most":
            return item_of(subject)
        case "lookup" | "put" if use.subject and use.rest:
            return looked_up(use.subject, use.rest[0], known)
    return None


def _collection(call: m.Call, use: LibraryCall, subject: Estimate, known: Inference) -> Estimate:
    """What a library call gives, if it makes a collection or takes something from one."""
    kind = use.gives or subject.kind
    match use.action:
        case "read":
            read = Estimate(use.gives or "text", LINEAR, frozenset({call}), part_of=call)
            return read._replace(is_raw=use.gives != "number")
        case "digits":
            return _as_text(subject)._replace(kind="text")
        case "divide":
            return FIXED._replace(kind="list", item=as_number(subject))
        case "range" if use.subject:
            return _counted(use.subject, use.rest, known)
        case "allocate":
            return _slots(use, known)
        case "view" | "pairs" | "sort" | "fill" | "copy":
            return _same_items(call, use, subject, known)._replace(kind=kind)
        case "repeat" if use.rest:
            return known.value(use.rest[0])._replace(kind="text")
        case "apply" | "join" if use.rest:
            return known.value(use.rest[0])._replace(kind=kind, item=_converted(use, known))
        case "orderings" | "choices" | "product":
            return _arrangements(call, use, known)
        case "slice":
            return _sliced(subject, m.Slice(*use.rest[:2]), known)
        case "window" if use.rest:
            size = min(subject.size, known.value(use.rest[-1]).size)
            return subject._replace(size=size, is_raw=False)
        case "take" | "pull" | "shift" | "lookup":
            return item_of(subject)._replace(one_of=next(iter(loops_running(call)), None))
    return ANYTHING


def _as_text(value: Estimate) -> Estimate:
    return logarithm(value) if value.kind == "number" else value


def _counted(first: m.Node, rest: list[m.Node], known: Inference) -> Estimate:
    start, stop = (first, rest[0]) if rest else (None, first)
    index = joined((known.value(start), known.value(stop)))._replace(kind="number")
    is_rising = len(rest) < 2 or not isinstance(rest[1], m.Operator)
    return distance(start, stop, known, is_rising=is_rising)._replace(kind="stream", item=index)


def _slots(use: LibraryCall, known: Inference) -> Estimate:
    lengths = use.subject.items if isinstance(use.subject, m.Collection) else [use.subject]
    value = None
    for length in reversed(lengths[:4]):
        value = known.value(length)._replace(kind="list", item=value, is_raw=False)
    return value or FIXED


def _same_items(call: m.Call, use: LibraryCall, subject: Estimate, known: Inference) -> Estimate:
    if _is_factory(use.subject, known):
        return FIXED
    match use.action, use.rest:
        case "pairs", [_, *_]:
            return subject._replace(item=None)
        case "fill", [filler, *_]:
            return subject._replace(item=known.value(filler)._replace(size=LINEAR))
        case "copy", [*_, m.Function() as mapper] if last_name(call.callee) != "filter":
            return subject._replace(item=known.ask(_returned, mapper, ANYTHING))
        case "copy", others if "text" not in (subject.kind, use.gives):
            return joined((subject, *map(known.value, others[:3])))
    return subject._replace(is_raw=subject.is_raw and use.action != "sort")


def _is_factory(node: m.Node | None, known: Inference) -> bool:
    """The `list` of `defaultdict(list)`."""
    if isinstance(node, m.Name) and node.name in known.library.functions:
        return not known.code.names.bindings(node)
    return isinstance(node, (m.Function, m.Lambda))


def _converted(use: LibraryCall, known: Inference) -> Estimate | None:
    table = known.library.functions
    found = table.get(known.code.names.qualified(use.subject)) if use.subject else None
    if found and found.action == "number":
        return item_of(known.value(use.rest[0]))._replace(kind="number")
    return None


def _arrangements(call: m.Call, use: LibraryCall, known: Inference) -> Estimate:
    pool = known.value(use.subject)
    if use.action != "product":
        count = use.rest[0] if use.rest else known.code.option(call, "r")
        return _drawn(pool, count, known, is_ordered=use.action == "orderings")
    for each in map(known.value, use.rest):
        pool = joined((pool, each))._replace(size=pool.size.times(each.size))
    if any(map(is_spread, call.arguments)) and pool.size != CONSTANT:
        return Estimate("stream", EXPONENTIAL)
    return _drawn(pool, known.code.option(call, "repeat"), known, is_ordered=False)


def _drawn(pool: Estimate, count: m.Node | None, known: Inference, *, is_ordered: bool) -> Estimate:
    if count is None:
        is_all = is_ordered and pool.size != CONSTANT
        size, item = (FACTORIAL, pool) if is_all else (pool.size, FIXED)
    elif known.value(count).size == CONSTANT:
        size, item = pool.size.raised(max(1, literal(count, known) or 2)), FIXED
    else:
        size, item = FACTORIAL if is_ordered else EXPONENTIAL, known.value(count)
    group = item._replace(kind="list", item=None)
    return Estimate("stream", size, pool.sources | item.sources, group)


VALUE_OF: dict[type[m.Node], Callable[[Any, Inference], Estimate]] = {
    m.Name: _of_name,
    m.Literal: _of_literal,
    m.Call: _of_call,
    m.Member: _of_member,
    m.Index: _of_index,
    m.Operator: _of_operator,
    m.Collection: _of_collection,
    m.Template: _of_template,
    m.Assign: _of_assignment,
    m.Conditional: lambda node, known: joined(map(known.value, (node.then, node.otherwise))),
    m.Logical: lambda node, known: joined(map(known.value, node.operands[:4])),
    **dict.fromkeys((m.Await, m.Entry), lambda node, known: known.value(node.value)),
    **dict.fromkeys((m.Compare, m.Function, m.Lambda), lambda _node, _known: FIXED),
}
