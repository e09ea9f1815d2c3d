"""What library calls do, and how they fail."""

from msgspec import Struct, field

from aigi_analyzers.knowledge.patterns import NOTHING, Patterns
from aigi_analyzers.knowledge.tables.values import Values


class Raised(Struct, frozen=True, kw_only=True):
    """The errors that a handler names when it allows for each kind of fault."""

    bad_index: tuple[str, ...] = ()
    no_items: tuple[str, ...] = ()
    zero_divisor: tuple[str, ...] = ()
    no_value: tuple[str, ...] = ()
    bad_type: tuple[str, ...] = ()
    bad_name: tuple[str, ...] = ()
    too_deep: tuple[str, ...] = ()
    endings: tuple[str, ...] = ()
    """By these a loop may be meant to end."""
    probes: tuple[str, ...] = ()
    """A statement may be run only to see whether it raises one of these."""


class Behaviour(Struct, frozen=True, kw_only=True):
    values: Values = field(default_factory=Values)
    raised: Raised = field(default_factory=Raised)
    exits: Patterns = NOTHING
    """Calls that never come back."""
    likely_exits: Patterns = NOTHING
    """The same by their names alone, or calls that are meant to turn off what follows them."""
    never_returns: frozenset[str] = frozenset()
    """The result types and marks by which a function says so."""
    asserts_are_optional: bool = False
    """A usual build leaves them out."""
    plain_scopes: Patterns | None = None
    """The resources that never swallow an error. None where no resource can."""
    scopes_are_processes: bool = False
    """An exit within a scope ends only that."""
    break_leaves_switch: bool = True
    logs: Patterns = NOTHING
    length: Patterns = NOTHING
    may_be_null: Patterns = NOTHING
    returns_nothing: frozenset[str] = frozenset()
    """Methods that change a list in place and give nothing back."""
    pure_text_methods: frozenset[str] = frozenset()
    shrinks: frozenset[str] = frozenset()
    grows: frozenset[str] = frozenset()
    changed_safely: Patterns = NOTHING
    """They make collections that may change while a loop walks them."""
    fragile_loops: bool = False
    """Deleting a key breaks a loop over its map."""
    removal_only_skips: bool = False
    """A loop over a list that shrinks misses an item, and raises no error."""
    maps_must_be_made: bool = False
    """A map that is only declared can be read, and not written to."""
    lazy_tasks: bool = False
    """An asynchronous function does not start until it is awaited."""
    tasks: Patterns = NOTHING
    """Library calls that must be awaited."""
    impatient: frozenset[str] = frozenset()
    """Methods that do not wait for an asynchronous callback."""
    task_methods: frozenset[str] = frozenset()
    """What may be asked of an asynchronous call's result before it is awaited."""
    cases_stand_alone: bool = False
    """A case of a switch never runs on into the next."""
    broad_errors: Patterns = NOTHING
    interrupts_are_raised: bool = False
    """Ctrl-C and an exit arrive as errors, which a handler that names none catches."""
    error_suppressors: Patterns = NOTHING
    expects_error: Patterns = NOTHING
    """Calls by which a test says that the code inside must fail."""
    error_callbacks: frozenset[str] = frozenset()
    unchecked_responses: Patterns = NOTHING
    response_bodies: frozenset[str] = frozenset({"json"})
    response_checks: frozenset[str] = frozenset()
    abstract: Patterns = NOTHING
    """Decorators and base classes under which a function needs no body."""
    command_groups: Patterns = NOTHING
    """Decorators whose function only gives a name to a group of commands."""
    results_are_enforced: bool = False
    """The compiler objects if a function can end without the result that it declares."""
    declaration_files: tuple[str, ...] = ()
    """The endings of files that hold signatures and no bodies."""
    script_guard: Patterns = NOTHING
    types_guard: Patterns = NOTHING
