"""Calls to libraries: the built-ins, the test frameworks, and all that cannot be seen."""

from collections.abc import Sequence
from functools import lru_cache

from aigi_analyzers.knowledge import knowledge_of
from aigi_analyzers.test_reach.interpreter.frameworks import doubles
from aigi_analyzers.test_reach.interpreter.frameworks.asserting import of_assertions
from aigi_analyzers.test_reach.interpreter.frameworks.declaring import of_runners
from aigi_analyzers.test_reach.interpreter.frameworks.mocking import of_mocks, of_patches
from aigi_analyzers.test_reach.interpreter.frameworks.programs import script_at, start_program
from aigi_analyzers.test_reach.interpreter.frameworks.routes import of_routes
from aigi_analyzers.test_reach.interpreter.library.callbacks import CALLED_BACK, KEPT, hand_over
from aigi_analyzers.test_reach.interpreter.library.functions import built_in
from aigi_analyzers.test_reach.interpreter.operations.truths import is_made
from aigi_analyzers.test_reach.interpreter.state.run import Run
from aigi_analyzers.test_reach.interpreter.state.values import (
    ABSENT,
    Foreign,
    Instance,
    Keywords,
    Value,
    Wrapped,
    plain_class,
)

_FAMILIES = (of_routes, of_runners, of_assertions, of_mocks, of_patches, start_program)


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


def call_foreign(run: Run, callee: Foreign, given: Sequence[Value], keywords: Keywords) -> Value:
    name = callee.name
    if given and (kind := wrapper_kind(run, callee)):
        return Wrapped(kind, given[0])
    operation = run.semantics.functions.get(name)
    if operation == "record":
        return Instance(plain_class(name.rpartition(".")[2]), cells=dict(keywords))
    if operation and (result := built_in(run, operation, given, keywords)) is not ABSENT:
        return result
    made = Foreign(f"{name}()", True, given, keywords, of=callee.of)
    made.is_plain = run.is_typed and name not in run.semantics.error_makers
    if not operation and (result := _of_tools(run, callee, made)) is not ABSENT:
        return result
    return _unseen(run, callee, made, is_known=bool(operation))


def _of_tools(run: Run, callee: Foreign, made: Foreign) -> Value:
    """A test framework's call, or a script of the program."""
    if idiom := idiom_of(run, callee.name):
        for family in _FAMILIES:
            if (result := family(run, idiom, callee, made)) is not ABSENT:
                return result
    elif run.semantics.runs_commands and (script := script_at(run, callee.name)):
        return run.call(script, *made.arguments)
    return ABSENT


def _unseen(run: Run, callee: Foreign, made: Foreign, *, is_known: bool) -> Value:
    name, given, keywords = callee.name, made.arguments, made.keywords
    run.doubts += not doubles.is_error(run, made)
    only_keeps = is_made(made) and name.rpartition(".")[2] not in run.semantics.calls_back
    if not is_known:
        hand_over(run, (*given, *keywords.values()), KEPT if only_keeps else CALLED_BACK)
    hand_over(run, callee.hooks)
    return made
