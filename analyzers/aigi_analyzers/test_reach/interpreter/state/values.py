"""What a variable may hold while a test is followed. Constants stand for themselves."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple

Value = Any
Cells = dict[Any, Value]
Keywords = Mapping[str, Value]
CONSTANTS = (str, int, float, bool, type(None))
MOST_ITEMS = 256
_LONGEST_TEXT = 2_000
_LARGEST = 1 << 128


class Key(Enum):
    """Cells that no program can name."""

    ABSENT = auto()
    CONTENTS = auto()
    OPEN = auto()
    MARKS = auto()
    FACTORY = auto()
    RESULT = auto()
    EFFECT = auto()
    QUEUE = auto()
    SPEC = auto()
    OVERLOADS = auto()
    NAMESAKES = auto()
    FILLING = auto()
    OUTER = auto()


ABSENT = Key.ABSENT


@dataclass(frozen=True, slots=True)
class Unknown:
    kind: str = ""
    chance: float = 0.55
    """That it is true."""
    outline: str = ""
    """Of a text: its known parts, with `?` for the others."""


UNKNOWN, TEXT = Unknown(), Unknown("str", 0.8)
UNLIKELY_ERROR = Unknown("error", 0.08)


@dataclass(eq=False)
class Thing:
    """Whatever has an identity. All its state is in cells, which change only through `Run.put`."""

    cells: Cells = field(default_factory=dict, kw_only=True)


class Contents(NamedTuple):
    items: tuple[Value, ...]
    is_open: bool = False
    """There may be more items, or other ones."""


@dataclass(eq=False)
class Row(Thing):
    """A list or a tuple."""

    kind: str

    @property
    def contents(self) -> Contents:
        contents: Contents = self.cells[Key.CONTENTS]
        return contents


@dataclass(eq=False)
class Table(Thing):
    """A map or a set. Its cells are its entries."""

    kind: str = "map"
    is_object: bool = False
    originals: Cells = field(default_factory=dict)
    """The tuple that each compound key stands for."""

    def entries(self) -> list[tuple[Value, Value]]:
        return [
            (self.originals.get(key, key), value)
            for key, value in self.cells.items()
            if value is not ABSENT and type(key) is not Key
        ]


@dataclass(eq=False)
class Foreign(Thing):
    """Something of a library or of a file that was not given, known only by its name."""

    name: str
    is_result: bool = False
    arguments: Sequence[Value] = ()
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


@dataclass(eq=False)
class Class(Thing):
    name: str
    bases: Sequence[Value] = ()
    fields: Sequence[str] = ()
    line: list[Class] = field(default_factory=list)
    """Itself, then its ancestors."""
    foreign_bases: Sequence[Value] = ()


@dataclass(eq=False)
class Instance(Thing):
    of: Class


@dataclass(eq=False)
class Mock(Thing):
    pass


@dataclass(eq=False)
class Wrapped(Thing):
    """A getter, a setter, a static or class method, or a generator made into a scope."""

    kind: str
    inner: Value


@dataclass(eq=False)
class Bound(Thing):
    function: Value
    receiver: Value = ABSENT
    arguments: Sequence[Value] = ()
    keywords: Keywords = field(default_factory=dict)


@dataclass(eq=False)
class Method(Thing):
    """A built-in method."""

    owner: Value
    operation: str


@dataclass(eq=False)
class Native(Thing):
    """A built-in method that is already tied to its object."""

    follow: Callable[[Sequence[Value]], Value]


@dataclass(eq=False)
class Super(Thing):
    after: Class
    receiver: Value


def plain_class(name: str, cells: Cells | None = None) -> Class:
    made = Class(name, cells={} if cells is None else cells)
    made.line.append(made)
    return made


def contents_of(items: Iterable[Value], is_open: bool = False) -> Contents:
    kept = tuple(items)
    return Contents(kept[:MOST_ITEMS], is_open or len(kept) > MOST_ITEMS)


def row(items: Iterable[Value], kind: str = "list", is_open: bool = False) -> Row:
    return Row(kind, cells={Key.CONTENTS: contents_of(items, is_open)})


def constant(value: Value) -> Value:
    """The outcome of folding constants, or an unknown one where it has grown too large."""
    if isinstance(value, (list, tuple)):
        return row(value, "list" if isinstance(value, list) else "tuple")
    if isinstance(value, str) and len(value) > _LONGEST_TEXT:
        return TEXT
    if not isinstance(value, CONSTANTS) or (isinstance(value, int) and abs(value) > _LARGEST):
        return UNKNOWN
    return value


def likely(chance: float) -> Value:
    return True if chance >= 1 else False if chance <= 0 else Unknown("bool", chance)


def is_unknown(value: Value) -> bool:
    return isinstance(value, (Unknown, Foreign))


def is_code_point(value: Value) -> bool:
    return type(value) is int and 0 <= value <= sys.maxunicode
