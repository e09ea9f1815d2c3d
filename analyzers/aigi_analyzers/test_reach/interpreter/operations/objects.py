"""Making an object of a class."""

from collections.abc import Sequence

from aigi_analyzers.test_reach.interpreter.operations.classes import inherited
from aigi_analyzers.test_reach.interpreter.operations.members import member
from aigi_analyzers.test_reach.interpreter.operations.parameters import best_form
from aigi_analyzers.test_reach.interpreter.state.run import Run
from aigi_analyzers.test_reach.interpreter.state.scopes import Closure
from aigi_analyzers.test_reach.interpreter.state.values import (
    ABSENT,
    UNKNOWN,
    Bound,
    Class,
    Foreign,
    Instance,
    Key,
    Keywords,
    Value,
)


def construct(run: Run, kind: Class, given: Sequence[Value], keywords: Keywords) -> Value:
    if _is_enumeration(run, kind):
        return given[0] if given else UNKNOWN
    instance = _allocated(run, kind, given, keywords)
    for each in reversed(kind.line):
        for setting in each.cells.get(Key.FACTORY, ()):
            run.caller(run, Bound(setting, instance), (), {})
    made = initialise(run, instance, kind.line, given, keywords)
    # Where a constructor is only a function by custom, it gives what it likes.
    gives_result = run.is_typed and run.knowledge.naming.constructors and made is not None
    return made if gives_result else instance


def _is_enumeration(run: Run, kind: Class) -> bool:
    bases = [each.name for each in kind.foreign_bases if isinstance(each, Foreign)]
    return any(each.endswith(run.semantics.enumerations) for each in bases)


def _allocated(run: Run, kind: Class, given: Sequence[Value], keywords: Keywords) -> Instance:
    allocator = run.semantics.special.get("allocate", "")
    if inherited(kind.line, allocator) is ABSENT:
        return Instance(kind)
    made = run.caller(run, member(run, kind, allocator), (kind, *given), keywords)
    return made if isinstance(made, Instance) else Instance(kind)


def initialise(
    run: Run, instance: Instance, line: list[Class], given: Sequence[Value], keywords: Keywords
) -> Value:
    first, *later = sorted(run.knowledge.naming.constructors) or [""]
    if run.is_typed and not first:
        _initialise_declared(run, instance, line, given, keywords)
    elif (constructor := inherited(line, first)) is not ABSENT:
        return run.caller(run, Bound(constructor, instance), given, keywords)
    else:
        _fill_record(run, instance, line, given, keywords)
        for hook in (inherited(line, name) for name in later):
            if hook is not ABSENT:
                run.call(Bound(hook, instance))
    return None


def _initialise_declared(
    run: Run, instance: Instance, line: list[Class], given: Sequence[Value], keywords: Keywords
) -> None:
    """A constructor is named as its class. Those of the bases run first, unless it calls one."""
    own = line[0].cells.get(line[0].name) if line else None
    form = best_form(run, own, given) if isinstance(own, Closure) else None
    if len(line) > 1 and not (form and run.semantics.parent in run.files.mentions(form)):
        _initialise_declared(run, instance, line[1:], (), {})
    if not form or (given and not form.outline.parameters):
        _fill_record(run, instance, line, given, keywords)
    if form:
        _run_constructor(run, form, instance, given, keywords)


def _run_constructor(
    run: Run, form: Closure, instance: Instance, given: Sequence[Value], keywords: Keywords
) -> None:
    run.caller(run, Bound(form, instance), given, keywords)
    # What no parameter takes sets a member.
    for name in sorted(keywords.keys() - {each.name for each in form.outline.parameters}):
        run.put(instance.cells, name, keywords[name])


def _fill_record(
    run: Run, instance: Instance, line: list[Class], given: Sequence[Value], keywords: Keywords
) -> None:
    """The language, a decorator or a base class writes its constructor."""
    fields = list(dict.fromkeys(name for each in reversed(line) for name in each.fields))
    values = dict(zip(fields, given, strict=False)) | dict(keywords)
    for name in fields:
        declared = inherited(line, name)
        if name not in values and isinstance(declared, Foreign) and declared.is_result:
            values[name] = _default_of(run, declared)
    for name, value in values.items():
        run.put(instance.cells, name, value)


def _default_of(run: Run, field: Foreign) -> Value:
    options = field.keywords
    factory = next((options[e] for e in run.semantics.factory_options if e in options), None)
    return run.call(factory) if factory else options.get("default", field)
