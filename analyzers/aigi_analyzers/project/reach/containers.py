"""Looking into lists, maps and text, and walking over them."""

from collections.abc import Iterable

from aigi_analyzers.project.reach.comparing import EVEN, equal, truth
from aigi_analyzers.project.reach.members import is_closed, member, special
from aigi_analyzers.project.reach.run import Run
from aigi_analyzers.project.reach.scopes import Generator
from aigi_analyzers.project.reach.setting import set_member
from aigi_analyzers.project.reach.values import (
    ABSENT,
    MOST_ITEMS,
    UNKNOWN,
    Class,
    Contents,
    Foreign,
    Instance,
    Key,
    Mock,
    Row,
    Table,
    Thing,
    Unknown,
    Value,
    constant,
    contents_of,
    row,
)

ANYTHING = Contents((), is_open=True)


def key_of(table: Table, value: Value) -> Value:
    """What a value is filed under, or `ABSENT` if it is not known."""
    if isinstance(value, Foreign):
        key = ABSENT if value.is_result else (Foreign, value.name)
    elif isinstance(value, Row) and value.kind == "tuple":
        key = value.contents.items
        if value.contents.is_open or any(isinstance(each, (Unknown, Row, Foreign)) for each in key):
            return ABSENT
    elif isinstance(value, Unknown) or value != value:
        return ABSENT
    else:
        return str(value) if table.is_object and isinstance(value, int) else value
    table.originals[key] = value
    return key


def table(
    entries: Iterable[tuple[Value, Value]],
    kind: str = "map",
    is_open: bool = False,
    is_object: bool = False,
) -> Table:
    made = Table(kind, is_object, cells={Key.OPEN: True} if is_open else {})
    for given, value in entries:
        fill(made, given, value)
    return made


def fill(new: Table, given: Value, value: Value) -> None:
    """For a table that nothing holds yet, so that no path can need the change undone."""
    key = key_of(new, given) if len(new.cells) < MOST_ITEMS else ABSENT
    new.cells[Key.OPEN if key is ABSENT else key] = value


def items_of(run: Run, value: Value) -> Contents:
    """What a loop over a value would see."""
    contents = _items_of(run, value)
    run.spent += len(contents.items) // 4
    return contents


def _items_of(run: Run, value: Value) -> Contents:
    match value:
        case Row():
            return value.contents
        case str():
            return contents_of(map(ord, value) if run.is_typed else value)
        case Table():
            are_pairs = run.semantics.maps_give_pairs and value.kind == "map"
            items = [row(each) if are_pairs else each[0] for each in value.entries()]
            return contents_of(items, Key.OPEN in value.cells)
        case Generator():
            return _drawn(run, value)
        case Mock():
            return Contents(())
        case None | 0 if run.semantics.entries_default:
            return Contents(())
        case None | int() | float():
            run.fail("type")
    if hook := special(run, value, "iterate"):
        iterator = run.call(hook)
        if step := special(run, iterator, "next"):
            live, since = run.live, len(run.raised)
            first = run.call(step)
            run.live, run.raised[since:] = live, []
            return Contents((first,), is_open=True)
        return ANYTHING if isinstance(iterator, Instance) else _items_of(run, iterator)
    return ANYTHING


def _drawn(run: Run, generator: Generator) -> Contents:
    if generator.cells.get(Key.CONTENTS, ABSENT) is ABSENT:
        run.put(generator.cells, Key.CONTENTS, ANYTHING)
        items: list[Value] = []
        doubts = run.doubts
        generator.resume(items.append)
        run.put(generator.cells, Key.CONTENTS, contents_of(items, run.doubts > doubts))
    contents: Contents = generator.cells[Key.CONTENTS]
    return contents


def next_item(run: Run, source: Value, default: list[Value]) -> Value:
    if hook := special(run, source, "next"):
        return run.call(hook)
    items, is_open = items_of(run, source)
    if not items:
        return UNKNOWN if is_open else default[0] if default else run.fail("end")
    if isinstance(source, (Row, Generator)):
        refill(run, source, items[1:], is_open)
    return items[0]


def length(run: Run, value: Value) -> Value:
    if hook := special(run, value, "length"):
        return run.call(hook)
    if isinstance(value, str):
        return len(value)
    if run.is_typed and value in (None, 0):
        return 0
    if isinstance(value, (Instance, Generator)) or (contents := items_of(run, value)).is_open:
        return Unknown("int", 0.7)
    return len(contents.items)


def contains(run: Run, container: Value, wanted: Value) -> float:
    if hook := special(run, container, "in"):
        return truth(run, run.call(hook, wanted))
    if isinstance(container, str):
        wanted = (
            chr(wanted)
            if run.is_typed and type(wanted) is int and wanted in range(0x110000)
            else wanted
        )
        return float(wanted in container) if isinstance(wanted, str) else EVEN
    if isinstance(container, Table) and (key := key_of(container, wanted)) is not ABSENT:
        is_there = container.cells.get(key, ABSENT) is not ABSENT
        return 1.0 if is_there else EVEN * (Key.OPEN in container.cells)
    items, is_open = items_of(run, container)
    return max([0.45 * is_open, *[equal(run, wanted, each) for each in items]])


def item(run: Run, owner: Value, given: Value) -> Value:
    if hook := special(run, owner, "get"):
        return run.call(hook, given)
    if isinstance(owner, Table):
        return _entry(run, owner, given)
    if isinstance(owner, (Row, str)) and isinstance(given, int):
        return _at(run, owner, given)
    if isinstance(owner, Instance) and Key.FILLING in owner.cells and type(given) is int:
        return owner.cells.get(given, owner.cells[Key.FILLING])
    if isinstance(given, str) and run.semantics.maps_are_objects:
        return member(run, owner, given)
    if isinstance(owner, Class) or (isinstance(owner, Foreign) and not owner.is_result):
        # A generic type, unless it is a library's table.
        return owner if isinstance(given, Thing) else UNKNOWN
    run.doubts += 1
    return run.fail("type") if owner is None else UNKNOWN


def _at(run: Run, owner: Row | str, index: int) -> Value:
    if isinstance(owner, str) and run.semantics.has_pointers:
        owner += "\0"
    items, is_open = (owner, False) if isinstance(owner, str) else owner.contents
    if (0 if run.semantics.has_undefined or run.is_typed else -len(items)) <= index < len(items):
        return ord(items[index]) if run.is_typed and isinstance(owner, str) else items[index]
    return UNKNOWN if is_open else None if run.semantics.has_undefined else run.fail("index")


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
    elif isinstance(owner, Instance) and Key.FILLING in owner.cells:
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


def refill(run: Run, owner: Row | Generator, items: Iterable[Value], is_open: bool) -> None:
    run.put(owner.cells, Key.CONTENTS, contents_of(items, is_open))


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
