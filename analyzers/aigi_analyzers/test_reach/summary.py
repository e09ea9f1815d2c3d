"""The ways through a unit, for working out what tests run."""

import json
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Literal, NamedTuple

Sketch = Sequence[Any]
"""A statement or an expression: a word for its kind, then its parts.

`facts/reach/` builds each kind, and `project/reach/steps/` has a function for each.
"""
Block = Sequence[tuple[int, Sketch]]
"""Statements, each with its line."""
WayKind = Literal["branch", "guard", "boundary", "raise", "handler"]
Role = Literal["", "case", "failing case", "before", "after"]
"""Why a test runner calls a function. A failing case passes only if it raises an error."""


class Way(NamedTuple):
    """One thing for a test to bring about. A guard is a branch that deals with an edge case."""

    kind: WayKind
    line: int
    first_line: int = 0
    """The first line that only this way runs, if there is one."""


class Slot(NamedTuple):
    """A parameter."""

    name: str
    target: Sketch
    passing: str
    has_default: bool
    """Its default is among those worked out where the function is defined."""
    kind: str = ""
    """Its declared type, where the language holds it to that."""


class Outline(NamedTuple):
    parameters: Sequence[Slot] = ()
    body: Block = ()
    ways: Sequence[Way] = ()
    continuations: Sequence[tuple[int, int]] = ()
    """The first and last line of each statement, or head of one, that takes several."""
    height: int = 0
    """How deep the sketches nest."""
    is_generator: bool = False
    modifiers: Sequence[str] = ()
    role: Role = ""

    def packed(self, key: int) -> "UnitPaths":
        return UnitPaths(key, _ENCODER.encode(self))


class UnitPaths(NamedTuple):
    """An `Outline` as text: every unit's is cached and sent between processes, and few are read."""

    key: int = -1
    """What the sketch that defines the unit calls it. Unlike an index, it outlives a revision."""
    text: str = "[[],[],[]]"

    @property
    def outline(self) -> Outline:
        return _unpacked(self.text)

    def declarations(self) -> "UnitPaths":
        """With only the statements that define or import something."""
        kept = [each for each in self.outline.body if _declares(each[1])]
        return self.outline._replace(body=kept).packed(self.key)


_ENCODER = json.JSONEncoder(check_circular=False, separators=(",", ":"))


@lru_cache(maxsize=4096)
def _unpacked(text: str) -> Outline:
    parameters, body, ways, *rest = json.loads(text)
    return Outline([Slot(*each) for each in parameters], body, [Way(*each) for each in ways], *rest)


def _declares(statement: Sketch) -> bool:
    made = statement[2] if statement[0] == "assign" else statement
    return made[0] in ("define", "function", "import")
