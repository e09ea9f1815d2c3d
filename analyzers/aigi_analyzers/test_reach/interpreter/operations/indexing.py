"""Reading and setting one item, or a slice, of a list, a map or a text."""

from aigi_analyzers.test_reach.interpreter.operations.classes import is_closed, special
from aigi_analyzers.test_reach.interpreter.operations.containers import key_of, refill
from aigi_analyzers.test_reach.interpreter.operations.members import member
from aigi_analyzers.test_reach.interpreter.operations.setting import set_member
from aigi_analyzers.test_reach.interpreter.state.run import Run
from aigi_analyzers.test_reach.interpreter.state.values import (
    ABSENT,
    MOST_ITEMS,
    UNKNOWN,
    Class,
    Foreign,
    Instance,
    Key,
    Row,
    Table,
    Thing,
    Unknown,
    Value,
    constant,
    row,
)


def item(run: Run, owner: Value, given: Value) -> Value:
    if hook := special(run, owner, "get"):
        return run.call(hook, given)
    if isinstance(owner, Table):
        return _entry(run, owner, given)
    if isinstance(owner, (Row, str)) and isinstance(given, int):
        return _at(run, owner, given)
    return _item_of_other(run, owner, given)


def _item_of_other(run: Run, owner: Value, given: Value) -> Value:
    if _is_memory(owner) and type(given) is int:
        return owner.cells.get(given, owner.cells[Key.FILLING])
    if isinstance(given, str) and run.semantics.maps_are_objects:
        return member(run, owner, given)
    match owner:
        case Class() | Foreign(is_result=False):
            # A generic type, unless it is a library's table.
            return owner if isinstance(given, Thing) else UNKNOWN
    run.doubts += 1
    return run.fail("type") if owner is None else UNKNOWN


def _is_memory(owner: Value) -> bool:
    """A block that was allocated, in which each place holds the filling until it is set."""
    return isinstance(owner, Instance) and Key.FILLING in owner.cells


def _at(run: Run, owner: Row | str, index: int) -> Value:
    semantics = run.semantics
    items = (
        owner + "\0" * semantics.has_pointers if isinstance(owner, str) else owner.contents.items
    )
    if -len(items) * semantics.counts_from_end <= index < len(items):
        is_character = run.has_characters and isinstance(owner, str)
        return ord(items[index]) if is_character else items[index]
    if isinstance(owner, Row) and owner.contents.is_open:
        return UNKNOWN
    return None if semantics.has_undefined else run.fail("index")


def _entry(run: Run, owner: Table, given: Value) -> Value:
    if (key := key_of(owner, given)) is ABSENT:
        run.doubts += 1
        held = [value for _, value in owner.entries() if isinstance(value, Thing)]
        return held[0] if held else UNKNOWN
    if (found := owner.cells.get(key, ABSENT)) is not ABSENT:
        return found
    if Key.OPEN in owner.cells:
        return UNKNOWN
    if Key.FACTORY in owner.cells:
        set_item(run, owner, given, made := run.call(owner.cells[Key.FACTORY]))
        return made
    if run.semantics.entries_default:
        return 0
    return None if run.semantics.has_undefined else run.fail("key")


def set_item(run: Run, owner: Value, given: Value, value: Value) -> None:
    """Setting `ABSENT` deletes."""
    if hook := special(run, owner, "delete" if value is ABSENT else "set"):
        run.call(hook, given, *([] if value is ABSENT else [value]))
    elif isinstance(owner, Table):
        key = key_of(owner, given) if len(owner.cells) < MOST_ITEMS else ABSENT
        run.put(owner.cells, *((Key.OPEN, True) if key is ABSENT else (key, value)))
    elif isinstance(owner, Row):
        _set_in_row(run, owner, given, value)
    else:
        _set_in_object(run, owner, given, value)


def _set_in_object(run: Run, owner: Value, given: Value, value: Value) -> None:
    if _is_memory(owner):
        run.put(owner.cells, *((given, value) if type(given) is int else (Key.FILLING, UNKNOWN)))
    elif isinstance(given, str) and run.semantics.maps_are_objects:
        set_member(run, owner, given, value)
    elif is_closed(owner) and run.semantics.maps_are_objects:
        run.put(owner.cells, Key.OPEN, True)


def _set_in_row(run: Run, owner: Row, given: Value, value: Value) -> None:
    items, is_open = owner.contents
    changed = list(items)
    if isinstance(given, int) and -len(items) <= given < len(items):
        changed[given] = value
    else:
        # Where types are declared, setting an item never changes the length.
        changed, is_open = [UNKNOWN] * len(items), is_open or not run.is_typed
    refill(run, owner, [each for each in changed if each is not ABSENT], is_open)


def sliced(owner: Value, *bounds: Value) -> Value:
    are_known = all(each is None or isinstance(each, int) for each in bounds) and bounds[2] != 0
    if isinstance(owner, str):
        return constant(owner[slice(*bounds)]) if are_known else Unknown("str")
    if isinstance(owner, Row):
        items, is_open = owner.contents
        return row(
            items[slice(*bounds)] if are_known else items, owner.kind, is_open or not are_known
        )
    return UNKNOWN
