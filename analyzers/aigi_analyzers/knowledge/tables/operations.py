"""What library calls do to collections and numbers. Their cost follows from that."""

from collections.abc import Mapping
from functools import cached_property
from typing import Literal, NamedTuple

from msgspec import Struct, field

DataType = Literal["number", "text", "list", "set", "map", "queue", "heap", "stream"]
Action = Literal[
    "read",  # takes text from standard input
    "scan",  # takes characters or bytes from it
    "length",
    "number",  # gives a number as large as its argument
    "small",  # gives a value from a fixed range
    "root",
    "logarithm",
    "power",
    "euclid",  # takes a step for each digit of its arguments
    "divide",  # gives a quotient and a remainder
    "factorial",  # multiplies as many numbers as its argument says
    "digits",  # writes a value as text
    "least",
    "most",
    "range",
    "allocate",  # makes as many slots as its argument says
    "repeat",
    "view",  # gives the same items, and does no work yet
    "pairs",  # a view whose items are small groups
    "apply",  # a view through the function that comes first
    "copy",
    "slice",
    "window",  # a slice, by its start and its length
    "join",
    "pass",  # goes over every item
    "fill",
    "search",  # goes over every item, unless they are hashed
    "sort",
    "bisect",
    "lookup",
    "has",  # looks up a key, or goes over what is known to be a sequence
    "put",
    "add",
    "extend",
    "insert",  # adds, and moves the later items
    "take",
    "remove",  # searches, then takes
    "shift",  # takes, and moves the later items
    "push",  # adds to a heap
    "pull",  # takes from a heap
    "orderings",
    "choices",
    "product",
]


class Operation(NamedTuple):
    action: Action
    gives: DataType | None = None
    """None for the kind that it was given."""


def named(action: Action, names: str, gives: DataType | None = None) -> dict[str, Operation]:
    return dict.fromkeys(names.split(), Operation(action, gives))


def members(owners: str, names: str) -> str:
    """Each of some names, on each of some classes."""
    return " ".join(f"{owner}.{name}" for owner in owners.split() for name in names.split())


class Operations(Struct, frozen=True, kw_only=True, dict=True):
    functions: Mapping[str, Operation] = field(default_factory=dict)
    """By resolved name. They work on their first argument."""
    methods: Mapping[str, Operation] = field(default_factory=dict)
    """By bare name. They work on their receiver. `add/2` is `add` with two arguments."""
    filters: Mapping[str, Operation] = field(default_factory=dict)
    """Programs that work on the keyword `stdin`, or else on the file that they are given last."""
    lengths: frozenset[str] = frozenset()
    """Properties that give a collection's size."""
    alphabets: frozenset[str] = frozenset()
    """Library constants of fixed length."""
    inputs: frozenset[str] = frozenset()
    """Standard input, as something to loop over."""
    folds: frozenset[str] = frozenset()
    """Methods whose callback is given the result so far, and then the item."""
    annotations: Mapping[str, DataType] = field(default_factory=dict)
    ordered: frozenset[str] = frozenset()
    """Types that keep their keys in a tree, so that each access takes log n steps."""
    entries: frozenset[str] = frozenset()
    """The functions at which a program or a thread starts."""
    lazy: frozenset[str] = frozenset()
    """Methods that hand each item on as it is asked for, and so hold none."""
    reflections: frozenset[str] = frozenset()
    """Functions, and objects of functions, that list or fetch an object's own members."""
    bit_writers: frozenset[str] = frozenset()
    """Functions that write a number out in binary, by their last names."""
    slices_are_views: bool = False
    """A slice shares its items with the whole, and so costs nothing to make."""

    @cached_property
    def by_last_name(self) -> dict[str, str]:
        return {each.rpartition(".")[2]: each for each in reversed(list(self.functions))}
