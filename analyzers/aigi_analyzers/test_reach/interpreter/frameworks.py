"""Calls to libraries: test runners, assertions, web routes, scripts, and all that is unseen."""

import posixpath
from functools import lru_cache

from msgspec.structs import replace

from aigi_analyzers.knowledge import knowledge_of
from aigi_analyzers.test_reach import instructions as ir
from aigi_analyzers.test_reach.interpreter.containers import contains, items_of
from aigi_analyzers.test_reach.interpreter.files import Suite
from aigi_analyzers.test_reach.interpreter.library import built_in
from aigi_analyzers.test_reach.interpreter.methods import CALLED_BACK, KEPT, hand_over
from aigi_analyzers.test_reach.interpreter.mocks import of_mocks
from aigi_analyzers.test_reach.interpreter.operators import equal, truth
from aigi_analyzers.test_reach.interpreter.reflection import is_error
from aigi_analyzers.test_reach.interpreter.run import Run
from aigi_analyzers.test_reach.interpreter.values import (
    ABSENT,
    UNKNOWN,
    Arguments,
    Bound,
    Class,
    Closure,
    Foreign,
    Frame,
    Instance,
    Keywords,
    ListValue,
    Thing,
    Unknown,
    Value,
    Wrapped,
    first,
)
from aigi_analyzers.test_reach.interpreter.variables import read

MOST_ROWS = 24
_KEPT_AS_WRITTEN = ("fixture", "rows", "row", "uses", "subject", "inert")
_SCRIPT_PARAMETERS = (
    *[ir.Parameter(f"${n}", ir.Opaque(), "position") for n in range(1, 10)],
    ir.Parameter("$@", ir.Opaque(), "rest"),
)


class Expectation(Thing):
    """A scope that stops the errors raised in it."""

    is_hoped_for: bool


class _Route(Thing):
    verb: str
    steps: tuple[str, ...]
    handlers: Arguments


def idiom_of(run: Run, name: str) -> str:
    return _idiom(run.files.language, name)


@lru_cache(maxsize=8192)
def _idiom(language: str, name: str) -> str:
    idioms = knowledge_of(language).testing.idioms
    return next((idiom for idiom, names in idioms.items() if name in names), "")


def wrapper_kind(run: Run, decorator: Foreign) -> str | None:
    """Many libraries have a `cached_property` of their own, so only the last name counts."""
    if not run.semantics.wrappers_are_functions:
        return None
    return run.semantics.wrappers.get(decorator.name.rpartition(".")[2])


def call_foreign(run: Run, callee: Foreign, given: Arguments, keywords: Keywords) -> Value:
    name = callee.name
    if given and (kind := wrapper_kind(run, callee)):
        return Wrapped(kind, given[0])
    operation = run.semantics.functions.get(name)
    if operation == "record":
        return Instance(Class(name.rpartition(".")[2]), cells=dict(keywords.items()))
    if operation and (result := built_in(run, operation, given, keywords)) is not ABSENT:
        return result
    is_plain = run.is_typed and name not in run.semantics.error_makers
    made = Foreign(f"{name}()", True, given, keywords, of=callee.of, is_plain=is_plain)
    if not operation and (idiom := idiom_of(run, name)):
        if (result := _of_framework(run, idiom, callee, made)) is not ABSENT:
            return result
    elif not operation and run.semantics.runs_commands and (script := _script_at(run, name)):
        return run.call(script, *given)
    run.doubts += not is_error(run, made)
    if not operation and (given or keywords):
        only_keeps = made.is_object and made.last_name not in run.semantics.calls_back
        hand_over(run, (*given, *keywords.values()), KEPT if only_keeps else CALLED_BACK)
    hand_over(run, callee.hooks)
    return made


def _of_framework(run: Run, idiom: str, callee: Foreign, made: Foreign) -> Value:
    """`made` is the call's result as far as its name says, and holds its arguments."""
    given = made.arguments
    if idiom in _KEPT_AS_WRITTEN:
        return made
    match idiom, given:
        case "route", _ if (path := _path_in(given)) is not None:
            if handlers := [each for each in given if isinstance(each, (Closure, Bound))]:
                add_route(run, made, handlers)
            elif run.visit is None and not run.files.suites:
                _request(run, made.last_name, path)
            return made
        case "case" | "suite" | "before" | "after", _:
            return _declare(run, idiom, callee, given)
        case "expect error" | "expect error and text", _:
            return _expect_error(run, idiom, callee, made)
        case "suppress", _:
            return Expectation(is_hoped_for=False)
        case "run", [program, *words]:
            return _start_program(run, program, words)
        # An assertion may run the program's own methods as it compares.
        case "equal", [left, right, *_]:
            equal(run, left, right)
        case "contains", [wanted, container, *_]:
            contains(run, container, wanted)
        case "holds", [value, *_]:
            truth(run, value)
        case _:
            return of_mocks(run, idiom, given, made.keywords)
    return None


