"""Facts that only several sources together can show."""

from dataclasses import dataclass

from aigi_analyzers.results import FileFacts
from aigi_analyzers.source import Source

Place = tuple[int, int]
"""A unit: the index of its source among the members, and its own index there."""


@dataclass(frozen=True, slots=True)
class Member:
    source: Source
    facts: FileFacts
