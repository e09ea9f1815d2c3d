"""The tables that a language fills in."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

Hazard = Literal["sql", "shell", "code", "pickle", "html", "path", "request", "redirect"]
Container = Literal["list", "set", "map", "text"]


class Patterns:
    """Resolved names, split by spaces. `*` is any text and `{a,b}` a choice.

    A name is dotted from its module, with `()` for a call's result: `requests.Session().get`.
    A variable of unknown value is in angle brackets: `<cursor>.execute`.
    """

    def __init__(self, patterns: str = "") -> None:
        self._patterns = patterns

    def __contains__(self, name: str) -> bool:
        return self._regex.fullmatch(name) is not None

    @cached_property
    def _regex(self) -> re.Pattern[str]:
        choices = "|".join(re.escape(pattern) for pattern in self._patterns.split())
        for mark, meaning in ((r"\*", ".*"), (r"\{", "(?:"), (r"\}", ")"), (",", "|")):
            choices = choices.replace(mark, meaning)
        return re.compile(choices or "(?!)")


_NONE = Patterns()


@dataclass(frozen=True)
class Sink:
    hazard: Hazard
    calls: Patterns
    option: str | None = None
    """The call is a sink only with this option switched on."""


@dataclass(frozen=True, kw_only=True)
class Naming:
    receivers: frozenset[str]
    """What a method calls its own object."""
    constructors: frozenset[str]
    global_objects: frozenset[str]
    """`window.eval` is `eval`."""
    attribute_getters: frozenset[str] = frozenset()
    importers: frozenset[str] = frozenset()
    builtins: frozenset[str] | None = None
    """Names that need no definition. None where an engine finds undefined names."""
    constants_are_enforced: bool = False
    index_file: str
    """The file that stands for its folder in an import."""
    imports_are_paths: bool


@dataclass(frozen=True, kw_only=True)
class Security:
    sources: Patterns
    keyboard: Patterns
    routes: Patterns = _NONE
    """Decorators whose function gets its parameters from a request."""
    sinks: tuple[Sink, ...]
    markup_properties: frozenset[str] = frozenset()
    conversions: Patterns
    """Calls whose result cannot carry an attack of any kind."""
    harmless_types: frozenset[str]
    sanitisers: Mapping[Hazard, Patterns]
    validators: Patterns
    """Tests that hold only for a value of a known shape."""
    environment: Patterns
    tls_options: frozenset[str]
    weak_hashes: Patterns
    algorithm_choosers: Patterns
    weak_random: Patterns


@dataclass(frozen=True, kw_only=True)
class Costs:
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
    borrowers: Patterns = _NONE
    """Calls that use a handle and leave it open."""


@dataclass(frozen=True, kw_only=True)
class Behaviour:
    effects: Mapping[str, Patterns]
    """What a unit test cannot do for real, and the calls that do it."""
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
    types_guard: Patterns = _NONE


@dataclass(frozen=True, kw_only=True)
class Testing:
    function_names: Patterns = _NONE
    fixtures: Patterns = _NONE
    cases: Patterns = _NONE
    """Calls whose callback is a test."""
    suites: Patterns = _NONE
    skips: Patterns
    assertions: Patterns
    mocks: Patterns


@dataclass(frozen=True, kw_only=True)
class Knowledge:
    naming: Naming
    security: Security
    costs: Costs
    behaviour: Behaviour
    testing: Testing
    engines: tuple[str, ...] = ()
