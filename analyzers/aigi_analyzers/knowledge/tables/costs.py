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
    joiners: Patterns
    """Calls that make a new collection of their first argument or receiver, and more."""
    sleeps: Patterns
    file_lines: Patterns
    """Calls that give all the lines of a file."""
    file_reads: Patterns
    file_writes: Patterns
    endless_memoisers: Patterns = NOTHING
    async_reads: Patterns = NOTHING
    routes: Patterns
    has_one_thread: bool = False
    """Every handler shares one event loop, and a call that is not awaited is not waited for."""
    whole_tables: Patterns
    """Queries that give every row unless they are told otherwise."""
    open_ended: Patterns
    """Collections whose length somebody else decides."""
    gathers: Patterns
    limiters: Patterns
    effects: Patterns = NOTHING
    """Calls that run their callback each time a component is mounted."""
    mounts: frozenset[str] = frozenset()
    timers: Patterns = NOTHING
    timer_stops: Patterns = NOTHING
    listens: Patterns = NOTHING
    listener_stops: frozenset[str] = frozenset()
