"""One forward walk over statements. An analysis supplies the state, the transfer and the join."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import Code
from aigi_analyzers.semantic.control_flow import Block, is_unconditional

_Outcome = TypeVar("_Outcome")
_MOST_JUMPS = 40
# Each case that is run on into copies what the cases before it changed.
_LONGEST_FALL = 40


class State(Protocol[_Outcome]):
    """What is known at one point, in layers: a branch opens one, and closing it undoes it."""

    @property
    def depth(self) -> int: ...

    def open(self) -> None: ...

    def close(self) -> object: ...

    def since(self, depth: int) -> _Outcome:
        """What has become of the state that had this depth."""

    def join(self, outcomes: Iterable[_Outcome | None]) -> bool:
        """Go on after any one of some paths, if there is one. None never gets here."""


class _Jumps(NamedTuple, Generic[_Outcome]):
    """The states that have jumped to the end of an open loop or switch, or to its next round."""

    depth: int
    breaks: list[_Outcome]
    continues: list[_Outcome]


class ForwardWalk(ABC, Generic[_Outcome]):
    """Whether a path goes on is for `ControlFlow` alone to say."""

    visits_dead_code = False

    def __init__(self, code: Code) -> None:
        self.code = code
        self._jumps: dict[m.Node, _Jumps[_Outcome]] = {}

    @property
    @abstractmethod
    def state(self) -> State[_Outcome]: ...

    @abstractmethod
    def transfer(self, node: m.Node) -> None:
        """Run a test, or a statement that holds no branches."""

    @abstractmethod
    def assume(self, test: m.Node, outcome: bool) -> None: ...

    @abstractmethod
    def enter(self, part: m.Node) -> None:
        """Control arrives at a round of a loop, a case, a handler, or a label."""

    @abstractmethod
    def prepare(self, holder: m.Loop | m.Switch) -> int:
        """Run the head of a switch or a loop, and say how many rounds are worth walking."""

    def finish(self, holder: m.Loop | m.Scoped) -> None:
        """Control comes to the end of a round, or of a scope."""

    def block(self, block: Block | None) -> bool:
        """Whether control runs off its end."""
        flow, is_live = self.code.flow, True
        for statement in block or ():
            if type(statement) is m.Label or (not is_live and flow.is_labelled(statement)):
                is_live = True
                self.enter(statement)
            if is_live or self.visits_dead_code:
                if compound := _COMPOUND.get(type(statement)):
                    compound(self, statement)
                else:
                    self.transfer(statement)
                is_live = is_live and flow.falls_through(statement)
        return is_live

    def _scoped(self, scope: m.Scoped) -> None:
        self.block([*scope.resources, *scope.body])
        self.finish(scope)

    def _branch(
        self, body: Block | None, depth: int, test: m.Node | None = None
    ) -> _Outcome | None:
        state = self.state
        if not (body or test):
            return state.since(depth)
        state.open()
        if test:
            self.assume(test, True)
        outcome = state.since(depth) if self.block(body) else None
        state.close()
        return outcome

    def _perhaps(self, *outcomes: _Outcome | None) -> None:
        """Go on after one of some paths, or after none."""
        self.state.join([*outcomes, self.state.since(self.state.depth)])

    def _if(self, choice: m.If) -> None:
        state, outcomes = self.state, []
        depth = state.depth
        state.open()
        for branch in choice.branches:
            self.transfer(branch.test)
            outcomes.append(self._branch(branch.body, depth, branch.test))
            self.assume(branch.test, False)
        outcomes.append(self._branch(choice.otherwise, depth))
        state.close()
        state.join(outcomes)

    def _loop(self, loop: m.Loop) -> None:
        self.block(loop.start)
        for _ in range(self.prepare(loop) - 1):
            self._perhaps(self._round(loop)[0])
        ended, breaks = self._round(loop)
        if is_unconditional(loop) and breaks:
            self.state.join(breaks)
        else:
            self._perhaps(ended, *breaks)
        if loop.test and not breaks:
            self.assume(loop.test, False)
        if loop.otherwise:
            self._perhaps(self._branch(loop.otherwise, self.state.depth))

    def _round(self, loop: m.Loop) -> tuple[_Outcome | None, list[_Outcome]]:
        """The state that goes round again, and those that break out."""
        state, depth = self.state, self.state.depth
        before, after = (None, loop.test) if loop.form == "do" else (loop.test, None)
        jumps = self._jumps[loop] = _Jumps(depth, [], [])
        state.open()
        self.enter(loop)
        if before:
            self.transfer(before)
        goes_round = state.join([self._branch(loop.body, depth, before), *jumps.continues])
        if goes_round:
            self.finish(loop)
        if goes_round or self.visits_dead_code:
            self.block([each for each in (loop.step, after) if each])
        ended = state.since(depth) if goes_round else None
        state.close()
        return ended, self._jumps.pop(loop).breaks

    def _switch(self, switch: m.Switch) -> None:
        self.prepare(switch)
        state, depth = self.state, self.state.depth
        outcomes: list[_Outcome | None] = []
        if not any(each.is_default for each in switch.cases):
            outcomes.append(state.since(depth))
        self._jumps[switch] = _Jumps(depth, [], [])
        for index, case in enumerate(switch.cases):
            state.open()
            if index % _LONGEST_FALL and not self.code.knowledge.behaviour.cases_stand_alone:
                self._perhaps(outcomes.pop())
            self.enter(case)
            if case.guard:
                self.transfer(case.guard)
            outcomes.append(self._branch(case.body, depth, case.guard))
            state.close()
        state.join([*outcomes, *self._jumps.pop(switch).breaks])

    def _try(self, attempt: m.Try) -> None:
        state, depth = self.state, self.state.depth
        state.open()
        is_done = self.block(attempt.body)
        tried = state.since(depth)
        outcomes = [self._branch(attempt.otherwise, depth) if is_done else None]
        state.close()
        for handler in attempt.handlers:
            state.open()
            self._perhaps(tried)
            self.enter(handler)
            outcomes.append(self._branch(handler.body, depth))
            state.close()
        if not state.join(outcomes):
            self._perhaps(tried)
        self.block(attempt.final)

    def _jump(self, jump: m.Jump) -> None:
        for holder in self.code.flow.holders_of(jump):
            if jumps := self._jumps.get(holder):
                goes_round = jump.kind == "continue" and not jump.label
                states = jumps.continues if goes_round else jumps.breaks
                if len(states) < _MOST_JUMPS:
                    states.append(self.state.since(jumps.depth))


_COMPOUND: dict[type[m.Node], Callable[[ForwardWalk[Any], Any], None]] = {
    m.If: ForwardWalk._if,
    m.Loop: ForwardWalk._loop,
    m.Switch: ForwardWalk._switch,
    m.Try: ForwardWalk._try,
    m.Scoped: ForwardWalk._scoped,
    m.Jump: ForwardWalk._jump,
}
