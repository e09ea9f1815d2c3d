"""A block as it stands in the text."""

from typing import Literal

from msgspec import Struct

BlockKind = Literal["fenced", "indented", "unfenced", "embedded", "too_deep"]


class Block(Struct, frozen=True):
    """Positions are indexes into the text's lines, from 0."""

    kind: BlockKind
    start: int
    """Where the block starts, its opening fence included."""
    first: int
    """Where `body` starts."""
    end: int
    """The first line after the block and its closing fence."""
    body: tuple[str, ...]
    info: str = ""
    lead: str = ""
    """Prose that shares a line with the opening fence."""
    runs_out: bool = False
    """Nothing closed the block before the text ended."""
    origins: tuple[int, ...] = ()
    """For a tool call's code, where each line of `body` stands. In JSON they share a line."""
    is_verbatim: bool = False
    """What carries it says what language it is, and passes it on unchanged."""
