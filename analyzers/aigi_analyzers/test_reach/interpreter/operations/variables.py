"""What a name stands for: a variable, a member of the code around it, or something foreign."""

from collections.abc import Iterator

from aigi_analyzers.test_reach.interpreter.operations.classes import has_member
from aigi_analyzers.test_reach.interpreter.operations.linking import linked
from aigi_analyzers.test_reach.interpreter.operations.members import find, member
from aigi_analyzers.test_reach.interpreter.state.run import Run
from aigi_analyzers.test_reach.interpreter.state.scopes import Frame
from aigi_analyzers.test_reach.interpreter.state.values import (
    ABSENT,
    UNKNOWN,
    Foreign,
    Super,
    Value,
)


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
    if (found := run.given_for(name)) is not ABSENT:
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
