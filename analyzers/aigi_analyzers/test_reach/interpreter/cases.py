"""Finding the tests, and following each as its runner would: set-up, fixtures and rows."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from functools import cache, partial
from itertools import chain, islice, product, repeat
from typing import NamedTuple

from msgspec import Struct

from aigi_analyzers.linking import Place
from aigi_analyzers.test_reach import instructions as ir
from aigi_analyzers.test_reach.interpreter.containers import items_of
from aigi_analyzers.test_reach.interpreter.files import Suite
from aigi_analyzers.test_reach.interpreter.frameworks import MOST_ROWS, idiom_of
from aigi_analyzers.test_reach.interpreter.functions import construct, enter, overloads_of
from aigi_analyzers.test_reach.interpreter.members import inherited, member
from aigi_analyzers.test_reach.interpreter.mocks import Patch, start_patch
from aigi_analyzers.test_reach.interpreter.run import Run
from aigi_analyzers.test_reach.interpreter.set_up import SetUp
from aigi_analyzers.test_reach.interpreter.statements import around
from aigi_analyzers.test_reach.interpreter.values import (
    ABSENT,
    UNKNOWN,
    Arguments,
    Bound,
    Class,
    Closure,
    File,
    Foreign,
    Generator,
    Instance,
    Key,
    ListValue,
    OnYield,
    Thing,
    Value,
    Wrapped,
    constant,
    first,
)

_Fixtures = dict[Value, tuple[Closure, bool]]
"""By their names, each with whether it serves tests that do not ask for it."""
_Hooks = Callable[[Thing, ir.Role], list[Closure]]
_Named = dict[str, Value]
_MOST_FIXTURES = 20
_DEEPEST_CLASS = 4


class Case(NamedTuple):
    test: Place
    follow: Callable[[Run, SetUp], None]


def _marks_of(value: Value) -> Arguments:
    return value.listed(Key.MARKS) if isinstance(value, Thing) else ()


def _marked(run: Run, marks: Arguments, idiom: str) -> list[Foreign]:
    foreign = [each for each in marks if isinstance(each, Foreign)]
    return [each for each in foreign if idiom_of(run, each.name.removesuffix("()")) == idiom]


def declared_case(
    test: Closure, row: Arguments, suites: list[Suite], run: Run, set_up: SetUp
) -> None:
    """A test that was handed to the runner as a callback."""
    context = [Foreign("t", is_result=True)]
    for hook in (each for suite in suites for each in suite.before):
        set_up.once(hook, partial(run.call, hook, *context))
    after = [each for suite in reversed(suites) for each in suite.after]
    for each in (test, *after):
        run.live = 1.0
        run.call(each, *(row if row and each is test else context))


def named_cases(run: Run, file: File, source: int) -> Iterator[Case]:
    """Tests that the runner knows by their names, and gives fixtures by theirs."""
    patterns = run.testing.function_names
    fixtures = cache(partial(_fixtures, run, file, cache(partial(_fixtures_in, run))))
    for name, value in list(file.definitions[source].items()):
        holder = value if isinstance(value, Class) else None
        if holder:
            names = {n: None for each in holder.lineage for n in each.cells if isinstance(n, str)}
            tests = [inherited(holder.lineage, each) for each in names if each in patterns]
        else:
            tests = [value] if name in patterns else []
        for test in tests:
            function = test.inner if isinstance(test, Wrapped) else test
            marks = [*_marks_of(test), *_marks_of(holder)]
            if isinstance(function, Closure) and _is_run(run, function, marks):
                for row in _combinations(run, marks):
                    named = _NamedTest(file, function, holder, marks, row, fixtures(holder))
                    yield Case(function.place, named.follow)


def _is_run(run: Run, function: Closure, marks: Arguments) -> bool:
    testing = run.testing
    return function.place in run.files.roles.test_units and not any(
        each.name in testing.skips
        or (each.name in testing.conditional_skips and first(each.arguments) in (True,))
        for each in marks
        if isinstance(each, Foreign)
    )


def _combinations(run: Run, marks: Arguments) -> Iterator[_Named]:
    tables = [_named_rows(run, each) for each in _marked(run, marks, "rows")]
    for rows in islice(product(*tables), MOST_ROWS):
        yield {name: value for each in rows for name, value in each.items()}


def _named_rows(run: Run, mark: Foreign) -> list[_Named]:
    written, values = [*mark.arguments, *mark.keywords.values(), UNKNOWN, UNKNOWN][:2]
    listed = written.split(",") if isinstance(written, str) else items_of(run, written).items
    names = [each.strip() for each in listed if isinstance(each, str) and each.strip()]
    rows = []
    for each in items_of(run, values).items or [UNKNOWN]:
        if isinstance(each, Foreign) and _marked(run, [each], "row"):
            cells = each.arguments
        else:
            cells = [each] if len(names) == 1 else items_of(run, each).items
        rows.append(dict(zip(names, chain(cells, repeat(UNKNOWN)), strict=False)))
    return rows


def _fixtures(
    run: Run, file: File, of: Callable[[Thing], _Fixtures], holder: Class | None
) -> _Fixtures:
    """Those in view."""
    shared = map(run.loaded, run.files.above(file, run.testing.shared_fixtures))
    scopes = (*shared, file, *reversed(holder.lineage if holder else ()))
    return {name: fixture for scope in scopes for name, fixture in of(scope).items()}


def _fixtures_in(run: Run, scope: Thing) -> _Fixtures:
    return {
        mark.keywords.get("name", name): (
            value,
            bool(mark.keywords.get(run.testing.automatic_option)),
        )
        for name, value in scope.cells.items()
        if isinstance(value, Closure) and isinstance(name, str)
        for mark in _marked(run, _marks_of(value), "fixture")[:1]
    }


def _needs(function: Closure) -> list[str]:
    parameters = function.ir.parameters[function.is_method :]
    return [e.name for e in parameters if not e.has_default and e.passing in ("either", "keyword")]


class _NamedTest(Struct):
    file: File
    function: Closure
    holder: Class | None
    marks: Arguments
    known: _Named
    """The row's values, and then those of the fixtures."""
    fixtures: _Fixtures
    instance: Value = ABSENT

    def follow(self, run: Run, set_up: SetUp) -> None:
        if self.holder:
            self.instance = set_up.once(self.holder, partial(Instance, self.holder))
        patches = [each for each in self.marks if isinstance(each, Patch)]
        names = _needs(self.function)[sum(each.makes_mock(run) for each in patches) :]
        automatic = [name for name, (_, is_automatic) in self.fixtures.items() if is_automatic]
        used = [name for each in _marked(run, self.marks, "uses") for name in each.arguments]

        def test() -> None:
            set_up.once(self.file, partial(self._hooks, run, run.testing.before))
            mocks = [(each, start_patch(run, each)[0]) for each in patches]
            self._call(run, self.function, [m for e, m in mocks if e.makes_mock(run)], names)
            self._hooks(run, run.testing.after)

        needed = self._in_order([*automatic, *used, *names], set())
        self._provide(run, set_up, [each for each in needed if each not in self.known], test)

    def _in_order(self, names: Arguments, seen: set[str]) -> Iterator[str]:
        """The fixtures that are needed, each after those that it needs."""
        for name in names:
            is_new = name in self.fixtures and name not in seen and len(seen) < _MOST_FIXTURES
            if is_new and isinstance(name, str):
                seen.add(name)
                yield from self._in_order(_needs(self.fixtures[name][0]), seen)
                yield name

    def _provide(self, run: Run, set_up: SetUp, names: list[str], test: Callable[[], None]) -> None:
        if not names:
            test()
            return
        fixture = self.fixtures[names[0]][0]
        needs = _needs(fixture)

        def make(hand_on: OnYield) -> None:
            made = self._call(run, fixture, (), needs)
            if isinstance(made, Generator) and fixture.ir.is_generator:
                around(run, made, hand_on)
            else:
                hand_on(made)

        def proceed(value: Value) -> None:
            self.known[names[0]] = value
            self._provide(run, set_up, names[1:], test)

        # A row of the test may give the fixture an argument.
        set_up.around((fixture, *map(self.known.get, needs)), make, proceed)

    def _call(self, run: Run, function: Closure, given: Arguments, names: list[str]) -> Value:
        callee = Bound(function, self.instance) if function.is_method else function
        return run.apply(callee, given, {e: self.known.get(e, Foreign(e)) for e in names})

    def _hooks(self, run: Run, names: Sequence[str]) -> None:
        for name in names:
            run.live = 1.0
            if self.holder and inherited(self.holder.lineage, name) is not ABSENT:
                run.call(member(run, self.instance, name))
            elif name in self.file.cells:
                run.call(self.file.cells[name])
        run.live = 1.0


