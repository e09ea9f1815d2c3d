"""Cycles and reachability in a graph, for recursion and for imports."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import TypeVar

_T = TypeVar("_T", bound=Hashable)


def reachable(starts: Iterable[_T], onward: Callable[[_T], Iterable[_T]]) -> Iterator[_T]:
    """The starts and all that they lead to, the nearest first. It goes no further than is read."""
    found = list(starts)
    seen = set(found)
    for node in found:
        yield node
        found += (fresh := set(onward(node)) - seen)
        seen |= fresh


def first_reached(
    starts: Iterable[_T], onward: Callable[[_T], Iterable[_T]], most: int
) -> list[_T]:
    """As `reachable`, but only so many, in the order that `onward` gives them."""
    found = list(starts)
    for node in found:
        found += [each for each in onward(node) if each not in found][: most - len(found)]
    return found


def cycles_in(edges: Mapping[_T, Iterable[_T]]) -> list[list[_T]]:
    """The groups whose members all reach each other (Kosaraju's method, with no recursion)."""
    incoming: dict[_T, list[_T]] = {}
    for node, targets in edges.items():
        for target in targets:
            incoming.setdefault(target, []).append(node)
    groups, placed = [], set()
    for start in reversed(_finishing_order(edges)):
        if start in placed:
            continue
        placed.add(start)
        group = [start]
        for member in group:
            for source in incoming.get(member, ()):
                if source not in placed:
                    placed.add(source)
                    group.append(source)
        if len(group) > 1 or start in incoming.get(start, ()):
            groups.append(group)
    return groups


def _finishing_order(edges: Mapping[_T, Iterable[_T]]) -> list[_T]:
    finished, seen = [], set()
    for start in edges:
        if start in seen:
            continue
        seen.add(start)
        path = [(start, iter(edges[start]))]
        while path:
            for target in path[-1][1]:
                if target not in seen:
                    seen.add(target)
                    path.append((target, iter(edges.get(target, ()))))
                    break
            else:
                finished.append(path.pop()[0])
    return finished
