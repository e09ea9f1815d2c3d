"""Finding the tests, and following each as its runner would: set-up, fixtures and rows."""

import posixpath
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, product

from aigi_analyzers.test_reach.interpreter.frameworks import doubles
from aigi_analyzers.test_reach.interpreter.frameworks.declaring import MOST_ROWS
from aigi_analyzers.test_reach.interpreter.frameworks.foreign import idiom_of
from aigi_analyzers.test_reach.interpreter.operations.classes import inherited
from aigi_analyzers.test_reach.interpreter.operations.containers import items_of
from aigi_analyzers.test_reach.interpreter.operations.members import member
from aigi_analyzers.test_reach.interpreter.state.files import Suite
from aigi_analyzers.test_reach.interpreter.state.run import Run
from aigi_analyzers.test_reach.interpreter.state.scopes import Closure, File, Generator
from aigi_analyzers.test_reach.interpreter.state.values import (
    ABSENT,
    UNKNOWN,
    Bound,
    Cells,
    Class,
    Foreign,
    Instance,
    Value,
    Wrapped,
)
from aigi_analyzers.test_reach.interpreter.steps.definitions import marks_of
from aigi_analyzers.test_reach.interpreter.steps.handling import around

Case = Callable[[Run], None]
_MOST_FIXTURES = 20


def named_cases(run: Run, file: File) -> Iterator[tuple[int, Case]]:
    """Tests that the runner knows by their names, each with its source."""
    for source, definitions in file.definitions.items():
        for test, holder in _named_tests(run, definitions):
            yield from ((source, case) for case in _cases(run, file, test, holder))


def _named_tests(run: Run, definitions: Cells) -> Iterator[tuple[Value, Class | None]]:
    is_named = run.testing.function_names.__contains__
    for name, value in definitions.items():
        if isinstance(value, Class):
            names = {n: None for each in value.line for n in each.cells if isinstance(n, str)}
            yield from ((inherited(value.line, each), value) for each in filter(is_named, names))
        elif is_named(name):
            yield value, None


def _cases(run: Run, file: File, test: Value, holder: Class | None) -> Iterator[Case]:
    function = test.inner if isinstance(test, Wrapped) else test
    if not isinstance(function, Closure) or function.place not in run.files.roles.test_units:
        return
    marks = [*marks_of(test), *marks_of(holder)]
    if any(_skips(run, each) for each in marks):
        return
    tables = [_rows(run, each) for each in marked(run, marks, "rows")]
    for rows in islice(product(*tables), MOST_ROWS):
        given = {name: value for each in rows for name, value in each.items()}
        yield _Test(file, function, holder, marks, given).follow


def _skips(run: Run, mark: Value) -> bool:
    if not isinstance(mark, Foreign):
        return False
    is_certain = mark.name in run.testing.conditional_skips and list(mark.arguments[:1]) == [True]
    return is_certain or mark.name in run.testing.skips


def marked(run: Run, marks: Sequence[Value], idiom: str) -> list[Foreign]:
    foreign = [each for each in marks if isinstance(each, Foreign)]
    return [each for each in foreign if idiom_of(run, each.name.removesuffix("()")) == idiom]


def _rows(run: Run, mark: Foreign) -> list[Cells]:
    written, values = [*mark.arguments, *mark.keywords.values(), UNKNOWN, UNKNOWN][:2]
    listed = written.split(",") if isinstance(written, str) else items_of(run, written).items
    names = [each.strip() for each in listed if isinstance(each, str) and each.strip()]
    rows = []
    for each in items_of(run, values).items or [UNKNOWN]:
        if isinstance(each, Foreign) and marked(run, [each], "row"):
            cells = each.arguments
        else:
            cells = [each] if len(names) == 1 else items_of(run, each).items
        rows.append(dict.fromkeys(names, UNKNOWN) | dict(zip(names, cells, strict=False)))
    return rows


