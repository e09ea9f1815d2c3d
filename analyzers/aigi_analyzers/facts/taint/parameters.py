"""What a function is given: a request, parts of one, or whatever its callers pass."""

from collections.abc import Sequence

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import last_name
from aigi_analyzers.facts.routes import handlers_in
from aigi_analyzers.facts.taint.assignments import bind
from aigi_analyzers.facts.taint.frameworks import by_convention, from_framework
from aigi_analyzers.facts.taint.walk import Walk
from aigi_analyzers.summaries.flow import Formal, Strand, Value
from aigi_analyzers.summaries.strands import (
    UNKNOWN,
    either,
    names_secret,
)

_REST = ("args", "kwargs")


def bind_parameters(
    walk: Walk, unit: m.Function, handed: Sequence[Value] | None
) -> tuple[Formal, ...]:
    code, formals = walk.code, []
    handler = code.fact(handlers_in).get(unit)
    listed = [each for each in unit.parameters if not code.names.is_receiver(each.target)]
    for number, parameter in enumerate(listed):
        target = parameter.target
        plain = target.target if isinstance(target, m.Default) else target
        name = last_name(plain.operands[0] if isinstance(plain, m.Operator) else plain)
        is_harmless = parameter.annotation in walk.security.checks.harmless_types
        formals.append(Formal(name, is_harmless, isinstance(plain, m.Operator) or name in _REST))
        value = from_framework(walk, listed, number, name, handler)
        if value is None and handed is not None:
            value = handed[number] if number < len(handed) else UNKNOWN
        elif value is None:
            value = _from_callers(walk, parameter, number, name)
            walk.frame.watched.update({name: value.strands[0]} if type(plain) is m.Name else {})
        value = either([value, *by_convention(walk, parameter, name, handler)])
        if isinstance(target, m.Name):
            walk.scopes.assign(name, value)
        else:
            bind(walk, target, value)
    return tuple(formals)


def _from_callers(walk: Walk, parameter: m.Parameter, number: int, name: str) -> Value:
    label = f"`{name}`" if name else "an object"
    mark = walk.mark(parameter, f"{label} is a parameter of `{parameter.unit.name}`")
    secret = name if names_secret(name) else ""
    return Value((Strand("parameter", name, walk.frame.key, number, secret=secret, marks=(mark,)),))
