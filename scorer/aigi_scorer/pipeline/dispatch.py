"""Send each piece to the analyser for its language."""

from collections.abc import Sequence
from dataclasses import replace

from aigi_analyzers.configuration import scan
from aigi_analyzers.engines import EngineError, lizard
from aigi_analyzers.languages import FAMILIES
from aigi_analyzers.results import FileFacts
from aigi_analyzers.source import LimitError, Limits, Source
from aigi_analyzers.verdict import failure
from aigi_scorer.inputs.identify import (
    CONFIGURATION,
    SCRIPTS,
    is_program_language,
)
from aigi_scorer.inputs.piece import Piece
from aigi_scorer.scoring.entries import Entry, name_of, no_analyser, source_of


def entries_of(pieces: Sequence[Piece], limits: Limits) -> list[Entry]:
    return entries_of_each([pieces], limits)[0]


def entries_beside(pieces: Sequence[Piece], others: Sequence[Piece], limits: Limits) -> list[Entry]:
    """Blocks that see the imports of `others`, as if all were parts of one answer."""
    together = [replace(piece, path="", is_block=True) for piece in (*pieces, *others)]
    entries = entries_of(together, limits)
    held = (e for e in entries[len(pieces) :] if e.is_companion and e.facts)
    faulty = {e.piece.language: FileFacts(measured=e.measured) for e in held}
    return [
        replace(
            entry,
            piece=replace(entry.piece, path=old.path, is_block=old.is_block),
            # Only an entry with facts can take the place of an older block that has a fault.
            facts=entry.facts or faulty.get(old.language),
        )
        for old, entry in zip(pieces, entries, strict=False)
    ]


def entries_of_each(groups: Sequence[Sequence[Piece]], limits: Limits) -> list[list[Entry]]:
    """The groups share runs of the engines, and cannot see each other."""
    # A process that only unpacks the cache's and the workers' results has no need of it.
    from aigi_analyzers.analysis import analyse

    sources = [
        source_of(piece, name_of(piece), number)
        for number, group in enumerate(groups)
        for piece in group
        if _is_parsed(piece)
    ]
    results = iter(analyse(sources, limits))

    def entry(piece: Piece) -> Entry:
        facts = next(results) if _is_parsed(piece) else _without_front_end(piece, limits)
        if facts is None and not piece.skipped:
            piece = replace(piece, skipped=no_analyser(piece.language))
        return Entry(piece, facts, name_of(piece), piece.path)

    return [[entry(piece) for piece in group] for group in groups]


def _is_parsed(piece: Piece) -> bool:
    return piece.language in FAMILIES and not piece.skipped


def _without_front_end(piece: Piece, limits: Limits) -> FileFacts | None:
    if piece.failed:
        return failure(piece.skipped or "")
    source = source_of(piece, name_of(piece))
    if piece.skipped and is_program_language(piece.language):
        return None
    if piece.language in lizard.READERS:
        return _counted(source, limits)
    # A block with no language is often the lines of a `.env` file.
    is_searched = source.language in (*CONFIGURATION, "text") or (
        source.language in SCRIPTS and not piece.skipped
    )
    return scan(source, limits) if is_searched else None


def _counted(source: Source, limits: Limits) -> FileFacts:
    try:
        facts = lizard.facts_of(source, limits)
    except (LimitError, EngineError) as error:
        return failure(str(error))
    secrets = scan(source, limits)
    return replace(facts, findings=secrets.findings) if secrets else facts
