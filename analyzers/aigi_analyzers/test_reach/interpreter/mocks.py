"""Mocks and patches: where a test cuts the real code off."""

from aigi_analyzers.test_reach.interpreter.containers import merge, refill, set_item
from aigi_analyzers.test_reach.interpreter.members import (
    inherited,
    member,
    part_of_mock,
    set_member,
)
from aigi_analyzers.test_reach.interpreter.reflection import is_error
from aigi_analyzers.test_reach.interpreter.run import Change, Run
from aigi_analyzers.test_reach.interpreter.values import (
    ABSENT,
    UNKNOWN,
    Arguments,
    Bound,
    Class,
    Closure,
    File,
    Foreign,
    Instance,
    Key,
    Keywords,
    ListValue,
    MapValue,
    Mock,
    Thing,
    Value,
    first,
    new_list,
)

_LONGEST_PATH = 12


class Patch(Thing):
    """A patch that waits for its `with`, its test or its `start`."""

    arguments: Arguments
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


def of_mocks(run: Run, idiom: str, given: Arguments, keywords: Keywords) -> Value:
    """A framework's call that makes a mock or a patch, or `ABSENT`."""
    match idiom, given:
        case "mock" | "mock like", _:
            mock = _new_mock(run, given, keywords)
            if idiom == "mock like" and Key.RESULT not in mock.cells:
                mock.cells[Key.RESULT] = _new_mock(run, given, {})
            return mock
        case "mock with", _:
            return Mock(cells={Key.EFFECT: first(given)})
        case "spy", [owner, str(name), *_]:
            # It calls the real thing until it is told otherwise.
            real = (
                inherited(owner.lineage, name) if type(owner) is Class else member(run, owner, name)
            )
            set_member(run, owner, name, mock := Mock(cells={Key.EFFECT: real}))
            return mock
        case "stub", _:
            return run.last_mock or Mock()
        case "same", [value, *_]:
            return value
        case "patch" | "patch entries", _:
            return Patch(given, keywords, idiom == "patch entries")
        case "patch now", _:
            return start_patch(run, Patch(given, keywords))[0]
        case "set entry", [owner, key, value]:
            set_item(run, owner, key, value)
        case "set environment", [str(name), value]:
            run.put(run.files.patches, (Foreign, name), value)
        case "environment", [str(name), *default]:
            return run.files.patches.get((Foreign, name), first(default, UNKNOWN))
        case "mock module", [str(path), *factory]:
            _mock_module(run, path, factory)
        case _:
            return ABSENT
    return None


def _new_mock(run: Run, given: Arguments, keywords: Keywords) -> Mock:
    mock = Mock(cells={Key.SPEC: _options(run, keywords).get("spec", first(given))})
    for name, value in keywords.items():
        role = run.testing.mock_options.get(name)
        if role == "effect":
            mock.cells[Key.EFFECT] = value
        elif not role:
            set_member(run, mock, name, value)
    return mock


def _mock_module(run: Run, path: str, factory: Arguments) -> None:
    file = run.stack[0].file
    used = [n for e in factory if isinstance(e, Closure) for n in run.files.unit(e.place).mentions]
    keeps_real = any(word in name for word in run.testing.unmocking_words for name in used)
    if not keeps_real and (target := run.files.module(run.source, path)):
        run.files.mocked.setdefault(file, []).append(target)


def start_patch(run: Run, patch: Patch) -> tuple[Value, list[Change]]:
    """What now stands in the target's place, and how to take it away again."""
    match patch.arguments:
        case [target, entries, *_] if patch.of_entries:
            since = len(run.journal)
            _patch_entries(run, target, entries)
            return UNKNOWN, run.journal[since:][::-1]
        case [str(dotted), *rest]:
            path, _, name = dotted.rpartition(".")
            owner = _resolved(run, path)
        case [owner, str(name), *rest]:
            pass
        case _:
            return Mock(), []
    new = first(rest, _options(run, patch.keywords).get("replacement", ABSENT))
    new = _new_mock(run, (), patch.keywords) if new is ABSENT else new
    since = len(run.journal)
    if isinstance(owner, Foreign) and owner.name in run.naming.global_objects:
        run.put(run.files.patches, name, new)
    elif isinstance(owner, Instance):
        run.put(owner.cells, name, new)
    else:
        set_member(run, owner, name, new)
    return new, run.journal[since:][::-1]


def _patch_entries(run: Run, target: Value, entries: Value) -> None:
    target = _resolved(run, target) if isinstance(target, str) else target
    if isinstance(target, MapValue):
        merge(run, target, entries)
    elif isinstance(target, Foreign) and isinstance(entries, MapValue):
        for key, value in entries.entries():
            run.put(run.files.patches, (Foreign, key), value)


def _resolved(run: Run, dotted: str) -> Value:
    top, *steps = dotted.split(".")[:_LONGEST_PATH]
    found: Value = run.files.module(run.source, top) or Foreign(top)
    for step in steps:
        is_unbound = isinstance(found, File) and step not in run.loaded(found).cells
        inner = member(run, found, step)
        found = Foreign(step) if is_unbound and inner is UNKNOWN else inner
    return found


def instruct(run: Run, mock: Mock, operation: str, value: Value) -> Mock:
    if operation == "arrange":
        # The test calls the method that it means, in a function that it hands over.
        run.last_mock = mock
        run.call(value, mock)
        return run.last_mock
    if operation == "give_once":
        queued = mock.cells.get(Key.QUEUE)
        earlier = queued.contents.items if isinstance(queued, ListValue) else ()
        run.put(mock.cells, Key.QUEUE, new_list([*earlier, value]))
    elif operation == "give":
        run.put(mock.cells, Key.RESULT, value)
        run.put(mock.cells, Key.EFFECT, None)
    else:
        is_thrown = operation != "act" and not is_error(run, value)
        run.put(mock.cells, Key.EFFECT, Foreign("Error") if is_thrown else value)
    return mock


def call_mock(run: Run, mock: Mock, given: Arguments, keywords: Keywords) -> Value:
    effect, run.last_mock = mock.cells.get(Key.EFFECT), mock
    for queue in (mock.cells.get(Key.QUEUE), effect):
        if isinstance(queue, ListValue) and queue.contents.items:
            first, *rest = queue.contents.items
            refill(run, queue, rest, queue.contents.is_open)
            return run.throw(first) if is_error(run, first) else first
    if is_error(run, effect):
        return run.throw(effect)
    if isinstance(effect, (Closure, Bound)):
        return run.apply(effect, given, keywords)
    if not run.testing.mocks_give_mocks and Key.RESULT not in mock.cells:
        return UNKNOWN
    return part_of_mock(run, mock, Key.RESULT)
