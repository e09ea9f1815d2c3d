"""Note the arguments of calls that can do harm."""

from collections.abc import Iterator, Sequence

from aigi_analyzers.ir import model as m
from aigi_analyzers.knowledge.tables.security import EVERY_ARGUMENT, OWNER, Hazard, Sink
from aigi_analyzers.semantic.code import Code, last_name, written
from aigi_analyzers.taint.commands import note_program
from aigi_analyzers.taint.entities import loads_entities
from aigi_analyzers.taint.labels import names_secret, united
from aigi_analyzers.taint.sniffing import note_sniffed
from aigi_analyzers.taint.summary import Strand, Strands
from aigi_analyzers.taint.walk import Operands, Walk

_MOST_MAKERS = 5


def note_sinks(walk: Walk, call: m.Call, sinks: Sequence[Sink], operands: Operands) -> None:
    """Of two sinks for one hazard and argument, the first counts."""
    seen: dict[Hazard, set[int]] = {}
    for sink in sinks:
        if sink.position in seen.get(sink.hazard, ()) or not _applies(sink, call, walk.code):
            continue
        strands = _taken(walk, sink, call, operands)
        if strands is None:
            continue
        if sink.hazard == "program":
            note_program(walk, call, strands)
        elif sink.is_sniffed:
            note_sniffed(walk, call, strands)
        elif sink.hazard != "digest" or call.unit not in walk.code.fact(_slow_hashers):
            _note(walk, call, sink, strands, adds=sink.hazard in seen)
            seen.setdefault(sink.hazard, set()).add(sink.position)


def _note(walk: Walk, call: m.Call, sink: Sink, strands: Strands, *, adds: bool) -> None:
    if sink.hazard == "digest":
        strands = (*strands, *_named_secrets(walk, call))
    if adds:
        earlier = walk.frame.uses.get((call, sink.hazard))
        strands = united([earlier.strands if earlier else (), strands])
    walk.use(sink.hazard, call, strands, written(call), "vague" if sink.is_vague else "sure")


def _is_on(option: m.Node | None) -> bool:
    return option is not None and not (isinstance(option, m.Literal) and not option.value)


def _applies(sink: Sink, call: m.Call, code: Code) -> bool:
    if sink.option and not _is_on(code.option(call, sink.option)):
        return False
    if sink.hazard == "nosql" and not isinstance(call.callee, m.Member):
        return False
    if sink.unless_on and any(name in sink.unless_on for name in _makers_of(call, code)):
        return False
    if sink.hazard == "xml" and not sink.option:
        return code.fact(loads_entities)
    if sink.needs:
        parts = (part for each in call.children[2:] for part in code.module.subtree(each))
        return any(isinstance(p, m.Literal) and sink.needs in str(p.value) for p in parts)
    return not (sink.unless and any(name in sink.unless for name in _options_of(call, code)))


def _makers_of(call: m.Call, code: Code) -> Iterator[str]:
    """The calls and types that a call's object and its first argument come from."""
    for node in (*call.callee.children[:1], *call.arguments[:1]):
        for _ in range(_MOST_MAKERS):
            value = code.names.value(node)
            yield code.names.qualified(value).removesuffix("()")
            if not (isinstance(value, m.Call) and value.constructs and value.arguments):
                break
            node = value.arguments[0]


def _options_of(call: m.Call, code: Code) -> Iterator[str]:
    """The names of the further arguments, and of their values."""
    for entry in call.keywords:
        yield from (last_name(entry.key), code.names.qualified(entry.value))
    for argument in call.arguments[1:]:
        yield code.names.qualified(argument)
        options = argument.items if isinstance(argument, m.Collection) else []
        yield from (last_name(each.key) for each in options if isinstance(each, m.Entry))


def _taken(walk: Walk, sink: Sink, call: m.Call, operands: Operands) -> Strands | None:
    given, named = operands.given, operands.named
    if sink.position == OWNER:
        return operands.owner.strands
    if sink.position == EVERY_ARGUMENT:
        return united(each.strands for each in (*given, *named))
    keywords = frozenset(sink.keywords.split())
    for entry, value in zip(call.keywords, named, strict=True):
        if last_name(entry.key) in keywords:
            return walk.select(value, last_name(entry.key)).strands
    if sink.position >= len(given) or isinstance(call.arguments[sink.position], m.Function):
        return None
    return _counting(sink, call.arguments[sink.position], given[sink.position].strands, keywords)


def _counting(
    sink: Sink, argument: m.Node, strands: Strands, keywords: frozenset[str]
) -> Strands | None:
    if sink.hazard == "fields":
        is_spread = isinstance(argument, m.Operator)
        return strands if is_spread or not sink.is_vague else None
    if sink.hazard in ("nosql", "response", "digest"):
        return strands
    # Of an object of options, only the named one counts.
    return tuple(
        each._replace(under=())
        for each in strands
        if not each.under or each.under[0] in keywords or not each.under[0].isidentifier()
    )


def _slow_hashers(code: Code) -> set[m.Function]:
    """In these a fast hash only brings a long password down to size."""
    calls, slow = code.module.every(m.Call), code.knowledge.security.protections.slow_hashes
    return {call.unit for call in calls if last_name(call.callee) in slow}


def _named_secrets(walk: Walk, call: m.Call) -> Strands:
    parts = (part for each in call.arguments[:1] for part in walk.code.module.subtree(each))
    names = (part.name for part in parts if isinstance(part, m.Name) and names_secret(part.name))
    return tuple(Strand("unknown", secret=name) for name in names)
