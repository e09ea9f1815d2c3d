"""Follow each pointer through a function, and report only what holds on every path to a place."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from aigi_analyzers.ir import model as m
from aigi_analyzers.memory.events import Event, events_in
from aigi_analyzers.memory.nulls import nulls_where
from aigi_analyzers.semantic.code import Code


class Mishap(NamedTuple):
    kind: Literal["leak", "use", "second release", "wrong release"]
    place: m.Node
    pointer: str
    earlier: Event
    """Where it was made, or released."""


State = dict[str, Event | None]
"""Each pointer's last `make` or `release`. None while it is null. The rest are not known."""
# Each branch copies the state.
_MOST_POINTERS = 40


def mishaps_in(code: Code) -> list[Mishap]:
    if not code.knowledge.memory.released_by:
        return []
    return [each for unit in code.module.units[1:] for each in _Walk(unit, code).run()]


class _Walk:
    def __init__(self, unit: m.Function, code: Code) -> None:
        self._unit, self._code = unit, code
        self._events = events_in(unit, code)
        self._found: dict[tuple[str, m.Node], Mishap] = {}

    def run(self) -> Iterator[Mishap]:
        if self._events.matter:
            self._leave(self._unit, self._block(self._unit.body, {}))
        yield from self._found.values()

    def _block(self, block: Sequence[m.Node], state: State | None) -> State | None:
        """None where control does not come out."""
        for statement in block:
            if isinstance(statement, m.Label) or getattr(statement, "kind", "") == "ERROR":
                state = {}
            elif state is not None:
                state = self._statement(statement, state)
        return state

    def _statement(self, statement: m.Node, state: State) -> State | None:
        match statement:
            case m.If():
                return self._choice(statement, state)
            case m.Loop():
                return self._loop(statement, state)
            case m.Switch() | m.Try() | m.Scoped():
                return self._any_of(statement, state)
        self._apply(statement, state)
        if isinstance(statement, m.Return):
            self._leave(statement, state)
        return state if not self._code.flow.leaves([statement]) else None

    def _choice(self, choice: m.If, state: State) -> State | None:
        ends = []
        for branch in choice.branches:
            self._apply(branch.test, state)
            ends.append(self._block(branch.body, self._given(branch.test, True, state)))
            state = self._given(branch.test, False, state)
        ends.append(self._block(choice.otherwise or (), state))
        return _joined([each for each in ends if each is not None])

    def _loop(self, loop: m.Loop, state: State) -> State | None:
        self._block(loop.start, state)
        kept = self._untouched(loop, state)
        inside = dict(kept)
        for head in filter(None, (loop.iterable, None if loop.form == "do" else loop.test)):
            self._apply(head, inside)
            inside = self._given(head, True, inside)
        if (end := self._block(loop.body, inside)) is not None:
            self._leave(loop, {k: v for k, v in end.items() if v and loop.contains(v.declared)})
            if loop.step and not self._code.flow.jumps_from(loop):
                self._apply(loop.step, end)
        return kept if not self._code.flow.leaves([loop]) else None

    def _any_of(self, statement: m.Node, state: State) -> State | None:
        """Control may enter each part from several places."""
        kept = self._untouched(statement, state)
        parts = [*getattr(statement, "cases", ()), *getattr(statement, "handlers", ())]
        self._block(getattr(statement, "body", ()), state)
        for part in parts:
            self._block(part.body, dict(kept))
        return kept if not self._code.flow.leaves([statement]) else None

    def _untouched(self, scope: m.Node, state: State) -> State:
        changes = [each for each in self._events.within(scope) if each.kind != "use"]
        return {k: v for k, v in state.items() if not any(each.affects(k) for each in changes)}

    def _given(self, test: m.Node, outcome: bool, state: State) -> State:
        nulls = {each for each in nulls_where(test, outcome) if _is_owned(state.get(each))}
        return state | dict.fromkeys(nulls)

    def _apply(self, node: m.Node, state: State) -> None:
        for event in self._events.within(node):
            if earlier := state.get(event.pointer):
                self._judge(event, earlier)
            if event.kind != "use" and not (event.kind == "escape" and _is_freed(earlier)):
                _record(event, state)

    def _judge(self, event: Event, earlier: Event) -> None:
        expected = self._code.knowledge.memory.released_by.get(earlier.how)
        match earlier.kind, event.kind:
            case "release", "use":
                self._note(Mishap("use", event.node, event.pointer, earlier))
            case "release", "release":
                self._note(Mishap("second release", event.node, event.pointer, earlier))
            case "make", "release" if event.how != expected:
                self._note(Mishap("wrong release", event.node, event.pointer, earlier))
            case "make", "make" | "set":
                self._note(Mishap("leak", event.node, event.pointer, earlier))

    def _leave(self, place: m.Node, state: State | None) -> None:
        if self._unit.name == self._code.knowledge.memory.entry and not isinstance(place, m.Loop):
            return
        for pointer, event in (state or {}).items():
            if event and event.kind == "make":
                self._note(Mishap("leak", place, pointer, event))

    def _note(self, mishap: Mishap) -> None:
        self._found.setdefault((mishap.kind, mishap.earlier.node), mishap)


def _is_owned(event: Event | None) -> bool:
    return event is not None and event.kind == "make"


def _is_freed(event: Event | None) -> bool:
    return event is not None and event.kind == "release"


def _joined(states: list[State]) -> State | None:
    """What all agree on. A null pointer agrees with a block that is still owned, or is freed."""
    if not states:
        return None
    shared = set(states[0]).intersection(*states)
    known = {each: [event for state in states if (event := state[each])] for each in sorted(shared)}
    return {each: next(iter(events), None) for each, events in known.items() if _agree(events)}


def _agree(events: list[Event]) -> bool:
    return len({(each.kind, each.how) for each in events}) <= 1


def _record(event: Event, state: State) -> None:
    for pointer in [each for each in state if event.affects(each)]:
        del state[pointer]
    if event.kind in ("make", "release") and len(state) < _MOST_POINTERS:
        state[event.pointer] = event
