"""Load the files of one language family, then follow each test from that same start."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from aigi_analyzers.knowledge import knowledge_of
from aigi_analyzers.linking import Place
from aigi_analyzers.test_reach.interpreter.cases import Case, declared_case, named_cases
from aigi_analyzers.test_reach.interpreter.listed_cases import listed_cases
from aigi_analyzers.test_reach.interpreter.operations.linking import join_parts
from aigi_analyzers.test_reach.interpreter.state.files import Files, Suite
from aigi_analyzers.test_reach.interpreter.state.run import Run, Steps
from aigi_analyzers.test_reach.interpreter.state.scopes import File, Frame, Hits, Visit
from aigi_analyzers.test_reach.interpreter.state.values import Table
from aigi_analyzers.test_reach.interpreter.steps import (
    branching,
    chains,
    compiled,
    conditions,
    definitions,
    expressions,
    handling,
    importing,
    looping,
    variants,
)
from aigi_analyzers.test_reach.interpreter.steps.calls import call
from aigi_analyzers.test_reach.summary import Block

_STEPS: Steps = {
    kind: step
    for module in (
        expressions,
        chains,
        conditions,
        importing,
        branching,
        looping,
        handling,
        definitions,
        compiled,
        variants,
    )
    for kind, step in module.STEPS.items()
}
# Budgets are in steps. A large suite shares one, down to a floor for each test.
_FOR_A_TEST, _LEAST_FOR_A_TEST, _FOR_ALL_TESTS = 20_000, 600, 300_000
_FOR_A_STATEMENT, _LEAST_FOR_A_STATEMENT, _FOR_A_FILE = 4_000, 300, 100_000
# Scored code may use any value in any way. Where that trips a step, what was seen so far stands.
MISREADINGS: tuple[type[Exception], ...] = (
    ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError,
)  # fmt: skip
_DECLARATIONS = ("define", "import")
_DEEPEST_IMPORTS = 40


@dataclass(frozen=True, slots=True)
class Outcome:
    """What one test, or the loading of one file, was seen to run."""

    file: File
    visits: list[Visit]
    outside: dict[Place, Hits]


def outcomes_of(files: Files) -> Iterator[Outcome]:
    files.load = lambda file: _load(files, file)
    for file in files.imported_by(filter(files.may_test, files.all), even_later=True):
        files.loaded(file)
    cases = _cases(files)
    budget = max(_LEAST_FOR_A_TEST, min(_FOR_A_TEST, _FOR_ALL_TESTS // max(1, len(cases))))
    for file, source, case in cases:
        run = _new_run(files, budget)
        own = file.definitions.get(source, {}) if len(file.sources) > 1 else {}
        for name, value in own.items():
            run.put(file.cells, name, value)
        for mocked in files.mocked.get(file, ()):
            run.put(files.patches, mocked, True)
        run.stack.append(Frame(file, (source, 0), file.cells, {}))
        with suppress(*MISREADINGS):
            case(run)
        run.undo(0)
        yield Outcome(file, run.visits, run.outside)


def _cases(files: Files) -> list[tuple[File, int, Case]]:
    """Each with its file and its source."""
    finder = _new_run(files, _FOR_ALL_TESTS)
    listed = listed_cases if files.is_packaged else named_cases
    started = [each for each in files.all if each.is_started]
    cases = [(file, *each) for file in started for each in listed(finder, file)]
    cases += [
        (file, test.place[0], declared_case(test, row, suites))
        for file, test, row, suites in files.declared
    ]
    return cases + [(e, e.sources[0], _script(e)) for e in started if _checks_at_top(files, e)]


def _checks_at_top(files: Files, file: File) -> bool:
    return any(
        not check.unit for each in file.sources for check in files.members[each].facts.checks
    )


def _new_run(files: Files, budget: int) -> Run:
    files.current = Run(knowledge_of(files.language), files, _STEPS, call, budget)
    return files.current


def _load(files: Files, file: File) -> None:
    if len(files.suites) > _DEEPEST_IMPORTS:
        return
    file.is_started = True
    importer = getattr(files, "current", None)
    run = _new_run(files, 0)
    run.height = importer.height + 4 if importer and files.suites else 0
    files.suites.append(Suite([], []))
    _follow_blocks(run, file)
    files.suites.pop()
    file.visits, file.outside = run.visits, run.outside
    if importer:
        files.current = importer


def _follow_blocks(run: Run, file: File) -> None:
    files = run.files
    if run.semantics.exports:
        holder, name = run.semantics.exports
        file.cells[name] = Table(is_object=True)
        file.cells[holder] = Table(is_object=True, cells={name: file.cells[name]})
    if len(file.sources) > 1:
        _declare_ahead(run, file)
    for source in file.sources:
        _follow_top(run, file, source, _top_level(files, source))
    for source in file.sources if files.is_packaged else ():
        join_parts(run, file, source)
    # Among rival definitions, the order of the blocks must not pick the winner.
    rivals = file.definitions if len(file.sources) > 1 else ()
    for source in sorted(rivals, key=lambda each: files.members[each].source.text):
        file.cells.update(file.definitions[source])


def _declare_ahead(run: Run, file: File) -> None:
    """An answer may use in one block what it defines in a later one."""
    for source in file.sources:
        body = _top_level(run.files, source)
        _follow_top(run, file, source, [each for each in body if each[1][0] in _DECLARATIONS])


def _top_level(files: Files, source: int) -> Block:
    units = files.members[source].facts.units
    return units[0].paths.outline.body if units else ()


def _follow_top(run: Run, file: File, source: int, body: Block, is_script: bool = False) -> None:
    hits = run.outside.setdefault((source, 0), {})
    frame = Frame(file, (source, 0), file.cells, hits, is_script=is_script)
    run.stack.append(frame)
    height, calls, suites = run.height, len(run.stack), len(run.files.suites)
    for statement in body:
        # One costly or misread statement must not hide the definitions after it.
        is_declaration = statement[1][0] in _DECLARATIONS
        is_test = source in run.files.roles.test_sources or is_script
        allowance = _FOR_A_TEST if is_test or is_declaration else _FOR_A_STATEMENT
        file.spent += run.spent
        run.live, run.spent = 1.0, 0
        run.budget = allowance if file.spent < _FOR_A_FILE else _LEAST_FOR_A_STATEMENT
        with suppress(*MISREADINGS):
            run.block((statement,), frame)
        run.visit, run.height, run.catching = None, height, 0
        del run.stack[calls:], run.files.suites[suites:]
    run.stack.pop()


def _script(file: File) -> Case:
    """Assertions at the top level, or under the guard of a script."""

    def follow(run: Run) -> None:
        for source in file.sources:
            _follow_top(run, file, source, _top_level(run.files, source), is_script=True)

    return follow
