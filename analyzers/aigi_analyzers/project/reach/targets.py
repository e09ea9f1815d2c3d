"""Reading and binding variables: names, patterns and parameters."""

from collections.abc import Iterator, Sequence

from aigi_analyzers.project.reach.containers import items_of, set_item
from aigi_analyzers.project.reach.linking import linked
from aigi_analyzers.project.reach.members import find, has_member, member
from aigi_analyzers.project.reach.run import Run
from aigi_analyzers.project.reach.scopes import Frame
from aigi_analyzers.project.reach.setting import set_member
from aigi_analyzers.project.reach.values import (
    ABSENT,
    TEXT,
    UNKNOWN,
    UNLIKELY_ERROR,
    Foreign,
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
    if name == run.semantics.parent:
        return _super(frame)
    if run.files.is_packaged:
        if (found := _unspelled(run, name, frame)) is not ABSENT:
            return found
        name = frame.file.aliases.get(name, name)
    return _from_elsewhere(run, name, frame)


def _unspelled(run: Run, name: str, frame: Frame) -> Value:
    """A member that needs no object before it, or a name of a package."""
    if run.semantics.implies_receiver and (found := enclosing(run, name, frame)) is not ABSENT:
        return found
    dotted = frame.file.aliases.get(name, name)
    if (found := linked(run, dotted)) is not ABSENT:
        return found
    # A class's static members may be imported, by name or all at once.
    imports = run.files.members[frame.place[0]].facts.dependencies
    opened = [each.module for each in imports if {"*", name}.intersection(each.members)]
    owners = (linked(run, each.rpartition(".")[2]) for each in opened)
    return next((member(run, each, name) for each in owners if has_member(each, name)), ABSENT)


def enclosing(run: Run, name: str, frame: Frame) -> Value:
    """A member of a class around the code, or of its object."""
    for scope in _around(frame):
        holder = scope.owner if scope.is_class else scope.receiver
        if has_member(holder, name):
            return member(run, holder, name)
    return ABSENT


def _around(frame: Frame | None) -> Iterator[Frame]:
    while frame is not None:
        yield frame
        frame = frame.parent


def _from_elsewhere(run: Run, name: str, frame: Frame) -> Value:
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
    methods = (each for each in _around(frame) if each.receiver is not ABSENT)
    return next((Super(each.owner, each.receiver) for each in methods if each.owner), UNKNOWN)


def assign(run: Run, target: Sketch, value: Value, frame: Frame) -> None:
    match target:
        case ("name", name):
            run.put(frame.cells, name, _as_held(run, name, value))
        case ("outer", name):
            _set_outer(run, name, _as_held(run, name, value), frame)
        case ("member", owner, name, _):
            set_member(run, run.value(owner, frame), name, value)
        case ("index", owner, key, _):
            held = run.value(owner, frame)
            set_item(run, held, run.value(key, frame), value)
            if isinstance(held, str) and run.is_typed:
                replace_in(run, owner, TEXT, frame)
        case ("slice", owner, *_):
            set_item(run, run.value(owner, frame), UNKNOWN, value)
        case ("default", inner, default):
            assign(run, inner, run.value(default, frame) if value is None else value, frame)
        case ("collection", "map", parts):
            _take_apart(run, parts, value, frame)
        case ("collection", _, parts):
            _unpack(run, parts, value, frame)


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
