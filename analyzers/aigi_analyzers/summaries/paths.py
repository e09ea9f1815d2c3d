"""The ways through a unit, for working out what tests run."""

from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

Sketch = tuple[Any, ...]
"""A statement or an expression: a word for its kind, then its parts.

Tuples, because every source's sketches are built, cached and sent between processes, while few are
ever followed. `facts/reach/` builds each kind, and `project/reach/` has a function for each.
"""
Block = tuple[tuple[int, Sketch], ...]
"""Statements, each with its line."""
WayKind = Literal["branch", "guard", "boundary", "raise", "handler"]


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


@dataclass(frozen=True, slots=True)
class UnitPaths:
    key: int = -1
    """What the sketch that defines the unit calls it. Unlike an index, it outlives a revision."""
    parameters: tuple[Slot, ...] = ()
    body: Block = ()
    ways: tuple[Way, ...] = ()
    continuations: tuple[tuple[int, int], ...] = ()
    """The first and last line of each statement, or head of one, that takes several."""
    height: int = 0
    """How deep the sketches nest."""
    is_generator: bool = False
    modifiers: tuple[str, ...] = ()

    @property
    def outline(self) -> "UnitPaths":
        return self

    def declarations(self) -> "UnitPaths":
        """With only the statements that define or import something."""
        return replace(self, body=tuple(each for each in self.body if _declares(each[1])))


def _declares(statement: Sketch) -> bool:
    made = statement[2] if statement[0] == "assign" else statement
    return made[0] in ("define", "function", "import")
