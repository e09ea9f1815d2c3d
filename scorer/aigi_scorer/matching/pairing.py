"""Pair old things with new ones, one to one, on the strongest evidence first."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from itertools import islice
from typing import Generic, TypeVar

_T = TypeVar("_T")
Key = Callable[[_T], Hashable]
# Or thousands of alike things would take quadratic time.
_MOST_TRIED = 50


class Pairing(Generic[_T]):
    """Each step pairs only what the earlier ones have left free."""

    def __init__(self, olds: Sequence[_T], news: Sequence[_T]) -> None:
        self._olds, self._news = olds, news
        self.pairs: dict[int, int] = {}
        """From an index among the old to one among the new."""
        self._taken: set[int] = set()

    def by_key(
        self,
        key: Key[_T],
        new_key: Key[_T] | None = None,
        agree: Callable[[_T, _T], bool] = lambda old, new: True,
    ) -> None:
        """Those with equal keys, in order. A false key pairs nothing."""
        free: dict[Hashable, list[int]] = {}
        for number, new in reversed(self._free_news()):
            free.setdefault((new_key or key)(new), []).append(number)
        for number, old in self._free_olds():
            alike = free.get(wanted, []) if (wanted := key(old)) else []
            for position in islice(reversed(range(len(alike))), _MOST_TRIED):
                if agree(old, self._news[alike[position]]):
                    self._join(number, alike.pop(position))
                    break

    def by_overlap(
        self,
        parts: Callable[[_T], Collection[Hashable]],
        new_parts: Callable[[_T], Collection[Hashable]] | None = None,
        *,
        is_enough: Callable[[int, _T, _T], bool],
    ) -> None:
        """Each with the one that shares most of its parts, if it shares enough."""
        holders: dict[Hashable, list[int]] = {}
        for number, new in self._free_news():
            for part in (new_parts or parts)(new):
                holders.setdefault(part, []).append(number)
        for number, old in self._free_olds():
            sharing = (each for part in parts(old) for each in holders.get(part, ()))
            votes = Counter(each for each in sharing if each not in self._taken)
            best = min(votes, key=lambda each: (-votes[each], each), default=None)
            if best is not None and is_enough(votes[best], old, self._news[best]):
                self._join(number, best)

    def _join(self, old: int, new: int) -> None:
        self.pairs[old] = new
        self._taken.add(new)

    def _free_olds(self) -> list[tuple[int, _T]]:
        return [(n, each) for n, each in enumerate(self._olds) if n not in self.pairs]

    def _free_news(self) -> list[tuple[int, _T]]:
        return [(n, each) for n, each in enumerate(self._news) if n not in self._taken]


def strongest(candidates: Iterable[tuple[int, _T, _T]]) -> dict[_T, _T]:
    """Where no key will do: each candidate is a strength, an old thing and a new one."""
    pairs: dict[_T, _T] = {}
    taken: set[_T] = set()
    for _, old, new in sorted(candidates, key=lambda each: -each[0]):
        if old not in pairs and new not in taken:
            pairs[old] = new
            taken.add(new)
    return pairs


def known_as(name: str | None, known: Collection[str]) -> str | None:
    """`app.py` and `src/app.py` are one file, unless several could be meant."""
    if name is None or name in known:
        return name
    alike = [each for each in known if each.endswith(f"/{name}") or name.endswith(f"/{each}")]
    return alike[0] if len(alike) == 1 else name
