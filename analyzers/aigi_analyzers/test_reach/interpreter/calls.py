"""Chains of members, indexes and calls, and what calling each kind of value does."""

from collections.abc import Sequence
from functools import partial

from aigi_analyzers.test_reach import instructions as ir
from aigi_analyzers.test_reach.interpreter.containers import item, items_of, sliced
from aigi_analyzers.test_reach.interpreter.declared_methods import declared_method
from aigi_analyzers.test_reach.interpreter.frameworks import call_foreign
from aigi_analyzers.test_reach.interpreter.functions import (
    best_overload,
    construct,
    enter,
    initialise,
)
from aigi_analyzers.test_reach.interpreter.members import (
    has_member,
    member,
    only_class_with,
    special,
)
from aigi_analyzers.test_reach.interpreter.methods import (
    CALLBACK_OPERATIONS,
    Overload,
    built_in_method,
    hand_over,
    over_items,
)
from aigi_analyzers.test_reach.interpreter.mocks import Patch, call_mock, instruct, start_patch
from aigi_analyzers.test_reach.interpreter.reflection import is_of_type
from aigi_analyzers.test_reach.interpreter.run import Arm, Run, Steps, weight_of
from aigi_analyzers.test_reach.interpreter.values import (
    ABSENT,
    UNKNOWN,
    Arguments,
    Bound,
    Class,
    Closure,
    File,
    Foreign,
    Frame,
    Generator,
    Instance,
    Key,
    Keywords,
    MapValue,
    Method,
    Mock,
    Native,
    Super,
    Value,
    Wrapped,
    first,
    is_unknown,
)
from aigi_analyzers.test_reach.interpreter.variables import enclosing

# In levels of instructions, each of which takes a few frames of Python's stack.
_HIGHEST = 320


def call(run: Run, callee: Value, given: Arguments, keywords: Keywords) -> Value:
    run.spent += 1
    if not run.live or run.spent > run.budget or run.height > _HIGHEST:
        return UNKNOWN
    run.height += 2
    result = _call_on(run, callee, ABSENT, given, keywords)
    run.height -= 2
    return result


def _call_on(
    run: Run, callee: Value, receiver: Value, given: Arguments, keywords: Keywords
) -> Value:
    match callee:
        case Foreign():
            return call_foreign(run, callee, given, keywords)
        case Closure():
            return _call_function(run, callee, receiver, given, keywords)
        case Bound():
            given, keywords = (*callee.arguments, *given), {**callee.keywords, **keywords}
            if isinstance(callee.function, (Closure, Wrapped)):
                return _call_on(run, callee.function, callee.receiver, given, keywords)
            return call(run, callee.function, given, keywords)
        case Method(Mock() as mock, operation):
            return instruct(run, mock, operation, first(given))
        case Method(owner, operation):
            return built_in_method(run, owner, operation, given, keywords)
        case Native():
            return callee.follow(given)
        case Wrapped(_, inner):
            return call(run, Bound(inner, receiver), given, keywords)
        case Class():
            return construct(run, callee, given, keywords)
        case Super(after, Instance() as instance):
            initialise(run, instance, after.lineage[1:], given, keywords)
            return instance
        case Instance() if run.is_typed and not special(run, callee, "call"):
            # One constructor hands over to another.
            initialise(run, callee, (run.stack[-1].owner or callee.of).lineage, given, keywords)
            return callee
        case Mock():
            return call_mock(run, callee, given, keywords)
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
    run: Run, function: Closure, receiver: Value, given: Arguments, keywords: Keywords
) -> Value:
    if function.frame.file in run.files.patches:
        return UNKNOWN
    if run.is_typed:
        return enter(run, best_overload(run, function, given), receiver, given, keywords)
    if receiver is not ABSENT and run.semantics.explicit_receiver:
        given = (receiver, *given)
    if given and Key.OVERLOADS in function.cells:
        return _dispatch(run, function, given, keywords)
    if function.ir.is_generator:
        return Generator(function, receiver, given, keywords)
    prototype = function.cells.get(run.semantics.special.get("prototype"))
    if receiver is ABSENT and isinstance(prototype, MapValue):
        # A function that stands for a class.
        instance = Instance(Class(function.name, cells=prototype.cells))
        enter(run, function, instance, given, keywords)
        return instance
    return enter(run, function, receiver, given, keywords)


def _dispatch(run: Run, function: Closure, given: Arguments, keywords: Keywords) -> Value:
    """A generic function, whose body serves the types that no overload is registered for."""
    arms, rest = list[Arm](), run.live
    for each in function.listed(Key.OVERLOADS):
        if isinstance(each, Overload):
            chance = is_of_type(run, given[0], each.kind)
            arms.append((rest * chance, partial(call, run, each.function, given, keywords)))
            rest *= 1 - chance
    return run.fork([*arms, (rest, lambda: enter(run, function, ABSENT, given, keywords))])


