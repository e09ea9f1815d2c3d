"""Plain data as bytes, and back, with nothing run on the way in.

The bytes are JSON: a list of columns. A column holds all the values that stand in one position, as
one field does in every record of a class, and names the later columns that hold their parts. So
the loops over values are the interpreter's own, which is what makes this quick. It goes by the
values alone, and needs no change when a record gains a field.
"""

import json
import sys
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass
from functools import cache
from importlib import import_module
from itertools import chain, compress, count, islice, repeat
from operator import attrgetter, is_
from typing import Any

Values = list[Any]
Column = list[Any]
"""A word for its kind, what that kind needs, and the numbers of the columns of its parts."""

_SCALARS = frozenset({str, int, float, bool, type(None)})
_COLLECTIONS = {each.__name__: each for each in (tuple, frozenset, list, set)}
_SPELLED: dict[str, tuple[Callable[[Any], str], Callable[[str], Any]]] = {
    "bytes": (bytes.hex, bytes.fromhex),
    "complex": (repr, complex),
    "ellipsis": (lambda _: "", lambda _: ...),
}
_OUR_PACKAGES = ("aigi_analyzers.", "aigi_scorer.")


def pack(value: object) -> bytes:
    """Raises `ValueError` for what is not plain data."""
    pending: list[Values] = [[value]]
    columns: list[Column] = []
    for values in pending:
        kind, own, parts = _split(values)
        columns.append([kind, own, len(pending), len(parts)])
        pending += parts
    return json.dumps(columns, separators=(",", ":"), check_circular=False).encode()


def unpack(data: bytes) -> Any:
    """Raises `ValueError` for bytes that `pack` did not give."""
    try:
        columns = json.loads(data)
        for number in reversed(range(len(columns))):
            kind, own, first, parts = columns[number]
            columns[number] = _joined(kind, own, columns[first : first + parts]) if kind else own
        return columns[0][0]
    except (TypeError, LookupError, AttributeError, ImportError, RecursionError) as error:
        raise ValueError("not packed data") from error


def _split(values: Values) -> tuple[str, Any, list[Values]]:
    if len(values) > 1 and all(map(is_, values, repeat(values[0]))):
        return "same", len(values), [values[:1]]
    types = set(map(type, values))
    if types == {str}:
        return "str", values, []
    if types <= _SCALARS:
        return "", values, []
    # What was shared stays shared, which saves time and memory on both sides.
    distinct = dict(zip(map(id, values), values, strict=True))
    if len(distinct) < len(values):
        numbers = dict(zip(distinct, count()))
        return "shared", [*map(numbers.__getitem__, map(id, values))], [[*distinct.values()]]
    return _by_type(values) if len(types) > 1 else _alike(types.pop(), values)


def _by_type(values: Values) -> tuple[str, Any, list[Values]]:
    types = list(map(type, values))
    numbers = dict(zip(dict.fromkeys(types), count()))
    parts = [list(compress(values, map(is_, types, repeat(each)))) for each in numbers]
    return "mixed", list(map(numbers.__getitem__, types)), parts


def _alike(kind: Any, values: Values) -> tuple[str, Any, list[Values]]:
    name = kind.__name__
    if kind is _COLLECTIONS.get(name):
        return name, list(map(len, values)), [list(chain.from_iterable(values))]
    if kind is dict:
        return name, None, [[tuple(each.items()) for each in values]]
    if name in _SPELLED:
        return name, list(map(_SPELLED[name][0], values)), []
    name = f"{kind.__module__}:{name}"
    return name, len(values), [list(map(attrgetter(each), values)) for each in _record(name)[1]]


def _joined(kind: str, own: Any, parts: list[Values]) -> Values:
    if kind == "str":
        return list(map(sys.intern, own))
    if kind == "same":
        return parts[0][:1] * int(own)
    if kind == "shared":
        return list(map(parts[0].__getitem__, own))
    if kind in _COLLECTIONS:
        return list(map(_COLLECTIONS[kind], map(islice, repeat(iter(parts[0])), own)))
    if kind == "mixed":
        sources: list[Iterator[Any]] = list(map(iter, parts))
        return list(map(next, map(sources.__getitem__, own)))
    if kind == "dict":
        return list(map(dict, parts[0]))
    if kind in _SPELLED:
        return list(map(_SPELLED[kind][1], own))
    return _records(kind, own, parts)


def _records(name: str, number: int, parts: list[Values]) -> Values:
    """Filled in directly: no constructor is called."""
    kind, names = _record(name)
    if issubclass(kind, tuple):
        return list(map(tuple.__new__, repeat(kind), zip(*parts, strict=True)))
    records: Values = list(map(object.__new__, repeat(kind, number)))
    for field, values in zip(names, parts, strict=True):
        slot = getattr(vars(kind).get(field), "__set__", None)
        if slot:
            deque(map(slot, records, values), 0)
        else:
            deque(map(object.__setattr__, records, repeat(field), values), 0)
    return records


@cache
def _record(name: str) -> tuple[type, tuple[str, ...]]:
    """One of our own dataclasses or named tuples, and its fields."""
    module, _, own = name.partition(":")
    # A worker may have loaded a part of the analysers that this process had no need of.
    if module.startswith("aigi_analyzers."):
        import_module(module)
    kind = getattr(sys.modules.get(module), own, None)
    if isinstance(kind, type) and kind.__module__.startswith(_OUR_PACKAGES):
        if is_dataclass(kind):
            return kind, tuple(each.name for each in fields(kind))
        if issubclass(kind, tuple):
            return kind, getattr(kind, "_fields", ())
    raise ValueError(f"{name} is not plain data")
