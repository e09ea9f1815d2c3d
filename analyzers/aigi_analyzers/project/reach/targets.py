"""Reading and binding variables: names, patterns and parameters."""

from collections.abc import Sequence

from aigi_analyzers.project.reach.containers import items_of, set_item, table
from aigi_analyzers.project.reach.members import find, member, set_member
from aigi_analyzers.project.reach.run import Run
from aigi_analyzers.project.reach.scopes import Closure, Frame
from aigi_analyzers.project.reach.values import (
    ABSENT,
    UNKNOWN,
    Foreign,
    Keywords,
    Super,
    Value,
    row,
)
from aigi_analyzers.summaries.paths import Sketch


def holder_of(name: str, frame: Frame) -> Frame | None:
    scope: Frame | None = frame
    while scope is not None:
        if scope.cells.get(name, ABSENT) is not ABSENT and (scope is frame or not scope.is_class):
            return scope
        scope = scope.parent
    return None


def read(run: Run, name: str, frame: Frame) -> Value:
    if holder := holder_of(name, frame):
        return holder.cells[name]
    if name == "super":
        return _super(frame)
    for known in (run.files.patches, run.semantics.constants):
        if (found := known.get(name, ABSENT)) is not ABSENT:
            return found
    if frame.file.everything_from and (found := find(run, frame.file, name)) is not ABSENT:
        return found
    if name not in run.semantics.functions and run.files.is_loose(frame.place[0]):
        definer = run.files.definer(name, frame.file)
        if definer and (found := find(run, run.files.loaded(definer), name)) is not ABSENT:
            return found
    return Foreign(name)


def _super(frame: Frame) -> Value:
    scope: Frame | None = frame
    while scope and not (scope.owner and scope.receiver is not ABSENT):
        scope = scope.parent
    if not (scope and scope.owner):
        return UNKNOWN
    return Super(scope.owner, scope.receiver)


def assign(run: Run, target: Sketch, value: Value, frame: Frame) -> None:
    match target:
        case ("name", name):
            run.put(frame.cells, name, value)
        case ("outer", name):
            holder = holder_of(name, frame)
            run.put(holder.cells if holder else frame.file.cells, name, value)
        case ("member", owner, name, _):
            set_member(run, run.value(owner, frame), name, value)
        case ("index", owner, key, _):
            set_item(run, run.value(owner, frame), run.value(key, frame), value)
        case ("slice", owner, *_):
            set_item(run, run.value(owner, frame), UNKNOWN, value)
        case ("default", inner, default):
            assign(run, inner, run.value(default, frame) if value is None else value, frame)
        case ("collection", "map", parts):
            for part in parts:
                key = run.value(part[1], frame) if part[0] == "entry" else None
                found = member(run, value, key) if isinstance(key, str) else UNKNOWN
                if part[0] in ("entry", "spread"):
                    assign(run, part[-1], found, frame)
        case ("collection", _, parts):
            _unpack(run, parts, value, frame)


def _unpack(run: Run, parts: Sequence[Sketch], value: Value, frame: Frame) -> None:
    items, is_open = items_of(run, value)
    rest = list(items)
    is_rigid = not run.semantics.has_undefined and all(part[0] != "spread" for part in parts)
    if is_rigid and not is_open and len(items) != len(parts):
        run.fail("value")
    for index, part in enumerate(parts):
        if part[0] == "spread":
            count = max(0, len(rest) - (len(parts) - index - 1))
            assign(run, part[1], row(rest[:count], is_open=is_open), frame)
            del rest[:count]
        else:
            missing = UNKNOWN if is_open or not run.semantics.has_undefined else None
            assign(run, part, rest.pop(0) if rest else missing, frame)


def bind_parameters(
    run: Run,
    function: Closure,
    frame: Frame,
    receiver: Value,
    given: Sequence[Value],
    keywords: Keywords,
) -> None:
    semantics = run.semantics
    if semantics.explicit_receiver:
        frame.receiver = given[0] if given and function.is_method else ABSENT
    elif receiver is not ABSENT:
        # An arrow keeps the receiver of the code around it.
        name = min(run.knowledge.naming.receivers)
        if function.is_method or not holder_of(name, function.frame):
            frame.receiver = frame.cells[name] = receiver
    rest, named, defaults = list(given), dict(keywords), iter(function.defaults)
    for slot in function.outline.parameters:
        default = next(defaults, UNKNOWN) if slot.has_default else ABSENT
        value: Value
        if slot.passing == "rest":
            value, rest = row(rest, "list" if semantics.has_undefined else "tuple"), []
        elif slot.passing == "other keywords":
            value = table(named.items())
        elif rest and slot.passing != "keyword":
            value = rest.pop(0)
        else:
            value = named.pop(slot.name, default)
        if value is ABSENT:
            value = None if semantics.has_undefined else UNKNOWN
        if slot.name:
            frame.cells[slot.name] = value
        else:
            assign(run, slot.target, value, frame)
