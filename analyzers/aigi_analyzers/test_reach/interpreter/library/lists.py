"""Built-in methods of lists."""

from collections.abc import Sequence

from aigi_analyzers.test_reach.interpreter.library.callbacks import reordered
from aigi_analyzers.test_reach.interpreter.operations.comparing import equal
from aigi_analyzers.test_reach.interpreter.operations.containers import items_of, refill
from aigi_analyzers.test_reach.interpreter.operations.indexing import item
from aigi_analyzers.test_reach.interpreter.state.run import Run
from aigi_analyzers.test_reach.interpreter.state.values import (
    ABSENT,
    UNKNOWN,
    Keywords,
    Row,
    Value,
    row,
)


def list_method(
    run: Run, owner: Row, operation: str, given: Sequence[Value], keywords: Keywords
) -> Value:
    for family in (_adding, _taking, _rearranging):
        if (result := family(run, owner, operation, given, keywords)) is not ABSENT:
            return result
    return UNKNOWN


def _adding(run: Run, owner: Row, operation: str, given: Sequence[Value], _: Keywords) -> Value:
    items, is_open = owner.contents
    match operation, *given:
        case ["append", *more]:
            refill(run, owner, [*items, *more], is_open)
        case ["unshift", *more]:
            refill(run, owner, [*more, *items], is_open)
        case ["extend" | "concat", more]:
            added = items_of(run, more)
            if operation == "concat":
                return row(items + added.items, is_open=is_open or added.is_open)
            refill(run, owner, items + added.items, is_open or added.is_open)
        case ["insert", int(position), value]:
            refill(run, owner, [*items[:position], value, *items[position:]], is_open)
        case _:
            return ABSENT
    return None


def _taking(run: Run, owner: Row, operation: str, given: Sequence[Value], _: Keywords) -> Value:
    match operation, *given:
        case ["pop" | "shift"]:
            return _popped(run, owner, 0 if operation == "shift" else -1)
        case ["pop" | "shift", int(position), *_]:
            return _popped(run, owner, position)
        case ["remove" | "index" | "position", wanted]:
            return _found(run, owner, operation, wanted)
        case ["clear"]:
            refill(run, owner, (), False)
            return None
    return ABSENT


def _popped(run: Run, owner: Row, at: int) -> Value:
    items = list(owner.contents.items)
    if not -len(items) <= at < len(items):
        return item(run, owner, at)
    taken = items.pop(at)
    refill(run, owner, items, owner.contents.is_open)
    return taken


def _found(run: Run, owner: Row, operation: str, wanted: Value) -> Value:
    items, is_open = owner.contents
    chances = [equal(run, each, wanted) for each in items]
    if not is_open and not any(chances):
        return -1 if operation == "position" else run.fail("value")
    at = chances.index(1) if 1 in chances else None
    if operation != "remove":
        return UNKNOWN if at is None else at
    left = (items, True) if at is None else (items[:at] + items[at + 1 :], is_open)
    refill(run, owner, *left)
    return None


def _rearranging(
    run: Run, owner: Row, operation: str, given: Sequence[Value], keywords: Keywords
) -> Value:
    items, is_open = owner.contents
    match operation, *given:
        case ["reverse"]:
            refill(run, owner, items[::-1], is_open)
        case ["sort", *comparer]:
            key = [*comparer, keywords.get("key")][0]
            refill(run, owner, reordered(run, items, key, keywords), is_open)
        case ["copy" | "values"]:
            return row(items, owner.kind, is_open)
        case ["entries"]:
            return row([row(each) for each in enumerate(items)], is_open=is_open)
        case ["disturb", *_]:
            refill(run, owner, [UNKNOWN] * len(items), True)
            return UNKNOWN
        case _:
            return ABSENT
    return owner
