"""Built-in functions over sequences."""

from collections.abc import Callable, Sequence
from functools import partial, reduce

from aigi_analyzers.test_reach.interpreter.library.callbacks import (
    over_items,
    quantified,
    reordered,
)
from aigi_analyzers.test_reach.interpreter.library.methods import built_in_method
from aigi_analyzers.test_reach.interpreter.operations import containers
from aigi_analyzers.test_reach.interpreter.operations.arithmetic import binary
from aigi_analyzers.test_reach.interpreter.operations.containers import items_of, next_item
from aigi_analyzers.test_reach.interpreter.operations.truths import truth
from aigi_analyzers.test_reach.interpreter.state.run import Run
from aigi_analyzers.test_reach.interpreter.state.values import (
    ABSENT,
    MOST_ITEMS,
    UNKNOWN,
    Keywords,
    Row,
    Table,
    Value,
    row,
)

_EXTREMES: dict[str, Callable[[Sequence[float]], float]] = {"min": min, "max": max}


def sequence_function(
    run: Run, operation: str, given: Sequence[Value], keywords: Keywords
) -> Value:
    for family in (_making, _pairing, _reducing):
        if (result := family(run, operation, given, keywords)) is not ABSENT:
            return result
    return ABSENT


def _making(run: Run, operation: str, given: Sequence[Value], keywords: Keywords) -> Value:
    match operation, *given:
        case ["list" | "tuple" | "queue"]:
            return row((), operation)
        case ["list", int()] if run.is_typed:
            return row(())
        case ["sorted", value]:
            items, is_open = items_of(run, value)
            return row(reordered(run, items, keywords.get("key"), keywords), is_open=is_open)
        case ["list" | "tuple" | "iterator" | "reversed", value]:
            items, is_open = items_of(run, value)
            kind = "tuple" if operation == "tuple" else "list"
            return row(items[::-1] if operation == "reversed" else items, kind, is_open)
        case ["range", *bounds]:
            return _range(bounds)
    return ABSENT


def _range(bounds: list[Value]) -> Value:
    if not 0 < len(bounds) < 4 or bounds[2:] == [0]:
        return ABSENT
    if not all(isinstance(each, int) for each in bounds):
        return row((), is_open=True)
    return row(range(*map(int, bounds))[: MOST_ITEMS + 1])


def _pairing(run: Run, operation: str, given: Sequence[Value], keywords: Keywords) -> Value:
    match operation, *given:
        case ["enumerate", Table() as value] if run.is_typed and not run.semantics.maps_give_pairs:
            return built_in_method(run, value, "entries", (), {})
        case ["enumerate", value, *start]:
            return _numbered(run, value, [*start, keywords.get("start", 0)][0])
        case ["zip", *values]:
            columns = [items_of(run, each) for each in values]
            rows = zip(*[each.items for each in columns], strict=False)
            return row([row(r, "tuple") for r in rows], is_open=any(c.is_open for c in columns))
    return ABSENT


def _numbered(run: Run, value: Value, first: Value) -> Row:
    items, is_open = items_of(run, value)
    pairs = [row((binary(run, "+", first, n), each), "tuple") for n, each in enumerate(items)]
    return row(pairs, is_open=is_open)


def _reducing(run: Run, operation: str, given: Sequence[Value], keywords: Keywords) -> Value:
    match operation, *given:
        case ["length", value]:
            return containers.length(run, value)
        case ["apply" | "keep" | "fold", callback, source, *rest]:
            return over_items(run, operation, source, callback, rest)
        case ["any" | "all", value]:
            items, is_open = items_of(run, value)
            return quantified(operation, [truth(run, each) for each in items], is_open)
        case ["sum" | "min" | "max", *values] if values:
            return _aggregate(run, operation, values, keywords)
        case ["next", source, *default]:
            return next_item(run, source, default)
        case ["disturb", Row() as value, *_]:
            return built_in_method(run, value, "disturb", (), {})
    return ABSENT


def _aggregate(run: Run, operation: str, values: list[Value], keywords: Keywords) -> Value:
    is_listed = len(values) > 1 and operation != "sum"
    items, is_open = (tuple(values), False) if is_listed else items_of(run, values[0])
    if "key" in keywords:
        reordered(run, items, keywords["key"], {})
    if is_open or keywords or not all(isinstance(each, (int, float)) for each in items):
        return UNKNOWN
    if operation == "sum":
        # `sum` rounds floats differently from one Python to the next.
        return reduce(partial(binary, run, "+"), items, [*values[1:], 0][0])
    return _EXTREMES[operation](items) if items else run.fail("value")
