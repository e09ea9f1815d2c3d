"""The state of following one test: how likely the current path is, and what it has changed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from aigi_analyzers.knowledge.tables import Knowledge
from aigi_analyzers.linking import Place
from aigi_analyzers.test_reach.interpreter.state.joining import joined
from aigi_analyzers.test_reach.interpreter.state.scopes import Frame, Hits, Visit
from aigi_analyzers.test_reach.interpreter.state.values import (
    ABSENT,
    UNKNOWN,
    Cells,
    Foreign,
    Keywords,
    Value,
)
from aigi_analyzers.test_reach.summary import Block, Sketch

if TYPE_CHECKING:
    from aigi_analyzers.test_reach.interpreter.state.files import Files

Arm = tuple[float, Callable[[], Value]]
Steps = Mapping[str, Callable[["Run", Sketch, Frame], Value]]
Caller = Callable[["Run", Value, Sequence[Value], Keywords], Value]
_Changed = dict[tuple[int, object], Cells]
"""Each cell that was set, by its holder's identity and its key, with that holder."""
# A path less likely than this is not followed.
_FAINTEST = 0.03
# The chance that code which cannot be seen raises an error, by whether the test awaits one.
_UNSEEN_ERROR = {False: 0.15, True: 0.5}


class _Ending(NamedTuple):
    live: float
    weight: float
    """The chance with which the arm was entered."""
    result: Value
    state: dict[tuple[int, object], Value]


@dataclass(eq=False)
class Run:
    knowledge: Knowledge
    files: Files
    steps: Steps
    caller: Caller
    budget: int
    live: float = 1.0
    """The chance that the test gets as far as the current statement."""
    spent: int = 0
    height: int = 0
    doubts: int = 0
    """How many calls went where they could not be followed."""
    catching: int = 0
    expects_error: bool = False
    raised: list[tuple[float, Value]] = field(default_factory=list)
    stack: list[Frame] = field(default_factory=list)
    entered: set[tuple[Place, str]] = field(default_factory=set)
    written: str = ""
    """The name by which the test last called or read something."""
    visit: Visit | None = None
    visits: list[Visit] = field(default_factory=list)
    outside: dict[Place, Hits] = field(default_factory=dict)
    """What test code and top-level code ran."""
    last_mock: Value = None
    """The mock that was called last, which is how some libraries say which one to instruct."""
    journal: list[tuple[Cells, object, Value]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.testing = self.knowledge.testing
        self.semantics = self.testing.semantics
        self.is_typed = self.knowledge.naming.types_are_declared
        self.has_characters = self.knowledge.behaviour.values.characters_are_numbers

    @property
    def is_hurried(self) -> bool:
        """With half the budget gone, the rest goes to code that has not been seen yet."""
        return self.spent * 2 > self.budget

    def value(self, sketch: Sketch, frame: Frame) -> Value:
        self.spent += 1
        if not self.live or self.spent > self.budget:
            return UNKNOWN
        return self.steps[sketch[0]](self, sketch, frame)

    def values(self, sketches: Iterable[Sketch], frame: Frame) -> list[Value]:
        return [self.value(each, frame) for each in sketches]

    def block(self, block: Block, frame: Frame) -> None:
        for line, statement in block:
            if frame.jumps and statement[0] == "label":
                # Labels have no names here, so a `goto` goes to the next one.
                self.live += frame.landed(0, "goto")
            if self.spent > self.budget or not (self.live or frame.jumps):
                return
            if self.live:
                self.mark(line, frame)
                self.value(statement, frame)

    def mark(self, point: int, frame: Frame, chance: float = 1.0) -> None:
        """A point is a line, or `~n` for the unit's way number n."""
        if self.live * chance > frame.hits.get(point, 0.0):
            frame.hits[point] = self.live * chance

    def given_for(self, name: str) -> Value:
        """What a test has put in the place of a foreign name, or its constant, or `ABSENT`."""
        return self.files.patches.get(name, self.semantics.constants.get(name, ABSENT))

    def call(self, callee: Value, *arguments: Value) -> Value:
        return self.caller(self, callee, arguments, {})

    def put(self, cells: Cells, key: object, value: Value) -> None:
        self.journal.append((cells, key, cells.get(key, ABSENT)))
        if value is ABSENT:
            cells.pop(key, None)
        else:
            cells[key] = value

    def undo(self, since: int) -> None:
        while len(self.journal) > since:
            cells, key, old = self.journal.pop()
            if old is ABSENT:
                cells.pop(key, None)
            else:
                cells[key] = old

    def throw(self, error: Value) -> Value:
        if self.live:
            self.raised.append((self.live, error))
        self.live = 0.0
        return UNKNOWN

    def fail(self, kind: str) -> Value:
        """An error of the language's own. If nothing awaits one, the fault is likelier ours."""
        if self.catching and kind in self.semantics.errors:
            return self.throw(Foreign(self.semantics.errors[kind]))
        return UNKNOWN

    def chance_of_unseen_error(self, doubts_before: int) -> float:
        return _UNSEEN_ERROR[self.expects_error] * (self.doubts > doubts_before)

    @contextmanager
    def stopping_errors(self, is_hoped_for: bool) -> Iterator[None]:
        before, since, hoped = self.live, len(self.raised), self.expects_error
        self.catching += 1
        self.expects_error = hoped or is_hoped_for
        yield
        self.catching -= 1
        stopped = sum(weight for weight, _ in self.raised[since:])
        self.live = before if is_hoped_for else min(before, self.live + stopped)
        self.expects_error, self.raised[since:] = hoped, []

    def either(
        self, chance: float, taken: Callable[[], Value], other: Callable[[], Value]
    ) -> Value:
        if chance >= 1 or chance <= 0:
            return taken() if chance > 0 else other()
        return self.fork([(self.live * chance, taken), (self.live * (1 - chance), other)])

    def fork(self, arms: Sequence[Arm]) -> Value:
        """Follow each arm from the same state, then merge the states of those that go on."""
        best = max(weight for weight, _ in arms)
        followed = [arm for arm in arms if arm[0] >= min(best, _FAINTEST)]
        if len(followed) == 1:
            self.live = sum(weight for weight, _ in arms)
            return followed[0][1]() if self.live else UNKNOWN
        changed: _Changed = {}
        ends = [self._ending(each, changed) for each in followed]
        return self._rejoin(ends, changed)

    def _rejoin(self, ends: list[_Ending], changed: _Changed) -> Value:
        self.live = min(1.0, sum(each.live for each in ends))
        self.spent += len(changed) // 2
        going = ends if self.live else [each._replace(live=each.weight) for each in ends]
        self._merge(going, changed)
        return joined([(each.live, each.result) for each in going if each.live])

    def _ending(self, arm: Arm, changed: _Changed) -> _Ending:
        """Follow one arm, note the cells that it changes, and put them back."""
        since, self.live = len(self.journal), arm[0]
        result = arm[1]()
        touched = {(id(cells), key): cells for cells, key, _ in self.journal[since:]}
        state = {at: cells.get(at[1], ABSENT) for at, cells in touched.items()}
        changed |= touched
        self.undo(since)
        return _Ending(self.live, arm[0], result, state)

    def _merge(self, ends: list[_Ending], changed: _Changed) -> None:
        for at, cells in changed.items():
            old = cells.get(at[1], ABSENT)
            # What an arm made before it left may be in the value that it returned.
            states = [(e.live, e.state.get(at, old)) for e in ends if e.live or old is ABSENT]
            self.put(cells, at[1], joined(states))
