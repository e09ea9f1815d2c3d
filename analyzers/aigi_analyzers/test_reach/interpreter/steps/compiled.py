"""Steps for what only languages with declared types have: objects, records and deferred calls."""

from collections.abc import Iterable

from aigi_analyzers.test_reach.interpreter.operations.objects import construct
from aigi_analyzers.test_reach.interpreter.operations.parameters import forms_of
from aigi_analyzers.test_reach.interpreter.operations.variables import read
from aigi_analyzers.test_reach.interpreter.state.run import Run, Steps
from aigi_analyzers.test_reach.interpreter.state.scopes import Closure, Frame
from aigi_analyzers.test_reach.interpreter.state.values import (
    UNKNOWN,
    Class,
    Foreign,
    Instance,
    Key,
    Mock,
    Value,
    plain_class,
)
from aigi_analyzers.test_reach.interpreter.steps.expressions import entry_values
from aigi_analyzers.test_reach.summary import Sketch


def _new(run: Run, sketch: Sketch, frame: Frame) -> Value:
    call = sketch[1]
    if call[2] and call[2][-1][0] == "class":
        # A class with no name, written where its one object is made.
        kind = run.value(call[2][-1], frame)
        return construct(run, kind, run.values(call[2][:-1], frame), {})
    made = run.value(call, frame)
    if isinstance(made, Foreign):
        made.is_plain = False
    elif isinstance(made, Instance) and isinstance(frame.receiver, Instance):
        made.cells.setdefault(Key.OUTER, frame.receiver)
    return made


def _made(run: Run, sketch: Sketch, frame: Frame) -> Value:
    kind = read(run, sketch[1], frame)
    is_nested = any(each.owner is kind for each in run.stack[-8:])
    if not isinstance(kind, Class):
        return Instance(plain_class(sketch[1]))
    return UNKNOWN if is_nested else construct(run, kind, (), {})


def _injected(run: Run, sketch: Sketch, frame: Frame) -> Value:
    """An object that is given the test's other fields, by their names, and else new mocks."""
    kind, test = read(run, sketch[1], frame), frame.receiver
    if not isinstance(kind, Class) or not isinstance(test, Instance):
        return UNKNOWN
    mocks = {name: value for name, value in test.cells.items() if isinstance(value, Mock)}
    made = construct(run, kind, _mocks_to_make(kind, mocks.values()), {})
    for name in [each for each in kind.fields if made.cells.get(each) is None]:
        run.put(made.cells, name, mocks.get(name) or Mock())
    return made


def _mocks_to_make(kind: Class, mocks: Iterable[Mock]) -> list[Mock]:
    """The arguments of the constructor that takes the most, each a mock of its type."""
    own = kind.cells.get(kind.name)
    forms = [each.outline.parameters for each in forms_of(own)] if isinstance(own, Closure) else []
    by_type = {each.cells.get(Key.SPEC): each for each in mocks}
    return [by_type.get(each.kind) or Mock() for each in max(forms, key=len, default=())]


def _record(run: Run, sketch: Sketch, frame: Frame) -> Value:
    kind = read(run, sketch[1], frame) if sketch[1] else None
    made = Instance(kind if isinstance(kind, Class) else plain_class(sketch[1]))
    if run.semantics.zeros:
        made.cells.update(dict.fromkeys(made.of.fields, 0))
    given = {}
    for part in sketch[2]:
        values = entry_values(run, part, frame)
        if len(values) == 2:
            given[values[0]] = values[1]
        elif values and isinstance(values[0], Instance):
            made.cells.update(values[0].cells)
    made.cells.update(given)
    return made


def _valued(run: Run, sketch: Sketch, frame: Frame) -> Value:
    """Statements that stand where a value is wanted."""
    run.put(frame.cells, Key.RESULT, UNKNOWN)
    run.value(sketch[1], frame)
    return frame.cells[Key.RESULT]


STEPS: Steps = {
    "new": _new,
    "made": _made,
    "mock": lambda _, sketch, __: Mock(cells={Key.SPEC: sketch[1]}),
    "injected": _injected,
    "record": _record,
    "valued": _valued,
    "result": lambda run, e, frame: run.put(frame.cells, Key.RESULT, run.value(e[1], frame)),
    "defer": lambda _, sketch, frame: frame.deferred.append(sketch[1]),
}
