"""What is kept of a unit for following tests, and what they are found to run of it."""

from functools import lru_cache
from typing import NamedTuple

from msgspec import msgpack
from msgspec.structs import replace

from aigi_analyzers.test_reach import instructions as ir


class UnitPaths(NamedTuple):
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
        return self._replace(encoded=msgpack.encode(replace(self.ir, body=kept)))


class UnitReach(NamedTuple):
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
