"""What a variable may hold while a test is followed, and where it lives."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import Enum, auto
from operator import itemgetter
from types import MappingProxyType, NoneType
from typing import Final, NamedTuple, TypeAlias, TypeGuard

from msgspec import Struct, field

from aigi_analyzers.linking import Place
from aigi_analyzers.test_reach import instructions as ir

CONSTANTS: Final = (str, int, float, bool, NoneType)
"""They stand for themselves."""
MOST_ITEMS = 256
EVEN = 0.5
_LONGEST_TEXT = 2_000
_LARGEST = 1 << 128
# A value with this share of the weight is taken for the only one.
_DOMINANT = 0.8


class Absent(Enum):
    """No value at all: an unset cell, a missing member, or a call that is not understood."""

    ABSENT = auto()


class Key(Enum):
    """Cells that no program can name."""

    CONTENTS = auto()
    OPEN = auto()
    MARKS = auto()
    FACTORY = auto()
    RESULT = auto()
    EFFECT = auto()
    QUEUE = auto()
    SPEC = auto()
    OVERLOADS = auto()
    FILLING = auto()
    OUTER = auto()
    # An enumeration's own hash is written in Python, and these are the commonest keys.
    __hash__ = object.__hash__


class Unknown(Struct, frozen=True, gc=False):
    kind: str = ""
    chance: float = 0.55
    """That it is true."""
    pattern: str = ""
    """Of a text: its known parts, with `?` for the others."""


class Contents(NamedTuple):
    items: tuple[Value, ...]
    is_open: bool = False
    """There may be more items, or other ones."""


class Thing(Struct, eq=False, kw_only=True):
    """Whatever has an identity. What a test can change is in its cells, and is set by `Run.put`."""

    cells: Cells = field(default_factory=dict)

    def listed(self, key: Key) -> tuple[Value, ...]:
        held = self.cells.get(key)
        return held.items if isinstance(held, Contents) else ()


Value: TypeAlias = ir.Constant | Unknown | Thing | Contents | Absent
CellKey: TypeAlias = Value | Key | tuple[object, ...]
Cells: TypeAlias = dict[CellKey, Value]
Arguments: TypeAlias = Sequence[Value]
Keywords: TypeAlias = Mapping[str, Value]
Weighted: TypeAlias = list[tuple[float, Value]]
"""Values, each with its chance."""
OnYield: TypeAlias = Callable[[Value], None]
Hits: TypeAlias = dict[int, float]
"""The chance that each point of a unit ran. A point is a line, or `~n` for branch number n."""

ABSENT: Final = Absent.ABSENT
NO_KEYWORDS: Keywords = MappingProxyType({})
UNKNOWN, TEXT = Unknown(), Unknown("str", 0.8)
UNLIKELY_ERROR = Unknown("error", 0.08)
ANYTHING = Contents((), is_open=True)


class ListValue(Thing):
    """A list, a tuple or a queue."""

    kind: str

    @property
    def contents(self) -> Contents:
        contents = self.cells.get(Key.CONTENTS)
        return contents if type(contents) is Contents else ANYTHING


class MapValue(Thing):
    """A map or a set. Its cells are its entries."""

    kind: str = "map"
    is_object: bool = False
    originals: Cells = field(default_factory=dict)
    """The value that each compound key stands for."""

    @property
    def is_open(self) -> bool:
        return Key.OPEN in self.cells

    def entries(self) -> list[tuple[Value, Value]]:
        return [
            (self.originals.get(key, UNKNOWN) if isinstance(key, tuple) else key, value)
            for key, value in self.cells.items()
            if not isinstance(key, Key) and value is not ABSENT
        ]


class Foreign(Thing):
    """Something of a library or of a file that was not given, known only by its name."""

    name: str
    is_result: bool = False
    arguments: Arguments = ()
    """Those of the last call in its name."""
    keywords: Keywords = field(default_factory=dict)
    hooks: Sequence[Value] = ()
    """Of an inherited method: the methods of the subclass that it calls."""
    of: Class | None = None
    """The enumeration that it is a variant of."""
    is_plain: bool = False
    """It is known not to be a new object, whatever capitals its name has."""

    @property
    def last_name(self) -> str:
        """With no module before it, and no call after."""
        return self.name.removesuffix("()").rpartition(".")[2]

    @property
    def is_object(self) -> bool:
        """By convention a capital marks a class, and calling one gives an object."""
        is_called = not self.is_plain and self.name.endswith("()")
        return is_called and self.last_name.lstrip("_")[:1].isupper()


class Class(Thing):
    name: str
    bases: Sequence[Value] = ()
    fields: Sequence[str] = ()
    lineage: list[Class] = field(default_factory=list)
    """Itself, then its ancestors."""
    foreign_bases: Sequence[Value] = ()
    setters: Sequence[Value] = ()
    """The functions that give a new object's fields their first values."""

    def __post_init__(self) -> None:
        self.lineage.insert(0, self)


class Instance(Thing):
    of: Class


class Mock(Thing):
    pass


class Closure(Thing):
    name: str
    place: Place
    ir: ir.FunctionIR
    frame: Frame
    defaults: Sequence[Value] = ()
    owner: Class | None = None
    is_method: bool = False
    namesakes: Sequence[Closure] = ()
    """Those defined before it under its name: overloads, or the tests that one macro declares."""


class Generator(Thing):
    """A call whose body waits until something draws on it."""

    function: Closure
    receiver: Value
    arguments: Arguments
    keywords: Keywords


class Wrapped(Thing):
    """A getter, a setter, a static or class method, or a generator made into a scope."""

    kind: str
    inner: Value


