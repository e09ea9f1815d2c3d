"""What a unit accepts, and how it calls others."""

from typing import Literal, NamedTuple

INSTANCE = "()"
Use = Literal["awaited", "dropped", "tested", "read", "kept", "passed"]
"""What becomes of a call's result. `read` takes it apart, or computes with it."""


class Reference(NamedTuple):
    """A function, class or method by name: `Store().get` is `("Store", INSTANCE, "get")`."""

    module: str | None
    """As the import spells it. None for a name of the source itself, or of its answer."""
    path: tuple[str, ...]

    def then(self, *steps: str) -> "Reference":
        return Reference(self.module, self.path + steps)


class Signature(NamedTuple):
    positional: tuple[str, ...]
    """Without the receiver."""
    by_keyword: frozenset[str]
    required: tuple[str, ...]
    takes_rest: bool
    takes_other_keywords: bool
    is_async: bool
    is_abstract: bool
    gives_nothing: bool
    """It does its work, and ends without a result on every path."""

    def objection(self, count: int, keywords: tuple[str, ...] = ()) -> str | None:
        """Why a call with that many arguments and those keywords does not fit."""
        if count > len(self.positional) and not self.takes_rest:
            most = len(self.positional)
            return f"takes {most} positional argument{'s' * (most != 1)}, and is given {count}"
        filled = self.positional[:count]
        for name in keywords:
            if name not in self.by_keyword and not self.takes_other_keywords:
                return f"takes no argument `{name}`"
            if name in filled and name in self.by_keyword:
                return f"is given `{name}` twice"
        missing = next((n for n in self.required if n not in filled and n not in keywords), None)
        return missing and f"needs `{missing}`, and is not given it"


class Site(NamedTuple):
    """Enough of a statement to put a finding on it."""

    line: int
    order: int
    shape: int
    may_fail: bool = False
    """It stands where its error is caught."""


class CallSite(NamedTuple):
    target: Reference
    given: int | None
    """How many arguments go by position. None where they are spread."""
    keywords: tuple[str, ...]
    use: Use
    site: Site


class ClassContract(NamedTuple):
    name: str
    bases: tuple[Reference | None, ...]
    """None for one that cannot be named."""
    fields: frozenset[str]
    assigned: frozenset[str]
    """The members that its source sets, on any object."""
    is_decorated: bool
    enforces_abstract: bool
    is_open: bool
    """Its objects may have members that its text does not show."""

    def may_hold(self, name: str) -> bool:
        return name in self.fields or name in self.assigned


class Imported(NamedTuple):
    local: str
    target: Reference
    site: Site


class Linkage(NamedTuple):
    """What a file gives to, and takes from, the files that it sees without binding each name."""

    offers: frozenset[str] = frozenset()
    types: frozenset[str] = frozenset()
    """Those of the offers that are classes, which other files may add methods to."""
    keeps: frozenset[str] = frozenset()
    """Those that are only for a file which takes in this one's text."""
    uses: frozenset[str] = frozenset()
    """The names that it does not define, dotted through its imports."""


class UnitContract(NamedTuple):
    signature: Signature | None = None
    """None where a decorator, or a second definition, may have changed it."""
    site: Site | None = None
    """Where a method stands, if its class has a base."""
    calls: tuple[CallSite, ...] = ()
    imports: tuple[Imported, ...] = ()
    classes: tuple[ClassContract, ...] = ()
    """Like `exports`, only for top-level code."""
    exports: tuple[tuple[str, str], ...] | None = None
    """Each name that can be imported, with its local name. None if there may be others."""
    linkage: Linkage | None = None
    dropped: tuple[tuple[str, Site], ...] = ()
    """Calls to other files that stand alone, by their dotted names, where errors are results."""
    can_fail: bool = False
    """Its last result is an error."""
    gives: str = ""
    """The first type that it is declared to give."""
