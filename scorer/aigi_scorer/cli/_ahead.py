"""An iterator that a thread keeps a bounded way ahead of its reader."""

from collections.abc import Iterator
from queue import Queue
from threading import Thread
from typing import Generic, TypeVar

_T = TypeVar("_T")


class Ahead(Generic[_T]):
    def __init__(self, items: Iterator[_T], most: int) -> None:
        self._ready: Queue[_T | BaseException] = Queue(most)
        # It may be waiting for input that never comes, and must not keep the process alive.
        Thread(target=self._fetch, args=(items,), daemon=True).start()

    def __iter__(self) -> Iterator[_T]:
        return self

    def __next__(self) -> _T:
        item = self._ready.get()
        if isinstance(item, BaseException):
            self._ready.put(item)
            raise item
        return item

    @property
    def has_more(self) -> bool:
        """Whether `next` would give an item without waiting."""
        with self._ready.mutex:
            return bool(self._ready.queue) and not isinstance(self._ready.queue[0], BaseException)

    def _fetch(self, items: Iterator[_T]) -> None:
        try:
            while True:
                self._ready.put(next(items))
        except BaseException as ending:
            self._ready.put(ending)
