"""Whether a source's XML parsers load the entities that a document names."""

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code, last_name
from aigi_analyzers.facts.settings import matching


def loads_entities(code: Code) -> bool:
    """Judged for the whole source: a parser is often set up in one function and used in another."""
    protections = code.knowledge.security.protections
    if not (
        code.calls_to(protections.entity_loaders) or any(matching(protections.entities_on, code))
    ):
        return False
    return not any(_shuts_out(call, code) for call in code.module.every(m.Call))


def _shuts_out(call: m.Call, code: Code) -> bool:
    guards = code.knowledge.security.protections.entity_guards
    if len(call.arguments) != 2:
        return last_name(call.callee) in guards
    feature, given = call.arguments
    name = (code.names.text(feature) or last_name(feature)).rpartition("/")[2]
    value = code.names.value(given)
    written = value.value if isinstance(value, m.Literal) else last_name(value).lower()
    return name in guards and str(written).lower() == guards[name]