def listed_cases(run: Run, file: File, source: int) -> Iterator[Case]:
    """Tests whose role was settled when they were lowered: by annotations, macros or names."""
    hooks = cache(_hooks_in)
    for test, holders in _tests_in(run, file.definitions[source].values(), []):
        if test.place[0] == source:
            for row in _listed_rows(run, test)[:MOST_ROWS]:
                yield Case(test.place, partial(_follow_listed, file, test, holders, row, hooks))


def _tests_in(
    run: Run, values: Iterable[Value], holders: list[Class]
) -> Iterator[tuple[Closure, list[Class]]]:
    """Each with the classes around it, outermost first."""
    for value in list(values):
        if isinstance(value, Class) and len(holders) < _DEEPEST_CLASS:
            yield from _tests_in(run, value.cells.values(), [*holders, value])
        for test in overloads_of(value):
            if test.ir.role.endswith("case") and test.place in run.files.roles.test_units:
                # A macro names its fixture's class first.
                named = (test.frame.file.cells.get(e.type_name) for e in test.ir.parameters[:1])
                yield test, holders or [each for each in named if isinstance(each, Class)]


def _follow_listed(
    file: File,
    test: Closure,
    holders: list[Class],
    row: Arguments,
    hooks: _Hooks,
    run: Run,
    set_up: SetUp,
) -> None:
    objects: list[Instance] = []
    for holder in holders:
        made = set_up.once(holder, partial(construct, run, holder, (), {}))
        objects.append(made if isinstance(made, Instance) else Instance(holder))
        objects[-1].cells[Key.OUTER] = objects[-2] if objects[1:] else None
    set_up.once(file, partial(_call_all, run, "before", file, objects, hooks))
    must_fail = test.ir.role == "failing case"
    with run.stopping_errors(is_hoped_for=True) if must_fail else nullcontext():
        # Not by its name, which other tests may share.
        enter(run, test, objects[-1] if objects else ABSENT, row, {})
    _call_all(run, "after", file, objects[::-1], hooks)


