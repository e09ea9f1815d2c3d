"""Facts that only several sources together can show."""

from functools import cache

from aigi_analyzers.knowledge import knowledge_of
from aigi_analyzers.knowledge.tables.naming import Naming
from aigi_analyzers.records import record
from aigi_analyzers.results import Dependency, FileFacts, Finding
from aigi_analyzers.source import Source

Place = tuple[int, int]
"""A unit: the index of its source among the members, and its own index there."""
Edges = list[list[tuple[Dependency, int]]]
"""For each member, its imports of other members."""
Findings = list[tuple[Finding, ...]]
"""For each member."""


@record()
class Member:
    source: Source
    facts: FileFacts

    @property
    def is_packaged(self) -> bool:
        """It may use another file's names without importing each."""
        return naming_of(self.source.language).linking != "modules"


@cache
def naming_of(language: str) -> Naming:
    return knowledge_of(language).naming