def _is_optional(link: ir.Instruction) -> bool:
    """One `?.` spares the whole chain after it."""
    while isinstance(link, (ir.Member, ir.Index, ir.Call)):
        if link.optional:
            return True
        link = link.callee if isinstance(link, ir.Call) else link.owner
    return False


def _member(run: Run, step: ir.Member, frame: Frame) -> Value:
    owner = run.value(step.owner, frame)
    if run.visit is None:
        run.written = step.name
    if owner is None and _is_optional(step):
        return None
    return _member_of(run, owner, step.name, frame)


def _member_of(run: Run, owner: Value, name: str, frame: Frame) -> Value:
    """The receiver was spelled out for the members of the classes around its own, too."""
    is_own = run.is_typed and owner is frame.receiver
    if is_own and isinstance(owner, Instance) and not has_member(owner, name):
        if has_member(outer := owner.cells.get(Key.OUTER), name):
            return member(run, outer, name)
        if (found := enclosing(run, name, frame)) is not ABSENT:
            return found
    return member(run, owner, name)


def _index(run: Run, step: ir.Index, frame: Frame) -> Value:
    owner = run.value(step.owner, frame)
    if owner is None and _is_optional(step):
        return None
    return item(run, owner, run.value(step.key, frame))


def _slice(run: Run, step: ir.Slice, frame: Frame) -> Value:
    owner, *bounds = run.values((step.owner, *step.bounds), frame)
    hook = special(run, owner, "get")
    return run.call(hook, UNKNOWN) if hook else sliced(owner, *bounds)


def _call(run: Run, step: ir.Call, frame: Frame) -> Value:
    written, owner, operation = step.callee, None, ""
    if type(written) is ir.Member:
        operation = run.semantics.methods.get(written.name, "")
        if operation in ("then", "catch", "finally"):
            return _promised(run, operation, written.owner, step.arguments, frame)
        owner = run.value(written.owner, frame)
        if type(owner) is Patch:
            return start_patch(run, owner)[0] if written.name == "start" else None
        callee = _method(run, written, owner, frame)
    else:
        callee = run.value(written, frame)
    if callee is None and _is_optional(step):
        return None
    if type(callee) is Super and run.semantics.parent_is_called:
        return callee
    given, keywords = _arguments(run, step, frame)
    # The name is noted last, since the arguments may call others.
    if run.visit is None:
        run.written = written.name if isinstance(written, (ir.Name, ir.Member)) else ""
    if operation in CALLBACK_OPERATIONS and given and is_unknown(owner):
        return over_items(run, operation, UNKNOWN, given[0], given[1:])
    return call(run, callee, given, keywords)


def _method(run: Run, written: ir.Member, owner: Value, frame: Frame) -> Value:
    name = written.name
    if owner is UNKNOWN and name not in run.semantics.methods:
        kind = only_class_with(run, name)
        return member(run, Instance(kind, cells={Key.OPEN: True}), name) if kind else UNKNOWN
    if owner is None and _is_optional(written):
        return None
    if run.is_typed and (method := declared_method(run, written, owner, frame)):
        return method
    return _member_of(run, owner, name, frame)


def _arguments(run: Run, step: ir.Call, frame: Frame) -> tuple[Arguments, Keywords]:
    given: list[Value] = []
    keywords: dict[str, Value] = {}
    for each in step.arguments:
        if type(each) is not ir.Spread:
            given.append(run.value(each, frame))
            continue
        value = run.value(each.value, frame)
        if isinstance(value, MapValue) and value.kind == "map" and run.semantics.spreads_keywords:
            keywords.update((key, held) for key, held in value.entries() if isinstance(key, str))
        else:
            items, is_open = items_of(run, value)
            given += [*items, *[UNKNOWN] * (is_open and run.semantics.has_undefined)]
    for name, each in step.keywords:
        keywords[name] = run.value(each, frame)
    return given, keywords


def _promised(
    run: Run,
    operation: str,
    promise: ir.Instruction,
    callbacks: Sequence[ir.Instruction],
    frame: Frame,
) -> Value:
    """A promise is taken to settle at once."""
    since, doubts = len(run.raised), run.doubts
    run.catching += operation == "catch"
    value = run.value(promise, frame)
    run.catching -= operation == "catch"
    if not callbacks:
        return value
    if operation != "catch":
        result = run.call(run.value(callbacks[0], frame), value)
        return result if operation == "then" else value
    errors, unseen = run.caught(since), run.live * run.chance_of_unseen_error(doubts)
    error = errors[0][1] if errors else UNKNOWN
    failed = unseen + weight_of(errors), lambda: run.call(run.value(callbacks[0], frame), error)
    return run.fork([(run.live - unseen, lambda: value), failed])


STEPS: Steps = {ir.Member: _member, ir.Index: _index, ir.Slice: _slice, ir.Call: _call}
