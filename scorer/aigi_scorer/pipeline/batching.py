"""Divide files among processes so that all end together, and the engines start seldom."""

import heapq
import math
from collections.abc import Container, Iterator, Mapping

# In characters. A smaller batch is not worth a start of the engines, and a larger one costs memory.
_SMALLEST, _LARGEST = 25_000, 1_000_000


def batches_of(sizes: Mapping[int, int], jobs: int, for_engines: Container[int]) -> list[list[int]]:
    """The files' numbers, in the order that their batches should be started."""
    if sum(sizes.values()) < 2 * _SMALLEST:
        return [list(sizes)] if sizes else []
    checked = {number: size for number, size in sizes.items() if number in for_engines}
    others = {number: size for number, size in sizes.items() if number not in for_engines}
    return [*_even(checked, jobs), *_dwindling(others, jobs)]


def _even(sizes: Mapping[int, int], jobs: int) -> list[list[int]]:
    """More and smaller batches cost ty more than they even out."""
    total = sum(sizes.values())
    rounds = math.ceil(total / (jobs * _LARGEST))
    count = max(1, min(jobs * rounds, total // _SMALLEST))
    batches: list[list[int]] = [[] for _ in range(count)]
    loads = [(0, index) for index in range(count)]
    for number in sorted(sizes, key=lambda each: -sizes[each]):
        load, lightest = loads[0]
        batches[lightest].append(number)
        heapq.heapreplace(loads, (load + sizes[number], lightest))
    return [each for each in batches if each]


def _dwindling(sizes: Mapping[int, int], jobs: int) -> Iterator[list[int]]:
    """Whichever process is free takes the next, so the last and smallest even out the rest."""
    waiting, left = sorted(sizes, key=sizes.__getitem__), sum(sizes.values())
    while waiting:
        batch = []
        until = left - min(_LARGEST, max(_SMALLEST, left // (2 * jobs)))
        while waiting and left > until:
            batch.append(number := waiting.pop())
            left -= sizes[number]
        yield batch
