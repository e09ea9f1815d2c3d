"""The calls by which a file hands its tests, suites and hooks to the runner."""

from collections.abc import Sequence

from aigi_analyzers.test_reach.interpreter.operations.containers import items_of
from aigi_analyzers.test_reach.interpreter.state.files import Suite
from aigi_analyzers.test_reach.interpreter.state.run import Run
from aigi_analyzers.test_reach.interpreter.state.scopes import Closure
from aigi_analyzers.test_reach.interpreter.state.values import ABSENT, UNKNOWN, Foreign, Row, Value

MOST_ROWS = 24
_KEPT_AS_WRITTEN = ("fixture", "rows", "row", "uses", "subject", "inert")


def of_runners(run: Run, idiom: str, callee: Foreign, made: Foreign) -> Value:
    if idiom in _KEPT_AS_WRITTEN:
        return made
    callbacks = [each for each in made.arguments if isinstance(each, Closure)]
    if idiom not in ("case", "suite", "before", "after") or not callbacks or run.visit:
        return ABSENT
    for given in _rows(run, callee) if callee.name.endswith("()") else [None]:
        _declare(run, idiom, callbacks[-1], given)
    return None


def _declare(run: Run, idiom: str, callback: Closure, given: Sequence[Value] | None) -> None:
    files = run.files
    if not files.suites:
        # A subtest, which runs where it is declared.
        run.call(callback, *(given or [Foreign("t", is_result=True)]))
    elif idiom == "case":
        files.declared.append((run.stack[0].file, callback, given, list(files.suites)))
    elif idiom == "suite":
        files.suites.append(Suite([], []))
        run.call(callback, *(given or ()))
        files.suites.pop()
    else:
        getattr(files.suites[-1], idiom).append(callback)


def _rows(run: Run, each: Foreign) -> list[Sequence[Value]]:
    rows = items_of(run, [*each.arguments, UNKNOWN][0]).items[:MOST_ROWS]
    found = [one.contents.items if isinstance(one, Row) else (one,) for one in rows]
    return [*found] or [(UNKNOWN,) * 4]