class _Test:
    def __init__(
        self, file: File, function: Closure, holder: Class | None, marks: list[Value], row: Cells
    ) -> None:
        self._file, self._function, self._holder, self._marks = file, function, holder, marks
        self._known = dict(row)
        self._fixtures: dict[str, Closure] = {}
        self._instance = Instance(holder) if holder else ABSENT

    def follow(self, run: Run) -> None:
        self._fixtures = self._fixtures_in_view(run)
        patches = [each for each in self._marks if isinstance(each, doubles.Patch)]
        names = self._needs(self._function)[sum(each.makes_mock(run) for each in patches) :]
        automatic = [
            name
            for name, each in self._fixtures.items()
            if marked(run, marks_of(each), "fixture")[0].keywords.get(run.testing.automatic_option)
        ]
        used = [name for each in marked(run, self._marks, "uses") for name in each.arguments]

        def test() -> None:
            self._hooks(run, run.testing.before)
            mocks = [doubles.apply(run, each)[0] for each in patches]
            given = [
                mock for mock, each in zip(mocks, patches, strict=True) if each.makes_mock(run)
            ]
            run.caller(run, self._bound(self._function), given, self._values(names))
            self._hooks(run, run.testing.after)

        self._provide(run, self._in_order([*automatic, *used, *names]), test)

    def _fixtures_in_view(self, run: Run) -> dict[str, Closure]:
        folder = posixpath.dirname(run.files.path_of(self._file))
        scopes = [each.cells for each in run.files.shared_with(folder, run.testing.shared_fixtures)]
        scopes += [
            self._file.cells,
            *(e.cells for e in (self._holder.line if self._holder else [])[::-1]),
        ]
        return {
            marks[0].keywords.get("name", name): value
            for cells in scopes
            for name, value in cells.items()
            if isinstance(value, Closure) and (marks := marked(run, marks_of(value), "fixture"))
        }

    def _needs(self, function: Closure) -> list[str]:
        slots = function.outline.parameters[function.is_method :]
        return [e.name for e in slots if not e.has_default and e.passing in ("either", "keyword")]

    def _in_order(self, names: list[Value]) -> list[str]:
        """The fixtures that are needed, each after those that it needs."""
        order: dict[str, None] = {}
        seen: set[str] = set()

        def add(name: Value) -> None:
            if name in self._fixtures and name not in seen and len(seen) < _MOST_FIXTURES:
                seen.add(name)
                for each in self._needs(self._fixtures[name]):
                    add(each)
                order[name] = None

        for name in names:
            add(name)
        return [name for name in order if name not in self._known]

    def _provide(self, run: Run, names: list[str], test: Callable[[], None]) -> None:
        if not names:
            test()
            return

        def proceed(value: Value) -> None:
            self._known[names[0]], run.live = value, 1.0
            self._provide(run, names[1:], test)

        fixture = self._fixtures[names[0]]
        made = run.caller(run, self._bound(fixture), (), self._values(self._needs(fixture)))
        if isinstance(made, Generator) and fixture.outline.is_generator:
            around(run, made, proceed)
        else:
            proceed(made)

    def _values(self, names: list[str]) -> Cells:
        return {name: self._known.get(name, Foreign(name)) for name in names}

    def _bound(self, function: Closure) -> Value:
        return Bound(function, self._instance) if function.is_method else function

    def _hooks(self, run: Run, names: Sequence[str]) -> None:
        for name in names:
            run.live = 1.0
            if self._holder and inherited(self._holder.line, name) is not ABSENT:
                run.call(member(run, self._instance, name))
            elif name in self._file.cells:
                run.call(self._file.cells[name])
        run.live = 1.0


def declared_case(test: Closure, row: Sequence[Value] | None, suites: list[Suite]) -> Case:
    """A test that was handed to the runner as a callback."""

    def follow(run: Run) -> None:
        context = [Foreign("t", is_result=True)]
        before = [each for suite in suites for each in suite.before]
        after = [each for suite in reversed(suites) for each in suite.after]
        for each in (*before, test, *after):
            run.live = 1.0
            run.call(each, *(row if row and each is test else context))

    return follow
