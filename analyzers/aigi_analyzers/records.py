"""Dataclasses that are quick to define and to fill.

The standard decorator compiles six methods for each frozen class, which would be a third of the
time for one file. Here only `__init__` is compiled, and the type checker enforces `frozen`.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import cached_property
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

_T = TypeVar("_T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def record(
    *, frozen: bool = True, eq: bool = True, kw_only: bool = False
) -> Callable[[type[_T]], type[_T]]:
    def define(plain: Any) -> Any:
        # Without a docstring, `dataclass` works one out from the signature.
        plain.__doc__ = plain.__doc__ or plain.__name__
        remembers = any(isinstance(each, cached_property) for each in vars(plain).values())
        kind = dataclass(plain, repr=False, eq=False, kw_only=kw_only, slots=not remembers)
        kind.__repr__ = _shown
        if eq:
            values = attrgetter(*(each.name for each in fields(kind) if each.compare))
            kind.__eq__ = lambda one, other: type(other) is kind and values(one) == values(other)
            kind.__hash__ = (lambda one: hash(values(one))) if frozen else None
        return kind

    return define


def _shown(value: Any) -> str:
    parts = (f"{each.name}={getattr(value, each.name)!r}" for each in fields(value))
    return f"{type(value).__name__}({', '.join(parts)})"
