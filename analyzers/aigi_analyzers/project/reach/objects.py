"""Making an object of a class."""

from collections.abc import Sequence

from aigi_analyzers.project.reach.members import inherited, member
from aigi_analyzers.project.reach.run import Run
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
    initialise(run, instance, kind.line, given, keywords)
    return instance


def initialise(
    run: Run, instance: Instance, line: list[Class], given: Sequence[Value], keywords: Keywords
) -> None:
    first, *later = sorted(run.knowledge.naming.constructors)
    if (constructor := inherited(line, first)) is not ABSENT:
        run.caller(run, Bound(constructor, instance), given, keywords)
        return
    # A record: a decorator or a base class writes its constructor.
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
    for name in later:
        if (hook := inherited(line, name)) is not ABSENT:
            run.call(Bound(hook, instance))