def _expect_error(run: Run, idiom: str, callee: Foreign, made: Foreign) -> Value:
    if run.testing.expectations_take_arguments:
        call = made.arguments[1 if idiom == "expect error" else 2 :]
    else:
        given = (*callee.arguments, *made.arguments)
        call = [each for each in given if isinstance(each, (Closure, Bound))][:1]
    if call:
        with run.stopping_errors(is_hoped_for=True):
            run.apply(call[0], call[1:], made.keywords)
    return Expectation(is_hoped_for=True)


def _declare(run: Run, idiom: str, callee: Foreign, given: Arguments) -> Value:
    """A file hands a test, a suite or a hook to the runner."""
    files, callbacks = run.files, [each for each in given if isinstance(each, Closure)]
    if not callbacks or run.visit:
        return ABSENT
    for row in _rows(run, callee) if callee.name.endswith("()") else [()]:
        if not files.suites:
            # A subtest, which runs where it is declared.
            run.call(callbacks[-1], *(row or [Foreign("t", is_result=True)]))
        elif idiom == "case":
            files.declared.append((run.stack[0].file, callbacks[-1], row, list(files.suites)))
        elif idiom == "suite":
            files.suites.append(Suite([], []))
            run.call(callbacks[-1], *row)
            files.suites.pop()
        else:
            suite = files.suites[-1]
            (suite.before if idiom == "before" else suite.after).append(callbacks[-1])
    return None


def _rows(run: Run, table: Foreign) -> list[Arguments]:
    rows = items_of(run, first(table.arguments, UNKNOWN)).items[:MOST_ROWS]
    return [e.contents.items if isinstance(e, ListValue) else (e,) for e in rows] or [
        (UNKNOWN,) * 4
    ]


def _path_in(given: Arguments) -> tuple[str, ...] | None:
    path = first(given)
    text = path.pattern.replace("?", "*") if isinstance(path, Unknown) else path
    if not (isinstance(text, str) and text.startswith("/")):
        return None
    return tuple(step for step in text.partition("?")[0].split("/") if step)


def add_route(run: Run, route: Foreign, handlers: Arguments) -> None:
    if (steps := _path_in(route.arguments)) is None:
        return
    listed = items_of(run, route.keywords.get("methods", "")).items
    verbs = [each.lower() for each in listed if isinstance(each, str)]
    for verb in verbs or ["get" if route.last_name == "route" else route.last_name]:
        run.put(run.files.routes, (verb, steps), _Route(verb, steps, handlers))


def _request(run: Run, verb: str, path: tuple[str, ...]) -> None:
    """A router may be mounted under a prefix, so a route need only match the path's end."""
    run.spent += len(run.files.routes)
    routes = [each for each in run.files.routes.values() if isinstance(each, _Route)]
    if fits := [e for e in routes if e.verb in (verb, "all") and _ends_with(path, e.steps)]:
        best = max(fits, key=lambda e: (sum(step in path for step in e.steps), len(e.steps)))
        hand_over(run, best.handlers, 1.0)


def _ends_with(path: tuple[str, ...], steps: tuple[str, ...]) -> bool:
    pairs = zip(reversed(steps), reversed(path), strict=False)
    return len(steps) <= len(path) and all(a == b or a[0] in ":<{" for a, b in pairs)


def _start_program(run: Run, program: Value, words: Arguments) -> Value:
    """A command that starts the function or the script which its first word names."""
    if not isinstance(program, (str, Unknown)):
        return UNKNOWN
    name, *more = program.split() or [""] if isinstance(program, str) else [program.pattern]
    # The test goes on whatever the status, and judges that itself.
    with run.stopping_errors(is_hoped_for=False):
        return run.call(read(run, name, run.stack[-1]), *more, *words)


def _script_at(run: Run, path: str) -> Closure | None:
    """A file that is run as a program is a function whose body is its top level."""
    file = run.files.script(path) if posixpath.splitext(path)[1] or "/" in path else None
    units = run.files.members[file.sources[0]].facts.units if file else ()
    if not (file and units) or any(each.place == (file.sources[0], 0) for each in run.stack):
        return None
    home = Frame(file, (file.sources[0], 0), file.cells, {})
    body = replace(units[0].paths.ir, parameters=_SCRIPT_PARAMETERS)
    return Closure(units[0].name, home.place, body, home)
