"""Follow each pointer through a function, and report only what holds on every path to a place."""

from collections.abc import Iterable
from typing import Literal

from aigi_analyzers.ir import model as m
from aigi_analyzers.memory.events import Event, events_in, nulls_where
from aigi_analyzers.semantic.code import Code
from aigi_analyzers.semantic.forward import ForwardWalk

Misuse = Literal["leak", "use", "second release", "wrong release"]
Pointers = dict[str, Event | None]
"""Each pointer's last `make` or `release`. None while it is null. The rest are not known."""
# Each branch copies the state.
_MOST_POINTERS = 40


def misuses(kind: Misuse, code: Code) -> list[tuple[Event, m.Node]]:
    """Where each block was made or released, with the place where that leads to a fault."""
    found = code.fact(_misuses) if code.knowledge.memory.released_by else {}
    return [pair for (misuse, _), pair in found.items() if misuse == kind]


def _misuses(code: Code) -> dict[tuple[Misuse, m.Node], tuple[Event, m.Node]]:
    found: dict[tuple[Misuse, m.Node], tuple[Event, m.Node]] = {}
    for unit in code.module.units[1:]:
        walk = _Lifetimes(unit, code)
        if walk.events.matter and walk.block(unit.body):
            walk.leave(unit)
        found |= walk.found
    return found


class _Copies:
    """Each layer is a whole copy."""

    def __init__(self) -> None:
        self._layers: list[Pointers] = [{}]

    @property
    def now(self) -> Pointers:
        return self._layers[-1]

    @property
    def depth(self) -> int:
        return len(self._layers)

    def open(self) -> None:
        self._layers.append(dict(self.now))

    def close(self) -> None:
        self._layers.pop()

    def since(self, depth: int) -> Pointers:
        return dict(self.now)

    def join(self, outcomes: Iterable[Pointers | None]) -> bool:
        if live := [each for each in outcomes if each is not None]:
            self._layers[-1] = _joined(live)
        return bool(live)


class _Lifetimes(ForwardWalk[Pointers]):
    def __init__(self, unit: m.Function, code: Code) -> None:
        super().__init__(code)
        self._unit, self._state = unit, _Copies()
        self.events = events_in(unit, code)
        self.found: dict[tuple[Misuse, m.Node], tuple[Event, m.Node]] = {}

    @property
    def state(self) -> _Copies:
        return self._state

    def transfer(self, node: m.Node) -> None:
        now = self.state.now
        for event in self.events.within(node):
            if (earlier := now.get(event.pointer)) and (misuse := self._misuse(earlier, event)):
                self.found.setdefault((misuse, earlier.node), (earlier, event.node))
            if event.kind != "use" and not (event.kind == "escape" and _is_freed(earlier)):
                _record(event, now)
        if isinstance(node, m.Return):
            self.leave(node)
        elif isinstance(node, m.Opaque) and node.kind == "ERROR":
            now.clear()

    def assume(self, test: m.Node, outcome: bool) -> None:
        now = self.state.now
        now |= {each: None for each in nulls_where(test, outcome) if _is_owned(now.get(each))}

    def prepare(self, holder: m.Loop | m.Switch) -> int:
        """What a loop changes is unknown in every round, so one is enough."""
        self._forget(holder)
        if isinstance(holder, m.Loop) and holder.iterable:
            self.transfer(holder.iterable)
        return 1

    def enter(self, part: m.Node) -> None:
        if isinstance(part, m.Handler) and part.parent:
            self._forget(part.parent)
        elif self.code.flow.is_labelled(part):
            self.state.now.clear()

    def finish(self, holder: m.Loop | m.Scoped) -> None:
        if isinstance(holder, m.Scoped):
            # It is a macro's block, which may run any number of times.
            self._forget(holder)
        else:
            self._lose(holder, (e for e in self._owned() if holder.contains(e.declared)))

    def leave(self, place: m.Node) -> None:
        if self._unit.name != self.code.knowledge.memory.entry:
            self._lose(place, self._owned())

    def _owned(self) -> list[Event]:
        return [each for each in self.state.now.values() if each and each.kind == "make"]

    def _lose(self, place: m.Node, owned: Iterable[Event]) -> None:
        for each in owned:
            self.found.setdefault(("leak", each.node), (each, place))

    def _forget(self, scope: m.Node) -> None:
        changes = [each for each in self.events.within(scope) if each.kind != "use"]
        for pointer in [p for p in self.state.now if any(each.affects(p) for each in changes)]:
            del self.state.now[pointer]

    def _misuse(self, earlier: Event, event: Event) -> Misuse | None:
        match earlier.kind, event.kind:
            case "release", "use":
                return "use"
            case "release", "release":
                return "second release"
            case "make", "release":
                is_right = event.how == self.code.knowledge.memory.released_by.get(earlier.how)
                return None if is_right else "wrong release"
            case "make", "make" | "set":
                return "leak"
        return None


def _is_owned(event: Event | None) -> bool:
    return event is not None and event.kind == "make"


def _is_freed(event: Event | None) -> bool:
    return event is not None and event.kind == "release"


def _joined(states: list[Pointers]) -> Pointers:
    """What all agree on. A null pointer agrees with a block that is still owned, or is freed."""
    shared = set(states[0]).intersection(*states)
    known = {each: [event for state in states if (event := state[each])] for each in sorted(shared)}
    return {each: next(iter(events), None) for each, events in known.items() if _agree(events)}


def _agree(events: list[Event]) -> bool:
    return len({(each.kind, each.how) for each in events}) <= 1


def _record(event: Event, state: Pointers) -> None:
    for pointer in [each for each in state if event.affects(each)]:
        del state[pointer]
    if event.kind in ("make", "release") and len(state) < _MOST_POINTERS:
        state[event.pointer] = event
