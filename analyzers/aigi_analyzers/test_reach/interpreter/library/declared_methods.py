"""The methods of text, numbers and containers, in languages whose types are declared."""

from collections.abc import Callable, Sequence

from aigi_analyzers.test_reach.interpreter.library.functions import built_in
from aigi_analyzers.test_reach.interpreter.library.methods import built_in_method
from aigi_analyzers.test_reach.interpreter.operations import containers, indexing
from aigi_analyzers.test_reach.interpreter.operations.classes import inherited
from aigi_analyzers.test_reach.interpreter.operations.comparing import equal
from aigi_analyzers.test_reach.interpreter.operations.targets import replace_in
from aigi_analyzers.test_reach.interpreter.operations.truths import truth
from aigi_analyzers.test_reach.interpreter.state.run import Run
from aigi_analyzers.test_reach.interpreter.state.scopes import Closure, Frame
from aigi_analyzers.test_reach.interpreter.state.values import (
    ABSENT,
    CONSTANTS,
    TEXT,
    UNKNOWN,
    Bound,
    Class,
    Foreign,
    Instance,
    Native,
    Row,
    Table,
    Value,
    constant,
    is_code_point,
    likely,
    row,
)
from aigi_analyzers.test_reach.summary import Sketch

_CHANGES = frozenset("append add extend insert put pop take clear remove discard disturb".split())
# One word does different things to a list and to a map.
_ON_ROW = {"add": "append", "get": "item", "take": "pop"}


def declared_method(run: Run, written: Sketch, owner: Value, frame: Frame) -> Value:
    """None where the owner is an object, whose class has the answer."""
    name = written[2]
    operation = run.semantics.methods.get(name, "")
    if isinstance(owner, Foreign) and owner.of and operation == "equals":
        return Native(lambda given: _of_any(run, owner, operation, given))
    if isinstance(owner, Instance):
        return _beside_field(owner, name)
    if not isinstance(owner, (Row, Table, *CONSTANTS)):
        return None
    if not operation and (own := _of_named_type(run, owner, name)):
        return own
    if operation in _CHANGES and not isinstance(owner, (Row, Table)):
        return Native(lambda given: _change_constant(run, written, owner, operation, given, frame))
    return Native(lambda given: _of_any(run, owner, operation, given))


def _of_named_type(run: Run, owner: Value, name: str) -> Bound | None:
    """A type that is only another name for a list or a number may have methods of its own."""
    kind = run.files.only_class_with(name)
    if not (isinstance(kind, Class) and isinstance(own := inherited(kind.line, name), Closure)):
        return None
    return Bound(own, kind, (owner,)) if "static" in own.outline.modifiers else Bound(own, owner)


def _beside_field(owner: Instance, name: str) -> Value:
    """A method may share its name with a field, and a record has one such for each."""
    if not isinstance(owner.cells.get(name, ABSENT), (Row, Table, Instance, *CONSTANTS)):
        return None
    method = inherited(owner.of.line, name)
    return (
        Bound(method, owner) if isinstance(method, Closure) else Native(lambda _: owner.cells[name])
    )


def _change_constant(
    run: Run, written: Sketch, owner: Value, operation: str, given: Sequence[Value], frame: Frame
) -> Value:
    """Text that can change, or the empty list that an unset value stands for."""
    if isinstance(owner, str):
        is_known = operation == "extend" and len(given) == 1 and isinstance(given[0], str)
        changed: Value = constant(owner + given[0]) if is_known else TEXT
    else:
        changed = row(given) if operation == "append" else UNKNOWN
    replace_in(run, _start_of_chain(written), changed, frame)
    return changed if isinstance(owner, str) and operation == "extend" else UNKNOWN


def _start_of_chain(written: Sketch) -> Sketch:
    """In a chain of changes, each one is to the object at its start."""
    start: Sketch = written[1]
    while start[0] == "call" and start[1][0] == "member" and start[1][2] == written[2]:
        start = start[1][1]
    return start


