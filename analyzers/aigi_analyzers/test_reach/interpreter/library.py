"""The library functions whose results pick branches, by the operations that the tables name."""

import json
import math
import re
from collections.abc import Callable
from fnmatch import fnmatchcase
from functools import partial, reduce

from aigi_analyzers.test_reach.interpreter.containers import (
    items_of,
    length,
    merge,
    new_map,
    next_item,
    refill,
)
from aigi_analyzers.test_reach.interpreter.members import special
from aigi_analyzers.test_reach.interpreter.methods import (
    built_in_method,
    over_items,
    quantified,
    reordered,
)
from aigi_analyzers.test_reach.interpreter.operators import (
    binary,
    equal,
    first_character,
    text_of,
    truth,
)
from aigi_analyzers.test_reach.interpreter.reflection import reflect
from aigi_analyzers.test_reach.interpreter.run import Run
from aigi_analyzers.test_reach.interpreter.values import (
    ABSENT,
    CONSTANTS,
    EVEN,
    MOST_ITEMS,
    TEXT,
    UNKNOWN,
    Arguments,
    Bound,
    Class,
    Contents,
    Foreign,
    Instance,
    Key,
    Keywords,
    ListValue,
    MapValue,
    Value,
    constant,
    first,
    is_code_point,
    is_unknown,
    likely,
    new_list,
)

_METHOD = "."
"""An operation that starts so is a method of the first argument."""
_OF_CONSTANTS: dict[str, Callable[..., object]] = {
    "integer": int, "number": float, "abs": abs, "floor": math.floor, "ceiling": math.ceil,
    "root": math.sqrt, "ord": ord, "chr": chr, "is_nan": math.isnan, "is_finite": math.isfinite,
    "is_integer": lambda value: isinstance(value, (int, float)) and float(value).is_integer(),
    "round": lambda value, digits=None: round(value, digits and max(-20, min(20, digits))),
}  # fmt: skip
_OF_CHARACTER: dict[str, Callable[[str], Value]] = {
    "is_digit": str.isdigit, "is_letter": str.isalpha, "is_word": str.isalnum,
    "is_space": str.isspace, "is_upper": str.isupper, "is_lower": str.islower,
    "to_upper": lambda text: ord(text.upper()[0]), "to_lower": lambda text: ord(text.lower()[0]),
}  # fmt: skip
_WHOLE_NUMBER = re.compile(r"[-+]?[0-9]{1,18}")
_LARGEST_ARRAY = 1_000
_MOST_BRACKETS = 40


def built_in(run: Run, operation: str, given: Arguments, keywords: Keywords) -> Value:
    """`ABSENT` where the call is not understood."""
    if operation.startswith(_METHOD) and given:
        return built_in_method(run, given[0], operation[1:], given[1:])
    for family in (reflect, _of_objects, _making_lists, _reading_lists, _of_maps, _of_text):
        if (result := family(run, operation, given, keywords)) is not ABSENT:
            return result
    if len(given) == 1 and (hook := special(run, given[0], operation)):
        return run.call(hook)
    return _folded(run, operation, given)


def _of_objects(run: Run, operation: str, given: Arguments, keywords: Keywords) -> Value:
    match operation, given:
        case "partial", [function, *rest]:
            return Bound(function, ABSENT, rest, keywords)
        case "copy", [ListValue() | MapValue() as container]:
            return built_in_method(run, container, "copy")
        case "copy", [Instance() as instance]:
            return Instance(instance.of, cells=dict(instance.cells))
        case ("first", [value, *_]) | ("last", [*_, value]) | ("copy", [value]):
            return value
        case "allocate", [Class() as kind]:
            return Instance(kind)
        case "zeroed_memory" | "memory", _:
            filling = UNKNOWN if operation == "memory" else 0
            return Instance(Class(operation), cells={Key.FILLING: filling})
        case "equals", [left, right]:
            return likely(equal(run, left, right))
        case "truth", [value]:
            return likely(truth(run, value))
        case "failure", _:
            return False
        case "exit", _:
            return run.throw(Foreign(run.semantics.errors.get("exit", "exit")))
        case "reject", [error]:
            return run.throw(error)
    return ABSENT


