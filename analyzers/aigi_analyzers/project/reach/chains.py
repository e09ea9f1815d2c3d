"""Chains of members, indexes and calls."""

from collections.abc import Sequence

from aigi_analyzers.project.reach import containers, doubles
from aigi_analyzers.project.reach.callbacks import CALLBACK_OPERATIONS, over_items
from aigi_analyzers.project.reach.declared_methods import declared_method
from aigi_analyzers.project.reach.members import guessed_method, has_member, member, special
from aigi_analyzers.project.reach.run import Run, Steps
from aigi_analyzers.project.reach.scopes import Frame
from aigi_analyzers.project.reach.targets import enclosing
from aigi_analyzers.project.reach.values import (
    ABSENT,
    UNKNOWN,
    Instance,
    Key,
    Super,
    Table,
    Value,
    is_unknown,
)
from aigi_analyzers.summaries.paths import Sketch


def _member(run: Run, sketch: Sketch, frame: Frame) -> Value:
    owner = run.value(sketch[1], frame)
    if run.visit is None:
        run.written = sketch[2]
    return None if owner is None and _is_optional(sketch) else _member_of(run, sketch, owner, frame)


def _is_optional(sketch: Sketch) -> bool:
    """One `?.` spares the whole chain after it."""
    while sketch[0] in ("member", "index", "call"):
        if sketch[-1]:
            return True
        sketch = sketch[1]
    return False


def _index(run: Run, sketch: Sketch, frame: Frame) -> Value:
    owner = run.value(sketch[1], frame)
    if owner is None and _is_optional(sketch):
        return None
    return containers.item(run, owner, run.value(sketch[2], frame))


def _slice(run: Run, sketch: Sketch, frame: Frame) -> Value:
    owner, *bounds = [run.value(each, frame) for each in sketch[1:]]
    hook = special(run, owner, "get")
    return run.call(hook, UNKNOWN) if hook else containers.sliced(owner, *bounds)


def _call(run: Run, sketch: Sketch, frame: Frame) -> Value:
    _, written, arguments, named, _ = sketch
    is_method = written[0] == "member"
    name = written[2] if is_method else written[1] if written[0] == "name" else ""
    operation = run.semantics.methods.get(name) if is_method else None
    if operation in ("then", "catch", "finally"):
        return _promised(run, operation, written[1], arguments, frame)
    owner = run.value(written[1], frame) if is_method else None
    if isinstance(owner, doubles.Patch):
        return doubles.apply(run, owner)[0] if name == "start" else None
    callee = _callee(run, written, owner, frame)
    if callee is None and _is_optional(sketch):
        return None
    if isinstance(callee, Super) and run.semantics.explicit_receiver:
        return callee
    given, keywords = _arguments(run, arguments, named, frame)
    if run.visit is None:
        run.written = name
    if operation in CALLBACK_OPERATIONS and given and is_unknown(owner):
        return over_items(run, operation, UNKNOWN, given[0], given[1:])
    return run.caller(run, callee, given, keywords)


def _callee(run: Run, written: Sketch, owner: Value, frame: Frame) -> Value:
    if written[0] != "member":
        return run.value(written, frame)
    name = written[2]
    if owner is UNKNOWN and name not in run.semantics.methods:
        return guessed_method(run, name)
    if owner is None and _is_optional(written):
        return None
    if run.is_typed and (method := declared_method(run, written, owner, frame)):
        return method
    return _member_of(run, written, owner, frame)


def _member_of(run: Run, written: Sketch, owner: Value, frame: Frame) -> Value:
    """The receiver was spelled out for the members of the classes around its own, too."""
    is_own = run.is_typed and isinstance(owner, Instance) and owner is frame.receiver
    if is_own and not has_member(owner, written[2]):
        outer = owner.cells.get(Key.OUTER)
        if has_member(outer, written[2]):
            return member(run, outer, written[2])
        if (found := enclosing(run, written[2], frame)) is not ABSENT:
            return found
    return member(run, owner, written[2])


def _arguments(
    run: Run, sketches: Sequence[Sketch], named: Sequence[Sketch], frame: Frame
) -> tuple[list[Value], dict[str, Value]]:
    given: list[Value] = []
    keywords: dict[str, Value] = {}
    for each in sketches:
        value = run.value(each[1] if each[0] == "spread" else each, frame)
        if each[0] != "spread":
            given.append(value)
        elif isinstance(value, Table) and value.kind == "map" and not run.semantics.has_undefined:
            keywords.update((key, item) for key, item in value.entries() if isinstance(key, str))
        else:
            items, is_open = containers.items_of(run, value)
            given += [*items, *[UNKNOWN] * (is_open and run.semantics.has_undefined)]
    keywords.update([(key, run.value(each, frame)) for key, each in named])
    return given, keywords


def _promised(
    run: Run, operation: str, promise: Sketch, callbacks: Sequence[Sketch], frame: Frame
) -> Value:
    """A promise is taken to settle at once."""
    since, doubts = len(run.raised), run.doubts
    run.catching += operation == "catch"
    value = run.value(promise, frame)
    run.catching -= operation == "catch"
    if not callbacks:
        return value
    if operation != "catch":
        result = run.call(run.value(callbacks[0], frame), value)
        return result if operation == "then" else value
    errors, run.raised[since:] = run.raised[since:], []
    unseen = run.live * run.chance_of_unseen_error(doubts)
    failing = unseen + sum(weight for weight, _ in errors)
    error = errors[0][1] if errors else UNKNOWN
    return run.fork(
        [
            (run.live - unseen, lambda: value),
            (failing, lambda: run.call(run.value(callbacks[0], frame), error)),
        ]
    )


STEPS: Steps = {"member": _member, "index": _index, "slice": _slice, "call": _call}
