"""Set-up is followed once. For each later test that begins alike, its effects are made again."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import NamedTuple

from aigi_analyzers.test_reach.interpreter.run import Change, Run
from aigi_analyzers.test_reach.interpreter.values import ABSENT, Frame, OnYield, Value, Visit

# After so many steps, the rest of a test's set-up comes out of the test's own budget.
_MOST_FREE_STEPS = 24


class _Effects(NamedTuple):
    value: Value
    changes: list[Change]
    visits: list[Visit]
    frames: list[Frame]
    """Those of a fixture that waits for the test to end."""
    onward: SetUps


SetUps = dict[Hashable, _Effects]
"""A tree of the steps that tests have begun with: fixtures, hooks and constructors."""


class SetUp:
    """One test's way down that tree."""

    def __init__(self, run: Run, known: SetUps) -> None:
        self._run, self._known, self._taken = run, known, 0

    def around(self, key: Hashable, step: Callable[[OnYield], None], inside: OnYield) -> None:
        """Take a step that hands its value on, and may have more to do afterwards."""
        run = self._run
        changes, visits, frames = len(run.journal), len(run.visits), len(run.stack)

        def record(value: Value) -> None:
            changed = run.changed(changes).items()
            now = [(cells, at, cells.get(at, ABSENT)) for (_, at), cells in changed]
            self._known[key] = _Effects(value, now, run.visits[visits:], run.stack[frames:], {})
            inside(self._after(key))

        if effects := self._known.get(key):
            for change in effects.changes:
                run.put(*change)
            run.visits += effects.visits
            run.stack += effects.frames
            inside(self._after(key))
        else:
            step(record)

    def once(self, key: Hashable, step: Callable[[], Value]) -> Value:
        values: list[Value] = []
        self.around(key, lambda hand_on: hand_on(step()), values.append)
        return values[0]

    def _after(self, key: Hashable) -> Value:
        effects, self._run.live = self._known[key], 1.0
        self._known, self._taken = effects.onward, self._taken + 1
        if self._taken <= _MOST_FREE_STEPS:
            self._run.spent = 0
        return effects.value
