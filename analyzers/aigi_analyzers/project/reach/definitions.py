"""Making functions and classes."""

from aigi_analyzers.project.reach import doubles, routes
from aigi_analyzers.project.reach.foreign import idiom_of, wrapper_kind
from aigi_analyzers.project.reach.parameters import forms_of
from aigi_analyzers.project.reach.run import Run, Steps
from aigi_analyzers.project.reach.scopes import Closure, Frame
from aigi_analyzers.project.reach.values import (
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
from aigi_analyzers.summaries.paths import Outline, Sketch, Slot

_MOST_ANCESTORS = 30
_MOST_NAMESAKES = 500
_HARMLESS_BASES = ("object", "ABC", "ABCMeta", "Generic", "Protocol")


def _function(run: Run, sketch: Sketch, frame: Frame) -> Value:
    _, key, qualified_name, decorators, defaults = sketch
    if not (place := run.files.unit(frame.place[0], key, qualified_name)):
        return ABSENT if frame.parent is None else UNKNOWN
    unit = run.files.members[place[0]].facts.units[place[1]]
    marks = [run.value(each, frame) for each in decorators]
    values = tuple([run.value(each, frame) for each in defaults])
    owner = frame.owner if frame.is_class else None
    outline = unit.paths.outline
    made: Value = Closure(unit.name, place, outline, frame, values, owner, unit.kind == "method")
    prototype = run.semantics.special.get("prototype")
    if prototype and unit.name[:1].isupper() and unit.mentions & run.knowledge.naming.receivers:
        made.cells[prototype] = Table(is_object=True)
    for word in [each for each in outline.modifiers if each in run.semantics.wrappers][-1:]:
        made = Wrapped(run.semantics.wrappers[word], made)
    return _decorated(run, made, marks)


def _decorated(run: Run, made: Value, decorators: list[Value]) -> Value:
    for each in reversed(decorators):
        if isinstance(each, Foreign) and (kind := wrapper_kind(run, each)):
            made = Wrapped(kind, made)
        elif is_unknown(each) or isinstance(each, doubles.Patch):
            # A library's decorator is taken to leave the function as it is.
            if isinstance(made, Thing):
                run.put(made.cells, Key.MARKS, (*marks_of(made), each))
            is_route = isinstance(each, Foreign) and idiom_of(run, each.name[:-2]) == "route"
            if is_route and routes.path_in(each.arguments) is not None:
                routes.register(run, each, [made])
        elif isinstance(result := run.call(each, made), Thing) and not is_unknown(result):
            made = result
    return made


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
    marks = [run.value(each, frame) for each in decorators]
    bases = [run.value(each, frame) for each in written_bases]
    made = Class(name, bases, fields)
    ancestors = [each for base in bases if isinstance(base, Class) for each in base.line]
    # A shared ancestor comes after all that descend from it.
    made.line = [made, *reversed(dict.fromkeys(reversed(ancestors)))][:_MOST_ANCESTORS]
    made.foreign_bases = [
        base
        for each in made.line
        for base in each.bases
        if not isinstance(base, Class)
        and not (isinstance(base, Foreign) and base.name.endswith(_HARMLESS_BASES))
    ]
    inner = Frame(frame.file, frame.place, made.cells, frame.hits, frame, owner=made, is_class=True)
    if run.is_typed and name:
        # Its static fields may hold objects of its own.
        inner.parent = Frame(frame.file, frame.place, {name: made}, frame.hits, frame)
    run.block(body, inner)
    return _decorated(run, made, marks)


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
