"""Test idioms, and what a unit test cannot do for real."""

from collections.abc import Mapping
from dataclasses import dataclass

from aigi_analyzers.knowledge.patterns import NOTHING, Patterns


@dataclass(frozen=True, kw_only=True)
class Testing:
    function_names: Patterns = NOTHING
    fixtures: Patterns = NOTHING
    cases: Patterns = NOTHING
    """Calls whose callback is a test."""
    suites: Patterns = NOTHING
    skips: Patterns
    assertions: Patterns
    mocks: Patterns
    effects: Mapping[str, Patterns]
    """What a unit test cannot do for real, and the calls that do it."""
