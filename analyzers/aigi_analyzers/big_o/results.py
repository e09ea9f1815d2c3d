"""The values that calls give."""

from aigi_analyzers.big_o.inference import ANYTHING, Inference, Value, joined
from aigi_analyzers.big_o.measures import measure_of
from aigi_analyzers.big_o.sequences import returned, sequence_of
from aigi_analyzers.ir import model as m


def result_of(call: m.Call, known: Inference) -> Value:
    if use := known.callees.uses.get(call):
        return measure_of(use, known) or sequence_of(call, use, known)
    function = known.callees.targets.get(call) or known.code.names.value(call.callee)
    if isinstance(function, (m.Lambda, m.Function)):
        return _seen_from(call, function, known)
    return _unknown_from([call.callee, *call.arguments], known)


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
