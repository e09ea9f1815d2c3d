"""The state of following one test: how likely the current path is, and what it has changed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from aigi_analyzers.knowledge import knowledge_of
from aigi_analyzers.linking import Place
from aigi_analyzers.test_reach import instructions as ir
from aigi_analyzers.test_reach.interpreter.files import Files
from aigi_analyzers.test_reach.interpreter.values import (
    ABSENT,
    UNKNOWN,
    Arguments,
    CellKey,
    Cells,
    File,
    Foreign,
    Frame,
    Generator,
    Hits,
    Keywords,
    Mock,
    OnYield,
    Value,
    Visit,
    Weighted,
    joined,
)

Arm = tuple[float, Callable[[], Value]]
Change = tuple[Cells, CellKey, Value]
Steps = Mapping[type, Callable[..., Value]]
"""For each class of instruction, a function of the run, such an instruction and its frame."""
# A path less likely than this is not followed.
_FAINTEST = 0.03
# The chance that code which cannot be seen raises an error, by whether the test awaits one.
_UNSEEN_ERROR = {False: 0.15, True: 0.5}


class Machine(NamedTuple):
    """The upper layers, which any operation may need: reading a member can run a getter."""

    steps: Steps
    call: Callable[[Run, Value, Arguments, Keywords], Value]
    resume: Callable[[Run, Generator, OnYield], Value]
    load: Callable[[Run, File], None]


class Run:
    def __init__(self, files: Files, machine: Machine, budget: int) -> None:
        self.files, self.machine, self.budget = files, machine, budget
        self._steps = machine.steps
        knowledge = knowledge_of(files.language)
        self.naming, self.testing = knowledge.naming, knowledge.testing
        self.semantics = self.testing.semantics
        self.is_typed = self.naming.types_are_declared
        self.has_characters = knowledge.behaviour.values.characters_are_numbers
        self.live = 1.0
        """The chance that the test gets as far as the current statement."""
        self.spent = self.height = self.catching = 0
        self.doubts = 0
        """How many calls went where they could not be followed."""
        self.expects_error = False
        self.raised: Weighted = []
        self.stack: list[Frame] = []
        self.entered: set[tuple[Place, str]] = set()
        self.written = ""
        """The name by which the test last called or read something."""
        self.visit: Visit | None = None
        self.visits: list[Visit] = []
        self.outside: dict[Place, Hits] = {}
        """What test code and top-level code ran."""
        self.last_mock: Mock | None = None
        """The mock that was called last, which is how some libraries say which one to instruct."""
        self.journal: list[Change] = []

    @property
    def is_hurried(self) -> bool:
        """With half the budget gone, the rest goes to code that has not been seen yet."""
        return self.spent * 2 > self.budget

    @property
    def source(self) -> int:
        """The one whose code is running."""
        return self.stack[-1].place[0]

    def value(self, instruction: ir.Instruction, frame: Frame) -> Value:
        self.spent += 1
        if not self.live or self.spent > self.budget:
            return UNKNOWN
        return self._steps[type(instruction)](self, instruction, frame)

    def values(self, instructions: Iterable[ir.Instruction], frame: Frame) -> list[Value]:
        return [self.value(each, frame) for each in instructions]

    def block(self, block: ir.Block, frame: Frame) -> None:
        for line, statement in block:
            if frame.jumps and type(statement) is ir.Label:
                # Labels have no names here, so a `goto` goes to the next one.
                self.live += frame.landed(0, "goto")
            if self.spent > self.budget or not (self.live or frame.jumps):
                return
            if self.live:
                self.mark(line, frame)
                self.value(statement, frame)

    def mark(self, point: int, frame: Frame, chance: float = 1.0) -> None:
        if self.live * chance > frame.hits.get(point, 0.0):
            frame.hits[point] = self.live * chance

    def loaded(self, file: File) -> File:
        if not file.is_started:
            self.machine.load(self, file)
        return file

    def given_for(self, name: str) -> Value:
        """What a test has put in the place of a foreign name, or its constant, or `ABSENT`."""
        return self.files.patches.get(name, self.semantics.constants.get(name, ABSENT))

    def call(self, callee: Value, *arguments: Value) -> Value:
        return self.machine.call(self, callee, arguments, {})

    def apply(self, callee: Value, arguments: Arguments, keywords: Keywords) -> Value:
        return self.machine.call(self, callee, arguments, keywords)

    def put(self, cells: Cells, key: CellKey, value: Value) -> None:
        self.journal.append((cells, key, cells.get(key, ABSENT)))
        if value is ABSENT:
            cells.pop(key, None)
        else:
            cells[key] = value

    def changed(self, since: int) -> dict[tuple[int, CellKey], Cells]:
        """The holder of each cell that was set, by that holder's identity and the cell's key."""
        return {(id(cells), key): cells for cells, key, _ in self.journal[since:]}

    def undo(self, since: int) -> None:
        for cells, key, old in reversed(self.journal[since:]):
            if old is ABSENT:
                cells.pop(key, None)
            else:
                cells[key] = old
        del self.journal[since:]

    def throw(self, error: Value) -> Value:
        if self.live:
            self.raised.append((self.live, error))
        self.live = 0.0
        return UNKNOWN

    def leave(self, frame: Frame, result: Value) -> None:
        if self.live:
            frame.returns.append((self.live, result))
        self.live = 0.0

    def fail(self, kind: str) -> Value:
        """An error of the language's own. If nothing awaits one, the fault is likelier ours."""
        if self.catching and kind in self.semantics.errors:
            return self.throw(Foreign(self.semantics.errors[kind]))
        return UNKNOWN

    def caught(self, since: int) -> Weighted:
        """Take the errors that were raised since."""
        errors, self.raised[since:] = self.raised[since:], []
        return errors

    def chance_of_unseen_error(self, doubts_before: int) -> float:
        return _UNSEEN_ERROR[self.expects_error] * (self.doubts > doubts_before)

    @contextmanager
    def stopping_errors(self, is_hoped_for: bool) -> Iterator[None]:
        before, since, hoped = self.live, len(self.raised), self.expects_error
        self.catching += 1
        self.expects_error = hoped or is_hoped_for
        yield
        self.catching -= 1
        stopped = weight_of(self.caught(since))
        self.live = before if is_hoped_for else min(before, self.live + stopped)
        self.expects_error = hoped

    def either(
        self, chance: float, taken: Callable[[], Value], other: Callable[[], Value] = lambda: None
    ) -> Value:
        if chance >= 1 or chance <= 0:
            return taken() if chance > 0 else other()
        return self.fork([(self.live * chance, taken), (self.live * (1 - chance), other)])

    def fork(self, arms: Sequence[Arm]) -> Value:
        """Follow each arm from the same state, then merge the states of those that go on."""
        if len(arms) == 1:
            self.live, follow = arms[0]
            return follow() if self.live else UNKNOWN
        weights = [arm[0] for arm in arms]
        faintest = min(max(weights), _FAINTEST)
        followed = [arm for arm in arms if arm[0] >= faintest]
        if len(followed) == 1:
            self.live = sum(weights)
            return followed[0][1]() if self.live else UNKNOWN
        since, results, states = len(self.journal), [], []
        changed: dict[tuple[int, CellKey], Cells] = {}
        for weight, follow in followed:
            self.live = weight
            result = follow()
            changed |= (touched := self.changed(since))
            results.append((self.live, result))
            states.append({at: cells.get(at[1], ABSENT) for at, cells in touched.items()})
            self.undo(since)
        self.live = min(1.0, weight_of(results))
        self.spent += len(changed) // 2
        if not self.live:
            results = [(arm[0], end[1]) for arm, end in zip(followed, results, strict=True)]
        ends = [(live, state) for (live, _), state in zip(results, states, strict=True)]
        for at, cells in changed.items():
            old = cells.get(at[1], ABSENT)
            # What an arm made before it left may be in the value that it returned.
            held = [(live, state.get(at, old)) for live, state in ends if live or old is ABSENT]
            self.put(cells, at[1], joined(held))
        return joined([each for each in results if each[0]])


def weight_of(values: Weighted) -> float:
    return sum([weight for weight, _ in values])
