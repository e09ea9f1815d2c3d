"""Snippets of code with their facts."""

import posixpath
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from aigi_analyzers.configuration import kind_of
from aigi_analyzers.engines import lizard
from aigi_analyzers.languages import FAMILIES
from aigi_analyzers.linking import Member
from aigi_analyzers.results import FileFacts, Finding, UnitFacts
from aigi_analyzers.scales import Dimension
from aigi_analyzers.source import Source
from aigi_analyzers.test_reach.summary import DeclaredTest
from aigi_scorer.inputs.identify import (
    PAGES,
    is_program_language,
    language_of_path,
)
from aigi_scorer.inputs.snippet import Snippet


class Entry(Struct, frozen=True, eq=False):
    snippet: Snippet
    facts: FileFacts | None
    """None where the snippet is skipped."""
    name: str | None
    """The file that it is, or is part of."""
    response: str
    """What it counts under: a file, or one of a layer's responses."""
    places: tuple[tuple[str, int], ...] = ()
    """Each line's file and line, once an edit has mixed lines from several files."""
    is_completed: bool = False
    """The rest of its file is held too, so what it leaves out is not hidden."""
    pool: str | None = None
    """Unnamed blocks with one pool count as one file, whichever answers they came in."""
    superseded: frozenset[str] = frozenset()
    """The units that are still in the text, and that newer code has replaced."""
    superseded_spans: tuple[tuple[int, int], ...] = ()
    """The first and last line of each such function."""

    @property
    def skipped(self) -> str | None:
        if self.facts and not (self.facts.is_empty and self.snippet.skipped):
            return self.facts.failure
        return self.snippet.skipped

    @property
    def family(self) -> str | None:
        return FAMILIES.get(self.snippet.language or "", self.snippet.language)

    @property
    def has_front_end(self) -> bool:
        """Only such code is linked to other code."""
        return self.snippet.language in FAMILIES

    @property
    def units(self) -> Sequence[UnitFacts]:
        return self.facts.units if self.facts else ()

    @property
    def tests(self) -> Sequence[DeclaredTest]:
        return self.facts.tests if self.facts else ()

    @property
    def measured(self) -> tuple[Dimension, ...]:
        return self.facts.measured if self.facts else ()

    @property
    def is_companion(self) -> bool:
        """It goes with a program, and is none: commands to type, or configuration."""
        return self.facts is not None and "complexity" not in self.facts.measured

    @property
    def is_recipe(self) -> bool:
        """Configuration that is work in its own right: a Dockerfile, or a workflow."""
        return self.is_companion and is_recipe(self.snippet)

    @property
    def is_analysed(self) -> bool:
        return self.facts is not None and not self.facts.failure

    @property
    def is_unsupported(self) -> bool:
        return self.snippet.skipped == no_analyser(self.snippet.language)

    @property
    def is_code(self) -> bool:
        """Whether or not there is an analyser for it."""
        return bool(self.facts) or self.is_unsupported

    @property
    def is_program(self) -> bool:
        """Whether it holds code that the answer stands or falls by, analysed or not."""
        if self.facts and not self.is_companion:
            return not (self.is_analysed and self.facts.is_empty)
        return self.is_unsupported and is_program_language(self.snippet.language)

    @property
    def label(self) -> str:
        return self.name or f"{self.snippet.path}:{self.snippet.line}"

    def place(self, line: int) -> tuple[str, int]:
        """Where a line of the code stands in the user's files."""
        if self.places:
            return self.places[min(max(line, 1), len(self.places)) - 1]
        return self.snippet.path, self.snippet.user_line(line)

    def member(
        self, findings: tuple[Finding, ...] | None = None, syntax_valid: bool | None = None
    ) -> Member:
        """Both stand in place of its own."""
        facts = self.facts or FileFacts()
        if syntax_valid is not None:
            # A compiler may accept a file of which we have no tree, and so know nothing.
            is_known = bool(facts.units) or not syntax_valid
            facts = replace(facts, syntax_valid=syntax_valid if is_known else None)
        facts = facts if findings is None else replace(facts, findings=findings)
        if self.has_front_end:
            return Member(source_of(self.snippet, self.name), facts)
        # It only needs a place among the others: `config.json` is no answer to `import config`.
        return Member(Source(self.snippet.text, "python"), facts)

    def set_aside(self, reason: str) -> "Entry":
        return replace(self, snippet=replace(self.snippet, skipped=reason), facts=None)


def unread_member(name: str) -> Member:
    """A file known only by its path, so that an import of it can be resolved."""
    return Member(Source("", language_of_path(name) or "python", name), FileFacts())


def is_analysable(language: str | None) -> bool:
    return language in FAMILIES or language in lizard.READERS


def is_recipe(snippet: Snippet) -> bool:
    return kind_of(source_of(snippet, name_of(snippet))) is not None


def name_of(snippet: Snippet) -> str | None:
    name = snippet.name if snippet.is_block else snippet.path
    return posixpath.normpath(name.replace("\\", "/")) if name else None


def source_of(snippet: Snippet, name: str | None, group: int = 0) -> Source:
    context = f"{group}:{snippet.path}" if snippet.is_in_answer else None
    return Source(
        snippet.text,
        snippet.language or "text",
        name,
        snippet.form,
        snippet.truncated,
        snippet.elisions,
        context,
        may_be_rewritten=snippet.may_be_rewritten,
    )


def no_analyser(language: str | None) -> str:
    if language in PAGES:
        return "markup: only its scripts are analysed"
    return f"no analyser for {language} yet"
