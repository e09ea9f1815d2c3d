"""What a source defines and what its calls name, in terms that outlive its tree."""

from enum import IntEnum
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from aigi_analyzers.semantic.compact import Compact

CALLED = "()"
"""A step to what a call gives: `Store().get` is `("Store", CALLED, "get")`."""
DECLARED = "<>"
"""A step to any object that is declared to be of a class, which may be of a subclass."""
INHERITED = "^"
"""A step to an object as its class's bases see it: `super`."""
UNKNOWN = "?"
"""The first step, for a value that cannot be named."""
ResultUse = Literal["awaited", "dropped", "tested", "read", "kept", "passed"]
"""What becomes of a call's result. `read` takes it apart, or computes with it."""


class Certainty(IntEnum):
    GUESSED = 0
    """Nothing but a method's name points to it."""
    POSSIBLE = 1
    """It is one of several things that may be meant."""
    PRESUMED = 2
    """It holds unless the program belies an annotation, or replaces a member as it runs."""
    PROVEN = 3


class Reference(Compact, frozen=True):
    """What an expression stands for: a start, and the steps from there."""

    module: str | None
    """As the import spells it. With None, the first step is a name that the source sees."""
    path: tuple[str, ...] = ()
    certainty: Certainty = Certainty.PROVEN
    within: str = ""
    """The class that it stands in, in a language where members are used by their bare names."""

    @property
    def is_named(self) -> bool:
        return self.path[:1] != (UNKNOWN,)

    def then(self, *steps: str) -> "Reference":
        return Reference(self.module, self.path + steps, self.certainty, self.within)

    def at_most(self, certainty: Certainty) -> "Reference":
        return self if self.certainty <= certainty else replace(self, certainty=certainty)


NOTHING_KNOWN = Reference(None, (UNKNOWN,))


class Callee(Compact, frozen=True):
    """The target of a call site, as every summary records it."""

    target: Reference
    given: int | None = None
    """How many arguments go by position. None where that is not known."""
    keywords: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    """The declared types of the arguments, where they tell overloads apart. Any may be empty."""
    local: str = ""
    """The label of the function in the same source that its tree points to."""


class Site(NamedTuple):
    """Enough of a statement to put a finding on it."""

    line: int
    order: int
    shape: int


class Signature(Struct, frozen=True, array_like=True):
    """The parameters that a caller fills, which the receiver is not."""

    names: tuple[str, ...] = ()
    positional: int = 0
    """How many of the first names can be given by position."""
    by_keyword: frozenset[str] = frozenset()
    required: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    """Only in a language with overloads."""
    takes_rest: bool = False
    takes_other_keywords: bool = False
    takes_receiver: bool = False
    """A call through its class gives it the object as a first argument."""

    def objection(self, count: int, keywords: tuple[str, ...] = ()) -> str | None:
        """Why a call with that many arguments and those keywords does not fit."""
        if count > (most := self.positional) and not self.takes_rest:
            return f"takes {most} positional argument{'s' * (most != 1)}, and is given {count}"
        if count == most and len(self.names) == most and not keywords:
            return None
        filled = self.names[: min(count, most)]
        for name in keywords:
            if name not in self.by_keyword and not self.takes_other_keywords:
                return f"takes no argument `{name}`"
            if name in filled and name in self.by_keyword:
                return f"is given `{name}` twice"
        missing = next((n for n in self.required if n not in filled and n not in keywords), None)
        return missing and f"needs `{missing}`, and is not given it"


class FunctionSymbol(Struct, frozen=True, array_like=True):
    label: str = ""
    """Its qualified name, with `#` and a number if that name is not its alone. The ledger
    renumbers units, and may put a newer one of that name in its place."""
    signature: Signature = Signature()
    gives: Reference | None = None
    """What a call of it gives."""
    holds: Reference | None = None
    """What reading it gives, if it is a property."""


def unlabelled(label: str) -> str:
    """The name in a label. A private name may start with `#` itself."""
    name, _, number = label.rpartition("#")
    return name if number.isdecimal() else label


class ClassSymbol(Struct, frozen=True, array_like=True):
    """A class, one part of a class, or an object that is written out with its methods."""

    name: str
    """Qualified."""
    bases: tuple[tuple[str, Reference], ...] = ()
    """Each with the last name that it is written with."""
    fields: tuple[tuple[str, Reference], ...] = ()
    is_open: bool = False
    """Its objects may have members that its text does not show."""
    is_abstract: bool = False
    is_decorated: bool = False
    enforces_abstract: bool = False


class Linkage(Struct, frozen=True, array_like=True):
    """What a file gives to, and takes from, the files that it sees without binding each name."""

    offers: frozenset[str] = frozenset()
    types: frozenset[str] = frozenset()
    """Those of the offers that are classes, which other files may add methods to."""
    keeps: frozenset[str] = frozenset()
    """Those that are only for a file which takes in this one's text."""
    uses: frozenset[str] = frozenset()
    """The names that it does not define, dotted through its imports."""


class FileSymbols(Struct, frozen=True, array_like=True):
    """Its functions are not here: each unit has its own `FunctionSymbol`."""

    imports: tuple[tuple[str, Reference], ...] = ()
    variables: tuple[tuple[str, Reference], ...] = ()
    """Those of the top level, each with what it holds."""
    classes: tuple[ClassSymbol, ...] = ()
    exports: tuple[tuple[str, Reference], ...] = ()
    """Where the language lists them. The empty name stands for the module as a whole."""
    passes_on: tuple[str, ...] = ()
    """The modules that it takes every name from."""
    is_open: bool = True
    """It may export names that it does not spell out."""
    is_own_default: bool = False
    """An import of its default gets the whole module."""
    assigned: frozenset[str] = frozenset()
    """The members that it sets, on any object."""
    linkage: Linkage = Linkage()