class Bound(Thing):
    function: Value
    receiver: Value = ABSENT
    arguments: Arguments = ()
    keywords: Keywords = field(default_factory=dict)


class Method(Thing):
    """A built-in method."""

    owner: Value
    operation: str


class Native(Thing):
    """A built-in method that is already tied to its object."""

    follow: Callable[[Arguments], Value]


class Super(Thing):
    after: Class
    receiver: Value


class Visit(Struct, eq=False):
    """One call from a test into the code under test."""

    names: frozenset[str]
    """By which an assertion may refer to it."""
    signature: str
    """The function and its arguments. Visits that agree in this are one case."""
    hits: dict[Place, Hits] = field(default_factory=dict)
    depths: dict[Place, int] = field(default_factory=dict)


class File(Thing):
    """A file's top-level variables. It may have come in several blocks."""

    sources: list[int]
    is_started: bool = False
    spent: int = 0
    definitions: dict[int, dict[str, Value]] = field(default_factory=dict)
    """Each block's own functions and classes, since blocks may be rivals."""
    aliases: dict[str, str] = field(default_factory=dict)
    """Where files are linked by package: each imported name, and the dotted one behind it."""
    visits: list[Visit] = field(default_factory=list)
    outside: dict[Place, Hits] = field(default_factory=dict)


class Frame(Struct, eq=False):
    """The variables of one call, class body or top level."""

    file: File
    place: Place
    cells: Cells
    hits: Hits
    parent: Frame | None = None
    name: str = ""
    receiver: Value = ABSENT
    owner: Class | None = None
    """The class whose body, or whose method, this is."""
    is_class: bool = False
    is_script: bool = False
    depth: int = -1
    """Calls between the test's own call and this one. Negative in test code."""
    returns: Weighted = field(default_factory=list)
    jumps: list[tuple[float, str]] = field(default_factory=list)
    handling: Value = UNKNOWN
    """The error that a bare `raise` raises again."""
    function: Closure | None = None
    on_yield: OnYield | None = None
    deferred: list[ir.Instruction] = field(default_factory=list)

    def landed(self, since: int, kind: str) -> float:
        """Take the jumps of one kind that were made since, and give their weight."""
        if not (recent := self.jumps[since:]):
            return 0.0
        self.jumps[since:] = [each for each in recent if each[1] != kind]
        return sum(weight for weight, made in recent if made == kind)

    def outwards(self) -> Iterator[Frame]:
        frame: Frame | None = self
        while frame is not None:
            yield frame
            frame = frame.parent


def contents_of(items: Iterable[Value], is_open: bool = False) -> Contents:
    kept = tuple(items)
    return Contents(kept[:MOST_ITEMS], is_open or len(kept) > MOST_ITEMS)


def new_list(items: Iterable[Value], kind: str = "list", is_open: bool = False) -> ListValue:
    return ListValue(kind, cells={Key.CONTENTS: contents_of(items, is_open)})


def constant(value: object) -> Value:
    """The outcome of folding constants, or an unknown one where it has grown too large."""
    if isinstance(value, str):
        return TEXT if len(value) > _LONGEST_TEXT else value
    if isinstance(value, CONSTANTS):
        return UNKNOWN if isinstance(value, int) and abs(value) > _LARGEST else value
    if isinstance(value, (list, tuple)):
        return new_list(map(constant, value), "list" if isinstance(value, list) else "tuple")
    return UNKNOWN


def likely(chance: float) -> Value:
    return True if chance >= 1 else False if chance <= 0 else Unknown("bool", chance)


def is_unknown(value: Value) -> bool:
    return isinstance(value, (Unknown, Foreign))


def is_code_point(value: Value) -> TypeGuard[int]:
    return type(value) is int and 0 <= value <= sys.maxunicode


def first(values: Arguments, default: Value = None) -> Value:
    return values[0] if values else default


_KINDS: dict[type, str] = {
    Closure: "function", Bound: "function", Class: "class", Instance: "instance", Mock: "mock",
    **{each: each.__name__ for each in CONSTANTS},
}  # fmt: skip


def kind_of(value: Value) -> str:
    """Empty where it is not known."""
    if isinstance(value, (ListValue, MapValue, Unknown)):
        return value.kind
    return _KINDS.get(type(value), "")


def joined(weighted: Weighted) -> Value:
    """One value for a variable that several paths have set."""
    given = [each for each in weighted if each[1] is not ABSENT]
    if len(given) < 2:
        return given[0][1] if given else ABSENT if weighted else UNKNOWN
    given.sort(key=itemgetter(0), reverse=True)
    best, total = given[0][1], sum(map(itemgetter(0), given))
    if sum(weight for weight, value in given if _is_same(value, best)) >= _DOMINANT * total:
        return best
    values = [value for _, value in given]
    if isinstance(best, Contents):
        return Contents(max((e.items for e in values if isinstance(e, Contents)), key=len), True)
    # An object is worth more than honest ignorance: calls on it can still be followed.
    for value in values:
        if isinstance(value, Thing) and not is_unknown(value):
            return value
    if set(map(type, values)) == {bool}:
        return Unknown("bool", sum(weight for weight, value in given if value) / total)
    return TEXT if all(isinstance(each, str) or each == TEXT for each in values) else UNKNOWN


def _is_same(one: Value, other: Value) -> bool:
    if isinstance(one, Foreign) and isinstance(other, Foreign) and not one.is_result:
        # One name, imported from either of two places.
        return one.name.rpartition(".")[2] == other.name.rpartition(".")[2]
    return one is other or (type(one) is type(other) and type(one) in CONSTANTS and one == other)
