"""Facts that only several sources together can show."""

from dataclasses import dataclass

from aigi_analyzers.results import Dependency, FileFacts, Finding
from aigi_analyzers.source import Source

Place = tuple[int, int]
"""A unit: the index of its source among the members, and its own index there."""
Edges = list[list[tuple[Dependency, int]]]
"""For each member, its imports of other members."""
Findings = list[tuple[Finding, ...]]
"""For each member."""


@dataclass(frozen=True, slots=True)
class Member:
    source: Source
    facts: FileFacts
