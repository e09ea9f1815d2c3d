"""Following the tests that the runner knows by their annotations, their macros or their names."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from itertools import islice

from aigi_analyzers.test_reach.interpreter.cases import Case, marked
from aigi_analyzers.test_reach.interpreter.frameworks.declaring import MOST_ROWS
from aigi_analyzers.test_reach.interpreter.operations.classes import inherited
from aigi_analyzers.test_reach.interpreter.operations.containers import items_of
from aigi_analyzers.test_reach.interpreter.operations.entering import enter
from aigi_analyzers.test_reach.interpreter.operations.objects import construct
from aigi_analyzers.test_reach.interpreter.operations.parameters import forms_of
from aigi_analyzers.test_reach.interpreter.state.run import Run
from aigi_analyzers.test_reach.interpreter.state.scopes import Closure, File, Frame
from aigi_analyzers.test_reach.interpreter.state.values import (
    ABSENT,
    UNKNOWN,
    Bound,
    Cells,
    Class,
    Foreign,
    Instance,
    Key,
    Row,
    Value,
)
from aigi_analyzers.test_reach.interpreter.steps.definitions import marks_of
from aigi_analyzers.test_reach.summary import Slot

_DEEPEST_CLASS = 4


def listed_cases(run: Run, file: File) -> Iterator[tuple[int, Case]]:
    """Each with its source."""
    for source, definitions in file.definitions.items():
        run.stack[:] = [Frame(file, (source, 0), file.cells, {})]
        for test, holders in _tests_in(run, definitions, []):
            if test.place[0] == source:
                rows = islice(_rows(run, test), MOST_ROWS)
                yield from ((source, _case(file, test, holders, row)) for row in rows)


def _tests_in(
    run: Run, cells: Cells, holders: list[Class]
) -> Iterator[tuple[Closure, list[Class]]]:
    """Each with the classes around it, outermost first."""
    for value in list(cells.values()):
        if isinstance(value, Class) and len(holders) < _DEEPEST_CLASS:
            yield from _tests_in(run, value.cells, [*holders, value])
        for each in forms_of(value) if isinstance(value, Closure) else ():
            if each.outline.role.endswith("case") and each.place in run.files.roles.test_units:
                yield each, holders or _fixture_of(each)


def _fixture_of(test: Closure) -> list[Class]:
    """A macro names its fixture's class first."""
    named = (test.frame.file.cells.get(e.kind) for e in test.outline.parameters[:1])
    return [each for each in named if isinstance(each, Class)]


def _case(file: File, test: Closure, holders: list[Class], row: Sequence[Value]) -> Case:
    def follow(run: Run) -> None:
        objects = _objects(run, holders)
        _hooks(run, "before", file, objects)
        must_fail = test.outline.role == "failing case"
        with run.stopping_errors(is_hoped_for=True) if must_fail else nullcontext():
            # Not by its name, which other tests may share.
            enter(run, test, objects[-1] if objects else ABSENT, row, {})
        _hooks(run, "after", file, objects[::-1])

    return follow


def _objects(run: Run, holders: list[Class]) -> list[Instance]:
    objects: list[Instance] = []
    for holder in holders:
        run.live = 1.0
        made = construct(run, holder, (), {})
        objects.append(made if isinstance(made, Instance) else Instance(holder))
        objects[-1].cells[Key.OUTER] = objects[-2] if objects[1:] else None
    return objects


def _hooks(run: Run, role: str, file: File, objects: list[Instance]) -> None:
    homes: list[tuple[Cells, Value]] = [(file.cells, ABSENT)]
    homes += [(kind.cells, each) for each in objects for kind in reversed(each.of.line)]
    for cells, receiver in homes:
        for hook in list(cells.values()):
            run.live = 1.0
            if isinstance(hook, Closure) and hook.outline.role == role:
                run.call(Bound(hook, receiver))
    run.live = 1.0


def _rows(run: Run, test: Closure) -> Iterator[Sequence[Value]]:
    slots, marks = test.outline.parameters, marks_of(test)
    listed = [each.arguments for each in marked(run, marks, "row")]
    for mark in marked(run, marks, "values"):
        listed += [[each] for each in _listed_in(run, mark)]
    for mark in marked(run, marks, "text rows"):
        listed += [
            _cells(each, slots, run) for each in _listed_in(run, mark) if isinstance(each, str)
        ]
    for mark in marked(run, marks, "source"):
        listed += _supplied(run, test, mark)
    yield from listed or [
        [Foreign(f"{each.kind}()", is_result=True, is_plain=True) for each in slots]
    ]


def _listed_in(run: Run, mark: Foreign) -> Sequence[Value]:
    given = [*mark.arguments, *mark.keywords.values(), UNKNOWN][0]
    return items_of(run, given).items if isinstance(given, Row) else [given]


def _cells(line: str, slots: Sequence[Slot], run: Run) -> list[Value]:
    """Words between commas, each read as its parameter's type."""
    words = [each.strip().strip("'") for each in line.split(",")]
    return [_read_as(run, word, slot) for word, slot in zip(words, slots, strict=False)]


def _read_as(run: Run, word: str, slot: Slot) -> Value:
    kind = next(iter(run.semantics.types.get(slot.kind, ())), "")
    if kind in ("int", "float"):
        try:
            return int(word) if kind == "int" else float(word)
        except ValueError:
            return UNKNOWN
    return word == "true" if kind == "bool" else word if kind == "str" else UNKNOWN


def _supplied(run: Run, test: Closure, mark: Foreign) -> list[Sequence[Value]]:
    """The rows that a method, or a field, of the test's class gives."""
    name = [*_listed_in(run, mark), test.name][0]
    name = name if isinstance(name, str) else test.name
    source = inherited(test.owner.line, name) if test.owner else ABSENT
    run.live, run.spent = 1.0, 0
    if source is not ABSENT and not isinstance(source, Row):
        source = run.call(Bound(source, test.owner))
    rows = items_of(run, UNKNOWN if source is ABSENT else source).items
    is_spread = len(test.outline.parameters) > 1
    return [
        each.contents.items
        if isinstance(each, Row) and (is_spread or each.kind == "tuple")
        else [each]
        for each in rows
    ]
