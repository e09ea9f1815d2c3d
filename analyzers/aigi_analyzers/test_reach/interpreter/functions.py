"""Entering a function or a constructor, and recording what a test's call ran."""

from collections.abc import Iterable
from functools import partial
from itertools import islice

from aigi_analyzers.test_reach import instructions as ir
from aigi_analyzers.test_reach.interpreter.containers import new_map
from aigi_analyzers.test_reach.interpreter.members import inherited, member
from aigi_analyzers.test_reach.interpreter.run import Run, weight_of
from aigi_analyzers.test_reach.interpreter.values import (
    ABSENT,
    CONSTANTS,
    UNKNOWN,
    Arguments,
    Bound,
    Class,
    Closure,
    Foreign,
    Frame,
    Generator,
    Instance,
    Keywords,
    ListValue,
    MapValue,
    Mock,
    OnYield,
    Value,
    Visit,
    first,
    joined,
    kind_of,
    new_list,
)
from aigi_analyzers.test_reach.interpreter.variables import assign, holder_of

VAGUE = "\0"
"""In a visit's signature, it stands for a part that is not known."""
_WIDEST = 8
_MOST_OVERLOADS = 24


def enter(
    run: Run,
    function: Closure,
    receiver: Value,
    given: Arguments,
    keywords: Keywords,
    on_yield: OnYield | None = None,
) -> Value:
    place, before, raised = function.place, run.live, len(run.raised)
    is_test = place in run.files.roles.test_units
    if not before or (not is_test and _is_futile(run, function)):
        run.doubts += 1
        return UNKNOWN
    run.entered.add((place, function.name))
    visit = None
    if run.visit is None and not is_test:
        visit = run.visit = _visit(run, function, [receiver, *given, *keywords.values()])
    frame = _frame(run, function, None if is_test else run.visit, starts_visit=bool(visit))
    frame.on_yield = on_yield
    run.stack.append(frame)
    run.height += function.ir.height + 2
    _bind_receiver(run, function, frame, receiver, given)
    _bind_parameters(run, function, frame, given, keywords)
    _follow_body(run, function, frame)
    run.height -= function.ir.height + 2
    run.stack.pop()
    run.live = min(before, weight_of(frame.returns))
    if visit and run.visit:
        run.visits.append(run.visit)
        run.visit = None
        if not run.catching:
            # The test is taken to pass, so an error that nothing awaits did not happen.
            run.live, run.raised[raised:] = before, []
    return UNKNOWN if run.spent > run.budget else joined(frame.returns)


def resume(run: Run, call: Generator, on_yield: OnYield) -> Value:
    return enter(run, call.function, call.receiver, call.arguments, call.keywords, on_yield)


def _frame(run: Run, function: Closure, visit: Visit | None, *, starts_visit: bool) -> Frame:
    place, home = function.place, function.frame
    hits = (visit.hits if visit else run.outside).setdefault(place, {})
    frame = Frame(home.file, place, {}, hits, home, function.name, ABSENT, function.owner)
    frame.function = function
    if visit:
        frame.depth = 0 if starts_visit else max([each.depth for each in run.stack[-4:]]) + 1
        # A callback is part of the function that it is written in.
        if function.name[:1] == "<" and home.depth >= 0:
            frame.depth = home.depth
        visit.depths[place] = min(frame.depth, visit.depths.get(place, frame.depth))
    return frame


def _follow_body(run: Run, function: Closure, frame: Frame) -> None:
    before = run.live
    run.block(function.ir.body, frame)
    at_end = run.live
    for each in reversed(frame.deferred):
        run.live = before
        run.value(each, frame)
    run.live = at_end
    # A command that gets to its end has most likely worked.
    run.leave(frame, True if run.semantics.runs_commands else None)


def _is_futile(run: Run, function: Closure) -> bool:
    """Recursion on unknown values, or with little budget left, shows nothing new."""
    if run.is_hurried and run.visit and (function.place, function.name) in run.entered:
        return True
    return run.live < 0.9 and sum(each.function is function for each in run.stack) > 1


def _visit(run: Run, function: Closure, inputs: list[Value]) -> Visit:
    name, owner = function.name, function.owner
    names = {name, run.written, *(each.name for each in run.stack)}
    is_implicit = name in run.semantics.special.values() or name[:1] == "<"
    if owner and (is_implicit or run.naming.is_constructor(name, owner.name)):
        names.update([owner.name], (e.of.name for e in inputs[:2] if isinstance(e, Instance)))
    return Visit(frozenset(names), f"{function.place}{_all_described(inputs, 3)}")


def _all_described(values: Iterable[Value], depth: int) -> str:
    return "(" + ",".join([_described(each, depth) for each in islice(values, _WIDEST)]) + ")"


def _described(value: Value, depth: int) -> str:
    """Enough of an input to tell distinct cases apart."""
    if isinstance(value, CONSTANTS):
        return repr(value)[:80]
    match value:
        case Class() | Closure():
            return value.name
        case ListValue(contents=(items, _)) if depth:
            return f"{len(items)}{_all_described(items, depth - 1)}"
        case MapValue() if depth:
            return _all_described([part for e in value.entries()[:4] for part in e], depth - 1)
        case Instance() | Mock() if depth:
            return _all_described(value.cells.values(), depth - 1)
    return "" if value is ABSENT else VAGUE


def overloads_of(function: Value) -> list[Closure]:
    """Every function that was defined under its name, in order."""
    return [*function.namesakes, function] if isinstance(function, Closure) else []


