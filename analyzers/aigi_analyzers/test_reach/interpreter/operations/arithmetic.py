"""Folding operators over constants, within bounds on size."""

import math
import operator
from collections.abc import Callable

from aigi_analyzers.test_reach.interpreter.operations.classes import special
from aigi_analyzers.test_reach.interpreter.operations.truths import kind_of, truth
from aigi_analyzers.test_reach.interpreter.state.run import Run
from aigi_analyzers.test_reach.interpreter.state.values import (
    CONSTANTS,
    MOST_ITEMS,
    TEXT,
    UNKNOWN,
    Class,
    Foreign,
    Instance,
    Row,
    Unknown,
    Value,
    constant,
    likely,
    row,
)

_BINARY: dict[str, Callable[[Value, Value], Value]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv,
    "//": operator.floordiv, "%": operator.mod, "**": operator.pow, "&": operator.and_,
    "|": operator.or_, "^": operator.xor, "<<": operator.lshift, ">>": operator.rshift,
}  # fmt: skip
_LARGEST_POWER = 128
_DIVISIONS = ("/", "//", "%")


def text_of(run: Run, value: Value, operation: str = "text") -> Value:
    if hook := special(run, value, operation) or special(run, value, "show"):
        return run.call(hook)
    is_plain = type(value) is int or (isinstance(value, str) and operation == "text")
    return str(value) if is_plain else TEXT


def unary(run: Run, symbol: str, value: Value) -> Value:
    if symbol == "not":
        return likely(1 - truth(run, value))
    if symbol == "typeof":
        # Null and undefined are one value here, and their words differ.
        return run.semantics.type_words.get(kind_of(value), TEXT)
    if hook := special(run, value, f"unary{symbol}"):
        return run.call(hook)
    if symbol == "fraction":
        return float(value) if type(value) is int else value
    if symbol in ("+", "-") and isinstance(value, (int, float)):
        return -value if symbol == "-" else value
    return None if symbol == "void" else UNKNOWN


def binary(run: Run, symbol: str, left: Value, right: Value) -> Value:
    if hook := special(run, left, symbol):
        return run.call(hook, right)
    if isinstance(left, (int, float)) and isinstance(right, (int, float)):
        return _of_numbers(run, symbol, left, right)
    if symbol == "+":
        return _added(run, left, right)
    if symbol == "*" and isinstance(left, (Row, str)) and isinstance(right, int):
        return _repeated(left, right)
    return _of_others(run, symbol, left, right)


def _added(run: Run, left: Value, right: Value) -> Value:
    match left, right:
        case str(), str():
            return constant(left + right)
        case str() | Row(), int() if run.semantics.has_pointers:
            # The text may be a pointer that moves on, or a string that gains a character.
            return left[right:] if isinstance(left, str) and 0 <= right < ord(" ") else UNKNOWN
        case Row(), _:
            more, is_open = right.contents if isinstance(right, Row) else ((), True)
            return row(left.contents.items + more, left.kind, left.contents.is_open or is_open)
    return _added_otherwise(run, left, right)


def _added_otherwise(run: Run, left: Value, right: Value) -> Value:
    if kind_of(left) != "str":
        return _of_others(run, "+", left, right)
    is_mixed = isinstance(right, (int, float, type(None)))
    return run.fail("type") if is_mixed and not run.semantics.has_undefined else TEXT


def _repeated(sequence: Row | str, times: int) -> Value:
    count = min(times, MOST_ITEMS + 1)
    if isinstance(sequence, Row):
        return row(sequence.contents.items * count, sequence.kind, sequence.contents.is_open)
    return constant(sequence * count) if count == times else TEXT


def _of_others(run: Run, symbol: str, left: Value, right: Value) -> Value:
    match symbol, left, right:
        case "|", Class() | Foreign(), Class() | Foreign():
            return _union(run, [left, right])
        case "%", _, _ if kind_of(left) == "str":
            return TEXT
    are_plain = isinstance(left, CONSTANTS) and isinstance(right, CONSTANTS)
    if are_plain and symbol != "*" and not run.semantics.has_undefined:
        return run.fail("type")
    run.doubts += not isinstance(left, Instance)
    return Unknown(chance=0.6)


def _union(run: Run, kinds: list[Class | Foreign]) -> Value:
    are_types = all(isinstance(each, Class) or each.name in run.semantics.types for each in kinds)
    return row(kinds, "tuple") if are_types else UNKNOWN


def _of_numbers(run: Run, symbol: str, left: float, right: float) -> Value:
    if symbol not in _BINARY or (symbol in ("**", "<<") and abs(right) > _LARGEST_POWER):
        return UNKNOWN
    try:
        return constant(_computed(run, symbol, left, right))
    except ZeroDivisionError:
        return run.fail("zero")
    except (ArithmeticError, TypeError, ValueError):
        return UNKNOWN


def _computed(run: Run, symbol: str, left: float, right: float) -> Value:
    result = _BINARY[symbol](left, right)
    if symbol in _DIVISIONS and run.semantics.divides_whole:
        return _towards_zero(symbol, left, right)
    if not run.semantics.has_one_number_type:
        return result
    result = math.fmod(left, right) if symbol == "%" else result
    return int(result) if isinstance(result, float) and result.is_integer() else result


def _towards_zero(symbol: str, left: float, right: float) -> float:
    """Whole numbers divide to a whole number, and a remainder keeps its sign."""
    if isinstance(left, float) or isinstance(right, float):
        return math.fmod(left, right) if symbol == "%" else left / right
    quotient = abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)
    return left - quotient * right if symbol == "%" else quotient