def _making_lists(run: Run, operation: str, given: Arguments, keywords: Keywords) -> Value:
    match operation, given:
        case "list" | "tuple" | "queue", []:
            return new_list((), operation)
        case "list", [int()] if run.is_typed:
            return new_list(())
        case "list_of" | "tuple_of", _:
            return new_list(given, operation.partition("_")[0])
        case "list" | "tuple" | "iterator" | "reversed" | "sorted", [value]:
            items, is_open = items_of(run, value)
            if operation == "sorted":
                items = (*reordered(run, items, keywords.get("key"), keywords),)
            kind = "tuple" if operation == "tuple" else "list"
            return new_list(items[::-1] if operation == "reversed" else items, kind, is_open)
        case "range", _ if 0 < len(given) < 4 and first(given[2:]) != 0:
            bounds = [each for each in given if isinstance(each, int)]
            is_known = len(bounds) == len(given)
            return new_list(
                range(*bounds)[: MOST_ITEMS + 1] if is_known else (), is_open=not is_known
            )
        case "steps", [int(lowest), int(highest)]:
            return new_list(range(lowest, highest + 1)[: MOST_ITEMS + 1])
        case "zeros" | "blanks", [size]:
            lengths = size.contents.items if isinstance(size, ListValue) else (size,)
            return _filled(run, lengths, 0 if operation == "zeros" else UNKNOWN, _LARGEST_ARRAY)
        case "present", [value]:
            # An optional value is a list of one item at the most.
            is_open = is_unknown(value)
            return new_list(() if is_open or value is None else given, is_open=is_open)
        case "appended", [start, *more]:
            items, is_open = items_of(run, start or new_list(()))
            return new_list([*items, *more], is_open=is_open)
    return ABSENT


