"""What a class gives its objects: inherited members, and methods tied to a receiver."""

from aigi_analyzers.test_reach.interpreter.state.run import Run
from aigi_analyzers.test_reach.interpreter.state.scopes import Closure
from aigi_analyzers.test_reach.interpreter.state.values import (
    ABSENT,
    UNKNOWN,
    Bound,
    Class,
    Instance,
    Key,
    Table,
    Value,
    Wrapped,
)


def inherited(line: list[Class], name: str) -> Value:
    for each in line:
        if (found := each.cells.get(name, ABSENT)) is not ABSENT:
            return found
    return ABSENT


def has_member(owner: Value, name: str) -> bool:
    """Whether an object or a class is known to have it."""
    kind = owner.of if isinstance(owner, Instance) else owner
    return isinstance(kind, Class) and (
        name in owner.cells or inherited(kind.line, name) is not ABSENT
    )


def is_closed(owner: Value) -> bool:
    """Whether every member that it has is known."""
    if isinstance(owner, Instance):
        return not owner.of.foreign_bases and Key.OPEN not in owner.cells
    if isinstance(owner, Table):
        return owner.is_object and Key.OPEN not in owner.cells
    return isinstance(owner, Class) and not owner.foreign_bases


def special(run: Run, owner: Value, operation: str) -> Value:
    """The method by which an object's class takes over an operation, or None."""
    if isinstance(owner, Instance) and (name := run.semantics.special.get(operation)):
        found = inherited(owner.of.line, name)
        return None if found is ABSENT else bound(run, found, owner)
    return None


def bound(run: Run, found: Value, receiver: Value) -> Value:
    """What a class's member is when it is read through an object, or through the class."""
    on_class = isinstance(receiver, Class)
    if isinstance(found, Closure):
        return found if on_class and run.semantics.explicit_receiver else Bound(found, receiver)
    if isinstance(found, Wrapped):
        return _unwrapped(run, found, receiver)
    if hook := special(run, found, "describe"):
        return run.call(hook, None, receiver) if on_class else run.call(hook, receiver, UNKNOWN)
    return found


def _unwrapped(run: Run, found: Wrapped, receiver: Value) -> Value:
    on_class, is_explicit = isinstance(receiver, Class), run.semantics.explicit_receiver
    match found.kind:
        case "getter" if not (on_class and is_explicit):
            return run.call(Bound(found.inner, receiver))
        case "class":
            return Bound(found.inner, receiver.of if isinstance(receiver, Instance) else receiver)
        case "static":
            return found.inner if is_explicit else Bound(found.inner, receiver)
        case "scope" if not on_class:
            return Bound(found, receiver)
    return found
