"""Following loops: turn by turn while the values are known, and twice when they are not."""

from collections.abc import Callable, Sequence
from functools import partial

from aigi_analyzers.test_reach.interpreter.operations.containers import items_of, table
from aigi_analyzers.test_reach.interpreter.operations.targets import assign
from aigi_analyzers.test_reach.interpreter.operations.truths import truth
from aigi_analyzers.test_reach.interpreter.state.run import Run, Steps
from aigi_analyzers.test_reach.interpreter.state.scopes import Frame
from aigi_analyzers.test_reach.interpreter.state.values import (
    CONSTANTS,
    UNKNOWN,
    Contents,
    Key,
    Row,
    Table,
    Value,
    row,
)
from aigi_analyzers.test_reach.interpreter.steps.branching import guarded
from aigi_analyzers.test_reach.summary import Block, Sketch

_MOST_TURNS = 40
# The chances of a first and a second turn over items that are not known.
_BLIND_TURNS = (0.8, 0.6)


class _Loop:
    def __init__(self, run: Run, frame: Frame, body: Block, way: int) -> None:
        self._run, self._frame, self._body, self._way = run, frame, body, way
        self._journal, self._jumps = len(run.journal), len(frame.jumps)
        self._broken = 0.0

    def turn(self, chance: float, start: Callable[[], object]) -> None:
        run, frame = self._run, self._frame

        def follow() -> None:
            start()
            run.mark(~self._way, frame)
            run.block(self._body, frame)
            run.live += frame.landed(self._jumps, "continue")
            self._broken += frame.landed(self._jumps, "break")

        run.either(chance, follow, lambda: None)

    def cut_short(self) -> None:
        """Whatever the loop changes, the turns that were not followed would have changed more."""
        run = self._run
        run.doubts += 1
        changed = {(id(cells), key): cells for cells, key, _ in run.journal[self._journal :]}
        run.spent += len(changed) // 4
        for (_, key), cells in changed.items():
            if isinstance(cells.get(key), Contents):
                run.put(cells, key, cells[key]._replace(is_open=True))
            elif isinstance(cells.get(key, UNKNOWN), CONSTANTS) and key is not Key.OPEN:
                run.put(cells, key, UNKNOWN)

    def end(self, otherwise: Block) -> None:
        self._run.block(otherwise, self._frame)
        self._run.live = min(1.0, self._run.live + self._broken)


def _each(run: Run, sketch: Sketch, frame: Frame) -> None:
    _, target, iterable, body, otherwise, way, over_keys = sketch
    source = run.value(iterable, frame)
    items, is_open = items_of(run, _keys_of(source) if over_keys else source)
    loop = _Loop(run, frame, body, way)
    for count, (chance, item) in enumerate(_turns(items, is_open)):
        if not run.live:
            break
        if _is_enough(run, count):
            is_open = True
            break
        loop.turn(chance, partial(assign, run, target, item, frame))
    if is_open and items:
        loop.cut_short()
    loop.end(otherwise)


def _keys_of(source: Value) -> Value:
    is_known = isinstance(source, Table) and Key.OPEN not in source.cells
    return row([key for key, _ in source.entries()]) if is_known else UNKNOWN


def _turns(items: Sequence[Value], is_open: bool) -> list[tuple[float, Value]]:
    """The chance of each turn, and its item."""
    blind = [(chance, UNKNOWN) for chance in _BLIND_TURNS[len(items) :] if is_open]
    return [(1.0, each) for each in items] + blind


def _is_enough(run: Run, turns: int) -> bool:
    return turns >= _MOST_TURNS or (turns > 0 and run.is_hurried)


def _while(run: Run, sketch: Sketch, frame: Frame) -> None:
    _, start, test, body, step, otherwise, way, tests_last = sketch
    run.values(start, frame)
    loop, blind, before = _Loop(run, frame, body, way), 0, run.live
    for count in range(_MOST_TURNS + 1):
        chance = 1.0 if tests_last and not count else truth(run, run.value(test, frame))
        if not chance or not run.live:
            break
        blind += chance < 1 or run.live < before * 0.9
        if blind > len(_BLIND_TURNS) or _is_enough(run, count):
            loop.cut_short()
            break
        loop.turn(1.0 if chance == 1 else _BLIND_TURNS[blind - 1], lambda: None)
        run.value(step, frame)
    loop.end(otherwise)


def _comprehension(run: Run, sketch: Sketch, frame: Frame) -> Value:
    _, kind, generator = sketch
    inner = Frame(frame.file, frame.place, {}, frame.hits, frame, depth=frame.depth)
    found: list[Value] = []
    is_open = _generate(run, generator, inner, found)
    if kind == "map":
        pairs = [each.contents.items for each in found if isinstance(each, Row)]
        return table([(key, value) for key, value in pairs], kind, is_open)
    if kind == "set":
        return table([(each, each) for each in found], kind, is_open)
    return row(found, is_open=is_open)


def _generate(run: Run, sketch: Sketch, frame: Frame, found: list[Value]) -> bool:
    """Add the items, and say whether there may be others."""
    if sketch[0] != "generator":
        is_pair = sketch[0] == "entry"
        found.append(run.value(("collection", "tuple", sketch[1:]) if is_pair else sketch, frame))
        return False
    _, target, iterable, filters, element = sketch
    items, is_open = items_of(run, run.value(iterable, frame))
    for count, item in enumerate(items or [UNKNOWN] * is_open):
        if _is_enough(run, count):
            return True
        assign(run, target, item, frame)
        if chance := _passes(run, filters, frame):
            is_open = _generate(run, element, frame, found) or is_open or chance < 1
    return is_open


def _passes(run: Run, filters: Sequence[Sketch], frame: Frame) -> float:
    chance = 1.0
    for each in filters:
        chance = guarded(run, chance, each, frame)
    return chance


STEPS: Steps = {"each": _each, "while": _while, "comprehension": _comprehension}
