"""Calls to libraries: the built-ins, the test frameworks, and all that cannot be seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from aigi_analyzers.knowledge import knowledge_of
from aigi_analyzers.project.reach import doubles, routes
from aigi_analyzers.project.reach.callbacks import CALLED_BACK, KEPT, hand_over
from aigi_analyzers.project.reach.comparing import equal, is_made, truth
from aigi_analyzers.project.reach.containers import contains, items_of
from aigi_analyzers.project.reach.files import Suite
from aigi_analyzers.project.reach.functions import built_in
from aigi_analyzers.project.reach.mocking import of_mocks, of_patches
from aigi_analyzers.project.reach.programs import script_at, start_program
from aigi_analyzers.project.reach.run import Run
from aigi_analyzers.project.reach.scopes import Closure
from aigi_analyzers.project.reach.values import (
    ABSENT,
    UNKNOWN,
    Bound,
    Foreign,
    Instance,
    Keywords,
    Row,
    Thing,
    Value,
    Wrapped,
    plain_class,
)

_MOST_ROWS = 24
_KEPT_AS_WRITTEN = ("fixture", "rows", "row", "uses", "subject", "inert")


@dataclass(eq=False)
class Expectation(Thing):
    """A scope that stops the errors raised in it."""

    is_hoped_for: bool


def idiom_of(run: Run, name: str) -> str:
    return _idiom(run.files.language, name)


@lru_cache(maxsize=8192)
def _idiom(language: str, name: str) -> str:
    idioms = knowledge_of(language).testing.idioms
    return next((idiom for idiom, names in idioms.items() if name in names), "")


def wrapper_kind(run: Run, decorator: Foreign) -> str | None:
    """Many libraries have a `cached_property` of their own, so only the last name counts."""
    if not run.semantics.explicit_receiver:
        return None
    return run.semantics.wrappers.get(decorator.name.rpartition(".")[2])


def call_foreign(run: Run, callee: Foreign, given: Sequence[Value], keywords: Keywords) -> Value:
    name = callee.name
    if given and (kind := wrapper_kind(run, callee)):
        return Wrapped(kind, given[0])
    operation = run.semantics.functions.get(name)
    if operation == "record":
        return Instance(plain_class(name.rpartition(".")[2]), cells=dict(keywords))
    if operation:
        result = built_in(run, operation, given, keywords)
        if result is not ABSENT:
            return result
    made = Foreign(f"{name}()", True, given, keywords, of=callee.of)
    made.is_plain = run.is_typed and name not in run.semantics.error_makers
    if idiom := "" if operation else idiom_of(run, name):
        for family in (
            _of_routes,
            _of_runners,
            _of_assertions,
            of_mocks,
            of_patches,
            start_program,
        ):
            if (result := family(run, idiom, callee, made)) is not ABSENT:
                return result
    elif run.semantics.runs_commands and (script := script_at(run, name)):
        return run.call(script, *given)
    return _unseen(run, callee, made, is_known=bool(operation))


def _unseen(run: Run, callee: Foreign, made: Foreign, *, is_known: bool) -> Value:
    name, given, keywords = callee.name, made.arguments, made.keywords
    run.doubts += not doubles.is_error(run, made)
    only_keeps = is_made(made) and name.rpartition(".")[2] not in run.semantics.calls_back
    if not is_known:
        hand_over(run, (*given, *keywords.values()), KEPT if only_keeps else CALLED_BACK)
    hand_over(run, callee.hooks)
    return made


def _of_routes(run: Run, idiom: str, callee: Foreign, made: Foreign) -> Value:
    if idiom != "route" or (path := routes.path_in(made.arguments)) is None:
        return ABSENT
    if handlers := [each for each in made.arguments if isinstance(each, (Closure, Bound))]:
        routes.register(run, made, handlers)
    elif run.visit is None and not run.files.suites:
        routes.request(run, callee.name.rpartition(".")[2], path)
    return made


def _of_runners(run: Run, idiom: str, callee: Foreign, made: Foreign) -> Value:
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
    rows = items_of(run, [*each.arguments, UNKNOWN][0]).items[:_MOST_ROWS]
    found = [one.contents.items if isinstance(one, Row) else (one,) for one in rows]
    return [*found] or [(UNKNOWN,) * 4]


def _of_assertions(run: Run, idiom: str, callee: Foreign, made: Foreign) -> Value:
    match idiom, *made.arguments:
        case ["expect error" | "expect error and text", *given]:
            return _expect_error(run, idiom, callee, given, made.keywords)
        case ["suppress", *_]:
            return Expectation(is_hoped_for=False)
        case ["equal", left, right, *_]:
            equal(run, left, right)
        case ["contains", wanted, container, *_]:
            contains(run, container, wanted)
        case ["holds", value, *_]:
            truth(run, value)
        case _:
            return ABSENT
    return None


def _expect_error(
    run: Run, idiom: str, callee: Foreign, given: list[Value], keywords: Keywords
) -> Value:
    if run.semantics.explicit_receiver:
        call = given[1 if idiom == "expect error" else 2 :]
    else:
        call = [each for each in (*callee.arguments, *given) if isinstance(each, (Closure, Bound))][
            :1
        ]
    if call:
        with run.stopping_errors(is_hoped_for=True):
            run.caller(run, call[0], call[1:], keywords)
    return Expectation(is_hoped_for=True)
