"""Assigning to a name, a member, an item or a pattern."""

from collections.abc import Sequence

from aigi_analyzers.test_reach.interpreter.operations.classes import has_member
from aigi_analyzers.test_reach.interpreter.operations.containers import items_of
from aigi_analyzers.test_reach.interpreter.operations.indexing import set_item
from aigi_analyzers.test_reach.interpreter.operations.members import member
from aigi_analyzers.test_reach.interpreter.operations.setting import set_member
from aigi_analyzers.test_reach.interpreter.operations.variables import holder_of
from aigi_analyzers.test_reach.interpreter.state.run import Run
from aigi_analyzers.test_reach.interpreter.state.scopes import Frame
from aigi_analyzers.test_reach.interpreter.state.values import (
    TEXT,
    UNKNOWN,
    UNLIKELY_ERROR,
    Foreign,
    Value,
    row,
)
from aigi_analyzers.test_reach.summary import Sketch


def assign(run: Run, target: Sketch, value: Value, frame: Frame) -> None:
    match target:
        case ("name", name):
            run.put(frame.cells, name, _as_held(run, name, value))
        case ("outer", name):
            _set_outer(run, name, _as_held(run, name, value), frame)
        case ("member", owner, name, _):
            set_member(run, run.value(owner, frame), name, value)
        case ("index", owner, key, _):
            _set_at(run, owner, key, value, frame)
        case ("slice", owner, *_):
            set_item(run, run.value(owner, frame), UNKNOWN, value)
        case ("default", inner, default):
            assign(run, inner, run.value(default, frame) if value is None else value, frame)
        case ("collection", "map", parts):
            _take_apart(run, parts, value, frame)
        case ("collection", _, parts):
            _unpack(run, parts, value, frame)


def _set_at(run: Run, owner: Sketch, key: Sketch, value: Value, frame: Frame) -> None:
    held = run.value(owner, frame)
    set_item(run, held, run.value(key, frame), value)
    if isinstance(held, str) and run.has_characters:
        replace_in(run, owner, TEXT, frame)


def replace_in(run: Run, written: Sketch, value: Value, frame: Frame) -> None:
    """Set what an expression was read from."""
    assign(run, ("outer", written[1]) if written[0] == "name" else written, value, frame)


def _as_held(run: Run, name: str, value: Value) -> Value:
    is_vague = value is UNKNOWN or (isinstance(value, Foreign) and value.is_plain)
    return UNLIKELY_ERROR if is_vague and name in run.semantics.error_names else value


def _set_outer(run: Run, name: str, value: Value, frame: Frame) -> None:
    if holder := holder_of(name, frame):
        run.put(holder.cells, name, value)
    elif run.is_typed and has_member(frame.receiver, name):
        set_member(run, frame.receiver, name, value)
    else:
        homes = run.files.linked(frame.place[0], name) if run.files.is_packaged else []
        run.put([*homes, frame.file][0].cells, name, value)


def _take_apart(run: Run, parts: Sequence[Sketch], value: Value, frame: Frame) -> None:
    for part in parts:
        key = run.value(part[1], frame) if part[0] == "entry" else None
        found = member(run, value, key) if isinstance(key, str) else UNKNOWN
        if part[0] in ("entry", "spread"):
            assign(run, part[-1], found, frame)


def _unpack(run: Run, parts: Sequence[Sketch], value: Value, frame: Frame) -> None:
    items, is_open = items_of(run, value)
    rest = list(items)
    is_lenient = run.semantics.has_undefined
    if not (is_lenient or is_open or _fits(parts, len(items))):
        run.fail("value")
    missing = None if is_lenient and not is_open else UNKNOWN
    for index, part in enumerate(parts):
        if part[0] == "spread":
            count = max(0, len(rest) - (len(parts) - index - 1))
            assign(run, part[1], row(rest[:count], is_open=is_open), frame)
            del rest[:count]
        else:
            assign(run, part, rest.pop(0) if rest else missing, frame)


def _fits(parts: Sequence[Sketch], count: int) -> bool:
    return count == len(parts) or any(part[0] == "spread" for part in parts)
