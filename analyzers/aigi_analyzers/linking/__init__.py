"""Facts that only several sources together can show.

Each source is summed up alone, by `summarising` and `references`. Then `imports` finds the source
behind each import, `symbol_table` the definition behind each name, `class_hierarchy` the members
of each class, and `call_graph` the functions that each call runs.
"""

from collections.abc import Mapping
from functools import cache

from msgspec import Struct, field

from aigi_analyzers.checkout import Checkout
from aigi_analyzers.knowledge import knowledge_of
from aigi_analyzers.knowledge.tables.naming import Naming
from aigi_analyzers.results import Dependency, FileFacts, Finding, UnitFacts
from aigi_analyzers.source import Sanitiser, Source

Place = tuple[int, int]
"""A unit: the index of its source among the members, and its own index there."""
Edges = list[list[tuple[Dependency, int]]]
"""For each member, its imports of other members."""
Findings = list[tuple[Finding, ...]]
"""For each member."""


class Placement(Struct, frozen=True):
    """Where a block stands in the project that its answer is for, or a file that is not scored."""

    path: str
    """From the root. Empty for a block with no name, or one that fits several files."""
    is_located: bool = False
    """Its folder is known, so that a relative import can be followed."""
    is_whole: bool = False
    """It is all of its file."""
    is_checked: bool = False
    """It is no fragment, and what it imports must be there."""
    dropped: frozenset[str] = frozenset()
    """The names that the file had, and that the block which replaces it lacks."""


class Acceptance(Struct, frozen=True):
    """What a file's own compiler had no objection to."""

    rules: frozenset[str]
    unresolved: frozenset[str]
    """The modules that it could not find, and so took to allow anything."""


class Member(Struct, frozen=True):
    source: Source
    facts: FileFacts
    placement: Placement | None = None
    acceptance: Acceptance | None = None

    @property
    def only_declares(self) -> bool:
        """It is read by a type checker, and never run."""
        suffixes = knowledge_of(self.source.language).behaviour.declaration_files
        return (self.source.name or "").endswith(suffixes)

    @property
    def naming(self) -> Naming:
        return naming_of(self.source.language)

    @property
    def is_packaged(self) -> bool:
        """It may use another file's names without importing each."""
        return self.naming.linking != "modules"

    @property
    def is_block(self) -> bool:
        """It stands in an answer, and may lean on the other blocks."""
        return self.source.context is not None

    @property
    def is_file(self) -> bool:
        """It is one, or is laid over the project as one."""
        place = self.placement
        return not self.is_block or bool(place and place.is_whole and place.is_located)

    @property
    def is_whole(self) -> bool:
        """What its text lacks, it lacks."""
        has_gaps = self.source.elisions or any(f.rule == "elided-code" for f in self.facts.findings)
        return self.source.form == "whole" and bool(self.facts.syntax_valid) and not has_gaps


class Surroundings(Struct, frozen=True, kw_only=True):
    """What is known of a project besides the sources that are linked."""

    checkout: Checkout | None = None
    """None for loose texts: what they lack is unknown, not missing."""
    declared: frozenset[tuple[str, str]] = frozenset()
    """The packages that its manifests name, each after its family of languages."""
    deleted: tuple[Source, ...] = ()
    """The files that an earlier version had, by their names and languages."""
    whole_packages: Mapping[str, str] = field(default_factory=dict)
    """Where a folder is a package: those with no file left out, each with its path to import."""
    sanitisers: tuple[tuple[Sanitiser, ...], ...] = ()
    """For each source in turn, those that its settings name."""
    context: tuple[Member, ...] = ()
    """Files that the sources are held against, and that are not judged themselves."""
    revised: frozenset[str] = frozenset()
    """The names that a block defines anew, perhaps for one of those files."""


@cache
def naming_of(language: str) -> Naming:
    return knowledge_of(language).naming


def is_live(unit: UnitFacts) -> bool:
    """A top level that newer code has replaced is kept, with no statements."""
    return unit.kind != "module" or bool(unit.statement_lines or unit.mentions)
