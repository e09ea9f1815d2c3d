"""Read and analyse files and folders."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from aigi_analyzers.languages import FAMILIES
from aigi_analyzers.project.imports import import_edges
from aigi_analyzers.source import Limits
from aigi_scorer.inputs.files import read_file
from aigi_scorer.inputs.generated import Alibi, alibi_by_content, alibi_by_name
from aigi_scorer.inputs.identify import language_of_path
from aigi_scorer.inputs.piece import Piece
from aigi_scorer.inputs.project import Project
from aigi_scorer.inputs.tree import files_under, is_source
from aigi_scorer.scoring.analyser import IN_PROCESS, Analyser
from aigi_scorer.scoring.entries import Entry, unread_member

Named = tuple[Path, str]
"""A file, and what the report calls it."""


def sources_under(folder: Path, shown: str, project: Project) -> list[tuple[Named, Alibi | None]]:
    """A folder's source files, each with any reason that its name gives to leave it out."""
    folder = Path(os.path.realpath(folder))
    found = {
        path.relative_to(folder).as_posix(): path
        for path in files_under(folder, project)
        if is_source(path)
    }
    return [
        ((path, Path(shown, name).as_posix()), alibi_by_name(name, found))
        for name, path in found.items()
    ]


def gather(
    named: Sequence[Named],
    found: Sequence[tuple[Named, Alibi | None]],
    project: Project,
    analyser: Analyser = IN_PROCESS,
    known: Sequence[Entry] = (),
) -> list[Entry]:
    """`named` files are always scored. `found` ones are unless someone else wrote them.

    `known` entries are not given again, but what they import is the project's own.
    """
    limits = project.settings.limits
    files: dict[str, tuple[Named, Alibi | None, bool]] = {}
    for file, alibi, is_named in [*((f, None, True) for f in named), *((*f, False) for f in found)]:
        files.setdefault(os.path.realpath(file[0]), (file, alibi, is_named))
    pieces: list[Piece] = []
    claimed: dict[str, Path] = {}
    for (path, shown), alibi, is_named in files.values():
        read, alibi = _read(path, shown, alibi, is_named, limits)
        claimed.update({shown: path} if alibi and alibi.is_claim else {})
        pieces += read
    entries = analyser.entries(pieces, limits)
    # Whatever scored code imports is the project's own, whatever it says of itself.
    while imported := imported_among([*known, *entries], claimed):
        entries = [entry for entry in entries if entry.piece.path not in imported]
        more = [piece for name in imported for piece in read_file(claimed.pop(name), name, limits)]
        entries += analyser.entries(more, limits)
    order = {shown: index for index, ((_, shown), _, _) in enumerate(files.values())}
    return sorted(entries, key=lambda entry: order[entry.piece.path])


def _read(
    path: Path, shown: str, alibi: Alibi | None, is_named: bool, limits: Limits
) -> tuple[list[Piece], Alibi | None]:
    pieces = [] if alibi else read_file(path, shown, limits)
    if not is_named and pieces and not pieces[0].is_block:
        alibi = alibi_by_content(pieces[0].text)
    return [
        Piece(shown, 1, language_of_path(shown), skipped=alibi.reason)
    ] if alibi else pieces, alibi


def imported_among(entries: Sequence[Entry], unread: Iterable[str]) -> list[str]:
    """Which of some files, known only by their paths, the entries import."""
    names = sorted(name for name in unread if language_of_path(name) in FAMILIES)
    if not names:
        return []
    members = [entry.member() for entry in entries if entry.is_analysed]
    edges = import_edges([*members, *map(unread_member, names)])
    targets = {target for each in edges for _, target in each}
    return [name for number, name in enumerate(names, len(members)) if number in targets]
