"""What a name stands for, and assigning to a name, a member, an item or a pattern."""

from collections.abc import Sequence

from aigi_analyzers.test_reach import instructions as ir
from aigi_analyzers.test_reach.interpreter.containers import items_of, set_item
from aigi_analyzers.test_reach.interpreter.members import (
    by_full_name,
    find,
    has_member,
    member,
    set_member,
    value_of,
)
from aigi_analyzers.test_reach.interpreter.run import Run
from aigi_analyzers.test_reach.interpreter.values import (
    ABSENT,
    TEXT,
    UNKNOWN,
    UNLIKELY_ERROR,
    Foreign,
    Frame,
    Super,
    Value,
    new_list,
)


def holder_of(name: str, frame: Frame) -> Frame | None:
    scope: Frame | None = frame
    while scope is not None:
        if name in scope.cells and (scope is frame or not scope.is_class):
            return scope
        scope = scope.parent
    return None


def read(run: Run, name: str, frame: Frame) -> Value:
    if name in frame.cells:
        return frame.cells[name]
    if holder := holder_of(name, frame):
        return holder.cells[name]
    if name == run.semantics.parent:
        methods = (each for each in frame.outwards() if each.receiver is not ABSENT)
        return next((Super(each.owner, each.receiver) for each in methods if each.owner), UNKNOWN)
    if run.files.is_packaged:
        if (found := _unspelled(run, name, frame)) is not ABSENT:
            return found
        name = frame.file.aliases.get(name, name)
    if (found := run.given_for(name)) is not ABSENT:
        return found
    source, files = frame.place[0], run.files
    if not files.is_packaged and files.members[source].facts.symbols.passes_on:
        found = value_of(run, files.symbols.lookup(source, name))
    if found is ABSENT and name not in run.semantics.functions:
        found = find(run, home, name) if (home := files.likely_home(name, frame)) else ABSENT
    return Foreign(name) if found is ABSENT else found


def _unspelled(run: Run, name: str, frame: Frame) -> Value:
    """A member that needs no object before it, or a name of a package."""
    if run.semantics.implies_receiver and (found := enclosing(run, name, frame)) is not ABSENT:
        return found
    dotted = frame.file.aliases.get(name, name)
    if (found := by_full_name(run, dotted)) is not ABSENT:
        return found
    # A class's static members may be imported, by name or all at once.
    imports = run.files.members[frame.place[0]].facts.dependencies
    opened = [each.module for each in imports if {"*", name}.intersection(each.members)]
    owners = (by_full_name(run, each.rpartition(".")[2]) for each in opened)
    return next((member(run, each, name) for each in owners if has_member(each, name)), ABSENT)


def enclosing(run: Run, name: str, frame: Frame) -> Value:
    """A member of a class around the code, or of its object."""
    for scope in frame.outwards():
        holder = scope.owner if scope.is_class else scope.receiver
        if has_member(holder, name):
            return member(run, holder, name)
    return ABSENT


def assign(run: Run, target: ir.Instruction, value: Value, frame: Frame) -> None:
    match target:
        case ir.Name():
            _set_variable(run, target, value, frame)
        case ir.Member(owner, name):
            set_member(run, run.value(owner, frame), name, value)
        case ir.Index(owner, key):
            held = run.value(owner, frame)
            set_item(run, held, run.value(key, frame), value)
            if isinstance(held, str) and run.has_characters:
                replace_in(run, owner, TEXT, frame)
        case ir.Slice(owner):
            set_item(run, run.value(owner, frame), UNKNOWN, value)
        case ir.Default(inner, default):
            assign(run, inner, run.value(default, frame) if value is None else value, frame)
        case ir.Collection("map", parts):
            _take_apart(run, parts, value, frame)
        case ir.Collection(_, parts):
            _unpack(run, parts, value, frame)


def replace_in(run: Run, written: ir.Instruction, value: Value, frame: Frame) -> None:
    """Set what an expression was read from."""
    target = ir.Name(written.name, is_outer=True) if isinstance(written, ir.Name) else written
    assign(run, target, value, frame)


def _set_variable(run: Run, target: ir.Name, value: Value, frame: Frame) -> None:
    name = target.name
    if name in run.semantics.error_names:
        is_vague = value is UNKNOWN or (isinstance(value, Foreign) and value.is_plain)
        value = UNLIKELY_ERROR if is_vague else value
    if holder := holder_of(name, frame) if target.is_outer else frame:
        run.put(holder.cells, name, value)
    elif run.is_typed and has_member(frame.receiver, name):
        set_member(run, frame.receiver, name, value)
    else:
        homes = run.files.definers(frame.place[0], name) if run.files.is_packaged else []
        run.put([*homes, frame.file][0].cells, name, value)


def _take_apart(run: Run, parts: Sequence[ir.Instruction], value: Value, frame: Frame) -> None:
    for part in parts:
        if isinstance(part, (ir.Entry, ir.Spread)):
            key = run.value(part.key, frame) if isinstance(part, ir.Entry) else None
            found = member(run, value, key) if isinstance(key, str) else UNKNOWN
            assign(run, part.value, found, frame)


def _unpack(run: Run, parts: Sequence[ir.Instruction], value: Value, frame: Frame) -> None:
    items, is_open = items_of(run, value)
    rest, is_lenient = list(items), run.semantics.has_undefined
    fits = len(items) == len(parts) or any(isinstance(part, ir.Spread) for part in parts)
    if not (is_lenient or is_open or fits):
        run.fail("value")
    missing = None if is_lenient and not is_open else UNKNOWN
    for index, part in enumerate(parts):
        if isinstance(part, ir.Spread):
            count = max(0, len(rest) - (len(parts) - index - 1))
            assign(run, part.value, new_list(rest[:count], is_open=is_open), frame)
            del rest[:count]
        else:
            assign(run, part, rest.pop(0) if rest else missing, frame)
