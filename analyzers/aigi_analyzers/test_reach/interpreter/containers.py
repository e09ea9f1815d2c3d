"""Lists, maps and text: making, walking over, searching, indexing and slicing them."""

from collections.abc import Iterable
from typing import TypeGuard

from aigi_analyzers.test_reach.interpreter.members import is_closed, member, set_member, special
from aigi_analyzers.test_reach.interpreter.operators import equal, truth
from aigi_analyzers.test_reach.interpreter.run import Run
from aigi_analyzers.test_reach.interpreter.values import (
    ABSENT,
    ANYTHING,
    EVEN,
    MOST_ITEMS,
    UNKNOWN,
    Arguments,
    CellKey,
    Class,
    Contents,
    Foreign,
    Generator,
    Instance,
    Key,
    ListValue,
    MapValue,
    Mock,
    Thing,
    Unknown,
    Value,
    contents_of,
    is_code_point,
    new_list,
)


def key_of(owner: MapValue, value: Value) -> CellKey:
    """What a value is filed under, or `ABSENT` if it is not known."""
    key: CellKey
    if isinstance(value, Foreign):
        key = ABSENT if value.is_result else (Foreign, value.name)
    elif isinstance(value, ListValue) and value.kind == "tuple":
        key, is_open = value.contents
        if is_open or any(isinstance(each, (Unknown, ListValue, Foreign)) for each in key):
            return ABSENT
    elif isinstance(value, Unknown) or value != value:
        return ABSENT
    else:
        return str(value) if owner.is_object and isinstance(value, int) else value
    owner.originals[key] = value
    return key


def new_map(
    entries: Iterable[tuple[Value, Value]],
    kind: str = "map",
    is_open: bool = False,
    is_object: bool = False,
) -> MapValue:
    made = MapValue(kind, is_object, cells={Key.OPEN: True} if is_open else {})
    for given, value in entries:
        fill(made, given, value)
    return made


def fill(new: MapValue, given: Value, value: Value) -> None:
    """For a table that nothing holds yet, so that no path can need the change undone."""
    key = key_of(new, given) if len(new.cells) < MOST_ITEMS else ABSENT
    new.cells[Key.OPEN if key is ABSENT else key] = value


def new_set(items: Iterable[Value], is_open: bool) -> MapValue:
    return new_map([(each, each) for each in items], "set", is_open)


def refill(run: Run, owner: ListValue | Generator, items: Iterable[Value], is_open: bool) -> None:
    run.put(owner.cells, Key.CONTENTS, contents_of(items, is_open))


def items_of(run: Run, value: Value) -> Contents:
    """What a loop over a value would see."""
    contents = _items_of(run, value)
    run.spent += len(contents.items) // 4
    return contents


def _items_of(run: Run, value: Value) -> Contents:
    match value:
        case ListValue():
            return value.contents
        case str():
            return contents_of(map(ord, value) if run.has_characters else value)
        case MapValue():
            are_pairs = run.semantics.maps_give_pairs and value.kind == "map"
            items = [new_list(each) if are_pairs else each[0] for each in value.entries()]
            return contents_of(items, value.is_open)
        case Generator():
            return _drawn(run, value)
        case Mock():
            return Contents(())
        case None | 0 if run.semantics.entries_default:
            return Contents(())
        case None | int() | float():
            run.fail("type")
    if not (hook := special(run, value, "iterate")):
        return ANYTHING
    iterator = run.call(hook)
    if step := special(run, iterator, "next"):
        live, since = run.live, len(run.raised)
        head = run.call(step)
        run.live, run.raised[since:] = live, []
        return Contents((head,), is_open=True)
    return ANYTHING if isinstance(iterator, Instance) else _items_of(run, iterator)


def _drawn(run: Run, generator: Generator) -> Contents:
    if not isinstance(contents := generator.cells.get(Key.CONTENTS), Contents):
        # It may draw on itself.
        run.put(generator.cells, Key.CONTENTS, ANYTHING)
        items, doubts = list[Value](), run.doubts
        run.machine.resume(run, generator, items.append)
        run.put(generator.cells, Key.CONTENTS, contents := contents_of(items, run.doubts > doubts))
    return contents


def next_item(run: Run, source: Value, default: Arguments) -> Value:
    if hook := special(run, source, "next"):
        return run.call(hook)
    items, is_open = items_of(run, source)
    if not items:
        return UNKNOWN if is_open else default[0] if default else run.fail("end")
    if isinstance(source, (ListValue, Generator)):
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
    if isinstance(container, MapValue) and (key := key_of(container, wanted)) is not ABSENT:
        is_there = container.cells.get(key, ABSENT) is not ABSENT
        return 1.0 if is_there else EVEN * (container.is_open)
    items, is_open = items_of(run, container)
    return max([0.45 * is_open, *[equal(run, wanted, each) for each in items]])


