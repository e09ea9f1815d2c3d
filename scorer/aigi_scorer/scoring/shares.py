"""Divide files among processes so that all end together, and the engines start seldom."""

from collections.abc import Mapping

# In characters. A smaller share is not worth a start of the engines, and a larger one costs memory.
SMALLEST, _LARGEST = 25_000, 1_000_000
_SMALLEST_WITH_MORE_TO_COME = 250_000
# What one round takes of the work that is left. The next evens out what this one misjudged.
_ROUND = 0.8


def shares_of(sizes: Mapping[int, int], jobs: int) -> list[list[int]]:
    """The files' numbers, in the order in which idle processes should take them."""
    shares: list[list[int]] = []
    left = sum(sizes.values())
    aim = room = 0.0
    for number in sorted(sizes, key=lambda each: -sizes[each]):
        if not shares or (room <= 0 and left >= SMALLEST // 2):
            aim = aim if len(shares) % jobs else _aim(left / jobs, jobs)
            shares.append([])
            room = aim
        shares[-1].append(number)
        room -= sizes[number]
        left -= sizes[number]
    return shares


def _aim(even: float, jobs: int) -> float:
    is_last = jobs == 1 or even < _SMALLEST_WITH_MORE_TO_COME
    return min(max(even if is_last else even * _ROUND, SMALLEST), _LARGEST)
