"""What a unit does that is a fault only in the way that some caller uses it."""

from typing import Literal, NamedTuple

from msgspec import Struct

from aigi_analyzers.semantic.compact import Compact
from aigi_analyzers.semantic.symbols import Callee, Site

Wait = Literal["", "query", "request"]


class Search(NamedTuple):
    """A search of one parameter for others, by their positions."""

    items: int
    is_sure: bool
    """It is slow whatever the collection is."""
    keys: tuple[int, ...]
    """Empty where it is not known which of them the key is made of."""


class Passed(Compact, frozen=True):
    parameter: int | None
    """The position of the caller's own parameter that this argument is."""
    is_list: bool
    varies: bool = False
    steady: str = ""
    """How it is written, if it is long and the same in every round of the loop around the call."""


class Exposure(NamedTuple):
    """What makes a call a fault, if its callee searches or waits."""

    is_repeated: bool
    """A loop makes the call on one receiver, with an argument that changes."""
    is_per_item: bool
    """A loop waits for the call once for each item."""
    must_not_block: bool
    site: Site
    written: str
    can_be_batched: bool
    has_other_tasks: bool
    is_per_row: bool
    is_served: bool


class CallSite(Compact, frozen=True):
    """A call through which a callee's effects become the caller's, or its fault."""

    callee: Callee
    arguments: tuple[Passed, ...]
    """Empty where none is a list or a parameter, and no loop repeats the call."""
    is_unconditional: bool
    """Every run of the caller makes the call."""
    exposure: Exposure | None


class Series(Struct, frozen=True, array_like=True):
    """Two awaits in a row, which are a fault if the program's own functions in them only read."""

    callees: tuple[Callee, ...]
    site: Site
    written: str


class EffectSummary(Compact, frozen=True):
    searches: frozenset[Search] = frozenset()
    searches_shared: str = ""
    """A list from outside in which it looks for one of its parameters."""
    searches_often: tuple[tuple[int, Site, str], ...] = ()
    """The parameters of unknown type that it searches in a loop: number, place and name."""
    waits_for: Wait = ""
    blocks_on: str = ""
    only_reads: bool = False
    """It makes round trips that only ask, and changes nothing."""
    series: tuple[Series, ...] = ()
    call_sites: tuple[CallSite, ...] = ()
    is_thin: bool = False
    """It is a few statements around one round trip, so a form for many items is easy to write."""
    stalls: bool = False
    """What it blocks on is slow."""

    @property
    def is_costly(self) -> bool:
        """Whether it searches or waits on behalf of its callers."""
        return bool(self.searches or self.searches_shared or self.waits_for or self.blocks_on)


NO_EFFECTS = EffectSummary()
