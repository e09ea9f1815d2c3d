"""Where variables live, and the record of what a call ran."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from aigi_analyzers.linking import Place
from aigi_analyzers.test_reach.interpreter.state.values import (
    ABSENT,
    UNKNOWN,
    Cells,
    Class,
    Thing,
    Value,
)
from aigi_analyzers.test_reach.summary import Outline, Sketch

Hits = dict[int, float]
"""For each point of a unit, the chance that it ran."""


@dataclass(eq=False)
class Visit:
    """One call from a test into the code under test."""

    names: frozenset[str]
    """By which an assertion may refer to it."""
    signature: str
    """The function and its arguments. Visits that agree in this are one case."""
    hits: dict[Place, Hits] = field(default_factory=dict)
    depths: dict[Place, int] = field(default_factory=dict)


@dataclass(eq=False)
class File(Thing):
    """A file's top-level variables. It may have come in several blocks."""

    sources: list[int]
    dotted: str
    is_started: bool = False
    spent: int = 0
    everything_from: list[File] = field(default_factory=list)
    definitions: dict[int, Cells] = field(default_factory=dict)
    """Each block's own functions and classes, since blocks may be rivals."""
    aliases: dict[str, str] = field(default_factory=dict)
    """Where files are linked by package: each imported name, and the dotted one behind it."""
    visits: list[Visit] = field(default_factory=list)
    outside: dict[Place, Hits] = field(default_factory=dict)


@dataclass(eq=False, slots=True)
class Frame:
    file: File
    place: Place
    cells: Cells
    hits: Hits
    parent: Frame | None = None
    name: str = ""
    receiver: Value = ABSENT
    owner: Class | None = None
    """The class whose body, or whose method, this is."""
    is_class: bool = False
    is_script: bool = False
    depth: int = -1
    """Calls between the test's own call and this one. Negative in test code."""
    returns: list[tuple[float, Value]] = field(default_factory=list)
    jumps: list[tuple[float, str]] = field(default_factory=list)
    handling: Value = UNKNOWN
    """The error that a bare `raise` raises again."""
    function: Closure | None = None
    on_yield: Callable[[Value], None] | None = None
    deferred: list[Sketch] = field(default_factory=list)

    def landed(self, since: int, kind: str) -> float:
        """Take the jumps of one kind that were made since, and give their weight."""
        recent = self.jumps[since:]
        self.jumps[since:] = [each for each in recent if each[1] != kind]
        return sum(weight for weight, made in recent if made == kind)


@dataclass(eq=False)
class Closure(Thing):
    name: str
    place: Place
    outline: Outline
    frame: Frame
    defaults: tuple[Value, ...] = ()
    owner: Class | None = None
    is_method: bool = False


@dataclass(eq=False)
class Generator(Thing):
    """A call whose body waits until something draws on it."""

    resume: Callable[[Callable[[Value], None]], Value]
