"""Defining functions and classes, and importing them."""

from aigi_analyzers.test_reach import instructions as ir
from aigi_analyzers.test_reach.interpreter.frameworks import add_route, idiom_of, wrapper_kind
from aigi_analyzers.test_reach.interpreter.functions import overloads_of
from aigi_analyzers.test_reach.interpreter.members import find, member
from aigi_analyzers.test_reach.interpreter.mocks import Patch
from aigi_analyzers.test_reach.interpreter.run import Run, Steps
from aigi_analyzers.test_reach.interpreter.values import (
    ABSENT,
    UNKNOWN,
    Arguments,
    Bound,
    Class,
    Closure,
    Contents,
    File,
    Foreign,
    Frame,
    Key,
    MapValue,
    Thing,
    Value,
    Wrapped,
    is_unknown,
)

_MOST_ANCESTORS = 30
_MOST_NAMESAKES = 500


def _function(run: Run, step: ir.Function, frame: Frame) -> Value:
    if not (place := run.files.place_of(frame.place[0], step)):
        return ABSENT if frame.parent is None else UNKNOWN
    unit, wrappers = run.files.unit(place), run.semantics.wrappers
    decorators, defaults = run.values(step.decorators, frame), run.values(step.defaults, frame)
    owner = frame.owner if frame.is_class else None
    made = Closure(unit.name, place, unit.paths.ir, frame, defaults, owner, unit.kind == "method")
    may_construct = unit.name[:1].isupper() and not run.naming.receivers.isdisjoint(unit.mentions)
    if may_construct and (prototype := run.semantics.special.get("prototype")):
        made.cells[prototype] = MapValue(is_object=True)
    kinds = [wrappers[each] for each in made.ir.modifiers if each in wrappers]
    return _decorated(run, Wrapped(kinds[-1], made) if kinds else made, decorators)


def _decorated(run: Run, made: Thing, decorators: Arguments) -> Value:
    for each in reversed(decorators):
        if isinstance(each, Foreign) and (kind := wrapper_kind(run, each)):
            made = Wrapped(kind, made)
        elif is_unknown(each) or isinstance(each, Patch):
            # A library's decorator is taken to leave the function as it is.
            run.put(made.cells, Key.MARKS, Contents((*made.listed(Key.MARKS), each)))
            if isinstance(each, Foreign) and idiom_of(run, each.name[:-2]) == "route":
                add_route(run, each, [made])
        elif isinstance(result := run.call(each, made), Thing) and not is_unknown(result):
            made = result
    return made


def _lambda(_: Run, step: ir.Lambda, frame: Frame) -> Value:
    body = ir.FunctionIR(step.parameters, [(0, ir.Return(step.value))], height=40)
    return Closure("<lambda>", frame.place, body, frame)


def _define(run: Run, step: ir.Define, frame: Frame) -> None:
    for line in step.decorator_lines:
        run.mark(line, frame)
    if (value := run.value(step.value, frame)) is ABSENT:
        return
    name = step.name
    if isinstance(value, Wrapped) and value.kind in ("setter", "deleter"):
        name += "=" if value.kind == "setter" else "-"
    older = frame.cells.get(name)
    if run.files.is_packaged and isinstance(value, Closure):
        earlier = [each for each in overloads_of(older) if each.place != value.place]
        value.namesakes = earlier[-_MOST_NAMESAKES:]
    if frame.parent is None:
        if isinstance(value, Class) and isinstance(older, Class):
            # A later block may show only the methods that it adds to a class.
            _add_members(value, older)
            value.setters = value.setters or older.setters
        own = frame.file.definitions.setdefault(frame.place[0], {})
        own[name] = own.get(name, value) if frame.is_script else value
    run.put(frame.cells, name, value)


def _add_members(taker: Class, giver: Class) -> None:
    for name, value in giver.cells.items():
        taker.cells.setdefault(name, value)


