"""What library calls cost in time and resources."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct, field

from aigi_analyzers.knowledge.patterns import NOTHING, Patterns
from aigi_analyzers.knowledge.tables.operations import Operations

Container = Literal["list", "set", "map", "text"]


class Costs(Struct, frozen=True, kw_only=True):
    operations: Operations = field(default_factory=Operations)
    containers: Mapping[Container, Patterns] = field(default_factory=dict)
    """The calls that make each container."""
    container_types: Mapping[str, Container] = field(default_factory=dict)
    scans: frozenset[str] = frozenset()
    """A list's methods that search it from the start."""
    by_position: Mapping[str, int] = field(default_factory=dict)
    """A list's methods that take a position and move the later items, with their arity."""
    sorts: Patterns = NOTHING
    iterators: frozenset[str] = frozenset()
    """Methods that call their argument once for each item."""
    memoisers: Patterns = NOTHING
    requests: Patterns = NOTHING
    plain_reads: frozenset[str] = frozenset()
    """Requests that only read, unless their options name another method."""
    needs_timeout: Patterns = NOTHING
    timeouts: tuple[str, ...] = ("timeout",)
    """The options that bound such a request."""
    options_are_objects: bool = False
    """They are one argument, which may be made anywhere."""
    queries: Patterns = NOTHING
    stalling: Patterns = NOTHING
    """Those that block for far longer than a small file takes to read, and do so often."""
    blocking: Patterns = NOTHING
    handles: Patterns = NOTHING
    wrappers: Patterns = NOTHING
    """Calls that take over the handle that they are given, or open the file that is named."""
    file_names: Patterns = NOTHING
    """The values that name a file to a wrapper. `text` is any string."""
    text_is_copied: bool = False
    """`text += more` copies all that is there so far."""
    releases: frozenset[str] = frozenset()
    handle_parts: frozenset[str] = frozenset()
    """Members of a handle that are closed in its place."""
    borrowers: Patterns = NOTHING
    """Calls that use a handle and leave it open."""
    joiners: Patterns = NOTHING
    """Calls that make a new collection of their first argument or receiver, and more."""
    sleeps: Patterns = NOTHING
    file_lines: Patterns = NOTHING
    """Calls that give all the lines of a file."""
    file_reads: Patterns = NOTHING
    file_writes: Patterns = NOTHING
    endless_memoisers: Patterns = NOTHING
    memoiser_size: str = ""
    """The option that makes any other memoiser endless when it is set to nothing."""
    unbound_marks: frozenset[str] = frozenset()
    """Decorators under which a method is not given its object."""
    weak_maps: Patterns = NOTHING
    """Maps that let an entry go with its key."""
    async_reads: Patterns = NOTHING
    routes: Patterns = NOTHING
    has_one_thread: bool = False
    """Every handler shares one event loop, and a call that is not awaited is not waited for."""
    whole_tables: Patterns = NOTHING
    """Queries that give every row unless they are told otherwise."""
    query_steps: frozenset[str] = frozenset()
    """Methods that refine a query and leave its number of rows as it is."""
    subqueries: Patterns = NOTHING
    """Calls that make a query part of another, so that it is not run by itself."""
    query_runners: frozenset[str] = frozenset()
    """Methods that run a query as it stands."""
    open_ended: Patterns = NOTHING
    """Collections whose length somebody else decides."""
    gathers: Patterns = NOTHING
    task_starters: Patterns = NOTHING
    """Calls after which other work shares the event loop."""
    limiters: Patterns = NOTHING
    effects: Patterns = NOTHING
    """Calls that run their callback each time a component is mounted."""
    view_files: tuple[str, ...] = ()
    """The endings of files that are one component each."""
    mounts: frozenset[str] = frozenset()
    timers: Patterns = NOTHING
    timer_stops: Patterns = NOTHING
    listens: Patterns = NOTHING
    listener_limits: tuple[str, ...] = ()
    """Options under which a listener goes by itself."""
    lasting_emitters: frozenset[str] = frozenset()
    listener_stops: frozenset[str] = frozenset()
