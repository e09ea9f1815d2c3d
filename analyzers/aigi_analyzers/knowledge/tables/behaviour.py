"""What library calls do, and how they fail."""

from dataclasses import dataclass

from aigi_analyzers.knowledge.patterns import NOTHING, Patterns


@dataclass(frozen=True, kw_only=True)
class Behaviour:
    exits: Patterns
    logs: Patterns
    length: Patterns
    may_be_null: Patterns
    returns_nothing: frozenset[str] = frozenset()
    """Methods that change a list in place and give nothing back."""
    pure_text_methods: frozenset[str]
    shrinks: frozenset[str]
    fragile_loops: bool = False
    """Deleting a key breaks a loop over its map."""
    lazy_tasks: bool = False
    """An asynchronous function does not start until it is awaited."""
    broad_errors: Patterns
    error_suppressors: Patterns
    error_callbacks: frozenset[str] = frozenset()
    unchecked_responses: Patterns
    response_checks: frozenset[str]
    abstract: Patterns
    """Decorators and base classes under which a function needs no body."""
    script_guard: Patterns
    types_guard: Patterns = NOTHING
