"""Library code that calls back: once for each item, or in ways that cannot be seen."""

from collections.abc import Iterable, Sequence
from itertools import compress

from aigi_analyzers.test_reach.interpreter.operations.containers import items_of
from aigi_analyzers.test_reach.interpreter.operations.truths import truth
from aigi_analyzers.test_reach.interpreter.state.run import Run
from aigi_analyzers.test_reach.interpreter.state.scopes import Closure, Generator
from aigi_analyzers.test_reach.interpreter.state.values import (
    UNKNOWN,
    Bound,
    Keywords,
    Table,
    Value,
    likely,
    row,
)

CALLBACK_OPERATIONS = frozenset("apply keep visit search search_position any all fold".split())
# The chances that a function is called by the library function, or the class, that it is given to.
CALLED_BACK, KEPT = 0.7, 0.2


def over_items(
    run: Run, operation: str, source: Value, callback: Value, rest: Sequence[Value]
) -> Value:
    known, is_open = items_of(run, source)
    is_open = is_open or (run.is_hurried and len(known) > 1)
    items = list(known[:1] if run.is_hurried else known) or [UNKNOWN] * is_open
    if operation == "fold":
        return _folded(run, callback, [*rest[:1], *items], is_open)
    arguments = _arguments(run, operation, source, items, is_open)
    results = [each[0] if callback is None else run.call(callback, *each) for each in arguments]
    if operation in ("apply", "visit"):
        return row(results, is_open=is_open)
    return _selected(operation, items, [truth(run, each) for each in results], is_open)


def _folded(run: Run, callback: Value, items: list[Value], is_open: bool) -> Value:
    total, *rest = items or [UNKNOWN]
    for each in rest:
        total = run.call(callback, total, each)
    return UNKNOWN if is_open else total


def _arguments(
    run: Run, operation: str, source: Value, items: list[Value], is_open: bool
) -> Sequence[tuple[Value, ...]]:
    if isinstance(source, Table) and source.kind == "map" and operation == "visit":
        pairs = source.entries() if run.is_typed else [each[::-1] for each in source.entries()]
        return pairs or [(UNKNOWN, UNKNOWN)] * is_open
    count = 1 + run.semantics.callbacks_take_index
    return [(each, index)[:count] for index, each in enumerate(items)]


def _selected(operation: str, items: list[Value], chances: list[float], is_open: bool) -> Value:
    is_open = is_open or not set(chances) <= {0, 1}
    kept = list(compress(items, chances))
    if operation == "keep":
        return row(kept, is_open=is_open)
    if operation in ("any", "all"):
        return quantified(operation, chances, is_open)
    if operation == "search":
        return kept[0] if kept else UNKNOWN if is_open else None
    return UNKNOWN if is_open else chances.index(1) if kept else -1


def quantified(operation: str, chances: list[float], is_open: bool) -> Value:
    chances = chances + [0.5] * is_open
    return likely(max(chances, default=0) if operation == "any" else min(chances, default=1))


def reordered(run: Run, items: Sequence[Value], key: Value, keywords: Keywords) -> list[Value]:
    """Constants are sorted. Objects stay as they are, since calls on them can be followed."""
    if key is not None:
        for index, each in enumerate(items[:8]):
            run.call(key, *(each, items[index - 1])[: 1 + run.semantics.sorts_by_comparer])
    kinds = {type(each) for each in items}
    if not kinds <= {int, float} and kinds != {str}:
        return list(items)
    if key is not None or run.semantics.sorts_by_comparer:
        return [UNKNOWN] * len(items)
    return sorted(items, reverse=keywords.get("reverse") is True)


def hand_over(run: Run, values: Iterable[Value], chance: float = CALLED_BACK) -> None:
    """Give values to code that cannot be seen, which will probably call those that it can."""
    for value in values:
        function = value.function if isinstance(value, Bound) else value
        if isinstance(function, Closure):
            _call_blind(run, value, function, chance)
        elif isinstance(value, Generator):
            items_of(run, value)


def _call_blind(run: Run, callee: Value, function: Closure, chance: float) -> None:
    count = sum(not slot.has_default for slot in function.outline.parameters)
    count -= callee is not function and run.semantics.explicit_receiver
    run.either(chance, lambda: run.call(callee, *[UNKNOWN] * count), lambda: None)
