"""Test idioms, and what a unit test cannot do for real."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from aigi_analyzers.knowledge.patterns import NOTHING, Patterns
from aigi_analyzers.knowledge.tables.semantics import Semantics


class Input(NamedTuple):
    """Something that code reads from its surroundings, where a test would like to choose it."""

    what: str
    seam: str
    calls: Patterns
    variables: tuple[str, ...] = ()
    only_bare: Patterns = NOTHING
    """Those of the calls that read it only when given no argument."""
    build_flags: tuple[str, ...] = ()
    """Settings that bundlers and test runners fix by themselves."""
    takes_path: bool = False
    can_be_arranged: bool = False
    """A test can set it up without patching, though not in isolation."""


@dataclass(frozen=True, kw_only=True)
class Testing:
    function_names: Patterns = NOTHING
    fixtures: Patterns = NOTHING
    before: tuple[str, ...] = ()
    """Functions and methods that the runner calls before a test, in order."""
    after: tuple[str, ...] = ()
    shared_fixtures: str = ""
    """The file whose fixtures serve every test in its folder."""
    cases: Patterns = NOTHING
    """Calls whose callback is a test."""
    suites: Patterns = NOTHING
    skips: Patterns = NOTHING
    assertions: Patterns = NOTHING
    observers: Patterns = NOTHING
    """What an assertion reads to see an effect, rather than a result."""
    mocks: Patterns = NOTHING
    idioms: Mapping[str, Patterns] = field(default_factory=dict)
    """What the calls of test frameworks do. The first that matches counts."""
    mock_members: Mapping[str, str] = field(default_factory=dict)
    """How a mock is told what to do."""
    effects: Mapping[str, Patterns] = field(default_factory=dict)
    """What a unit test cannot do for real, and the calls that do it."""
    servers: Patterns = NOTHING
    """Calls that serve until the program is stopped."""
    inputs: tuple[Input, ...] = ()
    semantics: Semantics = field(default_factory=Semantics)
