"""How data passes through a unit, in terms that other units can be linked to."""

from typing import Literal, NamedTuple

from msgspec import Struct

from aigi_analyzers.knowledge.tables.security import Act, SinkKind
from aigi_analyzers.semantic.compact import Compact
from aigi_analyzers.semantic.symbols import Callee

Root = Literal[
    "remote", "keyboard", "request", "setting", "random", "unknown", "caller", "demonstration",
    "parameter", "result", "variable", "field",
]  # fmt: skip
"""The last four stand for whatever the linked program gives them. A parameter that nothing gives a
value becomes a `caller`, or a `demonstration` where only top-level code passes it constants."""
Origin = tuple[Root, str, int, int]
TraceStep = tuple[int, int, str]
"""A step on a value's way: a unit's key, a line, and what happens there."""
ValidatorCall = tuple[int, int, int, bool]
"""A call that may have checked a value: its unit's key, its number, the argument's position, and
whether it is known to have returned true, or only to have returned."""


class TaintLabel(Compact, frozen=True):
    """One origin of a value, and what has been done to that part since."""

    root: Root
    name: str = ""
    unit: int = 0
    """The key of the unit whose parameter, call or variable it is."""
    number: int = 0
    path: tuple[str, ...] = ()
    """The keys that were read from the root."""
    under: tuple[str, ...] = ()
    """The keys that it is now stored under, outermost first."""
    cleared: frozenset[str] = frozenset()
    """The kinds of sink that it can no longer harm, and checks that are half done."""
    is_spliced: bool = False
    before: str = ""
    after: str = ""
    """The text on either side, once it is joined into a string."""
    is_unsure: bool = False
    """It went through a call that nothing is known of."""
    is_possible: bool = False
    """It came by a call that may as well run some other function."""
    secret: str = ""
    """The name that shows it to be a credential."""
    schema: str = ""
    validators: tuple[ValidatorCall, ...] = ()
    trace: tuple[TraceStep, ...] = ()
    calls: int = 0
    """How many functions it was passed to. The trace of a long way shows only some."""
    forks: int = 0
    """How many of those have a branch."""

    @property
    def origin(self) -> Origin:
        return self.root, self.name, self.unit, self.number


Labels = tuple[TaintLabel, ...]
HOLE = "\0\1"
"""Stands in a text for a part that is not fixed. A variable's name may be between the two."""


class Value(Struct, frozen=True, gc=False, array_like=True):
    labels: Labels = ()
    text: str = HOLE


class Invocation(Compact, frozen=True):
    """A call that may be to the program's own code."""

    callee: Callee
    name: str
    """The last one that it is written with."""
    line: int
    arguments: tuple[Labels, ...]
    keywords: tuple[tuple[str, Labels], ...]
    receiver: Labels
    is_literal: bool
    """Every argument is written out, as in a demonstration."""
    spread: int | None = None
    """The position of the first argument that stands for several."""


class SinkUse(Struct, frozen=True, array_like=True):
    """A value at a place where it can do harm."""

    kind: SinkKind
    labels: Labels
    sink: str
    line: int
    site: int
    shape: int
    form: Literal["sure", "vague", "draft"]
    """A draft is the text of a query where it is built, which may never be seen to run."""
    keys: str = ""
    """Those of an object of options that count, split by spaces."""
    callee: Callee | None = None
    """The tables go by its name, so it may yet be a function of the program's own."""
    act: Act | None = None


class Formal(Struct, frozen=True, gc=False, array_like=True):
    name: str
    is_harmless: bool
    """Its declared type carries no attack. Nothing enforces that."""
    is_rest: bool = False


class Route(NamedTuple):
    router: str
    method: str
    path: str
    guards: frozenset[str]
    line: int
    site: int
    shape: int


HANDLER = "handler "
"""Before a function's name, the schema of the routes that name it as their handler."""
VIEW = ":"
"""Between the names of a view and of its parameter, the schema of that part of its path. It
holds what the path clears, in place of fields."""
EVERY_REQUEST = "every request"
"""The schema of middleware that takes operators out of all requests."""
IS_CHECKED = "!"
"""Among the fields of a handler's schema: the route has one."""


def textual(field: str) -> str:
    """Among a schema's fields, one that must be a string."""
    return f"'{field}"


def reached_as(mark: str) -> str:
    """Among the fields of a handler's schema, a mark of who can use its route."""
    return f"@{mark}"


def unread(field: str) -> str:
    """Among a schema's fields, one whose check was not understood."""
    return f"?{field}"


class TaintSummary(Struct, frozen=True):
    key: int = 0
    """Tells it from the source's other units, however those are renumbered."""
    parameters: tuple[Formal, ...] = ()
    calls: tuple[Invocation, ...] = ()
    uses: tuple[SinkUse, ...] = ()
    returns: Labels = ()
    stores: tuple[tuple[str, Value], ...] = ()
    """Top-level variables by name, and fields as `Class.name`."""
    when_true: tuple[tuple[int, TaintLabel], ...] = ()
    """Parameters, by number, as they stand whenever the unit returns something true."""
    when_done: tuple[tuple[int, TaintLabel], ...] = ()
    schemas: tuple[tuple[str, frozenset[str]], ...] = ()
    """The fields that each schema makes harmless. `*` is the value itself."""
    routes: tuple[Route, ...] = ()
    judges: tuple[tuple[str, str], ...] = ()
    """The fields that it is the validator of, each after its schema."""
    tested: frozenset[int] = frozenset()
    """The parameters, by number, that its conditions look into."""
    asks_others: bool = False
    """Its way or its answer depends on a call, so it may check more than was understood."""
