"""Literals, operators and assignments."""

from collections.abc import Sequence

from aigi_analyzers.test_reach.interpreter.library.maps import merge
from aigi_analyzers.test_reach.interpreter.operations import containers
from aigi_analyzers.test_reach.interpreter.operations.arithmetic import binary, text_of, unary
from aigi_analyzers.test_reach.interpreter.operations.reflection import is_of_type
from aigi_analyzers.test_reach.interpreter.operations.targets import assign
from aigi_analyzers.test_reach.interpreter.operations.variables import read
from aigi_analyzers.test_reach.interpreter.state.run import Run, Steps
from aigi_analyzers.test_reach.interpreter.state.scopes import Frame
from aigi_analyzers.test_reach.interpreter.state.values import (
    TEXT,
    UNKNOWN,
    Row,
    Table,
    Unknown,
    Value,
    constant,
    likely,
    row,
)
from aigi_analyzers.test_reach.interpreter.steps.conditions import continued
from aigi_analyzers.test_reach.summary import Sketch


def _collection(run: Run, sketch: Sketch, frame: Frame) -> Value:
    _, kind, parts = sketch
    if kind == "map":
        return _map(run, parts, frame)
    items: list[Value] = []
    is_open = False
    for part in parts:
        if part[0] == "spread":
            more = containers.items_of(run, run.value(part[1], frame))
            items, is_open = [*items, *more.items], is_open or more.is_open
        else:
            items.append(run.value(part, frame))
    if kind == "set":
        return containers.table([(each, each) for each in items], kind, is_open)
    return row(items, kind, is_open)


def _map(run: Run, parts: Sequence[Sketch], frame: Frame) -> Table:
    made = Table(is_object=run.semantics.maps_are_objects)
    for part in parts:
        values = entry_values(run, part, frame)
        if len(values) == 2:
            containers.fill(made, *values)
        else:
            merge(run, made, values[0] if values else UNKNOWN)
    return made


def entry_values(run: Run, part: Sketch, frame: Frame) -> list[Value]:
    """A key and its value, or the one value that is spread, or nothing that is known."""
    return run.values(part[1:], frame) if part[0] in ("entry", "spread") else []


def _template(run: Run, sketch: Sketch, frame: Frame) -> Value:
    parts = [text_of(run, run.value(each, frame)) for each in sketch[1]]
    outline = constant("".join(each if isinstance(each, str) else "?" for each in parts))
    if not sketch[2] or not isinstance(outline, str):
        return TEXT
    return outline if all(isinstance(e, str) for e in parts) else Unknown("str", 0.95, outline)


def _operator(run: Run, sketch: Sketch, frame: Frame) -> Value:
    match sketch[1], *run.values(sketch[2], frame):
        case [symbol, value]:
            return unary(run, symbol, value)
        case ["instanceof", value, kind]:
            return likely(is_of_type(run, value, kind))
        case ["in", key, owner]:
            return likely(containers.contains(run, owner, key))
        case [symbol, left, right]:
            return binary(run, symbol, left, right)
    return UNKNOWN


def _assign(run: Run, sketch: Sketch, frame: Frame) -> Value:
    _, targets, written, operator = sketch
    if operator == "=":
        value = run.value(written, frame)
    elif operator in ("and", "or", "??"):
        value = continued(run, operator, run.value(targets[0], frame), written, frame)
    else:
        old = run.value(targets[0], frame)
        value = binary(run, operator, old, run.value(written, frame))
        if isinstance(old, Row) and isinstance(value, Row) and old.kind == "list":
            containers.refill(run, old, *value.contents)
            value = old
    for target in targets if run.live else ():
        assign(run, target, value, frame)
    return value


def _opaque(run: Run, sketch: Sketch, frame: Frame) -> Value:
    run.values(sketch[1], frame)
    return UNKNOWN


def _within(run: Run, sketch: Sketch, frame: Frame) -> Value:
    """A part of a collection or a pattern that stands where none is expected, as in markup."""
    return _opaque(run, ("opaque", sketch[1:]), frame)


STEPS: Steps = {
    "value": lambda _, sketch, __: sketch[1],
    **dict.fromkeys(("name", "outer"), lambda run, sketch, frame: read(run, sketch[1], frame)),
    **dict.fromkeys(("entry", "spread", "default"), _within),
    "await": lambda run, sketch, frame: run.value(sketch[1], frame),
    "script": lambda _, __, frame: (
        frame.is_script or (frame.function is not None and not frame.place[1])
    ),
    "collection": _collection,
    "template": _template,
    "operator": _operator,
    "assign": _assign,
    "opaque": _opaque,
}
