"""Assertions, which may run code as they compare, or await an error."""

from dataclasses import dataclass

from aigi_analyzers.test_reach.interpreter.operations.comparing import equal
from aigi_analyzers.test_reach.interpreter.operations.containers import contains
from aigi_analyzers.test_reach.interpreter.operations.truths import truth
from aigi_analyzers.test_reach.interpreter.state.run import Run
from aigi_analyzers.test_reach.interpreter.state.scopes import Closure
from aigi_analyzers.test_reach.interpreter.state.values import (
    ABSENT,
    Bound,
    Foreign,
    Keywords,
    Thing,
    Value,
)


@dataclass(eq=False)
class Expectation(Thing):
    """A scope that stops the errors raised in it."""

    is_hoped_for: bool


def of_assertions(run: Run, idiom: str, callee: Foreign, made: Foreign) -> Value:
    match idiom, *made.arguments:
        case ["expect error" | "expect error and text", *given]:
            return _expect_error(run, idiom, callee, given, made.keywords)
        case ["suppress", *_]:
            return Expectation(is_hoped_for=False)
        case ["equal", left, right, *_]:
            equal(run, left, right)
        case ["contains", wanted, container, *_]:
            contains(run, container, wanted)
        case ["holds", value, *_]:
            truth(run, value)
        case _:
            return ABSENT
    return None


def _expect_error(
    run: Run, idiom: str, callee: Foreign, given: list[Value], keywords: Keywords
) -> Value:
    if run.testing.expectations_take_arguments:
        call = given[1 if idiom == "expect error" else 2 :]
    else:
        call = [e for e in (*callee.arguments, *given) if isinstance(e, (Closure, Bound))][:1]
    if call:
        with run.stopping_errors(is_hoped_for=True):
            run.caller(run, call[0], call[1:], keywords)
    return Expectation(is_hoped_for=True)
