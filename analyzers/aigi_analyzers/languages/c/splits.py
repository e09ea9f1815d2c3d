"""Choose among arms of `#if` that each hold a piece of one statement, so that only one can stay.

Builds are numbered, and build 0 has the longest arms. Every arm is in some build, however the
conditionals nest.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from aigi_analyzers.languages.c.lexing import Edit


class Arm(NamedTuple):
    first_line: int
    last_line: int
    if_line: int


class Option(NamedTuple):
    arm: Arm
    start: int
    end: int
    inner: list["Split"]
    builds: int


class Split(NamedTuple):
    start: int
    options: list[Option]
    """The longest first."""
    builds: int


def builds_of(splits: Sequence[Split]) -> int:
    """Conditionals side by side share their builds."""
    return max((each.builds for each in splits), default=1)


def left_out(splits: Sequence[Split], build: int) -> Iterator[Edit]:
    for split in splits:
        kept, within = _choice(split, build)
        yield from ((each.start, each.end, "") for each in split.options if each is not kept)
        yield from left_out(kept.inner, within)


def first_read_in(splits: Sequence[Split], build: int) -> Iterator[Arm]:
    """The arms that no earlier build has."""
    for split in splits:
        kept, within = _choice(split, build)
        if within:
            yield from first_read_in(kept.inner, within)
        elif kept is not split.options[0]:
            yield kept.arm


def _choice(split: Split, build: int) -> tuple[Option, int]:
    """The arm that stays, and the build of what is within it."""
    for option in split.options:
        if build < option.builds:
            return option, build
        build -= option.builds
    return split.options[0], 0
