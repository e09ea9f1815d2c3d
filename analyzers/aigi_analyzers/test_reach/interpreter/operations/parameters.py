"""Choosing among a function's forms, and giving each parameter its argument."""

from collections.abc import Sequence

from aigi_analyzers.test_reach.interpreter.operations.classes import inherited
from aigi_analyzers.test_reach.interpreter.operations.containers import table
from aigi_analyzers.test_reach.interpreter.operations.targets import assign
from aigi_analyzers.test_reach.interpreter.operations.truths import kind_of
from aigi_analyzers.test_reach.interpreter.operations.variables import holder_of
from aigi_analyzers.test_reach.interpreter.state.run import Run
from aigi_analyzers.test_reach.interpreter.state.scopes import Closure, Frame
from aigi_analyzers.test_reach.interpreter.state.values import (
    ABSENT,
    UNKNOWN,
    Cells,
    Instance,
    Key,
    Keywords,
    Value,
    row,
)
from aigi_analyzers.test_reach.summary import Slot

_MOST_FORMS = 24


def forms_of(function: Closure) -> list[Closure]:
    """Every function that was defined under its name, in order."""
    return [*function.cells.get(Key.NAMESAKES, ()), function]


def best_form(run: Run, function: Closure, given: Sequence[Value]) -> Closure:
    """The overload that takes so many arguments, and suits most of them."""
    forms = forms_of(function)[-_MOST_FORMS:]
    above = inherited(function.owner.line[1:], function.name) if function.owner else None
    forms += forms_of(above)[-_MOST_FORMS:] if isinstance(above, Closure) else ()
    if len(forms) == 1:
        return function
    return max(
        forms,
        key=lambda each: (
            _takes(each, len(given)),
            _suits(run, each, given),
            not each.outline.role,
        ),
    )


def _takes(function: Closure, count: int) -> bool:
    slots = function.outline.parameters
    needed = sum(not each.has_default and each.passing != "rest" for each in slots)
    return needed <= count and (count <= len(slots) or any(e.passing == "rest" for e in slots))


def _suits(run: Run, function: Closure, given: Sequence[Value]) -> int:
    pairs = zip(function.outline.parameters, given, strict=False)
    return sum(_is_of(run, value, slot.kind) for slot, value in pairs)


def _is_of(run: Run, value: Value, kind: str) -> bool:
    if isinstance(value, Instance):
        return any(each.name == kind for each in value.of.line)
    return kind_of(value) in run.semantics.types.get(kind, ())


def bind_receiver(
    run: Run, function: Closure, frame: Frame, receiver: Value, given: Sequence[Value]
) -> None:
    naming = run.knowledge.naming
    if run.semantics.explicit_receiver:
        frame.receiver = given[0] if given and function.is_method else ABSENT
    elif receiver is not ABSENT and _has_own_receiver(run, function):
        frame.receiver = receiver
        for name in naming.receivers:
            frame.cells[name] = function.owner if name == naming.own_type else receiver


def _has_own_receiver(run: Run, function: Closure) -> bool:
    """An arrow keeps the receiver of the code around it."""
    if function.is_method or (run.is_typed and function.owner):
        return True
    return not any(holder_of(each, function.frame) for each in run.knowledge.naming.receivers)


def bind_parameters(
    run: Run, function: Closure, frame: Frame, given: Sequence[Value], keywords: Keywords
) -> None:
    rest, named, defaults = list(given), dict(keywords), iter(function.defaults)
    for slot in function.outline.parameters:
        default = (
            next(defaults, UNKNOWN)
            if slot.has_default and not run.semantics.runs_commands
            else ABSENT
        )
        if slot.passing == "rest" and run.semantics.runs_commands:
            rest = list(given)
        value = _as_declared(run, slot, _argument(run, slot, rest, named, default))
        if slot.name:
            frame.cells[slot.name] = value
        else:
            assign(run, slot.target, value, frame)


def _argument(run: Run, slot: Slot, rest: list[Value], named: Cells, default: Value) -> Value:
    """It is taken out of `rest` or `named`."""
    if slot.passing == "rest":
        value, rest[:] = row(rest, run.semantics.rest_kind), []
        return value
    if slot.passing == "other keywords":
        return table(named.items())
    return rest.pop(0) if rest and slot.passing != "keyword" else named.pop(slot.name, default)


def _as_declared(run: Run, slot: Slot, value: Value) -> Value:
    if value is ABSENT and run.semantics.runs_commands:
        return ""
    if value is ABSENT:
        return None if run.semantics.has_undefined else UNKNOWN
    return float(value) if type(value) is int and slot.kind in run.semantics.fractions else value
