"""The built-in methods of text, lists, maps and functions, and library code that calls back."""

from collections.abc import Iterable, Sequence
from functools import partial, reduce
from itertools import compress
from operator import methodcaller

from aigi_analyzers.test_reach.interpreter.containers import (
    contains,
    item,
    items_of,
    key_of,
    length,
    merge,
    new_map,
    next_item,
    refill,
    set_item,
    sliced,
)
from aigi_analyzers.test_reach.interpreter.operators import equal, text_of, truth
from aigi_analyzers.test_reach.interpreter.run import Run
from aigi_analyzers.test_reach.interpreter.values import (
    ABSENT,
    CONSTANTS,
    NO_KEYWORDS,
    TEXT,
    UNKNOWN,
    Arguments,
    Bound,
    Class,
    Closure,
    Contents,
    Generator,
    Instance,
    Key,
    Keywords,
    ListValue,
    MapValue,
    Method,
    Thing,
    Value,
    Wrapped,
    constant,
    first,
    likely,
    new_list,
)

CALLBACK_OPERATIONS = frozenset("apply keep visit search search_position any all fold".split())
# The chances that a function is called by the library function, or the class, that it is given to.
CALLED_BACK, KEPT = 0.7, 0.2
# Those whose work and result are bounded by the size of their arguments.
_OF_TEXT = frozenset(
    """lower upper strip lstrip rstrip title capitalize casefold swapcase startswith endswith split
    rsplit splitlines partition rpartition replace find rfind count index isdigit isalpha isalnum
    isspace isupper islower isnumeric isdecimal isidentifier removeprefix removesuffix""".split()
)
_ON_TEXT = {"cut": "split", "position": "find"}


def built_in_method(
    run: Run, owner: Value, operation: str, given: Arguments = (), keywords: Keywords = NO_KEYWORDS
) -> Value:
    match operation, given:
        case "length", []:
            return length(run, owner)
        case "has", [wanted, *_]:
            return likely(contains(run, owner, wanted))
        case "item", [index]:
            return item(run, owner, index)
        case "slice", _:
            return sliced(owner, first(given), first(given[1:]))
        case "join", [parts]:
            return _joined(run, owner, parts)
        case "joined", [glue]:
            return _joined(run, glue, owner)
        case _, [callback, *rest] if operation in CALLBACK_OPERATIONS:
            return over_items(run, operation, owner, callback, rest)
        case "next", []:
            return next_item(run, owner, [])
    if isinstance(owner, str):
        return _of_text(run, owner, operation, given, keywords)
    if isinstance(owner, ListValue):
        return _of_list(run, owner, operation, given, keywords)
    if isinstance(owner, MapValue):
        return _of_map(run, owner, operation, given, keywords)
    return _of_function(run, owner, operation, given)


def _joined(run: Run, glue: Value, parts: Value) -> Value:
    items, is_open = items_of(run, parts)
    texts = [each for each in items if isinstance(each, str)]
    is_known = not is_open and len(texts) == len(items)
    return constant(glue.join(texts)) if is_known and isinstance(glue, str) else TEXT


def _of_text(run: Run, text: str, operation: str, given: Arguments, keywords: Keywords) -> Value:
    match operation, given:
        case "same", _:
            run.doubts += 1
            return text
        case "cut", [""]:
            return new_list(text)
        case "format", _:
            for each in (*given, *keywords.values()):
                text_of(run, each)
            return TEXT
    name = _ON_TEXT.get(operation, operation)
    if name not in _OF_TEXT or not all(isinstance(e, CONSTANTS) for e in keywords.values()):
        return UNKNOWN
    plain = [each.contents.items if isinstance(each, ListValue) else each for each in given]
    try:
        return constant(methodcaller(name, *plain, **keywords)(text))
    except ValueError:
        return run.fail("value")
    except (TypeError, OverflowError):
        # An argument is not known, or is one that only another language's method takes.
        return UNKNOWN


