"""Built-in methods of maps and sets."""

from collections.abc import Sequence

from aigi_analyzers.test_reach.interpreter.operations import containers
from aigi_analyzers.test_reach.interpreter.operations.containers import items_of, key_of
from aigi_analyzers.test_reach.interpreter.operations.indexing import set_item
from aigi_analyzers.test_reach.interpreter.state.run import Run
from aigi_analyzers.test_reach.interpreter.state.values import (
    ABSENT,
    UNKNOWN,
    Key,
    Keywords,
    Table,
    Value,
    likely,
    row,
)


def table_method(
    run: Run, owner: Table, operation: str, given: Sequence[Value], keywords: Keywords
) -> Value:
    match operation, *given:
        case ["get" | "setdefault" | "pop", wanted, *default]:
            return _looked_up(run, owner, operation, wanted, default)
        case ["add", key] | ["put", key, _]:
            set_item(run, owner, key, given[-1])
        case ["discard" | "remove", key]:
            was_there = likely(containers.contains(run, owner, key))
            set_item(run, owner, key, ABSENT)
            return was_there
        case ["update", *others]:
            for other in (*others, containers.table(keywords.items())):
                merge(run, owner, other)
        case ["clear"]:
            _clear(run, owner)
        case _:
            return _view(run, owner, "" if given else operation)
    return owner if run.semantics.map_changes_chain else None


def _clear(run: Run, owner: Table) -> None:
    for key, _ in owner.entries():
        set_item(run, owner, key, ABSENT)


def _looked_up(
    run: Run, owner: Table, operation: str, wanted: Value, default: list[Value]
) -> Value:
    key, is_open = key_of(owner, wanted), Key.OPEN in owner.cells
    found = UNKNOWN if key is ABSENT else owner.cells.get(key, ABSENT)
    if found is ABSENT:
        if operation == "pop" and not default and not is_open:
            return run.fail("key")
        found = UNKNOWN if is_open else [*default, None][0]
    if operation != "get":
        set_item(run, owner, wanted, ABSENT if operation == "pop" else found)
    return found


def _view(run: Run, owner: Table, operation: str) -> Value:
    is_open = Key.OPEN in owner.cells
    if operation in ("keys", "values"):
        return row([each[operation == "values"] for each in owner.entries()], is_open=is_open)
    if operation == "entries":
        return row([row(each, "tuple") for each in owner.entries()], is_open=is_open)
    if operation == "copy":
        return containers.table(owner.entries(), owner.kind, is_open, owner.is_object)
    # An operation that is not known may add anything.
    run.put(owner.cells, Key.OPEN, True)
    return UNKNOWN


def merge(run: Run, owner: Table, other: Value) -> None:
    if isinstance(other, Table):
        pairs, is_open = other.entries(), Key.OPEN in other.cells
    elif other is None:
        return
    else:
        items, is_open = items_of(run, other)
        parts = [
            (each, each) if owner.kind == "set" else items_of(run, each).items for each in items
        ]
        pairs = [(each[0], each[1]) if len(each) == 2 else (UNKNOWN, UNKNOWN) for each in parts]
    run.spent += len(pairs) // 4
    for key, value in pairs:
        set_item(run, owner, key, value)
    if is_open:
        run.put(owner.cells, Key.OPEN, True)
