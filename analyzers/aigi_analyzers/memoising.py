"""The results of one object's method, kept for as long as that object."""

from collections.abc import Callable
from typing import Generic, TypeVar, TypeVarTuple

_Given = TypeVarTuple("_Given")
_T = TypeVar("_T")


class Memoised(Generic[*_Given, _T]):
    """As `functools.cache`, but cheap to make and to collect. Linking a program makes thirty."""

    __slots__ = ("_function", "_results")

    def __init__(self, function: Callable[[*_Given], _T]) -> None:
        self._function = function
        self._results: dict[tuple[*_Given], _T] = {}

    def __call__(self, *given: *_Given) -> _T:
        if given not in self._results:
            self._results[given] = self._function(*given)
        return self._results[given]
