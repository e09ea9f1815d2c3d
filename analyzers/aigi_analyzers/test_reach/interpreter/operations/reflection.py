"""Asking what type a value is of, and which members it has."""

from collections.abc import Sequence

from aigi_analyzers.test_reach.interpreter.operations.classes import is_closed, special
from aigi_analyzers.test_reach.interpreter.operations.members import find, member
from aigi_analyzers.test_reach.interpreter.operations.setting import set_member
from aigi_analyzers.test_reach.interpreter.operations.truths import EVEN, is_made, kind_of
from aigi_analyzers.test_reach.interpreter.state.run import Run
from aigi_analyzers.test_reach.interpreter.state.values import (
    ABSENT,
    UNKNOWN,
    Class,
    Foreign,
    Instance,
    Key,
    Keywords,
    Mock,
    Row,
    Table,
    Value,
    is_unknown,
    likely,
)

# An unknown value is usually of the type that it is tested for.
_OF_TYPE = 0.55
_TYPES = {"str": str, "list": list, "tuple": tuple, "map": dict, "set": set}


def names_of(run: Run, kind: Value) -> list[str]:
    """A class's name, and those of its ancestors as far as they are known."""
    if isinstance(kind, Class):
        inherited = [name for base in kind.foreign_bases for name in names_of(run, base)]
        return [each.name for each in kind.line] + inherited
    if not isinstance(kind, Foreign):
        return []
    parents = run.semantics.error_parents
    names = [kind.last_name]
    while names[-1] in parents:
        names.append(parents[names[-1]])
    if any(word in names[0] for word in ("Error", "Exception")):
        names += [root := parents.get("*", ""), parents.get(root, "")]
    return names


def is_of_type(run: Run, value: Value, wanted: Value) -> float:
    if isinstance(wanted, Row):
        return _is_of_any(run, value, wanted)
    if not (names := names_of(run, wanted)):
        return EVEN
    value = _imitated(value)
    kinds = run.semantics.types.get(wanted.name) if isinstance(wanted, Foreign) else None
    if isinstance(value, Instance):
        return _object_is_of(run, value, wanted, names[0], kinds or ())
    if isinstance(value, Foreign) and names[0] in names_of(run, value):
        return 1.0
    return _value_is_of(value, wanted, kinds)


def _is_of_any(run: Run, value: Value, wanted: Row) -> float:
    choices = [each for each in wanted.contents.items if not isinstance(each, Row)]
    return max([is_of_type(run, value, each) for each in choices], default=EVEN)


def _imitated(value: Value) -> Value:
    spec = value.cells.get(Key.SPEC) if isinstance(value, Mock) else None
    if isinstance(spec, Foreign):
        return Foreign(f"{spec.name}()", is_result=True)
    return Instance(spec) if isinstance(spec, Class) else value


def _object_is_of(
    run: Run, value: Instance, wanted: Value, name: str, kinds: Sequence[str]
) -> float:
    if name in names_of(run, value.of) or name.lower() == "object":
        return 1.0
    return 0.3 * bool(isinstance(wanted, Foreign) and (value.of.foreign_bases or len(kinds) > 2))


def _value_is_of(value: Value, wanted: Value, kinds: Sequence[str] | None) -> float:
    if isinstance(value, Foreign) and is_made(value):
        return 0.2 * (isinstance(wanted, Foreign) and kinds is None)
    if not (kind := kind_of(value)):
        return _OF_TYPE
    if kinds is not None:
        return float(kind in kinds)
    # Text and bytes are not told apart, and a library may have its own name for either.
    return 0.3 * (isinstance(wanted, Foreign) and kind not in ("mock", "NoneType"))


def type_function(run: Run, operation: str, given: Sequence[Value], _: Keywords) -> Value:
    match operation, *given:
        case ["is_instance", value, kind]:
            return likely(is_of_type(run, value, kind))
        case ["is_subclass", Class() as value, kind]:
            return likely(is_of_type(run, Instance(value), kind))
        case ["type_of", Instance() as value]:
            return value.of
        case ["type_of" | "is_list" | "is_callable", value] if kind := kind_of(value):
            return _of_kind(run, operation, value, kind)
    return ABSENT


def _of_kind(run: Run, operation: str, value: Value, kind: str) -> Value:
    if operation == "is_list":
        return kind == "list"
    if operation == "is_callable":
        return kind in ("function", "class", "mock") or bool(special(run, value, "call"))
    names = [name for name, kinds in run.semantics.types.items() if kinds[:1] == (kind,)]
    return Foreign([*names, kind][0])


def member_function(run: Run, operation: str, given: Sequence[Value], _: Keywords) -> Value:
    match operation, *given:
        case ["has_member", owner, str(name)] if not is_unknown(owner):
            return _has(run, owner, name)
        case ["get_member", owner, str(name)]:
            return member(run, owner, name)
        case ["get_member", owner, str(name), default, *_]:
            found = find(run, owner, name)
            return found if found is not ABSENT else UNKNOWN if is_unknown(owner) else default
        case ["set_member", owner, str(name), value]:
            set_member(run, owner, name, value)
            return None
    return ABSENT


def _has(run: Run, owner: Value, name: str) -> Value:
    if isinstance(owner, (str, Row, Table)):
        # What these types have is the same in every supported Python.
        return name in dir(_TYPES[kind_of(owner)])
    is_missing = is_closed(owner) or isinstance(owner, (int, float, type(None)))
    return find(run, owner, name) is not ABSENT or likely(0.0 if is_missing else 0.35)