def _hooks_in(home: Thing, role: ir.Role) -> list[Closure]:
    return [e for e in home.cells.values() if type(e) is Closure and e.ir.role == role]


def _call_all(run: Run, role: ir.Role, file: File, objects: list[Instance], hooks: _Hooks) -> None:
    homes: list[tuple[Thing, Value]] = [(file, ABSENT)]
    homes += [(kind, each) for each in objects for kind in reversed(each.of.lineage)]
    for home, receiver in homes:
        for hook in hooks(home, role):
            run.live = 1.0
            run.call(Bound(hook, receiver))
    run.live = 1.0


def _listed_rows(run: Run, test: Closure) -> list[Arguments]:
    parameters, marks = test.ir.parameters, _marks_of(test)
    rows = [each.arguments for each in _marked(run, marks, "row")]
    rows += [[each] for mark in _marked(run, marks, "values") for each in _listed_in(run, mark)]
    for mark in _marked(run, marks, "text rows"):
        lines = [each.split(",") for each in _listed_in(run, mark) if isinstance(each, str)]
        rows += [[*map(partial(_read_as, run), words, parameters)] for words in lines]
    for mark in _marked(run, marks, "source"):
        rows += _supplied(run, test, first(_listed_in(run, mark)))
    return rows or [[Foreign(f"{each.type_name}()", True, is_plain=True) for each in parameters]]


def _listed_in(run: Run, mark: Foreign) -> Arguments:
    given = first([*mark.arguments, *mark.keywords.values()], UNKNOWN)
    return items_of(run, given).items if isinstance(given, ListValue) else [given]


def _read_as(run: Run, text: str, parameter: ir.Parameter) -> Value:
    word = text.strip().strip("'")
    kind = first(run.semantics.types.get(parameter.type_name, ()))
    if kind in ("int", "float"):
        try:
            return constant(int(word) if kind == "int" else float(word))
        except ValueError:
            return UNKNOWN
    return word == "true" if kind == "bool" else word if kind == "str" else UNKNOWN


def _supplied(run: Run, test: Closure, name: Value) -> list[Arguments]:
    """The rows that a method, or a field, of the test's class gives."""
    lineage = test.owner.lineage if test.owner else []
    source = inherited(lineage, name if isinstance(name, str) else test.name)
    run.live, run.spent = 1.0, 0
    if source is not ABSENT and not isinstance(source, ListValue):
        source = run.call(Bound(source, test.owner))
    is_spread = len(test.ir.parameters) > 1
    return [
        e.contents.items if isinstance(e, ListValue) and (is_spread or e.kind == "tuple") else [e]
        for e in items_of(run, source).items
    ]
