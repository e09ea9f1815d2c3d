"""Following a call into a function or a class."""

from collections.abc import Callable, Sequence

from aigi_analyzers.project.reach import doubles
from aigi_analyzers.project.reach.callbacks import hand_over
from aigi_analyzers.project.reach.comparing import is_of_type
from aigi_analyzers.project.reach.foreign import call_foreign
from aigi_analyzers.project.reach.joining import joined
from aigi_analyzers.project.reach.members import special
from aigi_analyzers.project.reach.methods import built_in_method
from aigi_analyzers.project.reach.objects import construct, initialise
from aigi_analyzers.project.reach.run import Run
from aigi_analyzers.project.reach.scopes import Closure, File, Frame, Generator, Visit
from aigi_analyzers.project.reach.signatures import described
from aigi_analyzers.project.reach.targets import bind_parameters
from aigi_analyzers.project.reach.values import (
    ABSENT,
    UNKNOWN,
    Bound,
    Class,
    Foreign,
    Instance,
    Key,
    Keywords,
    Method,
    Mock,
    Super,
    Table,
    Value,
    Wrapped,
    plain_class,
)

# In levels of sketch, each of which takes a few frames of the interpreter's stack.
_HIGHEST = 320
OnYield = Callable[[Value], None]


def call(run: Run, callee: Value, given: Sequence[Value], keywords: Keywords) -> Value:
    run.spent += 1
    if not run.live or run.spent > run.budget or run.height > _HIGHEST:
        return UNKNOWN
    run.height += 2
    result = _call(run, callee, ABSENT, given, keywords)
    run.height -= 2
    return result


def _call(
    run: Run, callee: Value, receiver: Value, given: Sequence[Value], keywords: Keywords
) -> Value:
    match callee:
        case Closure():
            return _call_function(run, callee, receiver, given, keywords)
        case Bound():
            given, keywords = (*callee.arguments, *given), {**callee.keywords, **keywords}
            if isinstance(callee.function, (Closure, Wrapped)):
                return _call(run, callee.function, callee.receiver, given, keywords)
            return call(run, callee.function, given, keywords)
        case Foreign():
            return call_foreign(run, callee, given, keywords)
        case Method(Mock() as mock, operation):
            return doubles.instruct(run, mock, operation, given)
        case Method(owner, operation):
            return built_in_method(run, owner, operation, given, keywords)
        case Class():
            return construct(run, callee, given, keywords)
        case Super(after, Instance() as instance):
            initialise(run, instance, after.line[1:], given, keywords)
            return instance
        case Mock():
            return doubles.call_mock(run, callee, given, keywords)
        case Wrapped(kind, inner):
            result = call(run, Bound(inner, receiver), given, keywords)
            return (
                Generator(result.resume, kind == "scope")
                if isinstance(result, Generator)
                else result
            )
        case File() if "default" in callee.cells:
            return call(run, callee.cells["default"], given, keywords)
        case None | str() | int():
            return run.fail("type")
    if hook := special(run, callee, "call"):
        return call(run, hook, given, keywords)
    run.doubts += 1
    hand_over(run, (*given, *keywords.values()))
    return UNKNOWN


def _call_function(
    run: Run, function: Closure, receiver: Value, given: Sequence[Value], keywords: Keywords
) -> Value:
    if function.frame.file in run.files.patches:
        return UNKNOWN
    if receiver is not ABSENT and run.semantics.explicit_receiver:
        given = (receiver, *given)
    if given and Key.OVERLOADS in function.cells:
        return _dispatch(run, function, given, keywords)
    if function.outline.is_generator:
        return Generator(
            lambda each: enter(run.files.current, function, receiver, given, keywords, each)
        )
    prototype = function.cells.get(run.semantics.special.get("prototype"))
    if receiver is ABSENT and isinstance(prototype, Table):
        # A function that stands for a class.
        kind = plain_class(function.name, prototype.cells)
        enter(run, function, instance := Instance(kind), given, keywords)
        return instance
    return enter(run, function, receiver, given, keywords)


def _dispatch(run: Run, function: Closure, given: Sequence[Value], keywords: Keywords) -> Value:
    """A generic function, whose body serves the types that no overload is registered for."""

    def arm(overload: Value) -> Callable[[], Value]:
        return lambda: call(run, overload, given, keywords)

    arms, rest = [], run.live
    for kind, overload in function.cells[Key.OVERLOADS]:
        chance = is_of_type(run, given[0], kind)
        arms.append((rest * chance, arm(overload)))
        rest *= 1 - chance
    return run.fork([*arms, (rest, lambda: enter(run, function, ABSENT, given, keywords))])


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
    frame = Frame(
        function.frame.file, place, {}, {}, function.frame, function.name, on_yield=on_yield
    )
    frame.owner, frame.function = function.owner, function
    if run.visit and not is_test:
        frame.hits = run.visit.hits.setdefault(place, {})
        depth = 0 if starts_visit else max(each.depth for each in run.stack[-4:]) + 1
        # A callback is part of the function that it is written in.
        frame.depth = (
            function.frame.depth
            if function.name[:1] == "<" and function.frame.depth >= 0
            else depth
        )
        run.visit.depths[place] = min(frame.depth, run.visit.depths.get(place, frame.depth))
    else:
        frame.hits = run.outside.setdefault(place, {})
    run.stack.append(frame)
    run.height += function.outline.height + 2
    bind_parameters(run, function, frame, receiver, given, keywords)
    run.block(function.outline.body, frame)
    run.height -= function.outline.height + 2
    run.stack.pop()
    returns = [*frame.returns, (run.live, None)] if run.live else frame.returns
    run.live = min(before, sum(weight for weight, _ in returns))
    if starts_visit and run.visit:
        run.visits.append(run.visit)
        run.visit = None
        if not run.catching:
            # The test is taken to pass, so an error that nothing awaits did not happen.
            run.live, run.raised[raised:] = before, []
    return UNKNOWN if run.spent > run.budget else joined(returns)


def _is_futile(run: Run, function: Closure) -> bool:
    """Recursion on unknown values, or with little budget left, shows nothing new."""
    if run.is_hurried and run.visit and (function.place, function.name) in run.entered:
        return True
    return run.live < 0.9 and sum(each.function is function for each in run.stack) > 1


def _visit(run: Run, function: Closure, inputs: list[Value]) -> Visit:
    names = {function.name, run.written, *(each.name for each in run.stack)}
    is_implicit = function.name in run.semantics.special.values() or function.name[:1] == "<"
    if function.owner and (is_implicit or function.name in run.knowledge.naming.constructors):
        names.add(function.owner.name)
        names.update(each.of.name for each in inputs[:2] if isinstance(each, Instance))
    return Visit(frozenset(names), f"{function.place}{described(inputs)}")
