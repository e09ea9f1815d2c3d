"""What a function is given: a request, parts of one, or whatever its callers pass."""

from collections.abc import Sequence

from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import last_name
from aigi_analyzers.taint.assignments import bind
from aigi_analyzers.taint.frameworks import by_convention, from_framework
from aigi_analyzers.taint.labels import UNKNOWN, either, names_secret
from aigi_analyzers.taint.routes import handlers_in
from aigi_analyzers.taint.summary import Formal, Strand, Value
from aigi_analyzers.taint.walk import Walk

_REST = ("args", "kwargs")


def bind_parameters(
    walk: Walk, unit: m.Function, handed: Sequence[Value] | None
) -> tuple[Formal, ...]:
    code, formals = walk.code, []
    handler = code.fact(handlers_in).get(unit)
    listed = [each for each in unit.parameters if not code.names.is_receiver(each.target)]
    for number, parameter in enumerate(listed):
        formals.append(formal := _formal(walk, parameter))
        given = from_framework(walk, listed, number, formal.name, handler)
        if given is None and handed is not None:
            given = handed[number] if number < len(handed) else UNKNOWN
        value = given or _from_callers(walk, parameter, number, formal.name)
        value = either([value, *by_convention(walk, parameter, formal.name, handler)])
        if isinstance(parameter.target, m.Name):
            walk.scopes.assign(formal.name, value)
        else:
            bind(walk, parameter.target, value)
    return tuple(formals)


def _formal(walk: Walk, parameter: m.Parameter) -> Formal:
    plain = _without_default(parameter)
    name = last_name(plain.operands[0] if isinstance(plain, m.Operator) else plain)
    is_harmless = parameter.annotation in walk.security.checks.harmless_types
    return Formal(name, is_harmless, isinstance(plain, m.Operator) or name in _REST)


def _without_default(parameter: m.Parameter) -> m.Node:
    return parameter.target.target if isinstance(parameter.target, m.Default) else parameter.target


def _from_callers(walk: Walk, parameter: m.Parameter, number: int, name: str) -> Value:
    label = f"`{name}`" if name else "an object"
    mark = walk.mark(parameter, f"{label} is a parameter of `{parameter.unit.name}`")
    secret = name if names_secret(name) else ""
    strand = Strand("parameter", name, walk.frame.key, number, secret=secret, marks=(mark,))
    if type(_without_default(parameter)) is m.Name:
        walk.frame.watched[name] = strand
    return Value((strand,))
