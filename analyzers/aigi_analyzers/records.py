"""Dataclasses that are quick to define and to fill.

The standard decorator compiles six methods for each frozen class, which would be a third of the
time for one file. Here only `__init__` is compiled, once the class is in frequent use, and the
type checker enforces `frozen`.
"""

from collections.abc import Callable
from dataclasses import MISSING, dataclass, field, fields
from functools import cached_property
from itertools import count
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

_T = TypeVar("_T")
# Filling this many by a loop takes about as long as compiling does.
_FEW = 50


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def record(
    *, frozen: bool = True, eq: bool = True, kw_only: bool = False
) -> Callable[[type[_T]], type[_T]]:
    def define(plain: Any) -> Any:
        # Without a docstring, `dataclass` works one out from the signature.
        plain.__doc__ = plain.__doc__ or plain.__name__
        remembers = any(isinstance(each, cached_property) for each in vars(plain).values())
        options = {"init": False, "repr": False, "eq": False, "kw_only": kw_only}
        kind: Any = dataclass(**options, slots=not remembers)(plain)
        kind.__init__, kind.__repr__ = _first_init(kind), _shown
        if eq:
            values = attrgetter(*(each.name for each in fields(kind) if each.compare))
            kind.__eq__ = lambda one, other: type(other) is kind and values(one) == values(other)
            kind.__hash__ = (lambda one: hash(values(one))) if frozen else None
        return kind

    return define


def _first_init(kind: Any) -> Callable[..., None]:
    """It hands over to the compiled one, which also words the error for a wrong call."""
    uses = count()

    def fill(made: Any, /, *given: Any, **named: Any) -> None:
        values = _bound(kind, given, named) if next(uses) < _FEW else None
        if values is None:
            kind.__init__ = _compiled_init(kind)
            kind.__init__(made, *given, **named)
            return
        for name, value in values.items():
            setattr(made, name, value)
        if hasattr(kind, "__post_init__"):
            made.__post_init__()

    return fill


def _bound(kind: Any, given: tuple[Any, ...], named: dict[str, Any]) -> dict[str, Any] | None:
    """Each field's value. None if the arguments do not fit."""
    values = dict(zip(kind.__match_args__, given, strict=False)) | named
    if len(values) < len(given) + len(named):
        return None
    for each in fields(kind):
        if each.name not in values:
            factory = each.default_factory
            values[each.name] = each.default if factory is MISSING else factory()
            if values[each.name] is MISSING:
                return None
    return values if len(values) == len(fields(kind)) else None


def _compiled_init(kind: type) -> Any:
    heir: Any = type(kind.__name__, (kind,), {"__doc__": kind.__doc__, "__slots__": ()})
    return dataclass(heir, repr=False, eq=False).__init__


def _shown(value: Any) -> str:
    parts = (f"{each.name}={getattr(value, each.name)!r}" for each in fields(value))
    return f"{type(value).__name__}({', '.join(parts)})"