def item(run: Run, owner: Value, given: Value) -> Value:
    if hook := special(run, owner, "get"):
        return run.call(hook, given)
    if isinstance(owner, MapValue):
        return _entry(run, owner, given)
    if isinstance(owner, (ListValue, str)) and isinstance(given, int):
        return _at(run, owner, given)
    if _is_memory(owner) and type(given) is int:
        return owner.cells.get(given, owner.cells[Key.FILLING])
    if isinstance(given, str) and run.semantics.maps_are_objects:
        return member(run, owner, given)
    if isinstance(owner, Class) or (isinstance(owner, Foreign) and not owner.is_result):
        # A generic type, unless it is a library's table.
        return owner if isinstance(given, Thing) else UNKNOWN
    run.doubts += 1
    return run.fail("type") if owner is None else UNKNOWN


def _is_memory(owner: Value) -> TypeGuard[Instance]:
    """A block that was allocated, in which each place holds the filling until it is set."""
    return isinstance(owner, Instance) and Key.FILLING in owner.cells


def _at(run: Run, owner: ListValue | str, index: int) -> Value:
    semantics = run.semantics
    text = owner + "\0" * semantics.has_pointers if isinstance(owner, str) else ""
    items, is_open = (text, False) if isinstance(owner, str) else owner.contents
    if -len(items) * semantics.counts_from_end <= index < len(items):
        return ord(text[index]) if text and run.has_characters else items[index]
    return UNKNOWN if is_open else None if semantics.has_undefined else run.fail("index")


def _entry(run: Run, owner: MapValue, given: Value) -> Value:
    if (key := key_of(owner, given)) is ABSENT:
        run.doubts += 1
        held = [value for _, value in owner.entries() if isinstance(value, Thing)]
        return held[0] if held else UNKNOWN
    if (found := owner.cells.get(key, ABSENT)) is not ABSENT:
        return found
    if owner.is_open:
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
    elif isinstance(owner, MapValue):
        key = key_of(owner, given) if len(owner.cells) < MOST_ITEMS else ABSENT
        run.put(owner.cells, *((Key.OPEN, True) if key is ABSENT else (key, value)))
    elif isinstance(owner, ListValue):
        _set_in_list(run, owner, given, value)
    elif _is_memory(owner):
        run.put(owner.cells, *((given, value) if type(given) is int else (Key.FILLING, UNKNOWN)))
    elif run.semantics.maps_are_objects and isinstance(given, str):
        set_member(run, owner, given, value)
    elif run.semantics.maps_are_objects and isinstance(owner, Thing) and is_closed(owner):
        run.put(owner.cells, Key.OPEN, True)


def _set_in_list(run: Run, owner: ListValue, given: Value, value: Value) -> None:
    items, is_open = owner.contents
    changed = list(items)
    if isinstance(given, int) and -len(items) <= given < len(items):
        changed[given] = value
    else:
        # Where types are declared, setting an item never changes the length.
        changed, is_open = [UNKNOWN] * len(items), is_open or not run.is_typed
    refill(run, owner, [each for each in changed if each is not ABSENT], is_open)


def sliced(owner: Value, lower: Value, upper: Value, step: Value = None) -> Value:
    bounds = [each for each in (lower, upper, step) if each is None or isinstance(each, int)]
    are_known = len(bounds) == 3 and step != 0
    if isinstance(owner, str):
        return owner[slice(*bounds)] if are_known else Unknown("str")
    if isinstance(owner, ListValue):
        items, is_open = owner.contents
        kept = items[slice(*bounds)] if are_known else items
        return new_list(kept, owner.kind, is_open or not are_known)
    return UNKNOWN


def merge(run: Run, owner: MapValue, *others: Value) -> MapValue:
    for other in others:
        if isinstance(other, MapValue):
            pairs, is_open = other.entries(), other.is_open
        elif other is None:
            continue
        else:
            items, is_open = items_of(run, other)
            parts = [(e, e) if owner.kind == "set" else items_of(run, e).items for e in items]
            pairs = [(e[0], e[1]) if len(e) == 2 else (UNKNOWN, UNKNOWN) for e in parts]
        run.spent += len(pairs) // 4
        for key, value in pairs:
            set_item(run, owner, key, value)
        if is_open:
            run.put(owner.cells, Key.OPEN, True)
    return owner
