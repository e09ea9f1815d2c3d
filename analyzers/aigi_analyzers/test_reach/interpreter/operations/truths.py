"""What kind a value is of, and the chance that it is true."""

from aigi_analyzers.test_reach.interpreter.operations.classes import special
from aigi_analyzers.test_reach.interpreter.state.run import Run
from aigi_analyzers.test_reach.interpreter.state.scopes import Closure
from aigi_analyzers.test_reach.interpreter.state.values import (
    CONSTANTS,
    Bound,
    Class,
    Foreign,
    Instance,
    Key,
    Mock,
    Row,
    Table,
    Unknown,
    Value,
)

EVEN = 0.5
_VAGUE_TRUTH = 0.6
_KINDS = {
    Closure: "function",
    Bound: "function",
    Class: "class",
    Instance: "instance",
    Mock: "mock",
}


def kind_of(value: Value) -> str:
    """Empty where it is not known."""
    if isinstance(value, (Row, Table, Unknown)):
        return value.kind
    return type(value).__name__ if isinstance(value, CONSTANTS) else _KINDS.get(type(value), "")


def is_made(value: Foreign) -> bool:
    """By convention a capital marks a class, and calling one gives an object."""
    if value.is_plain:
        return False
    return value.name.endswith("()") and value.name.rpartition(".")[2].lstrip("_")[:1].isupper()


def truth(run: Run, value: Value) -> float:
    match value:
        case bool() | None | int() | str() | float():
            return float(bool(value) and value == value)
        case Unknown():
            return value.chance
        case Foreign():
            return 1.0 if is_made(value) else _VAGUE_TRUTH
        case Row() | Table():
            return _truth_of_container(run, value)
    return _truth_of_object(run, value)


def _truth_of_container(run: Run, value: Row | Table) -> float:
    # With declared types, only a container's presence can be tested.
    if run.is_typed or run.semantics.maps_are_objects:
        return 1.0
    if isinstance(value, Row):
        return 1.0 if value.contents.items else _VAGUE_TRUTH * value.contents.is_open
    return 1.0 if value.entries() else _VAGUE_TRUTH * (Key.OPEN in value.cells)


def _truth_of_object(run: Run, value: Value) -> float:
    if hook := special(run, value, "truth") or special(run, value, "length"):
        answer = run.call(hook)
        return EVEN if isinstance(answer, Instance) else truth(run, answer)
    return 1.0
