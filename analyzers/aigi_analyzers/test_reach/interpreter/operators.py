"""Truth, equality, order and arithmetic. Where the answer is not known, it is a chance."""

import math
import operator
from collections.abc import Callable
from types import NoneType

from aigi_analyzers.test_reach import instructions as ir
from aigi_analyzers.test_reach.interpreter.members import special
from aigi_analyzers.test_reach.interpreter.run import Run
from aigi_analyzers.test_reach.interpreter.values import (
    ANYTHING,
    CONSTANTS,
    EVEN,
    MOST_ITEMS,
    TEXT,
    UNKNOWN,
    UNLIKELY_ERROR,
    Class,
    Foreign,
    Instance,
    ListValue,
    MapValue,
    Unknown,
    Value,
    constant,
    is_unknown,
    kind_of,
    likely,
    new_list,
)

ORDERS = {"<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1)}
"""The signs of a difference for which each holds."""
_OF_NUMBERS: dict[str, Callable[[float, float], object]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv,
    "//": operator.floordiv, "%": operator.mod, "**": operator.pow,
}  # fmt: skip
_OF_BITS: dict[str, Callable[[int, int], int]] = {
    "&": operator.and_, "|": operator.or_, "^": operator.xor,
    "<<": operator.lshift, ">>": operator.rshift,
}  # fmt: skip
_LARGEST_POWER = 128
_DEEPEST_CONTENTS = 4
_VAGUE_TRUTH = 0.6
# An unknown value is seldom the very one that it is compared with.
_EQUAL, _MISSING = 0.4, 0.25


def truth(run: Run, value: Value) -> float:
    if isinstance(value, CONSTANTS):
        return float(bool(value) and value == value)
    match value:
        case Unknown():
            return value.chance
        case Foreign():
            return 1.0 if value.is_object else _VAGUE_TRUTH
        # With declared types, only a container's presence can be tested.
        case ListValue() | MapValue() if run.is_typed or run.semantics.maps_are_objects:
            return 1.0
        case ListValue():
            return 1.0 if value.contents.items else _VAGUE_TRUTH * value.contents.is_open
        case MapValue():
            return 1.0 if value.entries() else _VAGUE_TRUTH * value.is_open
    if hook := special(run, value, "truth") or special(run, value, "length"):
        answer = run.call(hook)
        return EVEN if isinstance(answer, Instance) else truth(run, answer)
    return 1.0


def identical(left: Value, right: Value) -> float:
    if isinstance(left, CONSTANTS) and isinstance(right, CONSTANTS):
        return float(type(left) is type(right) and left == right)
    if left is right and not isinstance(left, Unknown):
        return 1.0
    vague, other = (left, right) if is_unknown(left) else (right, left)
    match vague, other:
        case Foreign(one, is_result=False), Foreign(another, is_result=False):
            return float(one.rpartition(".")[2] == another.rpartition(".")[2])
        case Foreign(is_result=False), _:
            return _EQUAL if is_unknown(other) else 0.15
        case Foreign(is_object=True), _ if not is_unknown(other):
            return 0.1 * (other is not None)
        case _, None if vague is UNLIKELY_ERROR:
            return 1 - UNLIKELY_ERROR.chance
        case Foreign() | Unknown(), None:
            return 0.0 if kind_of(vague) else _MISSING
    return _EQUAL * is_unknown(vague)


def equal(run: Run, left: Value, right: Value, depth: int = 0) -> float:
    run.spent += 1
    if isinstance(left, CONSTANTS) and isinstance(right, CONSTANTS):
        return float(_are_equal(run, left, right))
    if run.is_typed and (known := _same_variant(run, left, right)) is not None:
        return float(known)
    if depth > _DEEPEST_CONTENTS or run.spent > run.budget:
        return EVEN
    for one, other in ((left, right), (right, left)):
        if hook := special(run, one, "=="):
            return truth(run, run.call(hook, other))
    if left is right or run.semantics.maps_are_objects:
        return identical(left, right)
    return _equal_contents(run, left, right, depth + 1)


def _equal_contents(run: Run, left: Value, right: Value, depth: int) -> float:
    if isinstance(left, ListValue) and isinstance(right, ListValue):
        mine, theirs = left.contents, right.contents
        if mine.is_open or theirs.is_open:
            return _EQUAL
        if left.kind != right.kind or len(mine.items) != len(theirs.items):
            return 0.0
        pairs = list(zip(mine.items, theirs.items, strict=True))
    elif isinstance(left, MapValue) and isinstance(right, MapValue):
        if left.is_open or right.is_open:
            return _EQUAL
        one, other = dict(left.entries()), dict(right.entries())
        if one.keys() != other.keys():
            return _EQUAL * bool(left.originals)
        pairs = [(one[key], other[key]) for key in one]
    elif isinstance(left, Instance) and isinstance(right, Instance):
        return EVEN if left.of is right.of and left.of.fields else 0.0
    else:
        return identical(left, right)
    return min([equal(run, a, b, depth) for a, b in pairs], default=1.0)


def _are_equal(run: Run, left: ir.Constant, right: ir.Constant) -> bool:
    semantics = run.semantics
    if semantics.runs_commands:
        return str(left) == str(right)
    if not run.is_typed or type(left) is type(right):
        is_mixed = isinstance(left, bool) != isinstance(right, bool)
        return left == right and not (is_mixed and semantics.booleans_are_apart)
    if semantics.has_pointers and {type(left), type(right)} == {str, int}:
        return first_character(left) == first_character(right)
    # An unset value is kept as 0 whatever its type. Only an option can be both empty and 0.
    are_unset = not left and not right and 0 in (left, right) and not semantics.successes
    return are_unset or left == right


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


def ordered(run: Run, symbol: str, left: Value, right: Value) -> float:
    if hook := special(run, left, symbol) or special(run, left, "<"):
        answer = truth(run, run.call(hook, right))
        return answer if special(run, left, symbol) else EVEN
    if run.semantics.has_pointers and type(left) is not type(right):
        left, right = first_character(left), first_character(right)
    if isinstance(left, (int, float)) and isinstance(right, (int, float)):
        is_ordered = left == left and right == right
        return float(is_ordered and (left > right) - (left < right) in ORDERS[symbol])
    if isinstance(left, str) and isinstance(right, str):
        return float((left > right) - (left < right) in ORDERS[symbol])
    if _are_refused(run, left, right):
        run.fail("type")
    return EVEN


def _are_refused(run: Run, left: Value, right: Value) -> bool:
    """Constants that an operator does not fit are an error, unless the language converts them."""
    are_known = isinstance(left, CONSTANTS) and isinstance(right, CONSTANTS)
    return are_known and not run.semantics.has_undefined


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
    if isinstance(left, (int, float)) and isinstance(right, (int, float)):
        return _of_numbers(run, symbol, left, right)
    if hook := special(run, left, symbol):
        return run.call(hook, right)
    if symbol == "+" and (isinstance(left, ListValue) or kind_of(left) == "str"):
        return _joined(run, left, right)
    match symbol, left, right:
        case "*", ListValue(kind, contents=(items, is_open)), int(times):
            return new_list(items * max(0, min(times, MOST_ITEMS + 1)), kind, is_open)
        case "*", str(text), int(times):
            return constant(text * max(0, times)) if times <= MOST_ITEMS + 1 else TEXT
        case "|", Class() | Foreign() as one, Class() | Foreign() as other:
            both = (one, other)
            are_types = all(isinstance(e, Class) or e.name in run.semantics.types for e in both)
            return new_list(both, "tuple") if are_types else UNKNOWN
        case "%", _, _ if kind_of(left) == "str":
            return TEXT
    if symbol != "*" and _are_refused(run, left, right):
        return run.fail("type")
    run.doubts += not isinstance(left, Instance)
    return Unknown(chance=_VAGUE_TRUTH)


def _joined(run: Run, left: Value, right: Value) -> Value:
    """`+` after a text or a list."""
    if isinstance(left, str) and isinstance(right, str):
        return constant(left + right)
    if run.semantics.has_pointers and isinstance(right, int) and not is_unknown(left):
        # The text may be a pointer that moves on, or a string that gains a character.
        return left[right:] if isinstance(left, str) and 0 <= right < ord(" ") else UNKNOWN
    if isinstance(left, ListValue):
        more, is_open = right.contents if isinstance(right, ListValue) else ANYTHING
        return new_list(left.contents.items + more, left.kind, left.contents.is_open or is_open)
    is_mixed = isinstance(right, (int, float, NoneType))
    return run.fail("type") if is_mixed and not run.semantics.has_undefined else TEXT


def _of_numbers(run: Run, symbol: str, left: float, right: float) -> Value:
    if symbol in ("**", "<<") and abs(right) > _LARGEST_POWER:
        return UNKNOWN
    try:
        if symbol in _OF_NUMBERS:
            return constant(_computed(run, symbol, left, right))
        if symbol in _OF_BITS and isinstance(left, int) and isinstance(right, int):
            return constant(_OF_BITS[symbol](left, right))
    except ZeroDivisionError:
        return run.fail("zero")
    except (OverflowError, ValueError):
        # A fraction that is too large, or a shift by less than nothing.
        pass
    return UNKNOWN


def _computed(run: Run, symbol: str, left: float, right: float) -> object:
    result = _OF_NUMBERS[symbol](left, right)
    if symbol in ("/", "//", "%") and run.semantics.divides_whole:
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
