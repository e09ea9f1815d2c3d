"""Following a choice among the variants of a type."""

from collections.abc import Callable, Sequence
from functools import partial

from aigi_analyzers.test_reach.interpreter.operations.comparing import equal, variant_of
from aigi_analyzers.test_reach.interpreter.operations.containers import contains, items_of
from aigi_analyzers.test_reach.interpreter.operations.targets import assign
from aigi_analyzers.test_reach.interpreter.operations.truths import EVEN
from aigi_analyzers.test_reach.interpreter.state.run import Arm, Run, Steps
from aigi_analyzers.test_reach.interpreter.state.scopes import Frame
from aigi_analyzers.test_reach.interpreter.state.values import (
    UNKNOWN,
    Foreign,
    Row,
    Value,
    is_unknown,
)
from aigi_analyzers.test_reach.interpreter.steps.branching import guarded
from aigi_analyzers.test_reach.summary import Block, Sketch

# The chance that a result which cannot be seen is a success.
_SUCCEEDS = 0.8


def _or_return(run: Run, sketch: Sketch, frame: Frame) -> Value:
    value = run.value(sketch[1], frame)
    if run.live and (value is None or variant_of(run, value) == run.semantics.failure):
        frame.returns.append((run.live, value))
        run.live = 0.0
    return value


def _match(run: Run, sketch: Sketch, frame: Frame) -> None:
    subject = run.value(sketch[1], frame)
    arms: list[Arm] = []
    for line, (form, compared, bound), guard, body, way in sketch[2]:
        if not run.live:
            break
        run.mark(line, frame)
        chance, inside = _fit(run, subject, form, run.values(compared, frame))
        bind = partial(_bind, run, bound, inside, frame)
        bind()
        chance = guarded(run, chance, guard, frame)
        run.mark(~way, frame, chance)
        if chance:
            arms.append((run.live * chance, partial(_follow, run, bind, body, frame)))
        run.live *= 1 - chance
    run.fork([*arms, (run.live, lambda: None)])


def _follow(run: Run, bind: Callable[[], None], body: Block, frame: Frame) -> None:
    # A later arm may have bound the same names.
    bind()
    run.block(body, frame)


def _bind(run: Run, targets: Sequence[Sketch], inside: list[Value], frame: Frame) -> None:
    values = inside if len(inside) == len(targets) else [UNKNOWN] * len(targets)
    for target, value in zip(targets, values, strict=True):
        assign(run, target, value, frame)


def _fit(run: Run, subject: Value, form: str, wanted: list[Value]) -> tuple[float, list[Value]]:
    """The chance that a pattern fits, and the values inside that it may bind."""
    if form == "all":
        items = list(items_of(run, subject).items)
        return _all_fit(run, items, wanted), items
    if form == "any":
        return max([_is(run, subject, each) for each in wanted], default=1), []
    chance, inside = 1.0, [subject]
    for each in wanted:
        chance *= _is(run, inside[0], each) if len(inside) == 1 else EVEN
        inside = _inside(run, inside[0], each) if inside else []
    return 1.0 if form == "sure" else chance, inside


def _all_fit(run: Run, items: list[Value], wanted: list[Value]) -> float:
    if len(items) != len(wanted):
        return EVEN if wanted else 1
    return min([_is(run, *each) for each in zip(items, wanted, strict=True)], default=1)


def _is(run: Run, value: Value, wanted: Value) -> float:
    name = wanted.name if isinstance(wanted, Foreign) else ""
    failure = run.semantics.failure
    if (
        name in (*run.semantics.successes, failure)
        and is_unknown(value)
        and not variant_of(run, value)
    ):
        return 1 - _SUCCEEDS if name == failure else _SUCCEEDS
    if name in run.semantics.successes:
        return float(value is not None and variant_of(run, value) != failure)
    # A range.
    return contains(run, wanted, value) if isinstance(wanted, Row) else equal(run, value, wanted)


def _inside(run: Run, value: Value, wanted: Value) -> list[Value]:
    if isinstance(wanted, Foreign) and wanted.name not in run.semantics.successes:
        return [*value.arguments] if variant_of(run, value) else []
    return [value]


STEPS: Steps = {"match": _match, "or return": _or_return}
