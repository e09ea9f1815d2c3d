"""Passages that stand in more than one place."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from aigi_analyzers.linking import Member, Place
from aigi_analyzers.linking.roles import Roles
from aigi_analyzers.results import Passage


class Copy(Struct, frozen=True):
    place: Place
    passage: Passage
    """Its start, but with the length and the last line of the whole copy."""
    original: int
    original_line: int


def copies_in(members: Sequence[Member], roles: Roles) -> Iterator[Copy]:
    """Every copy after the first. Overlapping passages make one copy."""
    first_seen: dict[int, tuple[int, Passage]] = {}
    for index, member in enumerate(members):
        yield from _merged(_repeats(index, _passages(index, member, roles), first_seen))


def _passages(index: int, member: Member, roles: Roles) -> list[tuple[int, int, Passage]]:
    """Those of production code in the order of the text, each after its start and its unit."""
    return sorted(
        (passage.first_node, number, passage)
        for number, unit in enumerate(member.facts.units)
        if (index, number) not in roles.test_units
        for passage in unit.passages
    )


def _repeats(
    index: int, passages: list[tuple[int, int, Passage]], first_seen: dict[int, tuple[int, Passage]]
) -> Iterator[Copy]:
    for start, number, passage in passages:
        home, first = first_seen.setdefault(passage.shape, (index, passage))
        if home != index or start >= first.first_node + first.nodes:
            yield Copy((index, number), passage, home, first.line)


def _merged(copies: Iterator[Copy]) -> Iterator[Copy]:
    if (current := next(copies, None)) is None:
        return
    for each in copies:
        if each.passage.first_node <= current.passage.first_node + current.passage.nodes:
            current = _extended(current, each.passage)
        else:
            yield current
            current = each
    yield current


def _extended(copy: Copy, more: Passage) -> Copy:
    start = copy.passage
    nodes = max(start.nodes, more.first_node + more.nodes - start.first_node)
    end_line = max(start.end_line, more.end_line)
    has_logic = start.has_logic or more.has_logic
    whole = Passage(start.shape, start.line, end_line, start.first_node, nodes, has_logic)
    return Copy(copy.place, whole, copy.original, copy.original_line)
