"""Mocks and patches: where a test cuts the real code off."""

from collections.abc import Sequence
from dataclasses import dataclass

from aigi_analyzers.test_reach.interpreter.library.maps import merge
from aigi_analyzers.test_reach.interpreter.operations.classes import inherited
from aigi_analyzers.test_reach.interpreter.operations.containers import refill
from aigi_analyzers.test_reach.interpreter.operations.members import member, part_of_mock
from aigi_analyzers.test_reach.interpreter.operations.reflection import names_of
from aigi_analyzers.test_reach.interpreter.operations.setting import set_member
from aigi_analyzers.test_reach.interpreter.state.run import Run
from aigi_analyzers.test_reach.interpreter.state.scopes import Closure, File
from aigi_analyzers.test_reach.interpreter.state.values import (
    ABSENT,
    UNKNOWN,
    Bound,
    Cells,
    Class,
    Foreign,
    Instance,
    Key,
    Keywords,
    Mock,
    Row,
    Table,
    Thing,
    Value,
    row,
)

Change = tuple[Cells, object, Value]


@dataclass(eq=False)
class Patch(Thing):
    """A patch that waits for its `with`, its test or its `start`."""

    arguments: Sequence[Value]
    keywords: Keywords
    of_entries: bool = False

    def makes_mock(self, run: Run) -> bool:
        count = 1 if self.arguments and isinstance(self.arguments[0], str) else 2
        is_given = len(self.arguments) > count or "replacement" in _options(run, self.keywords)
        return not (self.of_entries or is_given)


def _options(run: Run, keywords: Keywords) -> Keywords:
    """Those that the library reads, by what each means."""
    roles = run.testing.mock_options
    return {roles[name]: value for name, value in keywords.items() if name in roles}


def new_mock(run: Run, given: Sequence[Value], keywords: Keywords) -> Mock:
    mock = Mock(cells={Key.SPEC: _options(run, keywords).get("spec", [*given, None][0])})
    for name, value in keywords.items():
        role = run.testing.mock_options.get(name)
        if role == "effect":
            mock.cells[Key.EFFECT] = value
        elif not role:
            set_member(run, mock, name, value)
    return mock


def apply(run: Run, patch: Patch) -> tuple[Value, list[Change]]:
    """What now stands in the target's place, and how to take it away again."""
    match patch.arguments:
        case [target, entries, *_] if patch.of_entries:
            since = len(run.journal)
            _patch_entries(run, target, entries)
            return UNKNOWN, _reversal(run, since)
        case [str(dotted), *rest]:
            path, _, name = dotted.rpartition(".")
            owner = _resolved(run, path)
        case [owner, str(name), *rest]:
            pass
        case _:
            return Mock(), []
    new = rest[0] if rest else _options(run, patch.keywords).get("replacement", ABSENT)
    new = new_mock(run, (), patch.keywords) if new is ABSENT else new
    since = len(run.journal)
    _replace(run, owner, name, new)
    return new, _reversal(run, since)


def _replace(run: Run, owner: Value, name: str, new: Value) -> None:
    if isinstance(owner, Foreign) and owner.name in run.knowledge.naming.global_objects:
        run.put(run.files.patches, name, new)
    elif isinstance(owner, Instance):
        run.put(owner.cells, name, new)
    else:
        set_member(run, owner, name, new)


def _reversal(run: Run, since: int) -> list[Change]:
    return run.journal[since:][::-1]


def _patch_entries(run: Run, target: Value, entries: Value) -> None:
    target = _resolved(run, target) if isinstance(target, str) else target
    if isinstance(target, Table):
        merge(run, target, entries)
    elif isinstance(target, Foreign) and isinstance(entries, Table):
        for key, value in entries.entries():
            run.put(run.files.patches, (Foreign, key), value)


def _resolved(run: Run, dotted: str) -> Value:
    first, *steps = dotted.split(".")[:12]
    found: Value = run.files.named(first) or Foreign(first)
    for step in steps:
        is_unbound = isinstance(found, File) and step not in run.files.loaded(found).cells
        inner = member(run, found, step)
        found = Foreign(step) if is_unbound and inner is UNKNOWN else inner
    return found


def spy(run: Run, owner: Value, name: str) -> Mock:
    """A mock that calls the real thing until it is told otherwise."""
    real = inherited(owner.line, name) if isinstance(owner, Class) else member(run, owner, name)
    mock = Mock(cells={Key.EFFECT: real})
    set_member(run, owner, name, mock)
    return mock


def instruct(run: Run, mock: Mock, operation: str, given: Sequence[Value]) -> Mock:
    value = [*given, None][0]
    if operation == "arrange":
        # The test calls the method that it means, in a function that it hands over.
        run.last_mock = mock
        run.call(value, mock)
        return run.last_mock if isinstance(run.last_mock, Mock) else mock
    if operation == "give_once":
        queued = mock.cells.get(Key.QUEUE, ABSENT)
        earlier = queued.contents.items if isinstance(queued, Row) else ()
        run.put(mock.cells, Key.QUEUE, row([*earlier, value]))
    elif operation == "give":
        run.put(mock.cells, Key.RESULT, value)
        run.put(mock.cells, Key.EFFECT, None)
    else:
        is_thrown = operation != "act" and not is_error(run, value)
        run.put(mock.cells, Key.EFFECT, Foreign("Error") if is_thrown else value)
    return mock


def call_mock(run: Run, mock: Mock, given: Sequence[Value], keywords: Keywords) -> Value:
    effect, run.last_mock = mock.cells.get(Key.EFFECT), mock
    for queue in (mock.cells.get(Key.QUEUE), effect):
        if isinstance(queue, Row) and queue.contents.items:
            first, *rest = queue.contents.items
            refill(run, queue, rest, queue.contents.is_open)
            return run.throw(first) if is_error(run, first) else first
    if is_error(run, effect):
        return run.throw(effect)
    if isinstance(effect, (Closure, Bound)):
        return run.caller(run, effect, given, keywords)
    if not run.testing.mocks_give_mocks and Key.RESULT not in mock.cells:
        return UNKNOWN
    return part_of_mock(run, mock, Key.RESULT)


def is_error(run: Run, value: Value) -> bool:
    names = names_of(run, value.of if isinstance(value, Instance) else value)
    root = run.semantics.error_parents.get("*", "")
    return root in names or run.semantics.error_parents.get(root) in names
