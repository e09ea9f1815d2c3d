"""Take several sources through the same work, one step at a time.

The analyses and rules together are far more code than a processor's caches hold. Run on one
source after another, each starts cold, which costs a small source a quarter of its time.
"""

from collections import deque
from collections.abc import Generator, Iterable
from itertools import zip_longest
from typing import TypeVar

_T = TypeVar("_T")
Steps = Generator[None, None, _T]
"""Work that yields between its steps, so that other sources can catch up, and returns a result."""


def in_lockstep(runs: Iterable[Steps[None]]) -> None:
    deque(zip_longest(*runs), maxlen=0)
