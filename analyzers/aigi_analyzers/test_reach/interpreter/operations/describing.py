"""A short description of a call's inputs, by which distinct cases are told apart."""

from collections.abc import Iterable
from itertools import islice

from aigi_analyzers.test_reach.interpreter.state.scopes import Closure
from aigi_analyzers.test_reach.interpreter.state.values import (
    ABSENT,
    CONSTANTS,
    Class,
    Instance,
    Mock,
    Row,
    Table,
    Value,
)

VAGUE = "\0"
"""Stands for a part that is not known."""
_WIDEST = 8


def described(values: Iterable[Value], depth: int = 3) -> str:
    return "(" + ",".join([_described(each, depth) for each in islice(values, _WIDEST)]) + ")"


def _described(value: Value, depth: int) -> str:
    if isinstance(value, CONSTANTS):
        return repr(value)[:80]
    if value is ABSENT:
        return ""
    if isinstance(value, (Class, Closure)):
        return value.name
    return _by_contents(value, depth - 1) if depth else VAGUE


def _by_contents(value: Value, depth: int) -> str:
    if isinstance(value, Row):
        return f"{len(value.contents.items)}{described(value.contents.items, depth)}"
    if isinstance(value, Table):
        return described([part for entry in value.entries()[:4] for part in entry], depth)
    if isinstance(value, (Instance, Mock)):
        return described(value.cells.values(), depth)
    return VAGUE
