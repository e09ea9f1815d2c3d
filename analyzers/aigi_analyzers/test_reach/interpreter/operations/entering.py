"""Running a function's body, and recording what a test's call ran."""

from collections.abc import Callable, Sequence

from aigi_analyzers.test_reach.interpreter.operations.describing import described
from aigi_analyzers.test_reach.interpreter.operations.parameters import (
    bind_parameters,
    bind_receiver,
)
from aigi_analyzers.test_reach.interpreter.state.joining import joined
from aigi_analyzers.test_reach.interpreter.state.run import Run
from aigi_analyzers.test_reach.interpreter.state.scopes import Closure, Frame, Visit
from aigi_analyzers.test_reach.interpreter.state.values import UNKNOWN, Instance, Keywords, Value

OnYield = Callable[[Value], None]


def enter(
    run: Run,
    function: Closure,
    receiver: Value,
    given: Sequence[Value],
    keywords: Keywords,
    on_yield: OnYield | None = None,
) -> Value:
    place, before, raised = function.place, run.live, len(run.raised)
    is_test = place in run.files.roles.test_units
    if not before or (not is_test and _is_futile(run, function)):
        run.doubts += 1
        return UNKNOWN
    run.entered.add((place, function.name))
    starts_visit = run.visit is None and not is_test
    if starts_visit:
        run.visit = _visit(run, function, [receiver, *given, *keywords.values()])
    frame = _frame(run, function, starts_visit=starts_visit)
    frame.on_yield = on_yield
    run.stack.append(frame)
    run.height += function.outline.height + 2
    bind_receiver(run, function, frame, receiver, given)
    bind_parameters(run, function, frame, given, keywords)
    returns = _follow_body(run, function, frame)
    run.height -= function.outline.height + 2
    run.stack.pop()
    run.live = min(before, sum(weight for weight, _ in returns))
    if starts_visit:
        _end_visit(run, before, raised)
    return UNKNOWN if run.spent > run.budget else joined(returns)


def _end_visit(run: Run, live_before: float, raised_before: int) -> None:
    if not run.visit:
        return
    run.visits.append(run.visit)
    run.visit = None
    if not run.catching:
        # The test is taken to pass, so an error that nothing awaits did not happen.
        run.live, run.raised[raised_before:] = live_before, []


def _frame(run: Run, function: Closure, *, starts_visit: bool) -> Frame:
    place, visit = function.place, run.visit
    frame = Frame(function.frame.file, place, {}, {}, function.frame, function.name)
    frame.owner, frame.function = function.owner, function
    if not visit or place in run.files.roles.test_units:
        frame.hits = run.outside.setdefault(place, {})
        return frame
    frame.hits = visit.hits.setdefault(place, {})
    frame.depth = 0 if starts_visit else max(each.depth for each in run.stack[-4:]) + 1
    # A callback is part of the function that it is written in.
    if function.name[:1] == "<" and function.frame.depth >= 0:
        frame.depth = function.frame.depth
    visit.depths[place] = min(frame.depth, visit.depths.get(place, frame.depth))
    return frame


def _follow_body(run: Run, function: Closure, frame: Frame) -> list[tuple[float, Value]]:
    """Each result, with its chance."""
    before = run.live
    run.block(function.outline.body, frame)
    # A command that gets to its end has most likely worked.
    ending = (run.live, True if run.semantics.runs_commands else None)
    for each in reversed(frame.deferred):
        run.live = before
        run.value(each, frame)
    return [*frame.returns, ending] if ending[0] else frame.returns


def _is_futile(run: Run, function: Closure) -> bool:
    """Recursion on unknown values, or with little budget left, shows nothing new."""
    if run.is_hurried and run.visit and (function.place, function.name) in run.entered:
        return True
    return run.live < 0.9 and sum(each.function is function for each in run.stack) > 1


def _visit(run: Run, function: Closure, inputs: list[Value]) -> Visit:
    names = {function.name, run.written, *(each.name for each in run.stack)}
    is_implicit = function.name in run.semantics.special.values() or function.name[:1] == "<"
    naming = run.knowledge.naming
    if function.owner and (
        is_implicit or naming.is_constructor(function.name, function.owner.name)
    ):
        names.add(function.owner.name)
        names.update(each.of.name for each in inputs[:2] if isinstance(each, Instance))
    return Visit(frozenset(names), f"{function.place}{described(inputs)}")
