"""The methods of text, numbers and containers, in languages whose types are declared."""

from functools import partial

from aigi_analyzers.test_reach import instructions as ir
from aigi_analyzers.test_reach.interpreter.containers import contains, items_of, length, set_item
from aigi_analyzers.test_reach.interpreter.library import built_in
from aigi_analyzers.test_reach.interpreter.members import inherited, only_class_with
from aigi_analyzers.test_reach.interpreter.methods import built_in_method
from aigi_analyzers.test_reach.interpreter.operators import equal, truth
from aigi_analyzers.test_reach.interpreter.run import Run
from aigi_analyzers.test_reach.interpreter.values import (
    ABSENT,
    CONSTANTS,
    TEXT,
    UNKNOWN,
    Arguments,
    Bound,
    Closure,
    Foreign,
    Frame,
    Instance,
    ListValue,
    MapValue,
    Native,
    Value,
    constant,
    first,
    is_code_point,
    likely,
    new_list,
)
from aigi_analyzers.test_reach.interpreter.variables import replace_in

_CHANGES = frozenset("append add extend insert put pop take clear remove discard disturb".split())
# One word does different things to a list and to a map.
_ON_LIST = {"add": "append", "get": "item", "take": "pop"}


def declared_method(run: Run, written: ir.Member, owner: Value, frame: Frame) -> Value:
    """None where the owner is an object, whose class has the answer."""
    name = written.name
    operation = run.semantics.methods.get(name, "")
    if isinstance(owner, Instance):
        return _beside_field(owner, name)
    is_container = isinstance(owner, (ListValue, MapValue))
    is_variant = isinstance(owner, Foreign) and owner.of and operation == "equals"
    if not (is_container or is_variant or isinstance(owner, CONSTANTS)):
        return None
    # A type that is only another name for a list or a number may have methods of its own.
    kind = None if operation else only_class_with(run, name)
    if kind and isinstance(own := inherited(kind.lineage, name), Closure):
        return Bound(own, kind, (owner,)) if "static" in own.ir.modifiers else Bound(own, owner)
    if operation in _CHANGES and not is_container:
        return Native(partial(_change_constant, run, written, frame, owner, operation))
    return Native(partial(_of_any, run, owner, operation))


def _beside_field(owner: Instance, name: str) -> Value:
    """A method may share its name with a field, and a record has one such for each."""
    if not isinstance(owner.cells.get(name, ABSENT), (ListValue, MapValue, Instance, *CONSTANTS)):
        return None
    if isinstance(method := inherited(owner.of.lineage, name), Closure):
        return Bound(method, owner)
    return Native(lambda _: owner.cells.get(name, UNKNOWN))


def _change_constant(
    run: Run, written: ir.Member, frame: Frame, owner: Value, operation: str, given: Arguments
) -> Value:
    """Text that can change, or the empty list that an unset value stands for."""
    match owner, operation, given:
        case str(text), "extend", [str(more)]:
            changed = constant(text + more)
        case str(), _, _:
            changed = TEXT
        case _:
            changed = new_list(given) if operation == "append" else UNKNOWN
    # In a chain of changes, each one is to the object at its start.
    start = written.owner
    while isinstance(start, ir.Call) and isinstance(link := start.callee, ir.Member):
        if link.name != written.name:
            break
        start = link.owner
    replace_in(run, start, changed, frame)
    return changed if isinstance(owner, str) and operation == "extend" else UNKNOWN


def _of_any(run: Run, owner: Value, operation: str, given: Arguments) -> Value:
    match operation, owner:
        case "is_empty", _:
            return _is_empty(run, owner)
        case "equals", _:
            return likely(equal(run, owner, first(given, UNKNOWN)))
        case "head" | "tail", _:
            return _end(run, owner, 0 if operation == "head" else -1)
        case "same" | "or_else", _:
            return first(given, 0) if owner is None and operation == "or_else" else owner
        case _, MapValue() as entries:
            return _of_map(run, entries, operation, given)
        case _, ListValue() as items:
            return _of_list(run, items, operation, given)
        case _, str(text) if (found := _of_text(run, text, operation, given)) is not UNKNOWN:
            return found
    return _as_function(run, owner, operation, given) if operation else UNKNOWN


def _as_function(run: Run, owner: Value, operation: str, given: Arguments) -> Value:
    found = built_in(run, operation, (owner, *given), {})
    return UNKNOWN if found is ABSENT else found


def _of_text(run: Run, text: str, operation: str, given: Arguments) -> Value:
    if operation == "characters":
        return new_list(map(ord, text))
    if operation in ("item", "get", "slice"):
        return built_in_method(run, text, _ON_LIST.get(operation, operation), given)
    words = [chr(each) if is_code_point(each) and each else each for each in given[:1]]
    return built_in_method(run, text, operation, [*words, *given[1:]])


def _of_list(run: Run, owner: ListValue, operation: str, given: Arguments) -> Value:
    items, is_open = owner.contents
    gives_option = run.semantics.successes and not is_open
    match operation, given:
        case "take", [] if gives_option and not items:
            return None
        case "get", [int(index)] if gives_option and not 0 <= index < len(items):
            return None
        case ("get", []) | ("head_or", [_]):
            return first(given) if (head := _end(run, owner, 0)) is None else head
        case "any", []:
            return likely(1 - truth(run, _is_empty(run, owner)))
        case "count", [wanted]:
            chances = [equal(run, each, wanted) for each in items]
            return UNKNOWN if is_open or set(chances) - {0, 1} else sum(chances)
        case "put", [key, value]:
            set_item(run, owner, key, value)
            return UNKNOWN
        case "add" | "insert", [int(), _]:
            return built_in_method(run, owner, "insert", given)
        case "pop", [] if owner.kind == "queue":
            operation = "shift"
        case "" | "discard" | "remove" | "insert", _:
            # It may change the list in any way.
            operation = "disturb"
    found = built_in_method(run, owner, _ON_LIST.get(operation, operation), given)
    return _as_function(run, owner, operation, given) if found is UNKNOWN else found


def _of_map(run: Run, owner: MapValue, operation: str, given: Arguments) -> Value:
    match operation, *given:
        case ["add" | "insert", key]:
            is_new = likely(1 - contains(run, owner, key))
            set_item(run, owner, key, key)
            return is_new
        case ["add" | "insert", _, _]:
            operation = "put"
        case ["count", _]:
            operation = "has"
        case ["item", _]:
            operation = "get"
    return built_in_method(run, owner, operation, given)


def _is_empty(run: Run, owner: Value) -> Value:
    if owner is None:
        return True
    if isinstance(owner, ListValue) and owner.contents.items:
        return False
    size = length(run, owner)
    return size == 0 if isinstance(size, int) else likely(0.35)


def _end(run: Run, owner: Value, at: int) -> Value:
    items, is_open = items_of(run, owner)
    return UNKNOWN if is_open else items[at] if items else None
