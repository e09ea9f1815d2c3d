"""The calls where a value can do harm, with the origin of what they are given."""

from collections.abc import Iterator

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code, written
from aigi_analyzers.facts.origins import Origin, Origins, Trust
from aigi_analyzers.knowledge.tables.security import Hazard


def flows_into(hazard: Hazard, code: Code) -> Iterator[tuple[m.Call, Origin]]:
    origins = Origins(code, hazard)
    for call in _sinks(hazard, code):
        given = [*call.arguments, *(entry.value for entry in call.keywords)]
        if given:
            yield call, origins.of(given[0])


def is_fixed_throughout(statement: m.Node, hazard: Hazard, code: Code) -> bool:
    """Whether a statement builds strings or calls sinks, and gives them only harmless values."""
    origins, parts = Origins(code, hazard), code.module.subtree(statement)
    values: list[m.Node] = [part for part in parts if isinstance(part, m.Template)]
    values += [
        c.arguments[0] for c in _sinks(hazard, code) if statement.contains(c) and c.arguments
    ]
    return bool(values) and not any(origins.of(value).trust for value in values)


def whence(origin: Origin) -> str:
    """The least trusted part of a value, in words."""
    name = f"`{written(origin.entry)}`" if origin.entry else "a value"
    if origin.trust is Trust.OUTSIDE:
        return f"outside input {name}"
    return f"the parameter {name}" if origin.trust is Trust.PARAMETER else name


def _sinks(hazard: Hazard, code: Code) -> Iterator[m.Call]:
    for sink in code.knowledge.security.sinks:
        for call in code.calls_to(sink.calls) if sink.hazard == hazard else ():
            if sink.option is None or _is_on(code.option(call, sink.option)):
                yield call


def _is_on(option: m.Node | None) -> bool:
    return option is not None and not (isinstance(option, m.Literal) and not option.value)
