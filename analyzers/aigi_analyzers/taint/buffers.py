"""Calls that write into a variable: builders of text, and arguments that are there to be filled."""

from aigi_analyzers.ir import model as m
from aigi_analyzers.knowledge.tables.security import Filler
from aigi_analyzers.taint.assignments import bind
from aigi_analyzers.taint.labels import FIXED, either, spliced
from aigi_analyzers.taint.summary import Value
from aigi_analyzers.taint.text import JOINED, built
from aigi_analyzers.taint.texts import is_statement
from aigi_analyzers.taint.walk import Operands, Walk, path_of


def appended(walk: Walk, call: m.Call, builder: m.Node, parts: list[Value]) -> Value:
    """`a.append(b).append(c)` leaves all three in `a`."""
    value = spliced(parts, walk.mark(call, JOINED))
    if any(each.strands for each in parts[1:]) and is_statement(value.text):
        earlier = len(parts[0].strands)
        walk.use("sql", call, value.strands[earlier:] or value.strands, "", "draft")
    while isinstance(builder, m.Call) and isinstance(method := builder.callee, m.Member):
        if walk.methods.get(method.name) != "appends":
            break
        builder = method.owner
    if isinstance(builder, (m.Name, m.Member)) and path_of(builder):
        bind(walk, builder, value)
    return value


def fill(walk: Walk, call: m.Call, filler: Filler, operands: Operands, read: Value | None) -> None:
    """`read` is the input that the call takes, if it takes any."""
    called, given = walk.code.called(call), operands.given
    # A library's name reads as a variable, and is no data.
    is_object = called.startswith("<") or "(" in called
    if filler.position >= len(given):
        return
    others = given[: filler.position] + given[filler.position + 1 :]
    sources = [read or (operands.owner if is_object else FIXED), *others]
    content = either([each for each in sources if each != FIXED] or [FIXED])
    _write(walk, call.arguments[filler.position], given[filler.position], content)


def _write(walk: Walk, argument: m.Node, held: Value, content: Value) -> None:
    """At an offset, as in `buffer + used`, what was there stays."""
    target, appends = argument, False
    while isinstance(target, (m.Operator, m.Opaque)) and target.children:
        appends = appends or isinstance(target, m.Operator)
        target = target.children[0]
    if isinstance(target, (m.Name, m.Member, m.Index)):
        call = argument.parent or argument
        bind(walk, target, built(walk, call, [held, content]) if appends else content)