def _of_any(run: Run, owner: Value, operation: str, given: Sequence[Value]) -> Value:
    if work_out := _GENERAL.get(operation):
        return work_out(run, owner, *given[:1])
    if isinstance(owner, Table):
        return _of_table(run, owner, operation, given)
    if isinstance(owner, Row):
        return _of_row(run, owner, operation, given)
    if isinstance(owner, str) and (found := _of_text(run, owner, operation, given)) is not UNKNOWN:
        return found
    return _as_function(run, owner, operation, given) if operation else UNKNOWN


def _as_function(run: Run, owner: Value, operation: str, given: Sequence[Value]) -> Value:
    found = built_in(run, operation, (owner, *given), {})
    return UNKNOWN if found is ABSENT else found


def _of_text(run: Run, text: str, operation: str, given: Sequence[Value]) -> Value:
    if operation == "characters":
        return row(map(ord, text))
    if operation in ("item", "get", "slice"):
        return built_in_method(run, text, _ON_ROW.get(operation, operation), given, {})
    words = [chr(each) if is_code_point(each) and each else each for each in given[:1]]
    return built_in_method(run, text, operation, [*words, *given[1:]], {})


def _of_row(run: Run, owner: Row, operation: str, given: Sequence[Value]) -> Value:
    if (found := _asked_of_row(run, owner, operation, given)) is not ABSENT:
        return found
    match operation, *given:
        case ["put", index, value]:
            indexing.set_item(run, owner, index, value)
            return UNKNOWN
        case ["add" | "insert", int(index), value]:
            return built_in_method(run, owner, "insert", (index, value), {})
        case ["pop"] if owner.kind == "queue":
            operation = "shift"
        case ["" | "discard" | "remove" | "insert", *_]:
            # It may change the list in any way.
            operation = "disturb"
    found = built_in_method(run, owner, _ON_ROW.get(operation, operation), given, {})
    return _as_function(run, owner, operation, given) if found is UNKNOWN else found


def _asked_of_row(run: Run, owner: Row, operation: str, given: Sequence[Value]) -> Value:
    """The methods that leave a list as it is."""
    match operation, *given:
        case ["take"] | ["get", int()] if run.semantics.successes and _is_past_end(owner, given):
            return None
        case ["get"]:
            return _GENERAL["head"](run, owner)
        case ["head_or", other]:
            return _or_else(run, _GENERAL["head"](run, owner), other)
        case ["any"]:
            return likely(1 - truth(run, _is_empty(run, owner)))
        case ["count", wanted]:
            return _count(run, owner, wanted)
    return ABSENT


def _count(run: Run, owner: Row, wanted: Value) -> Value:
    chances = [equal(run, each, wanted) for each in owner.contents.items]
    return UNKNOWN if owner.contents.is_open or set(chances) - {0, 1} else sum(chances)


def _is_past_end(owner: Row, given: Sequence[Value]) -> bool:
    items, is_open = owner.contents
    return not is_open and not 0 <= [*given, 0][0] < len(items)


def _of_table(run: Run, owner: Table, operation: str, given: Sequence[Value]) -> Value:
    match operation, *given:
        case ["add" | "insert", key]:
            is_new = likely(1 - containers.contains(run, owner, key))
            indexing.set_item(run, owner, key, key)
            return is_new
        case ["add" | "insert", _, _]:
            operation = "put"
        case ["count", _]:
            operation = "has"
        case ["item", _]:
            operation = "get"
    return built_in_method(run, owner, operation, given, {})


def _is_empty(run: Run, owner: Value) -> Value:
    if owner is None:
        return True
    if isinstance(owner, Row) and owner.contents.items:
        return False
    size = containers.length(run, owner)
    return size == 0 if isinstance(size, int) else likely(0.35)


def _end(at: int) -> Callable[[Run, Value], Value]:
    def find(run: Run, owner: Value) -> Value:
        items, is_open = containers.items_of(run, owner)
        return UNKNOWN if is_open else items[at] if items else None

    return find


def _or_else(_: Run, owner: Value, other: Value = 0) -> Value:
    return other if owner is None else owner


_GENERAL: dict[str, Callable[..., Value]] = {
    "is_empty": _is_empty,
    "equals": lambda run, owner, *other: likely(equal(run, owner, [*other, UNKNOWN][0])),
    "head": _end(0),
    "tail": _end(-1),
    "same": lambda _, owner, *__: owner,
    "or_else": _or_else,
}
