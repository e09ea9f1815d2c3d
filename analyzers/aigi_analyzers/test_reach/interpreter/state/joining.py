"""One value for a variable that several paths have set."""

from collections.abc import Sequence
from operator import itemgetter

from aigi_analyzers.test_reach.interpreter.state.values import (
    ABSENT,
    CONSTANTS,
    TEXT,
    UNKNOWN,
    Contents,
    Foreign,
    Thing,
    Unknown,
    Value,
    is_unknown,
)

# A value with this share of the weight is taken for the only one.
_DOMINANT = 0.8


def joined(weighted: Sequence[tuple[float, Value]]) -> Value:
    given = [each for each in weighted if each[1] is not ABSENT]
    if not given:
        return ABSENT if weighted else UNKNOWN
    given.sort(key=itemgetter(0), reverse=True)
    best, total = given[0][1], sum(map(itemgetter(0), given))
    agreeing = sum(weight for weight, value in given if _is_same(value, best))
    if agreeing >= _DOMINANT * total:
        return best
    if isinstance(best, Contents):
        return Contents(max((each.items for _, each in given), key=len), is_open=True)
    return _blurred(given, total)


def _blurred(given: list[tuple[float, Value]], total: float) -> Value:
    values = [value for _, value in given]
    # An object is worth more than honest ignorance: calls on it can still be followed.
    for value in values:
        if isinstance(value, Thing) and not is_unknown(value):
            return value
    if set(map(type, values)) == {bool}:
        return Unknown("bool", sum(weight for weight, value in given if value) / total)
    return TEXT if all(map(_is_text, values)) else UNKNOWN


def _is_text(value: Value) -> bool:
    return isinstance(value, str) or value == TEXT


def _is_same(one: Value, other: Value) -> bool:
    if isinstance(one, Foreign) and isinstance(other, Foreign) and not one.is_result:
        # One name, imported from either of two places.
        return one.name.rpartition(".")[2] == other.name.rpartition(".")[2]
    return one is other or (type(one) is type(other) and type(one) in CONSTANTS and one == other)
