"""Pieces of code with their facts."""

import posixpath
from collections.abc import Sequence
from dataclasses import dataclass, replace

from aigi_analyzers.analysis import analyse, failure
from aigi_analyzers.configuration import scan
from aigi_analyzers.languages import FAMILIES
from aigi_analyzers.project import Member
from aigi_analyzers.results import FileFacts
from aigi_analyzers.source import Limits, Source
from aigi_scorer.inputs.files import may_hold_secrets
from aigi_scorer.inputs.identify import is_code, language_of_path
from aigi_scorer.inputs.piece import Piece

# These go with a program, and say little about whether it was understood.
_COMPANIONS = ("shell", "powershell", "batch", "dockerfile", "makefile", "html", "css", "sql")


@dataclass(frozen=True, eq=False)
class Entry:
    piece: Piece
    facts: FileFacts | None
    """None where the piece is skipped."""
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

    @property
    def skipped(self) -> str | None:
        if self.is_data and self.facts and self.facts.findings:
            return None
        return self.piece.skipped or (self.facts.failure if self.facts else None)

    @property
    def is_data(self) -> bool:
        """It is no program that we can read, and was searched for secrets alone."""
        return bool(self.facts and self.piece.skipped and not self.piece.failed)

    @property
    def is_analysed(self) -> bool:
        return self.facts is not None and not self.facts.failure

    @property
    def is_unsupported(self) -> bool:
        return self.piece.skipped == _no_analyser(self.piece.language)

    @property
    def is_program(self) -> bool:
        """Whether it holds code that the answer stands or falls by, analysed or not."""
        if self.facts and not self.is_data:
            return not (self.is_analysed and self.facts.is_empty)
        return self.is_unsupported and is_program_language(self.piece.language)

    @property
    def label(self) -> str:
        return self.name or f"{self.piece.path}:{self.piece.line}"

    def place(self, line: int) -> tuple[str, int]:
        """Where a line of the code stands in the user's files."""
        if self.places:
            return self.places[min(max(line, 1), len(self.places)) - 1]
        return self.piece.path, self.piece.user_line(line)

    def member(self) -> Member:
        # `config.json` must not answer to an import of `config`.
        name = None if self.is_data else self.name
        return Member(_source(self.piece, name), self.facts or FileFacts())

    def set_aside(self, reason: str) -> "Entry":
        return replace(self, piece=replace(self.piece, skipped=reason), facts=None)


def unread_member(name: str) -> Member:
    """A file known only by its path, so that an import of it can be resolved."""
    return Member(Source("", language_of_path(name) or "python", name), FileFacts())


def is_program_language(language: str | None) -> bool:
    return is_code(language) and language not in _COMPANIONS


def entries_of(pieces: Sequence[Piece], limits: Limits) -> list[Entry]:
    return entries_of_each([pieces], limits)[0]


def entries_beside(pieces: Sequence[Piece], others: Sequence[Piece], limits: Limits) -> list[Entry]:
    """Blocks that see the imports of `others`, as if all were parts of one answer."""
    together = [replace(piece, path="", is_block=True) for piece in (*pieces, *others)]
    entries = entries_of(together, limits)
    leaking = {e.piece.language for e in entries[len(pieces) :] if e.is_data}
    return [
        replace(
            entry,
            piece=replace(entry.piece, path=old.path, is_block=old.is_block),
            # Only an entry with facts can take the place of an older block that holds a secret.
            facts=entry.facts or (FileFacts() if old.language in leaking else None),
        )
        for old, entry in zip(pieces, entries, strict=False)
    ]


def entries_of_each(groups: Sequence[Sequence[Piece]], limits: Limits) -> list[list[Entry]]:
    """The groups share runs of the engines, and cannot see each other."""
    groups = [[_skipped_if_unsupported(piece) for piece in group] for group in groups]
    sources = [
        _source(piece, _name_of(piece), number)
        for number, group in enumerate(groups)
        for piece in group
        if not piece.skipped
    ]
    results = iter(analyse(sources, limits))

    def entry(piece: Piece) -> Entry:
        facts = _unanalysed(piece, piece.skipped, limits) if piece.skipped else next(results)
        return Entry(piece, facts, _name_of(piece), piece.path)

    return [[entry(piece) for piece in group] for group in groups]


def _unanalysed(piece: Piece, reason: str, limits: Limits) -> FileFacts | None:
    if piece.failed:
        return failure(reason)
    source = Source(
        piece.text,
        piece.language or "text",
        _name_of(piece),
        piece.form,
        piece.truncated,
        piece.elisions,
        piece.path if piece.is_block else None,
    )
    return scan(source, limits) if may_hold_secrets(piece.language) else None


def _skipped_if_unsupported(piece: Piece) -> Piece:
    if piece.skipped or piece.language in FAMILIES:
        return piece
    return replace(piece, skipped=_no_analyser(piece.language))


def _name_of(piece: Piece) -> str | None:
    name = piece.name if piece.is_block else piece.path
    return posixpath.normpath(name.replace("\\", "/")) if name else None


def _source(piece: Piece, name: str | None, group: int = 0) -> Source:
    # A source that could not be read has no language, and only needs a place among the others.
    language = piece.language if piece.language in FAMILIES else None
    context = f"{group}:{piece.path}" if piece.is_block else None
    return Source(
        piece.text, language or "python", name, piece.form, piece.truncated, piece.elisions, context
    )


def _no_analyser(language: str | None) -> str:
    return f"no analyser for {language} yet"
