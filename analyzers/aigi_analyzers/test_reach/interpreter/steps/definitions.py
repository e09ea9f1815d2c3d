"""Making functions and classes."""

from collections.abc import Sequence

from aigi_analyzers.test_reach.interpreter.frameworks import doubles, routes
from aigi_analyzers.test_reach.interpreter.frameworks.foreign import idiom_of, wrapper_kind
from aigi_analyzers.test_reach.interpreter.operations.parameters import forms_of
from aigi_analyzers.test_reach.interpreter.state.run import Run, Steps
from aigi_analyzers.test_reach.interpreter.state.scopes import Closure, Frame
from aigi_analyzers.test_reach.interpreter.state.values import (
    ABSENT,
    UNKNOWN,
    Bound,
    Class,
    Foreign,
    Key,
    Table,
    Thing,
    Value,
    Wrapped,
    is_unknown,
)
from aigi_analyzers.test_reach.summary import Outline, Sketch, Slot

_MOST_ANCESTORS = 30
_MOST_NAMESAKES = 500


def _function(run: Run, sketch: Sketch, frame: Frame) -> Value:
    _, key, qualified_name, decorators, defaults = sketch
    if not (place := run.files.unit(frame.place[0], key, qualified_name)):
        return ABSENT if frame.parent is None else UNKNOWN
    unit = run.files.members[place[0]].facts.units[place[1]]
    marks = run.values(decorators, frame)
    values = tuple(run.values(defaults, frame))
    owner = frame.owner if frame.is_class else None
    made = Closure(
        unit.name, place, unit.paths.outline, frame, values, owner, unit.kind == "method"
    )
    if (prototype := run.semantics.special.get("prototype")) and _may_construct(run, made):
        made.cells[prototype] = Table(is_object=True)
    return _decorated(run, _modified(run, made), marks)


def _may_construct(run: Run, function: Closure) -> bool:
    receivers = run.knowledge.naming.receivers
    return function.name[:1].isupper() and not receivers.isdisjoint(run.files.mentions(function))


def _modified(run: Run, function: Closure) -> Value:
    wrappers = run.semantics.wrappers
    kinds = [wrappers[each] for each in function.outline.modifiers if each in wrappers]
    return Wrapped(kinds[-1], function) if kinds else function


def _decorated(run: Run, made: Value, decorators: list[Value]) -> Value:
    for each in reversed(decorators):
        if isinstance(each, Foreign) and (kind := wrapper_kind(run, each)):
            made = Wrapped(kind, made)
        elif is_unknown(each) or isinstance(each, doubles.Patch):
            _mark(run, made, each)
        elif isinstance(result := run.call(each, made), Thing) and not is_unknown(result):
            made = result
    return made


def _mark(run: Run, made: Value, decorator: Value) -> None:
    """A library's decorator is taken to leave the function as it is."""
    if isinstance(made, Thing):
        run.put(made.cells, Key.MARKS, (*marks_of(made), decorator))
    is_route = isinstance(decorator, Foreign) and idiom_of(run, decorator.name[:-2]) == "route"
    if is_route and routes.path_in(decorator.arguments) is not None:
        routes.register(run, decorator, [made])


def marks_of(value: Value) -> tuple[Value, ...]:
    marks = value.cells.get(Key.MARKS) if isinstance(value, Thing) else None
    return marks if isinstance(marks, tuple) else ()


def _lambda(_: Run, sketch: Sketch, frame: Frame) -> Value:
    slots = [Slot(*each) for each in sketch[1]]
    outline = Outline(slots, ((0, ("return", sketch[2])),), height=40)
    return Closure("<lambda>", frame.place, outline, frame)


def _define(run: Run, sketch: Sketch, frame: Frame) -> None:
    _, name, written, decorator_lines = sketch
    for line in decorator_lines:
        run.mark(line, frame)
    if (value := run.value(written, frame)) is ABSENT:
        return
    if isinstance(value, Wrapped) and value.kind in ("setter", "deleter"):
        name += "=" if value.kind == "setter" else "-"
    if run.files.is_packaged:
        _keep_namesakes(value, frame.cells.get(name))
    if frame.parent is None:
        _keep_older_methods(value, frame.cells.get(name))
        frame.file.definitions.setdefault(frame.place[0], {}).setdefault(name, value)
        if not frame.is_script:
            frame.file.definitions[frame.place[0]][name] = value
    run.put(frame.cells, name, value)


def _keep_namesakes(newer: Value, older: Value) -> None:
    """Overloads, and the tests that one macro declares, share a name."""
    if isinstance(newer, Closure) and isinstance(older, Closure):
        earlier = [each for each in forms_of(older) if each.place != newer.place]
        newer.cells[Key.NAMESAKES] = earlier[-_MOST_NAMESAKES:]


def _keep_older_methods(newer: Value, older: Value) -> None:
    """A later block may show only the methods that it adds to a class."""
    if isinstance(newer, Class) and isinstance(older, Class):
        for name, value in older.cells.items():
            newer.cells.setdefault(name, value)


def _class(run: Run, sketch: Sketch, frame: Frame) -> Value:
    _, name, decorators, written_bases, body, fields = sketch
    marks = run.values(decorators, frame)
    bases = run.values(written_bases, frame)
    made = _derived(run, name, bases, fields)
    inner = Frame(frame.file, frame.place, made.cells, frame.hits, frame, owner=made, is_class=True)
    if run.is_typed and name:
        # Its static fields may hold objects of its own.
        inner.parent = Frame(frame.file, frame.place, {name: made}, frame.hits, frame)
    run.block(body, inner)
    return _decorated(run, made, marks)


def _derived(run: Run, name: str, bases: list[Value], fields: Sequence[str]) -> Class:
    made = Class(name, bases, fields)
    ancestors = [each for base in bases if isinstance(base, Class) for each in base.line]
    # A shared ancestor comes after all that descend from it.
    made.line = [made, *reversed(dict.fromkeys(reversed(ancestors)))][:_MOST_ANCESTORS]
    made.foreign_bases = [base for e in made.line for base in e.bases if _hides_members(run, base)]
    return made


def _hides_members(run: Run, base: Value) -> bool:
    if isinstance(base, Foreign):
        return not base.name.endswith(run.semantics.plain_bases)
    return not isinstance(base, Class)


def _field(run: Run, sketch: Sketch, frame: Frame) -> None:
    """A static field is set now, and any other when an object is made."""
    _, setting, is_static = sketch
    if setting[0] == "initialiser":
        setter = run.value(setting[1], frame)
    else:
        outline = Outline((), ((0, setting),), height=4)
        setter = Closure("<field>", frame.place, outline, frame, owner=frame.owner)
    if is_static:
        run.call(Bound(setter, frame.owner))
    else:
        frame.cells[Key.FACTORY] = (*frame.cells.get(Key.FACTORY, ()), setter)


STEPS: Steps = {
    "function": _function,
    "lambda": _lambda,
    "define": _define,
    "class": _class,
    "field": _field,
}
