"""Where outside data enters, where it does harm, and what makes it safe."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from aigi_analyzers.knowledge.patterns import NOTHING, Patterns

Hazard = Literal["sql", "shell", "code", "pickle", "html", "path", "request", "redirect"]


@dataclass(frozen=True)
class Sink:
    hazard: Hazard
    calls: Patterns
    option: str | None = None
    """The call is a sink only with this option switched on."""


@dataclass(frozen=True, kw_only=True)
class Security:
    sources: Patterns
    keyboard: Patterns
    routes: Patterns = NOTHING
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