def best_overload(run: Run, function: Closure, given: Arguments) -> Closure:
    """The one that takes so many arguments, and suits most of them."""

    def fitness(overload: Closure) -> tuple[bool, int, bool]:
        parameters = overload.ir.parameters
        needed = sum(not each.has_default and each.passing != "rest" for each in parameters)
        has_room = len(given) <= len(parameters) or any(e.passing == "rest" for e in parameters)
        suited = sum(map(partial(_suits, run), given, parameters))
        return needed <= len(given) and has_room, suited, not overload.ir.role

    above = inherited(function.owner.lineage[1:], function.name) if function.owner else None
    overloads = overloads_of(function)[-_MOST_OVERLOADS:] + overloads_of(above)[-_MOST_OVERLOADS:]
    return max(overloads, key=fitness) if len(overloads) > 1 else function


def _suits(run: Run, value: Value, parameter: ir.Parameter) -> bool:
    if isinstance(value, Instance):
        return any(each.name == parameter.type_name for each in value.of.lineage)
    return kind_of(value) in run.semantics.types.get(parameter.type_name, ())


def _bind_receiver(
    run: Run, function: Closure, frame: Frame, receiver: Value, given: Arguments
) -> None:
    names = run.naming.receivers
    if run.semantics.explicit_receiver:
        frame.receiver = given[0] if given and function.is_method else ABSENT
    elif receiver is not ABSENT:
        is_method = function.is_method or (run.is_typed and function.owner)
        # An arrow keeps the receiver of the code around it.
        if is_method or not any(holder_of(each, function.frame) for each in names):
            frame.receiver = receiver
            for name in names:
                frame.cells[name] = function.owner if name == run.naming.own_type else receiver


def _bind_parameters(
    run: Run, function: Closure, frame: Frame, given: Arguments, keywords: Keywords
) -> None:
    semantics, is_command = run.semantics, run.semantics.runs_commands
    rest, named, defaults = list(given), dict(keywords), iter(function.defaults)
    missing = "" if is_command else None if semantics.has_undefined else UNKNOWN
    for each in function.ir.parameters:
        value = next(defaults, UNKNOWN) if each.has_default and not is_command else ABSENT
        if each.passing == "rest":
            value, rest = new_list(given if is_command else rest, semantics.rest_kind), []
        elif each.passing == "other keywords":
            value = new_map(named.items())
        else:
            value = (
                rest.pop(0) if rest and each.passing != "keyword" else named.pop(each.name, value)
            )
        if value is ABSENT:
            value = missing
        elif type(value) is int and each.type_name in semantics.fractions:
            value = float(value)
        if each.name:
            frame.cells[each.name] = value
        else:
            assign(run, each.target, value, frame)


def construct(run: Run, kind: Class, given: Arguments, keywords: Keywords) -> Value:
    bases = [each.name for each in kind.foreign_bases if isinstance(each, Foreign)]
    if any(each.endswith(run.semantics.enumerations) for each in bases):
        return first(given, UNKNOWN)
    allocator, made = run.semantics.special.get("allocate", ""), None
    if inherited(kind.lineage, allocator) is not ABSENT:
        made = run.apply(member(run, kind, allocator), (kind, *given), keywords)
    instance = made if isinstance(made, Instance) else Instance(kind)
    for each in reversed(kind.lineage):
        for setter in each.setters:
            run.call(Bound(setter, instance))
    result = initialise(run, instance, kind.lineage, given, keywords)
    # Where a constructor is only a function by custom, it gives what it likes.
    return result if run.is_typed and run.naming.constructors and result is not None else instance


def initialise(
    run: Run, instance: Instance, lineage: list[Class], given: Arguments, keywords: Keywords
) -> Value:
    first, *later = sorted(run.naming.constructors) or [""]
    if run.is_typed and not first:
        _initialise_declared(run, instance, lineage, given, keywords)
    elif (constructor := inherited(lineage, first)) is not ABSENT:
        return run.apply(Bound(constructor, instance), given, keywords)
    else:
        _fill_record(run, instance, lineage, given, keywords)
        for hook in (inherited(lineage, name) for name in later):
            if hook is not ABSENT:
                run.call(Bound(hook, instance))
    return None


def _initialise_declared(
    run: Run, instance: Instance, lineage: list[Class], given: Arguments, keywords: Keywords
) -> None:
    """A constructor is named as its class. Those of the bases run first, unless it calls one."""
    own = lineage[0].cells.get(lineage[0].name) if lineage else None
    chosen = best_overload(run, own, given) if isinstance(own, Closure) else None
    calls_parent = chosen and run.semantics.parent in run.files.unit(chosen.place).mentions
    if len(lineage) > 1 and not calls_parent:
        _initialise_declared(run, instance, lineage[1:], (), {})
    if not chosen or (given and not chosen.ir.parameters):
        _fill_record(run, instance, lineage, given, keywords)
    if chosen:
        run.apply(Bound(chosen, instance), given, keywords)
        # What no parameter takes sets a member.
        for name in sorted(keywords.keys() - {each.name for each in chosen.ir.parameters}):
            run.put(instance.cells, name, keywords[name])


def _fill_record(
    run: Run, instance: Instance, lineage: list[Class], given: Arguments, keywords: Keywords
) -> None:
    """The language, a decorator or a base class writes its constructor."""
    fields = list(dict.fromkeys(name for each in reversed(lineage) for name in each.fields))
    values = dict(zip(fields, given, strict=False)) | dict(keywords)
    for name in fields:
        declared = inherited(lineage, name)
        if name not in values and isinstance(declared, Foreign) and declared.is_result:
            values[name] = _default_of(run, declared)
    for name, value in values.items():
        run.put(instance.cells, name, value)


def _default_of(run: Run, field: Foreign) -> Value:
    options = field.keywords
    factory = next((options[e] for e in run.semantics.factory_options if e in options), None)
    return run.call(factory) if factory else options.get("default", field)
