"""Asking what type a value is of, and which members it has."""

from types import NoneType

from aigi_analyzers.test_reach.interpreter.members import (
    find,
    is_closed,
    member,
    set_member,
    special,
)
from aigi_analyzers.test_reach.interpreter.run import Run
from aigi_analyzers.test_reach.interpreter.values import (
    ABSENT,
    EVEN,
    UNKNOWN,
    Arguments,
    Class,
    Foreign,
    Instance,
    Key,
    Keywords,
    ListValue,
    MapValue,
    Mock,
    Value,
    is_unknown,
    kind_of,
    likely,
)

# An unknown value is usually of the type that it is tested for.
_OF_TYPE = 0.55
_TYPES = {"str": str, "list": list, "tuple": tuple, "map": dict, "set": set}


def names_of(run: Run, value: Value) -> list[str]:
    """The name of a class, or of an object's class, then those of its known ancestors."""
    kind = value.of if isinstance(value, Instance) else value
    if isinstance(kind, Class):
        bases = (each for each in kind.foreign_bases if isinstance(each, Foreign))
        return [each.name for each in kind.lineage] + [n for e in bases for n in names_of(run, e)]
    if not isinstance(kind, Foreign):
        return []
    parents, names = run.semantics.error_parents, [kind.last_name]
    while names[-1] in parents and len(names) <= len(parents):
        names.append(parents[names[-1]])
    if "Error" in names[0] or "Exception" in names[0]:
        names += [root := parents.get("*", ""), parents.get(root, "")]
    return names


def is_error(run: Run, value: Value) -> bool:
    names, root = names_of(run, value), run.semantics.error_parents.get("*", "")
    return root in names or run.semantics.error_parents.get(root) in names


def is_of_type(run: Run, value: Value, wanted: Value) -> float:
    if isinstance(wanted, ListValue):
        choices = [each for each in wanted.contents.items if not isinstance(each, ListValue)]
        return max([is_of_type(run, value, each) for each in choices], default=EVEN)
    if not isinstance(wanted, (Class, Foreign)):
        return EVEN
    if isinstance(value, Mock) and isinstance(spec := value.cells.get(Key.SPEC), (Class, Foreign)):
        value = Instance(spec) if isinstance(spec, Class) else Foreign(f"{spec.name}()", True)
    name, is_foreign = names_of(run, wanted)[0], isinstance(wanted, Foreign)
    kinds = run.semantics.types.get(wanted.name) if is_foreign else None
    if isinstance(value, (Instance, Foreign)) and name in names_of(run, value):
        return 1.0
    if isinstance(value, Instance):
        may_be = is_foreign and (value.of.foreign_bases or len(kinds or ()) > 2)
        return 1.0 if name.lower() == "object" else 0.3 * bool(may_be)
    if isinstance(value, Foreign) and value.is_object:
        return 0.2 * (is_foreign and kinds is None)
    if not (kind := kind_of(value)):
        return _OF_TYPE
    # Text and bytes are not told apart, and a library may have its own name for either.
    may_be = is_foreign and kind not in ("mock", "NoneType")
    return 0.3 * may_be if kinds is None else float(kind in kinds)


def reflect(run: Run, operation: str, given: Arguments, _: Keywords) -> Value:
    match operation, given:
        case "is_instance", [value, wanted]:
            return likely(is_of_type(run, value, wanted))
        case "is_subclass", [Class() as kind, wanted]:
            return likely(is_of_type(run, Instance(kind), wanted))
        case "type_of", [Instance(kind)]:
            return kind
        case "type_of", [value] if own := kind_of(value):
            names = (name for name, kinds in run.semantics.types.items() if kinds[:1] == (own,))
            return Foreign(next(names, own))
        case "is_list", [value] if kind_of(value):
            return kind_of(value) == "list"
        case "is_callable", [value] if own := kind_of(value):
            return own in ("function", "class", "mock") or bool(special(run, value, "call"))
        case "has_member", [owner, str(name)] if not is_unknown(owner):
            return _has(run, owner, name)
        case "get_member", [owner, str(name)]:
            return member(run, owner, name)
        case "get_member", [owner, str(name), default, *_]:
            found = find(run, owner, name)
            return found if found is not ABSENT else UNKNOWN if is_unknown(owner) else default
        case "set_member", [owner, str(name), value]:
            set_member(run, owner, name, value)
            return None
    return ABSENT


def _has(run: Run, owner: Value, name: str) -> Value:
    if isinstance(owner, (str, ListValue, MapValue)):
        # What these types have is the same in every supported Python.
        return name in dir(_TYPES.get(kind_of(owner), list))
    is_missing = is_closed(owner) or isinstance(owner, (int, float, NoneType))
    return find(run, owner, name) is not ABSENT or likely(0.0 if is_missing else 0.35)
