"""What library calls cost in time and resources."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from aigi_analyzers.knowledge.patterns import NOTHING, Patterns
from aigi_analyzers.knowledge.tables.operations import Operations

Container = Literal["list", "set", "map", "text"]


@dataclass(frozen=True, kw_only=True)
class Costs:
    operations: Operations
    containers: Mapping[Container, Patterns]
    """The calls that make each container."""
    container_types: Mapping[str, Container]
    scans: frozenset[str]
    """A list's methods that search it from the start."""
    sorts: Patterns
    iterators: frozenset[str] = frozenset()
    """Methods that call their argument once for each item."""
    memoisers: Patterns
    requests: Patterns
    needs_timeout: Patterns
    queries: Patterns
    blocking: Patterns
    handles: Patterns
    releases: frozenset[str]
    borrowers: Patterns = NOTHING
    """Calls that use a handle and leave it open."""
