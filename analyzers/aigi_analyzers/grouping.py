"""Values gathered by their keys."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import TypeVar

_K = TypeVar("_K", bound=Hashable)
_V = TypeVar("_V")


def grouped(pairs: Iterable[tuple[_K, _V]]) -> defaultdict[_K, list[_V]]:
    """Keys and values keep the order in which they come."""
    found = defaultdict(list)
    for key, value in pairs:
        found[key].append(value)
    return found
