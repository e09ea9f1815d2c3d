"""Equality and order. Each answer is a chance."""

import operator
from collections.abc import Callable

from aigi_analyzers.test_reach.interpreter.operations.classes import special
from aigi_analyzers.test_reach.interpreter.operations.truths import EVEN, is_made, kind_of, truth
from aigi_analyzers.test_reach.interpreter.state.run import Run
from aigi_analyzers.test_reach.interpreter.state.values import (
    CONSTANTS,
    UNLIKELY_ERROR,
    Foreign,
    Instance,
    Key,
    Row,
    Table,
    Unknown,
    Value,
    is_unknown,
)

_DEEPEST_CONTENTS = 4
# An unknown value is seldom the very one that it is compared with.
_EQUAL, _MISSING = 0.4, 0.25
_NO_ERROR = 1 - UNLIKELY_ERROR.chance
ORDERS: dict[str, Callable[[Value, Value], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def identical(left: Value, right: Value) -> float:
    if isinstance(left, CONSTANTS) and isinstance(right, CONSTANTS):
        return float(type(left) is type(right) and left == right)
    if left is right and not isinstance(left, Unknown):
        return 1.0
    if not (is_unknown(left) or is_unknown(right)):
        return 0.0
    return _could_be(*((left, right) if is_unknown(left) else (right, left)))


def _could_be(vague: Value, other: Value) -> float:
    if isinstance(vague, Foreign) and not vague.is_result:
        return _could_name(vague, other)
    if isinstance(vague, Foreign) and is_made(vague) and not is_unknown(other):
        return 0.1 * (other is not None)
    if other is not None:
        return _EQUAL
    if vague is UNLIKELY_ERROR:
        return _NO_ERROR
    return 0.0 if kind_of(vague) else _MISSING


def _could_name(named: Foreign, other: Value) -> float:
    if isinstance(other, Foreign) and not other.is_result:
        return float(named.name.rpartition(".")[2] == other.name.rpartition(".")[2])
    return _EQUAL if is_unknown(other) else 0.15


def equal(run: Run, left: Value, right: Value, depth: int = 0) -> float:
    run.spent += 1
    if isinstance(left, CONSTANTS) and isinstance(right, CONSTANTS):
        return float(_are_equal(run, left, right))
    if run.is_typed and (known := _same_variant(run, left, right)) is not None:
        return float(known)
    if depth > _DEEPEST_CONTENTS or run.spent > run.budget:
        return EVEN
    return _equal_things(run, left, right, depth)


def _equal_things(run: Run, left: Value, right: Value, depth: int) -> float:
    for one, other in ((left, right), (right, left)):
        if hook := special(run, one, "=="):
            return truth(run, run.call(hook, other))
    if left is right or run.semantics.maps_are_objects or type(left) is not type(right):
        return identical(left, right)
    return _equal_contents(run, left, right, depth)


def _are_equal(run: Run, left: Value, right: Value) -> bool:
    if run.semantics.runs_commands:
        return str(left) == str(right)
    if run.is_typed and type(left) is not type(right):
        return _are_equal_as_declared(run, left, right)
    is_mixed = isinstance(left, bool) != isinstance(right, bool)
    return bool(left == right and not (is_mixed and run.semantics.booleans_are_apart))


def _are_equal_as_declared(run: Run, left: Value, right: Value) -> bool:
    """Two constants of one declared type, which are kept here as different kinds."""
    if run.semantics.has_pointers and {type(left), type(right)} == {str, int}:
        return bool(first_character(left) == first_character(right))
    # An unset value is kept as 0 whatever its type. Only an option can be both empty and 0.
    are_unset = not left and not right and 0 in (left, right) and not run.semantics.successes
    return bool(are_unset or left == right)


def first_character(value: Value) -> Value:
    """What a pointer to text points at."""
    return ord(value[:1] or "\0") if isinstance(value, str) else value


def variant_of(run: Run, value: Value) -> str:
    """The name of the variant that a value is known to be."""
    if not isinstance(value, Foreign):
        return ""
    name = value.last_name
    return name if value.of or name == run.semantics.failure else ""


def _same_variant(run: Run, left: Value, right: Value) -> bool | None:
    for one, other in ((left, right), (right, left)):
        if not (name := variant_of(run, one)):
            continue
        if other is None:
            # A test for a result is kept as a test for a value.
            return name == run.semantics.failure
        if isinstance(other, Foreign) and (variant_of(run, other) or not other.is_result):
            return name == other.last_name
        return None if is_unknown(other) else False
    return None


def _equal_contents(run: Run, left: Value, right: Value, depth: int) -> float:
    if isinstance(left, Row):
        return _equal_rows(run, left, right, depth)
    if isinstance(left, Table):
        return _equal_tables(run, left, right, depth)
    are_records = isinstance(left, Instance) and left.of is right.of and left.of.fields
    return EVEN if are_records else identical(left, right)


def _equal_rows(run: Run, left: Row, right: Row, depth: int) -> float:
    mine, theirs = left.contents, right.contents
    if mine.is_open or theirs.is_open:
        return _EQUAL
    if left.kind != right.kind or len(mine.items) != len(theirs.items):
        return 0.0
    pairs = zip(mine.items, theirs.items, strict=True)
    return min([equal(run, a, b, depth + 1) for a, b in pairs], default=1.0)


def _equal_tables(run: Run, left: Table, right: Table, depth: int) -> float:
    if Key.OPEN in left.cells or Key.OPEN in right.cells:
        return _EQUAL
    one, other = dict(left.entries()), dict(right.entries())
    if one.keys() != other.keys():
        return _EQUAL * bool(left.originals)
    return min([equal(run, one[key], other[key], depth + 1) for key in one], default=1.0)


def ordered(run: Run, symbol: str, left: Value, right: Value) -> float:
    if hook := special(run, left, symbol) or special(run, left, "<"):
        answer = truth(run, run.call(hook, right))
        return answer if special(run, left, symbol) else EVEN
    if isinstance(left, CONSTANTS) and isinstance(right, CONSTANTS):
        if run.semantics.has_pointers and type(left) is not type(right):
            left, right = first_character(left), first_character(right)
        try:
            return float(ORDERS[symbol](left, right))
        except TypeError:
            if not run.semantics.has_undefined:
                run.fail("type")
    return EVEN