def join_parts(run: Run, file: File, source: int) -> None:
    """Give each class the methods and fields that other files add to it, and the reverse."""
    for name, own in list(file.definitions.get(source, {}).items()):
        if not isinstance(own, Class):
            continue
        parts = [run.loaded(each).cells.get(name) for each in run.files.parts(source, name)]
        for part in [each for each in parts if isinstance(each, Class) and each is not own]:
            for taker, giver in ((part, own), (own, part)):
                _add_members(taker, giver)
                taker.setters = tuple(dict.fromkeys((*taker.setters, *giver.setters)))
                taker.lineage += [each for each in giver.lineage[1:] if each not in taker.lineage]
                taker.fields = taker.fields or giver.fields


def _class(run: Run, step: ir.Class, frame: Frame) -> Value:
    decorators, bases = run.values(step.decorators, frame), run.values(step.bases, frame)
    ancestors = [each for base in bases if isinstance(base, Class) for each in base.lineage]
    # A shared ancestor comes after all that descend from it.
    ancestors = [*reversed(dict.fromkeys(reversed(ancestors)))][: _MOST_ANCESTORS - 1]
    made = Class(step.name, bases, step.fields, ancestors)
    made.foreign_bases = [
        base for e in made.lineage for base in e.bases if _hides_members(run, base)
    ]
    inner = Frame(frame.file, frame.place, made.cells, frame.hits, frame, owner=made, is_class=True)
    if run.is_typed and step.name:
        # Its static fields may hold objects of its own.
        inner.parent = Frame(frame.file, frame.place, {step.name: made}, frame.hits, frame)
    run.block(step.body, inner)
    return _decorated(run, made, decorators)


def _hides_members(run: Run, base: Value) -> bool:
    if isinstance(base, Foreign):
        return not base.name.endswith(run.semantics.plain_bases)
    return not isinstance(base, Class)


def _field(run: Run, step: ir.Field, frame: Frame) -> None:
    """A static field is set now, and any other when an object is made."""
    if isinstance(step.value, ir.Function):
        setter = run.value(step.value, frame)
    else:
        body = ir.FunctionIR((), [(0, step.value)], height=4)
        setter = Closure("<field>", frame.place, body, frame, owner=frame.owner)
    if step.is_static:
        run.call(Bound(setter, frame.owner))
    elif frame.owner:
        frame.owner.setters = (*frame.owner.setters, setter)


def _import(run: Run, step: ir.Import, frame: Frame) -> Value:
    files, source = run.files, frame.place[0]
    # With packages, names are looked up when they are used. Only a script runs as it is taken in.
    for each in files.imported(source, step) if not run.is_typed else ():
        run.loaded(each)
    if files.is_packaged:
        frame.file.aliases.update(step.aliases)
        return UNKNOWN
    for local, dotted in step.aliases:
        if local != "*":
            run.put(frame.cells, local, _imported(run, step, local, dotted, frame))
    home = files.module(source, step.module)
    return _exports(run, home) if home else Foreign(step.module)


def _imported(run: Run, step: ir.Import, local: str, dotted: str, frame: Frame) -> Value:
    files, source = run.files, frame.place[0]
    name = dotted[len(step.module) :].lstrip(".")
    # `import a.b` binds `a`.
    home = files.module(source, step.module if name else dotted)
    if home and not name:
        exports = _exports(run, home)
        return home.cells.get("default", exports) if local == step.default else exports
    if home:
        found = find(run, _exports(run, home), name)
        return UNKNOWN if found is ABSENT else found
    if not run.naming.imports_are_paths and (inner := files.module(source, dotted)):
        # Its package has no file of its own.
        return inner
    name = local if local == step.default else name
    if (home := files.likely_home(name, frame)) and files.may_be(home, dotted):
        return run.loaded(home).cells.get(name, UNKNOWN)
    found = run.given_for(dotted)
    return Foreign(dotted) if found is ABSENT else found


def _exports(run: Run, file: File) -> Value:
    """The file, unless it has put its values in an object of its own."""
    run.loaded(file)
    if run.semantics.exports:
        holder, name = run.semantics.exports
        exports = member(run, file.cells.get(holder, UNKNOWN), name)
        if not (exports is UNKNOWN or (isinstance(exports, MapValue) and not exports.entries())):
            return exports
    return file


STEPS: Steps = {
    ir.Function: _function,
    ir.Lambda: _lambda,
    ir.Define: _define,
    ir.Class: _class,
    ir.Field: _field,
    ir.Import: _import,
}