def _of_list(
    run: Run, owner: ListValue, operation: str, given: Arguments, keywords: Keywords
) -> Value:
    items, is_open = owner.contents
    match operation, given:
        case "append", _:
            refill(run, owner, [*items, *given], is_open)
        case "unshift", _:
            refill(run, owner, [*given, *items], is_open)
        case "extend" | "concat", [more]:
            added = items_of(run, more)
            if operation == "concat":
                return new_list(items + added.items, is_open=is_open or added.is_open)
            refill(run, owner, items + added.items, is_open or added.is_open)
        case "insert", [int(position), value]:
            refill(run, owner, [*items[:position], value, *items[position:]], is_open)
        case "pop" | "shift", []:
            return _popped(run, owner, 0 if operation == "shift" else -1)
        case "pop" | "shift", [int(position), *_]:
            return _popped(run, owner, position)
        case "remove" | "index" | "position", [wanted]:
            return _found(run, owner, operation, wanted)
        case "clear", []:
            refill(run, owner, (), False)
        case "reverse", []:
            refill(run, owner, items[::-1], is_open)
            return owner
        case "sort", _:
            key = first(given, keywords.get("key"))
            refill(run, owner, reordered(run, items, key, keywords), is_open)
            return owner
        case "copy" | "values", []:
            return new_list(items, owner.kind, is_open)
        case "entries", []:
            return new_list(map(new_list, enumerate(items)), is_open=is_open)
        case _:
            if operation == "disturb":
                refill(run, owner, [UNKNOWN] * len(items), True)
            return UNKNOWN
    return None


def _popped(run: Run, owner: ListValue, at: int) -> Value:
    items = list(owner.contents.items)
    if not -len(items) <= at < len(items):
        return item(run, owner, at)
    taken = items.pop(at)
    refill(run, owner, items, owner.contents.is_open)
    return taken


def _found(run: Run, owner: ListValue, operation: str, wanted: Value) -> Value:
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


def _of_map(
    run: Run, owner: MapValue, operation: str, given: Arguments, keywords: Keywords
) -> Value:
    match operation, given:
        case "get" | "setdefault" | "pop", [wanted, *default]:
            return _looked_up(run, owner, operation, wanted, default)
        case ("add", [key]) | ("put", [key, _]):
            set_item(run, owner, key, given[-1])
        case "discard" | "remove", [key]:
            was_there = likely(contains(run, owner, key))
            set_item(run, owner, key, ABSENT)
            return was_there
        case "update", _:
            merge(run, owner, *given, new_map(keywords.items()))
        case "clear", []:
            for key, _ in owner.entries():
                set_item(run, owner, key, ABSENT)
        case "keys" | "values", []:
            items = [each[operation == "values"] for each in owner.entries()]
            return new_list(items, is_open=owner.is_open)
        case "entries", []:
            return new_list([new_list(e, "tuple") for e in owner.entries()], is_open=owner.is_open)
        case "copy", []:
            return new_map(owner.entries(), owner.kind, owner.is_open, owner.is_object)
        case _:
            # An operation that is not known may add anything.
            run.put(owner.cells, Key.OPEN, True)
            return UNKNOWN
    return owner if run.semantics.map_changes_chain else None


def _looked_up(
    run: Run, owner: MapValue, operation: str, wanted: Value, default: Arguments
) -> Value:
    key, is_open = key_of(owner, wanted), owner.is_open
    found = UNKNOWN if key is ABSENT else owner.cells.get(key, ABSENT)
    if found is ABSENT:
        if operation == "pop" and not default and not is_open:
            return run.fail("key")
        found = UNKNOWN if is_open else [*default, None][0]
    if operation != "get":
        set_item(run, owner, wanted, ABSENT if operation == "pop" else found)
    return found


class Overload(Thing):
    """What a generic function does for one type."""

    kind: Value
    function: Value


