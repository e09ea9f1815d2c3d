"""`itertools.groupby`, for items in any order."""

from collections.abc import Callable, Iterable
from typing import TypeVar

_T = TypeVar("_T")
_Key = TypeVar("_Key")


def grouped(items: Iterable[_T], key: Callable[[_T], _Key]) -> dict[_Key, list[_T]]:
    """The keys, and the items under each, stay in the order in which they came."""
    groups: dict[_Key, list[_T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups
