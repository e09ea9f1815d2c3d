"""Following a call into a function or a class."""

from collections.abc import Callable, Sequence

from aigi_analyzers.test_reach.interpreter.frameworks import doubles
from aigi_analyzers.test_reach.interpreter.frameworks.foreign import call_foreign
from aigi_analyzers.test_reach.interpreter.library.callbacks import hand_over
from aigi_analyzers.test_reach.interpreter.library.methods import built_in_method
from aigi_analyzers.test_reach.interpreter.operations.classes import special
from aigi_analyzers.test_reach.interpreter.operations.entering import enter
from aigi_analyzers.test_reach.interpreter.operations.objects import construct, initialise
from aigi_analyzers.test_reach.interpreter.operations.parameters import best_form
from aigi_analyzers.test_reach.interpreter.operations.reflection import is_of_type
from aigi_analyzers.test_reach.interpreter.state.run import Run
from aigi_analyzers.test_reach.interpreter.state.scopes import Closure, File, Generator
from aigi_analyzers.test_reach.interpreter.state.values import (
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
    Native,
    Super,
    Table,
    Value,
    Wrapped,
    plain_class,
)

# In levels of sketch, each of which takes a few frames of the interpreter's stack.
_HIGHEST = 320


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
        case Wrapped(_, inner):
            return call(run, Bound(inner, receiver), given, keywords)
    return _call_object(run, callee, given, keywords)


def _call_object(run: Run, callee: Value, given: Sequence[Value], keywords: Keywords) -> Value:
    match callee:
        case Class():
            return construct(run, callee, given, keywords)
        case Super(after, Instance() as instance):
            initialise(run, instance, after.line[1:], given, keywords)
            return instance
        case Instance() if run.is_typed and not special(run, callee, "call"):
            # One constructor hands over to another.
            initialise(run, callee, (run.stack[-1].owner or callee.of).line, given, keywords)
            return callee
        case Mock():
            return doubles.call_mock(run, callee, given, keywords)
    return _call_other(run, callee, given, keywords)


def _call_other(run: Run, callee: Value, given: Sequence[Value], keywords: Keywords) -> Value:
    match callee:
        case Native():
            return callee.follow(given)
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
    if run.is_typed:
        return enter(run, best_form(run, function, given), receiver, given, keywords)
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
