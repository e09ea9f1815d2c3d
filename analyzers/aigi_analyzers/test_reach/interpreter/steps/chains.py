"""Chains of members, indexes and calls."""

from collections.abc import Sequence

from aigi_analyzers.test_reach.interpreter.frameworks import doubles
from aigi_analyzers.test_reach.interpreter.library.callbacks import CALLBACK_OPERATIONS, over_items
from aigi_analyzers.test_reach.interpreter.library.declared_methods import declared_method
from aigi_analyzers.test_reach.interpreter.operations import containers, indexing
from aigi_analyzers.test_reach.interpreter.operations.classes import has_member, special
from aigi_analyzers.test_reach.interpreter.operations.members import guessed_method, member
from aigi_analyzers.test_reach.interpreter.operations.variables import enclosing
from aigi_analyzers.test_reach.interpreter.state.run import Run, Steps
from aigi_analyzers.test_reach.interpreter.state.scopes import Frame
from aigi_analyzers.test_reach.interpreter.state.values import (
    ABSENT,
    UNKNOWN,
    Instance,
    Key,
    Super,
    Table,
    Value,
    is_unknown,
)
from aigi_analyzers.test_reach.summary import Sketch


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
    return indexing.item(run, owner, run.value(sketch[2], frame))


def _slice(run: Run, sketch: Sketch, frame: Frame) -> Value:
    owner, *bounds = run.values(sketch[1:], frame)
    hook = special(run, owner, "get")
    return run.call(hook, UNKNOWN) if hook else indexing.sliced(owner, *bounds)


def _call(run: Run, sketch: Sketch, frame: Frame) -> Value:
    _, written, arguments, named, _ = sketch
    if written[0] == "member":
        return _call_method(run, sketch, frame)
    callee = run.value(written, frame)
    if _gives_callee(run, callee, sketch):
        return callee
    name = written[1] if written[0] == "name" else ""
    return run.caller(run, callee, *_arguments(run, name, arguments, named, frame))


def _call_method(run: Run, sketch: Sketch, frame: Frame) -> Value:
    _, written, arguments, named, _ = sketch
    name = written[2]
    operation = run.semantics.methods.get(name, "")
    if operation in ("then", "catch", "finally"):
        return _promised(run, operation, written[1], arguments, frame)
    owner = run.value(written[1], frame)
    if isinstance(owner, doubles.Patch):
        return doubles.apply(run, owner)[0] if name == "start" else None
    callee = _method(run, written, owner, frame)
    if _gives_callee(run, callee, sketch):
        return callee
    given, keywords = _arguments(run, name, arguments, named, frame)
    if operation in CALLBACK_OPERATIONS and given and is_unknown(owner):
        return over_items(run, operation, UNKNOWN, given[0], given[1:])
    return run.caller(run, callee, given, keywords)


def _gives_callee(run: Run, callee: Value, sketch: Sketch) -> bool:
    """It is missing from an optional chain, or it is the parent."""
    if callee is None:
        return _is_optional(sketch)
    return isinstance(callee, Super) and run.semantics.parent_is_called


def _method(run: Run, written: Sketch, owner: Value, frame: Frame) -> Value:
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
    run: Run, name: str, sketches: Sequence[Sketch], named: Sequence[Sketch], frame: Frame
) -> tuple[list[Value], dict[str, Value]]:
    """The name that is called is noted last, since the arguments may call others."""
    given: list[Value] = []
    keywords: dict[str, Value] = {}
    for each in sketches:
        if each[0] == "spread":
            _spread(run, run.value(each[1], frame), given, keywords)
        else:
            given.append(run.value(each, frame))
    for key, each in named:
        keywords[key] = run.value(each, frame)
    if run.visit is None:
        run.written = name
    return given, keywords


def _spread(run: Run, value: Value, given: list[Value], keywords: dict[str, Value]) -> None:
    if isinstance(value, Table) and value.kind == "map" and run.semantics.spreads_keywords:
        keywords.update((key, item) for key, item in value.entries() if isinstance(key, str))
    else:
        items, is_open = containers.items_of(run, value)
        given += [*items, *[UNKNOWN] * (is_open and run.semantics.has_undefined)]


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