def _of_function(run: Run, owner: Value, operation: str, given: Arguments) -> Value:
    match operation, given:
        case "setter" | "deleter", [function]:
            return Wrapped(operation, function)
        case "allocate", [Class() as kind, *_]:
            return Instance(kind)
        case "register", [Closure() as function]:
            return _of_function(run, owner, operation, (UNKNOWN, function))
        case "register", [_]:
            return Bound(Method(owner, operation), ABSENT, given)
        case "register", [wanted, function] if isinstance(owner, Closure):
            overloads = (*owner.listed(Key.OVERLOADS), Overload(wanted, function))
            run.put(owner.cells, Key.OVERLOADS, Contents(overloads))
            return function
        case "bind", [receiver, *rest]:
            return Bound(owner, receiver, rest)
        case "invoke", [receiver, *rest]:
            return run.call(Bound(owner, receiver), *rest)
        case "invoke_with", [receiver, arguments]:
            return run.call(Bound(owner, receiver), *items_of(run, arguments).items)
    return UNKNOWN


def over_items(run: Run, operation: str, source: Value, callback: Value, rest: Arguments) -> Value:
    """Library code that calls back once for each item."""
    known, is_open = items_of(run, source)
    is_open = is_open or (run.is_hurried and len(known) > 1)
    items = list(known[:1] if run.is_hurried else known) or [UNKNOWN] * is_open
    if operation == "fold":
        total = reduce(partial(run.call, callback), [*rest[:1], *items] or [UNKNOWN])
        return UNKNOWN if is_open else total
    calls: Sequence[Arguments]
    if isinstance(source, MapValue) and source.kind == "map" and operation == "visit":
        pairs = [each if run.is_typed else each[::-1] for each in source.entries()]
        calls = pairs or [(UNKNOWN, UNKNOWN)] * is_open
    else:
        calls = [
            (e, n) if run.semantics.callbacks_take_index else (e,) for n, e in enumerate(items)
        ]
    results = [each[0] if callback is None else run.call(callback, *each) for each in calls]
    if operation in ("apply", "visit"):
        return new_list(results, is_open=is_open)
    return _selected(operation, items, [truth(run, each) for each in results], is_open)


def _selected(operation: str, items: list[Value], chances: list[float], is_open: bool) -> Value:
    is_open = is_open or not set(chances) <= {0, 1}
    kept = list(compress(items, chances))
    if operation == "keep":
        return new_list(kept, is_open=is_open)
    if operation in ("any", "all"):
        return quantified(operation, chances, is_open)
    if operation == "search":
        return kept[0] if kept else UNKNOWN if is_open else None
    return UNKNOWN if is_open else chances.index(1) if kept else -1


def quantified(operation: str, chances: list[float], is_open: bool) -> Value:
    chances = chances + [0.5] * is_open
    return likely(max(chances, default=0) if operation == "any" else min(chances, default=1))


def reordered(run: Run, items: Arguments, key: Value, keywords: Keywords) -> Arguments:
    """Constants are sorted. Objects stay as they are, since calls on them can be followed."""
    for index, each in enumerate(items[:8] if key is not None else ()):
        run.call(key, *(each, items[index - 1])[: 1 + run.semantics.sorts_by_comparer])
    numbers = [e for e in items if isinstance(e, (int, float)) and not isinstance(e, bool)]
    texts = [each for each in items if isinstance(each, str)]
    if len(items) not in (len(numbers), len(texts)):
        return items
    if key is not None or run.semantics.sorts_by_comparer:
        return [UNKNOWN] * len(items)
    is_reversed = keywords.get("reverse") is True
    return sorted(numbers, reverse=is_reversed) or sorted(texts, reverse=is_reversed)


def hand_over(run: Run, values: Iterable[Value], chance: float = CALLED_BACK) -> None:
    """Give values to code that cannot be seen, which will probably call those that it can."""
    for value in values:
        function = value.function if type(value) is Bound else value
        if type(function) is Closure:
            count = sum(not each.has_default for each in function.ir.parameters)
            count -= value is not function and run.semantics.explicit_receiver
            run.either(chance, partial(run.call, value, *[UNKNOWN] * count))
        elif type(value) is Generator:
            items_of(run, value)
