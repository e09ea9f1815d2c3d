"""Literals, operators and assignments."""

from aigi_analyzers.project.reach import containers
from aigi_analyzers.project.reach.arithmetic import binary, text_of, unary
from aigi_analyzers.project.reach.conditions import continued
from aigi_analyzers.project.reach.maps import merge
from aigi_analyzers.project.reach.reflection import is_of_type
from aigi_analyzers.project.reach.run import Run, Steps
from aigi_analyzers.project.reach.scopes import Frame
from aigi_analyzers.project.reach.targets import assign, read
from aigi_analyzers.project.reach.values import (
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
from aigi_analyzers.summaries.paths import Sketch


def _collection(run: Run, sketch: Sketch, frame: Frame) -> Value:
    _, kind, parts = sketch
    if kind == "map":
        made = Table(is_object=run.semantics.maps_are_objects)
        for part in parts:
            values = [run.value(each, frame) for each in part[1:] if part[0] in ("entry", "spread")]
            if len(values) == 2:
                containers.fill(made, *values)
            else:
                merge(run, made, values[0] if values else UNKNOWN)
        return made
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


def _template(run: Run, sketch: Sketch, frame: Frame) -> Value:
    parts = [text_of(run, run.value(each, frame)) for each in sketch[1]]
    outline = constant("".join(each if isinstance(each, str) else "?" for each in parts))
    if not sketch[2] or not isinstance(outline, str):
        return TEXT
    return outline if all(isinstance(e, str) for e in parts) else Unknown("str", 0.95, outline)


def _operator(run: Run, sketch: Sketch, frame: Frame) -> Value:
    match sketch[1], *[run.value(each, frame) for each in sketch[2]]:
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
    for part in sketch[1]:
        run.value(part, frame)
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
