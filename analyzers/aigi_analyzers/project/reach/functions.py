"""Built-in functions whose result picks branches."""

import json
import math
from collections.abc import Callable, Sequence

from aigi_analyzers.project.reach.arithmetic import text_of
from aigi_analyzers.project.reach.comparing import is_of_type, kind_of, truth
from aigi_analyzers.project.reach.containers import table
from aigi_analyzers.project.reach.library import library_function
from aigi_analyzers.project.reach.maps import merge
from aigi_analyzers.project.reach.members import find, is_closed, member, set_member, special
from aigi_analyzers.project.reach.methods import built_in_method
from aigi_analyzers.project.reach.run import Run
from aigi_analyzers.project.reach.sequences import sequence_function
from aigi_analyzers.project.reach.values import (
    ABSENT,
    CONSTANTS,
    UNKNOWN,
    Bound,
    Class,
    Foreign,
    Instance,
    Key,
    Keywords,
    Row,
    Table,
    Value,
    constant,
    is_unknown,
    likely,
    row,
)

_OF_CONSTANTS: dict[str, Callable[..., Value]] = {
    "integer": int, "number": float, "abs": abs, "floor": math.floor, "ceiling": math.ceil,
    "root": math.sqrt, "ord": ord, "chr": chr, "is_nan": math.isnan, "is_finite": math.isfinite,
    "is_integer": lambda value: isinstance(value, (int, float)) and float(value).is_integer(),
    "round": lambda value, digits=None: round(value, digits and max(-20, min(20, digits))),
}  # fmt: skip
_TYPES = {"str": str, "list": list, "tuple": tuple, "map": dict, "set": set}
_MOST_BRACKETS = 40


def built_in(run: Run, operation: str, given: Sequence[Value], keywords: Keywords) -> Value:
    """`ABSENT` where the call is not understood."""
    for family in (_of_objects, sequence_function, _of_tables, library_function, _of_scalars):
        if (result := family(run, operation, given, keywords)) is not ABSENT:
            return result
    return ABSENT


def _of_objects(run: Run, operation: str, given: Sequence[Value], keywords: Keywords) -> Value:
    match operation, *given:
        case ["is_instance", value, kind]:
            return likely(is_of_type(run, value, kind))
        case ["is_subclass", Class() as value, kind]:
            return likely(is_of_type(run, Instance(value), kind))
        case ["type_of", Instance() as value]:
            return value.of
        case ["type_of", value] if kind := kind_of(value):
            names = [name for name, kinds in run.semantics.types.items() if kinds[:1] == (kind,)]
            return Foreign([*names, kind][0])
        case ["is_callable" | "is_list", value] if kind := kind_of(value):
            if operation == "is_list":
                return kind == "list"
            return kind in ("function", "class", "mock") or bool(special(run, value, "call"))
        case ["has_member", owner, str(name)] if not is_unknown(owner):
            is_missing = is_closed(owner) or isinstance(owner, (int, float, type(None)))
            if isinstance(owner, (str, Row, Table)):
                # What these types have is the same in every supported Python.
                return name in dir(_TYPES[kind_of(owner)])
            return find(run, owner, name) is not ABSENT or likely(0.0 if is_missing else 0.35)
        case ["get_member", owner, str(name), *default]:
            if not default:
                return member(run, owner, name)
            found = find(run, owner, name)
            return found if found is not ABSENT else UNKNOWN if is_unknown(owner) else default[0]
        case ["set_member", owner, str(name), value]:
            set_member(run, owner, name, value)
            return None
        case ["partial", function, *rest]:
            return Bound(function, ABSENT, rest, keywords)
        case ["first", value, *_] | ["last", *_, value]:
            return value
        case ["copy", value]:
            if isinstance(value, (Row, Table)):
                return built_in_method(run, value, "copy", (), {})
            return (
                Instance(value.of, cells=dict(value.cells))
                if isinstance(value, Instance)
                else value
            )
        case ["allocate", Class() as kind]:
            return Instance(kind)
        case ["exit", *_]:
            return run.throw(Foreign(run.semantics.errors.get("exit", "exit")))
        case ["reject", error]:
            return run.throw(error)
    return ABSENT


def _of_tables(run: Run, operation: str, given: Sequence[Value], keywords: Keywords) -> Value:
    match operation, *given:
        case ["map" | "set", *sources]:
            made = table((), operation)
            # A number is a capacity.
            sources = [each for each in sources if not (run.is_typed and isinstance(each, int))]
            for each in (*sources, table(() if run.is_typed else keywords.items())):
                merge(run, made, each)
            return made
        case ["default_map", factory]:
            return Table(cells={Key.FACTORY: factory})
        case ["keys" | "values" | "entries", Table() as value]:
            return built_in_method(run, value, operation, (), {})
        case ["merge", Table() as target, *sources]:
            for each in sources:
                merge(run, target, each)
            return target
        case ["merge", Instance() as target, *_]:
            run.put(target.cells, Key.OPEN, True)
            return target
        case ["parse_json", str(text)] if text.count("[") + text.count("{") < _MOST_BRACKETS:
            try:
                return _from_json(run, json.loads(text))
            except ValueError:
                return run.fail("json")
    return ABSENT


def _from_json(run: Run, data: object) -> Value:
    if isinstance(data, dict):
        entries = [(key, _from_json(run, value)) for key, value in data.items()]
        return table(entries, is_object=run.semantics.maps_are_objects)
    return row([_from_json(run, e) for e in data]) if isinstance(data, list) else constant(data)


def _of_scalars(run: Run, operation: str, given: Sequence[Value], _: Keywords) -> Value:
    match operation, *given:
        case ["text" | "show", value, *_]:
            return text_of(run, value, operation)
        case ["truth", value]:
            return likely(truth(run, value))
        case ["print", *values]:
            for each in values if not run.semantics.has_undefined else ():
                text_of(run, each)
            return None
        case [_, value] if hook := special(run, value, operation):
            return run.call(hook)
    if operation not in _OF_CONSTANTS or not all(isinstance(each, CONSTANTS) for each in given):
        return ABSENT
    try:
        return constant(_OF_CONSTANTS[operation](*given))
    except (TypeError, ValueError, OverflowError) as error:
        if run.semantics.has_undefined:
            is_word = operation in ("integer", "number") and str(given[0]).isalpha()
            return math.nan if is_word else UNKNOWN
        return run.fail("type" if isinstance(error, TypeError) else "value")
