"""Calls to libraries: the built-ins, the test frameworks, and all that cannot be seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from aigi_analyzers.knowledge import knowledge_of
from aigi_analyzers.project.reach import doubles, routes
from aigi_analyzers.project.reach.callbacks import CALLED_BACK, KEPT, hand_over
from aigi_analyzers.project.reach.comparing import equal, is_made, truth
from aigi_analyzers.project.reach.containers import contains, items_of, set_item
from aigi_analyzers.project.reach.files import Suite
from aigi_analyzers.project.reach.functions import built_in
from aigi_analyzers.project.reach.programs import script_at, start_program
from aigi_analyzers.project.reach.run import Run
from aigi_analyzers.project.reach.scopes import Closure
from aigi_analyzers.project.reach.values import (
    ABSENT,
    UNKNOWN,
    Bound,
    Foreign,
    Instance,
    Key,
    Keywords,
    Mock,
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
        for family in (_of_runners, _of_assertions, _of_doubles, start_program):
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


def _of_runners(run: Run, idiom: str, callee: Foreign, made: Foreign) -> Value:
    callbacks = [each for each in made.arguments if isinstance(each, Closure)]
    files = run.files
    if idiom == "route" and (path := routes.path_in(made.arguments)) is not None:
        if handlers := [each for each in made.arguments if isinstance(each, (Closure, Bound))]:
            routes.register(run, made, handlers)
        elif run.visit is None and not files.suites:
            routes.request(run, callee.name.rpartition(".")[2], path)
        return made
    if idiom in _KEPT_AS_WRITTEN:
        return made
    if idiom not in ("case", "suite", "before", "after") or not callbacks or run.visit:
        return ABSENT
    for given in _rows(run, callee) if callee.name.endswith("()") else [None]:
        if not files.suites:
            # A subtest, which runs where it is declared.
            run.call(callbacks[-1], *(given or [Foreign("t", is_result=True)]))
        elif idiom == "case":
            files.declared.append((run.stack[0].file, callbacks[-1], given, list(files.suites)))
        elif idiom == "suite":
            files.suites.append(Suite([], []))
            run.call(callbacks[-1], *(given or ()))
            files.suites.pop()
        else:
            getattr(files.suites[-1], idiom).append(callbacks[-1])
    return None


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


def _of_doubles(run: Run, idiom: str, _: Foreign, made: Foreign) -> Value:
    given, keywords = made.arguments, made.keywords
    match idiom, *given:
        case ["mock" | "mock like", *_]:
            mock = doubles.new_mock(run, given, keywords)
            if idiom == "mock like" and Key.RESULT not in mock.cells:
                mock.cells[Key.RESULT] = doubles.new_mock(run, given, {})
            return mock
        case ["mock with", *behaviour]:
            return Mock(cells={Key.EFFECT: [*behaviour, None][0]})
        case ["patch" | "patch entries", *_]:
            return doubles.Patch(given, keywords, idiom == "patch entries")
        case ["patch now", *_]:
            return doubles.apply(run, doubles.Patch(given, keywords))[0]
        case ["spy", owner, str(name), *_]:
            return doubles.spy(run, owner, name)
        case ["set entry", owner, key, value]:
            set_item(run, owner, key, value)
        case ["set environment", str(key), value]:
            run.put(run.files.patches, (Foreign, key), value)
        case ["environment", str(key), *default]:
            found = run.files.patches.get((Foreign, key), ABSENT)
            return [*default, UNKNOWN][0] if found is ABSENT else found
        case ["stub", *_]:
            return run.last_mock if isinstance(run.last_mock, Mock) else Mock()
        case ["same", value, *_]:
            return value
        case ["mock module", str(path), *factory]:
            _mock_module(run, path, factory)
        case _:
            return ABSENT
    return None


def _mock_module(run: Run, path: str, factory: list[Value]) -> None:
    file = run.stack[0].file
    for each in factory:
        if isinstance(each, Closure):
            mentions = run.files.members[each.place[0]].facts.units[each.place[1]].mentions
            if any("Actual" in name or "Original" in name for name in mentions):
                return
    if target := run.files.beside(file, path):
        run.files.mocked.setdefault(file, []).append(target)
