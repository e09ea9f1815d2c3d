"""Code as lines that remember where they came from."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Line(NamedTuple):
    text: str
    origin: int
    """Its line in the user's file. A line that we add takes that of its neighbour."""
    elided: bool = False
    """A mark for left-out code stood here."""

    def with_text(self, text: str) -> "Line":
        return self._replace(text=text)


class Hunk(NamedTuple):
    """One change of an edit."""

    old: list[Line]
    new: list[Line]


class Edit(NamedTuple):
    hunks: list[Hunk]
    name: str | None


class Setting(NamedTuple):
    """What is known of a fragment from outside it."""

    language: str
    old: Sequence[Line] = ()
    """The text that it replaces, if it is the new side of an edit."""
    runs_out: bool = False
    """The answer ended inside the block, so its end was not the author's choice."""


def numbered(texts: Iterable[str], first: int) -> list[Line]:
    return [Line(text, origin) for origin, text in enumerate(texts, first)]


def joined(lines: Iterable[Line]) -> str:
    return "".join(line.text + "\n" for line in lines)


def wrapped(lines: Sequence[Line], before: str, after: str) -> list[Line]:
    """Add a line before, after, or both."""
    head = [Line(before, lines[0].origin)] if before else []
    tail = [Line(after, lines[-1].origin)] if after else []
    return [*head, *lines, *tail]
