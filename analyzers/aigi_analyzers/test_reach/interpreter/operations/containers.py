"""Making maps, and walking over, measuring and searching any container."""

from collections.abc import Iterable

from aigi_analyzers.test_reach.interpreter.operations.classes import special
from aigi_analyzers.test_reach.interpreter.operations.comparing import equal
from aigi_analyzers.test_reach.interpreter.operations.truths import EVEN, truth
from aigi_analyzers.test_reach.interpreter.state.run import Run
from aigi_analyzers.test_reach.interpreter.state.scopes import Generator
from aigi_analyzers.test_reach.interpreter.state.values import (
    ABSENT,
    MOST_ITEMS,
    UNKNOWN,
    Contents,
    Foreign,
    Instance,
    Key,
    Mock,
    Row,
    Table,
    Unknown,
    Value,
    contents_of,
    is_code_point,
    row,
)

ANYTHING = Contents((), is_open=True)


def key_of(table: Table, value: Value) -> Value:
    """What a value is filed under, or `ABSENT` if it is not known."""
    if isinstance(value, Foreign):
        key = ABSENT if value.is_result else (Foreign, value.name)
    elif isinstance(value, Row) and value.kind == "tuple":
        key = value.contents.items
        if not _is_plain(value.contents):
            return ABSENT
    elif isinstance(value, Unknown) or value != value:
        return ABSENT
    else:
        return str(value) if table.is_object and isinstance(value, int) else value
    table.originals[key] = value
    return key


def _is_plain(contents: Contents) -> bool:
    items, is_open = contents
    return not is_open and not any(isinstance(each, (Unknown, Row, Foreign)) for each in items)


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
            return contents_of(map(ord, value) if run.has_characters else value)
        case Table():
            return _items_of_table(run, value)
        case Generator():
            return _drawn(run, value)
        case Mock():
            return Contents(())
        case None | 0 if run.semantics.entries_default:
            return Contents(())
        case None | int() | float():
            run.fail("type")
    return _items_of_object(run, value)


def _items_of_table(run: Run, value: Table) -> Contents:
    are_pairs = run.semantics.maps_give_pairs and value.kind == "map"
    items = [row(each) if are_pairs else each[0] for each in value.entries()]
    return contents_of(items, Key.OPEN in value.cells)


def _items_of_object(run: Run, value: Value) -> Contents:
    if not (hook := special(run, value, "iterate")):
        return ANYTHING
    iterator = run.call(hook)
    if step := special(run, iterator, "next"):
        live, since = run.live, len(run.raised)
        first = run.call(step)
        run.live, run.raised[since:] = live, []
        return Contents((first,), is_open=True)
    return ANYTHING if isinstance(iterator, Instance) else _items_of(run, iterator)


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
        wanted = chr(wanted) if run.has_characters and is_code_point(wanted) else wanted
        return float(wanted in container) if isinstance(wanted, str) else EVEN
    if isinstance(container, Table) and (key := key_of(container, wanted)) is not ABSENT:
        is_there = container.cells.get(key, ABSENT) is not ABSENT
        return 1.0 if is_there else EVEN * (Key.OPEN in container.cells)
    items, is_open = items_of(run, container)
    return max([0.45 * is_open, *[equal(run, wanted, each) for each in items]])


def refill(run: Run, owner: Row | Generator, items: Iterable[Value], is_open: bool) -> None:
    run.put(owner.cells, Key.CONTENTS, contents_of(items, is_open))
