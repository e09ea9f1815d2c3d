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
