"""Divide files among processes so that all end together, and the engines start seldom."""

import heapq
import math
from collections.abc import Mapping

# In characters. A smaller share is not worth a start of the engines, and a larger one costs memory.
_SMALLEST, _LARGEST = 25_000, 1_000_000


def shares_of(sizes: Mapping[int, int], jobs: int) -> list[list[int]]:
    """The files' numbers, in even shares. More and smaller ones cost ty more than they even out."""
    total = sum(sizes.values())
    rounds = math.ceil(total / (jobs * _LARGEST))
    count = max(1, min(jobs * rounds, total // _SMALLEST))
    shares: list[list[int]] = [[] for _ in range(count)]
    loads = [(0, index) for index in range(count)]
    for number in sorted(sizes, key=lambda each: -sizes[each]):
        load, lightest = loads[0]
        shares[lightest].append(number)
        heapq.heapreplace(loads, (load + sizes[number], lightest))
    return [each for each in shares if each]
