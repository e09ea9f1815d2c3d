"""What is kept of a unit for following tests, and what they are found to run of it."""

from enum import IntEnum
from functools import lru_cache
from zlib import crc32

from msgspec import Struct, msgpack
from msgspec.structs import replace

from aigi_analyzers.test_reach import instructions as ir


class UnitPaths(Struct, frozen=True, array_like=True):
    """A `FunctionIR` as bytes: all are cached and sent between processes, and few are read."""

    key: int = -1
    """What its defining instruction calls it. Unlike an index, it outlives a revision."""
    encoded: bytes = msgpack.encode(ir.FunctionIR())
    digest: int = 0
    """Of top-level code: a hash of its whole source, less the comments."""

    @property
    def ir(self) -> ir.FunctionIR:
        return _decoded(self.encoded)

    def declarations(self) -> "UnitPaths":
        """With only the statements that define or import something."""
        kept = [each for each in self.ir.body if _declares(each[1])]
        return replace(self, encoded=msgpack.encode(replace(self.ir, body=kept)))


class UnitReach(Struct, frozen=True):
    lines: frozenset[int] = frozenset()
    branches: frozenset[int] = frozenset()
    """Indexes into those of the unit's `FunctionIR`."""
    credit: float = 0.0
    """The share of the unit that is taken as checked."""


@lru_cache(maxsize=4096)
def _decoded(encoded: bytes) -> ir.FunctionIR:
    return msgpack.decode(encoded, type=ir.FunctionIR)


def _declares(statement: ir.Instruction) -> bool:
    made = statement.value if isinstance(statement, ir.Assign) else statement
    return isinstance(made, (ir.Define, ir.Function, ir.Import))


class Strength(IntEnum):
    """How few outcomes an assertion accepts."""

    VAGUE = 1
    """Almost any: not null, true, unequal."""
    PARTIAL = 2
    """A range, a part or a pattern."""
    OPEN = 3
    """A predicate decides, which may be as strict as an equality."""
    EXACT = 4


class Assertion(Struct, frozen=True, array_like=True):
    key: int
    """Of its code, with names and values."""
    strength: Strength
    line: int
    is_several: bool = False
    """It may do the work of several: it is in a loop, calls a helper or compares a whole."""


class DeclaredTest(Struct, frozen=True, array_like=True):
    name: str
    suites: tuple[str, ...]
    """The classes or groups around it, outermost first."""
    line: int
    has_fixed_name: bool
    why_off: str
    """Empty if it runs."""
    assertions: tuple[Assertion, ...]
    disarmed: int
    """How many more assertions it has, which cannot fail."""
    rows: int
    words: tuple[int, ...]
    """The keys of the names that it uses, and of the words in its strings."""
    values: tuple[int, ...]
    """The keys of its literals."""
    calls: tuple[str, ...]
    """Less those that only print."""
    mocked: tuple[str, ...]
    """Those of its calls that reach a stand-in."""


class SpecialCase(Struct, frozen=True, array_like=True):
    """A constant that a function gives for some inputs, or with none, for all. Both are keys."""

    function: str
    line: int
    inputs: tuple[int, ...]
    results: tuple[int, ...]


def key_of(text: str) -> int:
    """Short, since scores files hold many."""
    return crc32(text.encode("utf-8", "replace")) & 0xFFFFFF
