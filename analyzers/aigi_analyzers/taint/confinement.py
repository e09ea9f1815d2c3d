"""What may hold a value in check at a sink, though no guard stands on its own way."""

from msgspec.structs import replace

from aigi_analyzers.ir import model as m
from aigi_analyzers.regexes import regex
from aigi_analyzers.semantic.code import Code, last_name, written
from aigi_analyzers.taint.labels import QUESTIONED
from aigi_analyzers.taint.routes import handler_around, registrations
from aigi_analyzers.taint.summary import Labels, TaintLabel

_LOOKUPS = ("get", "has", "includes")
_REWRITES = regex(r"(?i)normali[sz]e|saniti[sz]e|clean|escape|safe|validate")
_OWNER = regex(
    r"(?i)(?:user|owner|profile|account|tenant|org(?:ani[sz]ation)?|team|workspace|author"
    r"|created_?by)(?:_?id)?"
)
_ADMITS = regex(r"(?i)token|otp|code|pass|secret|key|hash|pin$")
_BY_ID = regex(r"(?i)by_?id")
_MOST_USES = 50


def past_middleware(labels: Labels, sink: m.Call, code: Code) -> Labels:
    """Middleware that deals with a field by its name may have refused or rewritten it."""
    gates, named = code.fact(_gates), code.fact(_named_to_middleware)
    if not (gates or named):
        return labels
    handler = handler_around(sink, code)
    fields = {field for field, gate in gates.items() if gate is not sink.unit}
    # A handler that a factory makes may be on any of the file's routes.
    fields.update(field for call, field in named if handler is None or call is handler.call)
    return tuple(_questioned(each) if _field(each) in fields else each for each in labels)


def within_own_records(labels: Labels, sink: m.Call, code: Code) -> Labels:
    """Beside an owner whom the sender cannot choose, an operator picks only among their records."""
    given = code.names.value(sink.arguments[0]) if sink.arguments else None
    items = given.items if isinstance(given, m.Collection) else []
    entries = {last_name(each.key): each.value for each in items if isinstance(each, m.Entry)}
    chosen = {each.under[0] for each in labels if each.under and each.root == "remote"}
    if not any(map(_OWNER.fullmatch, entries.keys() - chosen)):
        return labels
    held = {
        key
        for key, value in entries.items()
        if not (_OWNER.fullmatch(key) or _ADMITS.search(key) or _is_used_alone(value, code))
    }
    return tuple(_questioned(e) if held.intersection(e.under[:1]) else e for e in labels)


def _is_used_alone(value: m.Node, code: Code) -> bool:
    """The filter only asks whose it is, and a later call finds a record by the value alone."""
    uses = code.uses(value)[:_MOST_USES] if isinstance(value, m.Name) else []
    takers = (each.parent for each in uses if each.order > value.order)
    return any(isinstance(e, m.Call) and _BY_ID.search(last_name(e.callee)) for e in takers)


def _gates(code: Code) -> dict[str, m.Function]:
    """What the file's middleware looks up before it lets a request go on, by the field's name."""
    calls = code.module.every(m.Call)
    gates = {e.unit for e in calls if not e.arguments and written(e.callee) == "next"}
    lookups = (e for e in calls if e.unit in gates and last_name(e.callee) in _LOOKUPS)
    return {last_name(key): call.unit for call in lookups for key in call.arguments[:1]}


def _named_to_middleware(code: Code) -> list[tuple[m.Call, str]]:
    """Each route with a step such as `sanitise("name")`, and that name."""
    return [
        (route, name)
        for route in registrations(code)
        for step in route.arguments[1:-1]
        if isinstance(step, m.Call) and _REWRITES.search(last_name(step.callee))
        for name in filter(None, map(code.names.text, step.arguments))
    ]


def _field(label: TaintLabel) -> str:
    return label.path[-1] if label.path else label.name.rpartition(".")[2]


def _questioned(label: TaintLabel) -> TaintLabel:
    return replace(label, cleared=label.cleared | {QUESTIONED})
