"""Note the arguments of calls that can do harm."""

from collections.abc import Sequence

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code, last_name, written
from aigi_analyzers.facts.taint.commands import note_program
from aigi_analyzers.facts.taint.sniffing import note_sniffed
from aigi_analyzers.facts.taint.walk import Walk
from aigi_analyzers.knowledge.tables.security import EVERY_ARGUMENT, OWNER, Sink
from aigi_analyzers.summaries.flow import Strand, Strands, Value
from aigi_analyzers.summaries.strands import names_secret, united

_SLOW_HASHES = frozenset("hashpw checkpw pbkdf2_hmac pbkdf2 pbkdf2Sync scrypt scryptSync".split())


def note_sinks(
    walk: Walk,
    call: m.Call,
    sinks: Sequence[Sink],
    owner: Value,
    given: list[Value],
    named: list[Value],
) -> None:
    label = written(call)
    seen: set[tuple[str, int]] = set()
    for sink in sinks:
        if (sink.hazard, sink.position) in seen or not _applies(sink, call, walk.code):
            continue
        strands = _taken(walk, sink, call, owner, given, named)
        if strands is None:
            continue
        if sink.hazard == "program":
            note_program(walk, call, strands)
            continue
        if sink.is_sniffed:
            note_sniffed(walk, call, strands)
            continue
        if sink.hazard == "digest":
            if call.unit in walk.code.fact(_slow_hashers):
                continue
            strands = (*strands, *_named_secrets(walk, call))
        if any(hazard == sink.hazard for hazard, _ in seen):
            earlier = walk.frame.uses.get((call, sink.hazard))
            strands = united([earlier.strands if earlier else (), strands])
        seen.add((sink.hazard, sink.position))
        walk.use(sink.hazard, call, strands, label, "vague" if sink.is_vague else "sure")


def is_on(option: m.Node | None) -> bool:
    return option is not None and not (isinstance(option, m.Literal) and not option.value)


def _applies(sink: Sink, call: m.Call, code: Code) -> bool:
    if sink.option and not is_on(code.option(call, sink.option)):
        return False
    if sink.hazard == "nosql" and not isinstance(call.callee, m.Member):
        return False
    if sink.needs:
        parts = (part for each in call.children[2:] for part in code.module.subtree(each))
        return any(isinstance(p, m.Literal) and sink.needs in str(p.value) for p in parts)
    for entry in call.keywords:
        if last_name(entry.key) in sink.unless or code.names.qualified(entry.value) in sink.unless:
            return False
    for argument in call.arguments[1:]:
        options = argument.items if isinstance(argument, m.Collection) else []
        names = [last_name(each.key) for each in options if isinstance(each, m.Entry)]
        if any(name in sink.unless for name in (code.names.qualified(argument), *names)):
            return False
    return True


def _taken(
    walk: Walk, sink: Sink, call: m.Call, owner: Value, given: list[Value], named: list[Value]
) -> Strands | None:
    if sink.position == OWNER:
        return owner.strands
    if sink.position == EVERY_ARGUMENT:
        return united(each.strands for each in (*given, *named))
    keywords = sink.keywords.split()
    for entry, value in zip(call.keywords, named, strict=True):
        if last_name(entry.key) in keywords:
            return walk.select(value, last_name(entry.key)).strands
    if sink.position >= len(given) or isinstance(call.arguments[sink.position], m.Function):
        return None
    strands = given[sink.position].strands
    if sink.hazard == "fields":
        is_spread = isinstance(call.arguments[sink.position], m.Operator)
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
    calls = code.module.every(m.Call)
    return {call.unit for call in calls if last_name(call.callee) in _SLOW_HASHES}


def _named_secrets(walk: Walk, call: m.Call) -> Strands:
    parts = (part for each in call.arguments[:1] for part in walk.code.module.subtree(each))
    names = (part.name for part in parts if isinstance(part, m.Name) and names_secret(part.name))
    return tuple(Strand("unknown", secret=name) for name in names)
