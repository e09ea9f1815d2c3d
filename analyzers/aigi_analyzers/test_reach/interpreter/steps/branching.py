"""Following decisions and the statements that leave a block."""

from collections.abc import Callable, Sequence

from aigi_analyzers.test_reach.interpreter.operations.comparing import equal
from aigi_analyzers.test_reach.interpreter.operations.containers import items_of
from aigi_analyzers.test_reach.interpreter.operations.reflection import is_of_type
from aigi_analyzers.test_reach.interpreter.operations.targets import assign
from aigi_analyzers.test_reach.interpreter.operations.truths import truth
from aigi_analyzers.test_reach.interpreter.state.run import Arm, Run, Steps
from aigi_analyzers.test_reach.interpreter.state.scopes import Frame
from aigi_analyzers.test_reach.interpreter.state.values import (
    ABSENT,
    UNKNOWN,
    Class,
    Foreign,
    Value,
)
from aigi_analyzers.test_reach.summary import Block, Sketch

# How the odds of a branch that raises change with whether the test awaits an error.
_AWAITED, _UNAWAITED = 2.0, 0.15


def arm(run: Run, block: Block, frame: Frame) -> Callable[[], None]:
    return lambda: run.block(block, frame)


def _if(run: Run, sketch: Sketch, frame: Frame) -> None:
    arms: list[Arm] = []
    for line, test, body, way, rejects in sketch[1]:
        run.mark(line, frame)
        chance = truth(run, run.value(test, frame))
        if rejects and 0 < chance < 1:
            odds = chance * (_AWAITED if run.expects_error else _UNAWAITED) ** rejects
            chance = odds / (odds + 1 - chance)
        run.mark(~way, frame, chance)
        run.mark(~(way + 1), frame, 1 - chance)
        if chance:
            arms.append((run.live * chance, arm(run, body, frame)))
        run.live *= 1 - chance
        if not run.live:
            break
    run.fork([*arms, (run.live, arm(run, sketch[2], frame))])


def _switch(run: Run, sketch: Sketch, frame: Frame) -> None:
    subject, cases = run.value(sketch[1], frame), sketch[2]
    falls, since = run.semantics.cases_fall_through, len(frame.jumps)
    arms: list[Arm] = []
    for index in sorted(range(len(cases)), key=lambda index: cases[index][1] is None):
        line, accepted, guard, body, way = cases[index]
        run.mark(line, frame)
        chance = guarded(run, _selects(run, accepted or (), subject, frame), guard, frame)
        run.mark(~way, frame, chance)
        if chance and run.live:
            body = _run_together(cases[index:]) if falls else body
            arms.append((run.live * chance, _case(run, body, frame, since if falls else None)))
        run.live *= 1 - chance
    run.fork([*arms, (run.live, lambda: None)])


def _run_together(cases: Sequence[Sketch]) -> Block:
    return [statement for each in cases for statement in each[3]]


def guarded(run: Run, chance: float, guard: Sketch | None, frame: Frame) -> float:
    """A guard is only worked out where what comes before it may hold."""
    return chance * truth(run, run.value(guard, frame)) if guard and chance else chance


def _selects(run: Run, accepted: Sequence[Sketch], subject: Value, frame: Frame) -> float:
    return max([_accepts(run, run.value(each, frame), subject) for each in accepted], default=1.0)


def _accepts(run: Run, wanted: Value, subject: Value) -> float:
    is_built_in = isinstance(wanted, Foreign) and wanted.name in run.semantics.types
    is_of_types = run.is_typed and (is_built_in or isinstance(wanted, Class))
    return is_of_type(run, subject, wanted) if is_of_types else equal(run, subject, wanted)


def _case(run: Run, body: Block, frame: Frame, since: int | None) -> Callable[[], None]:
    def follow() -> None:
        run.block(body, frame)
        if since is not None:
            run.live += frame.landed(since, "break")

    return follow


def _return(run: Run, sketch: Sketch, frame: Frame) -> None:
    value = run.value(sketch[1], frame)
    if run.live:
        frame.returns.append((run.live, value))
    run.live = 0.0


def _jump(run: Run, sketch: Sketch, frame: Frame) -> None:
    frame.jumps.append((run.live, sketch[1]))
    run.live = 0.0


def _throw(run: Run, sketch: Sketch, frame: Frame) -> None:
    run.mark(~sketch[2], frame)
    error = run.value(sketch[1], frame)
    run.throw(frame.handling if error is None else error)


def _assert(run: Run, sketch: Sketch, frame: Frame) -> None:
    chance = truth(run, run.value(sketch[1], frame))
    if run.visit and (not chance or (chance < 1 and run.expects_error)):
        error = Foreign(run.semantics.errors.get("assertion", ""))
        run.either(1 - chance, lambda: run.throw(error), lambda: None)


def _yield(run: Run, sketch: Sketch, frame: Frame) -> Value:
    value = run.value(sketch[1], frame)
    items, is_open = items_of(run, value) if sketch[2] else ((value,), False)
    run.doubts += is_open or run.live < 1
    for each in items:
        if frame.on_yield and run.live:
            frame.on_yield(each)
    return UNKNOWN


def _delete(run: Run, sketch: Sketch, frame: Frame) -> None:
    for target in sketch[1]:
        if target[0] in ("member", "index"):
            assign(run, target, ABSENT, frame)


STEPS: Steps = {
    "if": _if,
    "switch": _switch,
    "return": _return,
    "jump": _jump,
    "throw": _throw,
    "assert": _assert,
    "yield": _yield,
    "delete": _delete,
    **dict.fromkeys(("declare", "label"), lambda *_: None),
}
