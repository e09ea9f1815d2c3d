"""Built-in functions whose result picks branches."""

import json
import math
from collections.abc import Callable, Sequence

from aigi_analyzers.test_reach.interpreter.library.maps import merge
from aigi_analyzers.test_reach.interpreter.library.methods import built_in_method
from aigi_analyzers.test_reach.interpreter.library.procedures import library_function
from aigi_analyzers.test_reach.interpreter.library.sequences import sequence_function
from aigi_analyzers.test_reach.interpreter.operations.arithmetic import text_of
from aigi_analyzers.test_reach.interpreter.operations.classes import special
from aigi_analyzers.test_reach.interpreter.operations.containers import table
from aigi_analyzers.test_reach.interpreter.operations.reflection import (
    member_function,
    type_function,
)
from aigi_analyzers.test_reach.interpreter.operations.truths import truth
from aigi_analyzers.test_reach.interpreter.state.run import Run
from aigi_analyzers.test_reach.interpreter.state.values import (
    ABSENT,
    CONSTANTS,
    UNKNOWN,
    Bound,
    Class,
    Foreign,
    Instance,
    Key,
    Keywords,
    Row,
    Table,
    Value,
    constant,
    likely,
    row,
)

_OF_CONSTANTS: dict[str, Callable[..., Value]] = {
    "integer": int, "number": float, "abs": abs, "floor": math.floor, "ceiling": math.ceil,
    "root": math.sqrt, "ord": ord, "chr": chr, "is_nan": math.isnan, "is_finite": math.isfinite,
    "is_integer": lambda value: isinstance(value, (int, float)) and float(value).is_integer(),
    "round": lambda value, digits=None: round(value, digits and max(-20, min(20, digits))),
}  # fmt: skip
_MOST_BRACKETS = 40


def built_in(run: Run, operation: str, given: Sequence[Value], keywords: Keywords) -> Value:
    """`ABSENT` where the call is not understood."""
    for family in _FAMILIES:
        if (result := family(run, operation, given, keywords)) is not ABSENT:
            return result
    return ABSENT


def _of_control(run: Run, operation: str, given: Sequence[Value], keywords: Keywords) -> Value:
    match operation, *given:
        case ["partial", function, *rest]:
            return Bound(function, ABSENT, rest, keywords)
        case ["first", value, *_] | ["last", *_, value]:
            return value
        case ["copy", Row() | Table() as value]:
            return built_in_method(run, value, "copy", (), {})
        case ["copy", Instance() as value]:
            return Instance(value.of, cells=dict(value.cells))
        case ["copy", value]:
            return value
        case ["allocate", Class() as kind]:
            return Instance(kind)
        case ["exit", *_]:
            return run.throw(Foreign(run.semantics.errors.get("exit", "exit")))
        case ["reject", error]:
            return run.throw(error)
    return ABSENT


def _of_tables(run: Run, operation: str, given: Sequence[Value], keywords: Keywords) -> Value:
    match operation, *given:
        case ["map" | "set", *sources]:
            return _new_table(run, operation, sources, keywords)
        case ["default_map", factory]:
            return Table(cells={Key.FACTORY: factory})
        case ["keys" | "values" | "entries", Table() as value]:
            return built_in_method(run, value, operation, (), {})
        case ["merge", Table() as target, *sources]:
            return _merged(run, target, sources)
        case ["merge", Instance() as target, *_]:
            run.put(target.cells, Key.OPEN, True)
            return target
        case ["parse_json", str(text)]:
            return _parsed_json(run, text)
    return ABSENT


def _new_table(run: Run, kind: str, sources: list[Value], keywords: Keywords) -> Table:
    if run.is_typed:
        # A number is a capacity, and a keyword an option.
        sources, keywords = [each for each in sources if not isinstance(each, int)], {}
    return _merged(run, table((), kind), [*sources, table(keywords.items())])


def _merged(run: Run, target: Table, sources: list[Value]) -> Table:
    for each in sources:
        merge(run, target, each)
    return target


def _parsed_json(run: Run, text: str) -> Value:
    if text.count("[") + text.count("{") >= _MOST_BRACKETS:
        return ABSENT
    try:
        return _from_json(run, json.loads(text))
    except ValueError:
        return run.fail("json")


def _from_json(run: Run, data: object) -> Value:
    if isinstance(data, dict):
        entries = [(key, _from_json(run, value)) for key, value in data.items()]
        return table(entries, is_object=run.semantics.maps_are_objects)
    return row([_from_json(run, e) for e in data]) if isinstance(data, list) else constant(data)


def _of_scalars(run: Run, operation: str, given: Sequence[Value], _: Keywords) -> Value:
    match operation, *given:
        case ["text" | "show", value, *_]:
            return text_of(run, value, operation)
        case ["truth", value]:
            return likely(truth(run, value))
        case ["print", *values]:
            for each in values:
                text_of(run, each)
            return None
        case ["inspect", *_]:
            # It prints, and asks no object for its text.
            return None
        case [_, value] if hook := special(run, value, operation):
            return run.call(hook)
    return _folded(run, operation, given)


def _folded(run: Run, operation: str, given: Sequence[Value]) -> Value:
    if operation not in _OF_CONSTANTS or not all(isinstance(each, CONSTANTS) for each in given):
        return ABSENT
    try:
        return constant(_OF_CONSTANTS[operation](*given))
    except (TypeError, ValueError, OverflowError) as error:
        if run.semantics.has_undefined:
            is_word = operation in ("integer", "number") and str(given[0]).isalpha()
            return math.nan if is_word else UNKNOWN
        return run.fail("type" if isinstance(error, TypeError) else "value")


_FAMILIES = (
    type_function,
    member_function,
    _of_control,
    sequence_function,
    _of_tables,
    library_function,
    _of_scalars,
)
