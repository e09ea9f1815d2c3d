"""Following `try`, and scopes that are entered and left."""

from collections.abc import Callable, Sequence
from operator import itemgetter

from aigi_analyzers.test_reach.interpreter.frameworks import doubles
from aigi_analyzers.test_reach.interpreter.frameworks.asserting import Expectation
from aigi_analyzers.test_reach.interpreter.operations.classes import special
from aigi_analyzers.test_reach.interpreter.operations.members import member
from aigi_analyzers.test_reach.interpreter.operations.reflection import names_of
from aigi_analyzers.test_reach.interpreter.operations.targets import assign
from aigi_analyzers.test_reach.interpreter.operations.truths import EVEN, truth
from aigi_analyzers.test_reach.interpreter.state.run import Arm, Run, Steps
from aigi_analyzers.test_reach.interpreter.state.scopes import Frame, Generator
from aigi_analyzers.test_reach.interpreter.state.values import UNKNOWN, Instance, Mock, Row, Value
from aigi_analyzers.test_reach.interpreter.steps.branching import arm
from aigi_analyzers.test_reach.summary import Block, Sketch

_Errors = list[tuple[float, Value]]
# A library's error may descend from anything.
_MAY_DESCEND = 0.3
_MOST_RESOURCES = 12


def _try(run: Run, sketch: Sketch, frame: Frame) -> None:
    _, body, handlers, otherwise, final = sketch
    before, since, doubts = run.live, len(run.raised), run.doubts
    run.catching += bool(handlers)
    run.block(body, frame)
    run.catching -= bool(handlers)
    errors, run.raised[since:] = run.raised[since:], []
    escaping = sum(weight for weight, _ in errors)
    unseen = (before - escaping) * run.chance_of_unseen_error(doubts) if handlers else 0.0
    arms: list[Arm] = [(max(0.0, run.live - unseen), arm(run, otherwise, frame))]
    for handler in handlers:
        run.live = unseen + sum(weight for weight, _ in errors)
        run.mark(handler[0], frame)
        kinds = run.values(handler[1], frame)
        caught, errors = _divided(run, kinds, errors)
        if weight := unseen / len(handlers) + sum(each for each, _ in caught):
            error = max([(0.0, UNKNOWN), *caught], key=itemgetter(0))[1]
            arms.append((min(before, weight), _handler(run, handler, error, frame)))
    run.fork(arms)
    run.raised += errors
    _always(run, before, arm(run, final, frame))


def _divided(run: Run, kinds: list[Value], errors: _Errors) -> tuple[_Errors, _Errors]:
    """What a handler of those kinds catches, and what gets past it."""
    listed = [k for e in kinds for k in (e.contents.items if isinstance(e, Row) else [e])]
    caught = [(weight * _catches(run, listed, error), error) for weight, error in errors]
    return caught, [(w - c, e) for (w, e), (c, _) in zip(errors, caught, strict=True) if w > c]


def _catches(run: Run, kinds: list[Value], error: Value) -> float:
    wanted = {name for each in kinds for name in names_of(run, each)[:1]}
    names = names_of(run, error.of if isinstance(error, Instance) else error)
    if not kinds or wanted.intersection(names):
        return 1.0
    if not names or not wanted:
        return 1.0 if run.semantics.error_parents.get("*") in wanted else EVEN
    return _MAY_DESCEND * _is_of_library(error)


def _is_of_library(error: Value) -> bool:
    return not isinstance(error, Instance) and "." in error.name


def _handler(run: Run, handler: Sketch, error: Value, frame: Frame) -> Callable[[], None]:
    _, _, target, body, way = handler

    def follow() -> None:
        run.mark(~way, frame)
        if target:
            assign(run, target, error, frame)
        frame.handling = error
        run.block(body, frame)

    return follow


def _always(run: Run, before: float, follow: Callable[[], object]) -> None:
    """Follow what runs however the block was left."""
    going_on, run.live = run.live, before
    follow()
    run.live = min(going_on, run.live)


def _scoped(run: Run, sketch: Sketch, frame: Frame) -> None:
    _within(run, sketch[1][:_MOST_RESOURCES], sketch[2], frame)


def _within(run: Run, resources: Sequence[Sketch], body: Block, frame: Frame) -> None:
    if not resources:
        run.block(body, frame)
        return
    first = resources[0]
    resource = run.value(first[2] if first[0] == "assign" else first, frame)

    def inside(value: Value) -> None:
        if first[0] == "assign":
            assign(run, first[1][0], value, frame)
        run.height += 3
        _within(run, resources[1:], body, frame)
        run.height -= 3

    match resource:
        case Expectation(is_hoped_for):
            with run.stopping_errors(is_hoped_for):
                inside(UNKNOWN)
        case doubles.Patch():
            stand_in, changes = doubles.apply(run, resource)
            inside(stand_in)
            for change in changes:
                run.put(*change)
        case Generator():
            around(run, resource, inside)
        case Mock() if not run.is_typed:
            inside(run.call(member(run, resource, run.semantics.special.get("enter", ""))))
        case _:
            _managed(run, resource, inside)


def around(run: Run, generator: Generator, inside: Callable[[Value], None]) -> None:
    """Follow a generator to its `yield`, then `inside`, then the rest of the generator."""
    ends: list[float] = []

    def pause(value: Value) -> None:
        if ends:
            return
        visit, before, raised = run.visit, run.live, len(run.raised)
        ends.append(before)
        run.visit = outer
        inside(value)
        run.visit, ends[0] = visit, run.live
        run.live = run.live if len(run.raised) > raised else before

    outer, start = run.visit, run.live
    generator.resume(pause)
    if not ends:
        run.live = run.live and start
        inside(UNKNOWN)
    elif not ends[0]:
        run.live = run.live if run.catching == 0 and outer is None else 0.0


def _managed(run: Run, resource: Value, inside: Callable[[Value], None]) -> None:
    enter = special(run, resource, "enter") or special(run, resource, "enter_async")
    leave = special(run, resource, "exit") or special(run, resource, "exit_async")
    value = run.call(enter) if enter else resource
    before, since = run.live, len(run.raised)
    inside(value)
    if not leave:
        return
    error = run.raised[-1][1] if len(run.raised) > since and not run.live else None
    answers: list[Value] = []
    _always(
        run, before, lambda: answers.append(run.call(leave, *[error] * (0 if run.is_typed else 3)))
    )
    if error is not None and truth(run, answers[0]) == 1:
        run.live, run.raised[since:] = before, []


STEPS: Steps = {"try": _try, "scoped": _scoped}
