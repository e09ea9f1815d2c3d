"""Load the files of one language family, then follow each test from that same start."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby
from typing import NamedTuple

from aigi_analyzers.linking import Place
from aigi_analyzers.test_reach import instructions as ir
from aigi_analyzers.test_reach.interpreter import calls, definitions, expressions, statements
from aigi_analyzers.test_reach.interpreter.cases import (
    Case,
    declared_case,
    listed_cases,
    named_cases,
)
from aigi_analyzers.test_reach.interpreter.definitions import join_parts
from aigi_analyzers.test_reach.interpreter.files import Files, Suite
from aigi_analyzers.test_reach.interpreter.functions import resume
from aigi_analyzers.test_reach.interpreter.progress import Progress
from aigi_analyzers.test_reach.interpreter.run import Machine, Run
from aigi_analyzers.test_reach.interpreter.set_up import SetUp, SetUps
from aigi_analyzers.test_reach.interpreter.values import File, Frame, Hits, MapValue, Visit

# Budgets are in steps. A large suite shares one, down to a floor for each test.
_FOR_A_TEST, _LEAST_FOR_A_TEST, _FOR_ALL_TESTS = 20_000, 600, 300_000
_FOR_A_STATEMENT, _LEAST_FOR_A_STATEMENT, _FOR_A_FILE = 4_000, 300, 100_000
_DECLARATIONS = (ir.Define, ir.Import)
_DEEPEST_IMPORTS = 40
_MANY_TESTS = 100


class Outcome(NamedTuple):
    """What one test was seen to run."""

    file: File
    visits: list[Visit]
    outside: dict[Place, Hits]


def outcomes_of(files: Files) -> Iterator[Outcome]:
    finder = Run(files, MACHINE, _FOR_ALL_TESTS)
    for file in files.imported_by(filter(files.may_test, files.all), even_later=True):
        finder.loaded(file)
    cases = _cases(finder)
    budget = max(_LEAST_FOR_A_TEST, min(_FOR_A_TEST, _FOR_ALL_TESTS // max(1, len(cases))))
    set_ups: SetUps = {}
    progress = Progress(files) if len(cases) > _MANY_TESTS else None
    for (file, source), siblings in groupby(cases, key=lambda each: each[:2]):
        # Once for all of a source's tests, which are among its definitions.
        shared = Run(files, MACHINE, 0)
        own = file.definitions.get(source, {}) if len(file.sources) > 1 else {}
        for name, value in own.items():
            shared.put(file.cells, name, value)
        for mocked in files.mocked.get(file, ()):
            shared.put(files.patches, mocked, True)
        for _, _, case in siblings:
            if progress and progress.skips(file, case.test):
                continue
            run = Run(files, MACHINE, budget)
            run.stack.append(Frame(file, (source, 0), file.cells, {}))
            _attempt(files, partial(case.follow, run, SetUp(run, set_ups)))
            run.undo(0)
            if progress:
                progress.note(file, run.visits)
            yield Outcome(file, run.visits, run.outside)
        shared.undo(0)


def _attempt(files: Files, work: Callable[[], object]) -> None:
    """No step raises by design. A fault of ours ends one test, and the report gives the reason."""
    try:
        work()
    except Exception as error:
        files.failure = files.failure or _failure(error)


def _failure(error: Exception) -> str:
    return f"following the tests failed ({type(error).__name__})"


def _cases(finder: Run) -> list[tuple[File, int, Case]]:
    """Each with its file and its source."""
    files, cases = finder.files, list[tuple[File, int, Case]]()
    find = listed_cases if files.is_packaged else named_cases
    started = [each for each in files.all if each.is_started]
    for file, source in [(each, source) for each in started for source in each.definitions]:
        finder.stack[:] = [Frame(file, (source, 0), file.cells, {})]
        _attempt(
            files, partial(cases.extend, ((file, source, e) for e in find(finder, file, source)))
        )
    for file, test, row, suites in files.declared:
        case = Case(test.place, partial(declared_case, test, row, suites))
        cases.append((file, test.place[0], case))
    for file in started:
        if any(not e.unit for source in file.sources for e in files.members[source].facts.checks):
            source = file.sources[0]
            cases.append((file, source, Case((source, 0), partial(_follow_script, file))))
    return cases


def _load(importer: Run, file: File) -> None:
    files = importer.files
    if len(files.suites) > _DEEPEST_IMPORTS:
        return
    file.is_started = True
    run = Run(files, MACHINE, 0)
    run.height = importer.height + 4 if files.suites else 0
    files.suites.append(Suite([], []))
    if run.semantics.exports:
        holder, name = run.semantics.exports
        file.cells[name] = MapValue(is_object=True)
        file.cells[holder] = MapValue(is_object=True, cells={name: file.cells[name]})
    blocks = file.sources if len(file.sources) > 1 else []
    # An answer may use in one block what it defines in a later one.
    for source in blocks:
        body = files.top_level(source).body
        _follow_top(run, file, source, [e for e in body if isinstance(e[1], _DECLARATIONS)])
    for source in file.sources:
        _follow_top(run, file, source, files.top_level(source).body)
    for source in file.sources if files.is_packaged else ():
        join_parts(run, file, source)
    # Among rival definitions, the order of the blocks must not pick the winner.
    for source in sorted(blocks, key=files.identity):
        file.cells.update(file.definitions.get(source, {}).items())
    files.suites.pop()
    file.visits, file.outside = run.visits, run.outside


def _follow_top(run: Run, file: File, source: int, body: ir.Block, is_script: bool = False) -> None:
    hits = run.outside.setdefault((source, 0), {})
    frame = Frame(file, (source, 0), file.cells, hits, is_script=is_script)
    run.stack.append(frame)
    height, depth, suites = run.height, len(run.stack), len(run.files.suites)
    is_test = source in run.files.roles.test_sources or is_script
    # One costly statement, or one that we fail on, must not hide the definitions after it.
    for statement in body:
        is_declaration = isinstance(statement[1], _DECLARATIONS)
        allowance = _FOR_A_TEST if is_test or is_declaration else _FOR_A_STATEMENT
        file.spent += run.spent
        run.live, run.spent = 1.0, 0
        run.budget = allowance if file.spent < _FOR_A_FILE else _LEAST_FOR_A_STATEMENT
        _attempt(run.files, partial(run.block, (statement,), frame))
        run.visit, run.height, run.catching = None, height, 0
        del run.stack[depth:], run.files.suites[suites:]
    run.stack.pop()


def _follow_script(file: File, run: Run, _: SetUp) -> None:
    """Assertions at the top level, or under the guard of a script."""
    for source in file.sources:
        _follow_top(run, file, source, run.files.top_level(source).body, is_script=True)


MACHINE = Machine(
    {**expressions.STEPS, **calls.STEPS, **statements.STEPS, **definitions.STEPS},
    calls.call,
    resume,
    _load,
)
