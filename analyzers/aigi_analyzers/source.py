"""The input of an analysis, and the limits that it must stay within."""

from typing import Literal

from msgspec import Struct

Form = Literal["whole", "fragment", "edit"]

# A name that a mender may add so that a fragment parses. Front ends look through it: a function,
# class or variable called so is not the author's and is never listed or charged.
SCAFFOLD = "__fragment__"
BLOCK_PREFIX = "block-"
"""Starts the file name that a block with none is given among a project's files."""


class Source(Struct, frozen=True):
    """Code in one language. Lines end in LF and count from 1."""

    text: str
    language: str
    name: str | None = None
    """The file's path, where known. Imports resolve against it."""
    form: Form = "whole"
    truncated: bool = False
    """The text is known to stop short of its end."""
    elisions: tuple[int, ...] = ()
    """Lines where a mark for left-out code stood before the text was mended."""
    context: str | None = None
    """Sources that share a context are excerpts of one document, and see each other's names."""
    in_detail: bool = True
    """Otherwise the figures that no finding or score rests on are not worked out."""
    may_be_rewritten: bool = False
    """A template engine or a shell may change the text before anything parses it."""


class Limits(Struct, frozen=True):
    """Bounds on work. They count structure, never seconds, so results repeat."""

    file_bytes: int = 2_000_000
    nesting_depth: int = 90
    expression_length: int = 900
    blocks_per_file: int = 5_000


class LimitError(Exception):
    """The input is past one of the `Limits`."""

    def __init__(self, limit: str, limits: Limits) -> None:
        super().__init__(f"over the limit {limit} = {getattr(limits, limit)}")


class Sanitiser(Struct, frozen=True):
    """A function that a project vouches for: for some rules, or with none listed for all."""

    name: str
    rules: tuple[str, ...] = ()
