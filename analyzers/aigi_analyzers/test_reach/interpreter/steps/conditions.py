"""Comparisons, and the expressions that choose between values."""

from aigi_analyzers.test_reach.interpreter.operations import containers
from aigi_analyzers.test_reach.interpreter.operations.classes import special
from aigi_analyzers.test_reach.interpreter.operations.comparing import (
    ORDERS,
    equal,
    identical,
    ordered,
)
from aigi_analyzers.test_reach.interpreter.operations.truths import EVEN, truth
from aigi_analyzers.test_reach.interpreter.state.run import Run, Steps
from aigi_analyzers.test_reach.interpreter.state.scopes import Frame
from aigi_analyzers.test_reach.interpreter.state.values import (
    CONSTANTS,
    UNKNOWN,
    Unknown,
    Value,
    is_unknown,
    likely,
)
from aigi_analyzers.test_reach.summary import Sketch


def _logical(run: Run, sketch: Sketch, frame: Frame) -> Value:
    _, operator, (first, *rest) = sketch
    value = run.value(first, frame)
    for operand in rest:
        value = continued(run, operator, value, operand, frame)
    return value


def continued(run: Run, operator: str, left: Value, right: Sketch, frame: Frame) -> Value:
    missing = "" if run.semantics.runs_commands else None
    known = identical(left, missing) if operator == "??" else truth(run, left)
    goes_on = 1 - known if operator == "or" else known
    if goes_on in (0, 1):
        return run.value(right, frame) if goes_on else left
    outcomes: list[Value] = [UNKNOWN]
    run.either(goes_on, lambda: outcomes.append(run.value(right, frame)), lambda: None)
    return _one_of(run, operator, goes_on, outcomes[-1])


def _one_of(run: Run, operator: str, goes_on: float, other: Value) -> Value:
    """The result, where the second operand is only worked out with some chance."""
    if operator != "and" and not is_unknown(other) and not isinstance(other, CONSTANTS):
        return other
    second = truth(run, other)
    chance = goes_on * second if operator == "and" else 1 - goes_on * (1 - second)
    return False if not chance else Unknown(chance=chance)


def _compare(run: Run, sketch: Sketch, frame: Frame) -> Value:
    _, symbols, operands, way, coerces = sketch
    left, chance = run.value(operands[0], frame), 1.0
    for symbol, operand in zip(symbols, operands[1:], strict=True):
        right = run.value(operand, frame)
        are_numbers = isinstance(left, (int, float)) and isinstance(right, (int, float))
        if way is not None and are_numbers and _is_at_limit(symbol, left, right):
            run.mark(~way, frame)
        converts = coerces and not are_numbers and _are_unlike(left, right)
        chance *= EVEN if converts else _holds(run, symbol, left, right)
        if not chance:
            break
        left = right
    return likely(chance)


def _are_unlike(left: Value, right: Value) -> bool:
    return type(left) is not type(right) and None not in (left, right)


def _is_at_limit(symbol: str, left: float, right: float) -> bool:
    """Only equal operands tell `<` from `<=`."""
    return symbol in ORDERS and left == right


def _holds(run: Run, symbol: str, left: Value, right: Value) -> float:
    if symbol in ORDERS:
        return ordered(run, symbol, left, right)
    if symbol == "!=" and (hook := special(run, left, symbol)):
        return truth(run, run.call(hook, right))
    if symbol in ("in", "not in"):
        chance = containers.contains(run, right, left)
    else:
        chance = equal(run, left, right) if symbol in ("==", "!=") else identical(left, right)
    return chance if symbol in ("==", "is", "in") else 1 - chance


def _choice(run: Run, sketch: Sketch, frame: Frame) -> Value:
    _, test, then, otherwise, way = sketch
    chance = truth(run, run.value(test, frame))
    run.mark(~way, frame, chance)
    run.mark(~(way + 1), frame, 1 - chance)
    return run.either(chance, lambda: run.value(then, frame), lambda: run.value(otherwise, frame))


STEPS: Steps = {"logical": _logical, "compare": _compare, "choice": _choice}