def _filled(run: Run, lengths: Arguments, filling: Value, room: int) -> Value:
    if not lengths:
        return filling
    count = lengths[0]
    if not isinstance(count, int) or not 0 <= count <= min(room, MOST_ITEMS):
        return new_list((), is_open=True)
    run.spent += count // 4
    return new_list([_filled(run, lengths[1:], filling, room // count) for _ in range(count)])


def _reading_lists(run: Run, operation: str, given: Arguments, keywords: Keywords) -> Value:
    match operation, given:
        case "length", [value]:
            return length(run, value)
        case "enumerate", [MapValue() as value] if (
            run.is_typed and not run.semantics.maps_give_pairs
        ):
            return built_in_method(run, value, "entries")
        case "enumerate", [value, *rest]:
            (items, is_open), start = items_of(run, value), first(rest, keywords.get("start", 0))
            pairs = [
                new_list((binary(run, "+", start, n), e), "tuple") for n, e in enumerate(items)
            ]
            return new_list(pairs, is_open=is_open)
        case "places", [ListValue() | MapValue() as value]:
            items, is_open = items_of(run, value)
            return new_list(
                items if type(value) is MapValue else range(len(items)), "list", is_open
            )
        case "zip", _:
            columns = [items_of(run, each) for each in given]
            pairs = [new_list(e, "tuple") for e in zip(*[c.items for c in columns], strict=False)]
            return new_list(pairs, is_open=any(each.is_open for each in columns))
        case "apply" | "keep" | "fold", [callback, source, *rest]:
            return over_items(run, operation, source, callback, rest)
        case "any" | "all", [value]:
            items, is_open = items_of(run, value)
            return quantified(operation, [truth(run, each) for each in items], is_open)
        case "sum" | "min" | "max", [_, *_]:
            return _aggregate(run, operation, given, keywords)
        case "next", [source, *default]:
            return next_item(run, source, default)
        case "disturb" | "scramble", [ListValue(contents=(items, is_open)) as changed, *_]:
            refill(run, changed, [UNKNOWN] * len(items), is_open or operation == "disturb")
            return UNKNOWN
    return ABSENT


def _aggregate(run: Run, operation: str, given: Arguments, keywords: Keywords) -> Value:
    is_listed = len(given) > 1 and operation != "sum"
    items, is_open = Contents(tuple(given)) if is_listed else items_of(run, given[0])
    if "key" in keywords:
        reordered(run, items, keywords["key"], {})
    numbers = [each for each in items if isinstance(each, (int, float))]
    if is_open or keywords or len(numbers) < len(items):
        return UNKNOWN
    if operation == "sum":
        # `sum` rounds floats differently from one Python to the next.
        return reduce(partial(binary, run, "+"), items, first(given[1:], 0))
    return (
        run.fail("value") if not numbers else min(numbers) if operation == "min" else max(numbers)
    )


def _of_maps(run: Run, operation: str, given: Arguments, keywords: Keywords) -> Value:
    match operation, given:
        case "map" | "set", _ if run.is_typed:
            # A number is a capacity, and a keyword an option.
            return merge(run, MapValue(operation), *[e for e in given if not isinstance(e, int)])
        case "map" | "set", _:
            return merge(run, MapValue(operation), *given, new_map(keywords.items()))
        case "default_map", [factory]:
            return MapValue(cells={Key.FACTORY: factory})
        case "keys" | "values" | "entries", [MapValue() as owner]:
            return built_in_method(run, owner, operation)
        case "merge", [MapValue() as owner, *sources]:
            return merge(run, owner, *sources)
        case "merge", [Instance() as instance, *_]:
            run.put(instance.cells, Key.OPEN, True)
            return instance
        case "parse_json", [str(text)] if text.count("[") + text.count("{") < _MOST_BRACKETS:
            try:
                data = json.loads(text)
            except ValueError:
                return run.fail("json")
            return _from_json(run, data)
    return ABSENT


def _from_json(run: Run, data: object) -> Value:
    if isinstance(data, dict):
        entries = [(key, _from_json(run, value)) for key, value in data.items()]
        return new_map(entries, is_object=run.semantics.maps_are_objects)
    return (
        new_list([_from_json(run, e) for e in data]) if isinstance(data, list) else constant(data)
    )


def _of_text(run: Run, operation: str, given: Arguments, _: Keywords) -> Value:
    match operation, given:
        case "text" | "show", [value, *_]:
            return text_of(run, value, operation)
        case "print" | "inspect", _:
            # To inspect is to print without asking any object for its text.
            for each in given if operation == "print" else ():
                text_of(run, each)
            return None
        case "empty_text", [] | [int()]:
            return ""
        case "is_blank", [None | str() as blank]:
            return not (blank or "").strip()
        case "compare", [str(left), str(right)]:
            return (left > right) - (left < right)
        case "integer_or_error" | "parsed", [str(text)]:
            return _parsed(run, text, is_pair=operation != "parsed")
        case "echo", [value]:
            return value
        case "echo" | "test", _ if all(isinstance(each, CONSTANTS) for each in given):
            words = [str(each) for each in given]
            return constant(" ".join(words)) if operation == "echo" else _tested(words)
        case "echo", _:
            return TEXT
    return ABSENT


def _parsed(run: Run, text: str, *, is_pair: bool) -> Value:
    number = int(text) if _WHOLE_NUMBER.fullmatch(text) else None
    if is_pair:
        return new_list(
            [0, Foreign("Error()", True)] if number is None else [number, None], "tuple"
        )
    if number is not None:
        return number
    # It may be a fraction.
    return Foreign(f"{run.semantics.failure}()", True) if text.isalpha() or not text else ABSENT


def _tested(words: list[str]) -> Value:
    match words:
        case ["-z", word]:
            return not word
        case ["-n", word] | [word]:
            return bool(word)
        # Several stars could take long to fail.
        case [word, "==" | "=" | "!=" as operator, pattern] if pattern.count("*") < 3:
            return fnmatchcase(word, pattern) == (operator != "!=")
    return ABSENT


def _folded(run: Run, operation: str, given: Arguments) -> Value:
    if operation in _OF_CHARACTER:
        code = first_character(first(given))
        return _OF_CHARACTER[operation](chr(code)) if is_code_point(code) else likely(EVEN)
    if operation not in _OF_CONSTANTS or not all(isinstance(each, CONSTANTS) for each in given):
        return ABSENT
    try:
        return constant(_OF_CONSTANTS[operation](*given))
    except (TypeError, ValueError, OverflowError) as error:
        # Python's own function refuses these constants, as the program's would.
        if run.semantics.has_undefined:
            is_word = operation in ("integer", "number") and str(given[0]).isalpha()
            return math.nan if is_word else UNKNOWN
        return run.fail("type" if isinstance(error, TypeError) else "value")
