"""Making an object of a class."""

from collections.abc import Sequence

from aigi_analyzers.project.reach.members import inherited, member
from aigi_analyzers.project.reach.parameters import best_form
from aigi_analyzers.project.reach.run import Run
from aigi_analyzers.project.reach.scopes import Closure
from aigi_analyzers.project.reach.values import (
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
    for base in kind.foreign_bases:
        if isinstance(base, Foreign) and base.name.endswith(("Enum", "Flag")):
            return given[0] if given else UNKNOWN
    instance = Instance(kind)
    if inherited(kind.line, allocator := run.semantics.special.get("allocate", "")) is not ABSENT:
        made = run.caller(run, member(run, kind, allocator), (kind, *given), keywords)
        instance = made if isinstance(made, Instance) else instance
    for each in reversed(kind.line):
        for setting in each.cells.get(Key.FACTORY, ()):
            run.caller(run, Bound(setting, instance), (), {})
    made = initialise(run, instance, kind.line, given, keywords)
    # Where a constructor is only a function by custom, it gives what it likes.
    gives_result = run.is_typed and run.knowledge.naming.constructors and made is not None
    return made if gives_result else instance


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
    mentions = run.files.members[form.place[0]].facts.units[form.place[1]].mentions if form else ()
    if len(line) > 1 and run.semantics.parent not in mentions:
        _initialise_declared(run, instance, line[1:], (), {})
    if not form or (given and not form.outline.parameters):
        _fill_record(run, instance, line, given, keywords)
    if form:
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
            options = declared.keywords
            factory = options.get("default_factory", options.get("factory"))
            values[name] = run.call(factory) if factory else options.get("default", declared)
    for name, value in values.items():
        run.put(instance.cells, name, value)
