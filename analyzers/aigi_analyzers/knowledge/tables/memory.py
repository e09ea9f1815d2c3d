"""Memory that the program manages itself: what writes to it unchecked, and what frees it."""

from collections.abc import Mapping

from msgspec import Struct, field

from aigi_analyzers.knowledge.patterns import NOTHING, Patterns


class Memory(Struct, frozen=True, kw_only=True):
    """The front end supplies the rest, as keywords of a call.

    Under `fills` stands the assignment by which a call writes to its argument. Under `by` stands
    how an object is made, where no function makes it: `new`, or `stack` for a local array.
    """

    copies: Patterns = NOTHING
    """They write text to their first argument, however long it is."""
    line_reads: Patterns = NOTHING
    """They read input into a buffer, and cannot be told its size."""
    lengths: Mapping[int, Patterns] = field(default_factory=dict)
    """Calls by the position of the number of bytes that they write."""
    measures: Patterns = NOTHING
    """They give the length of the text in their arguments."""
    finders: Patterns = NOTHING
    """They give a part of the text in their first argument."""
    formats: Mapping[int, Patterns] = field(default_factory=dict)
    """Calls by the position of a format that says how many more arguments they take."""
    byte_allocators: Patterns = NOTHING
    released_by: Mapping[str, str] = field(default_factory=dict)
    """What makes a block or a handle, and the call that must release it."""
    borrowers: Patterns = NOTHING
    """They use what a pointer points to, and keep nothing of it."""
    entry: str = ""
    """The function that is given the command line, and whose end releases everything."""
