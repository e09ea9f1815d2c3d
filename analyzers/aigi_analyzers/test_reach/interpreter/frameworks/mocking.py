"""The calls by which test frameworks make mocks and patches."""

from aigi_analyzers.test_reach.interpreter.frameworks import doubles
from aigi_analyzers.test_reach.interpreter.operations.indexing import set_item
from aigi_analyzers.test_reach.interpreter.state.run import Run
from aigi_analyzers.test_reach.interpreter.state.scopes import Closure
from aigi_analyzers.test_reach.interpreter.state.values import (
    ABSENT,
    UNKNOWN,
    Foreign,
    Key,
    Mock,
    Value,
)


def of_mocks(run: Run, idiom: str, _: Foreign, made: Foreign) -> Value:
    given = made.arguments
    match idiom, *given:
        case ["mock" | "mock like", *_]:
            mock = doubles.new_mock(run, given, made.keywords)
            if idiom == "mock like" and Key.RESULT not in mock.cells:
                mock.cells[Key.RESULT] = doubles.new_mock(run, given, {})
            return mock
        case ["mock with", *behaviour]:
            return Mock(cells={Key.EFFECT: [*behaviour, None][0]})
        case ["spy", owner, str(name), *_]:
            return doubles.spy(run, owner, name)
        case ["stub", *_]:
            return run.last_mock if isinstance(run.last_mock, Mock) else Mock()
        case ["same", value, *_]:
            return value
    return ABSENT


def of_patches(run: Run, idiom: str, _: Foreign, made: Foreign) -> Value:
    given, keywords = made.arguments, made.keywords
    match idiom, *given:
        case ["patch" | "patch entries", *_]:
            return doubles.Patch(given, keywords, idiom == "patch entries")
        case ["patch now", *_]:
            return doubles.apply(run, doubles.Patch(given, keywords))[0]
        case ["set entry", owner, key, value]:
            set_item(run, owner, key, value)
        case ["set environment", str(key), value]:
            run.put(run.files.patches, (Foreign, key), value)
        case ["environment", str(key), *default]:
            found = run.files.patches.get((Foreign, key), ABSENT)
            return [*default, UNKNOWN][0] if found is ABSENT else found
        case ["mock module", str(path), *factory]:
            _mock_module(run, path, factory)
        case _:
            return ABSENT
    return None


def _mock_module(run: Run, path: str, factory: list[Value]) -> None:
    file = run.stack[0].file
    used = [name for e in factory if isinstance(e, Closure) for name in run.files.mentions(e)]
    if any(word in name for word in run.testing.unmocking_words for name in used):
        return
    if target := run.files.beside(file, path):
        run.files.mocked.setdefault(file, []).append(target)
