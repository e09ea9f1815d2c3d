"""The same files as they stood at an earlier commit."""

import os
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from aigi_scorer._decoding import decode
from aigi_scorer.errors import ScorerError
from aigi_scorer.inputs.files import read_named_text
from aigi_scorer.inputs.git import Repository
from aigi_scorer.inputs.identify import language_of_path
from aigi_scorer.inputs.piece import Piece
from aigi_scorer.inputs.project import SETTINGS_FILES, Project, settings_in
from aigi_scorer.scoring.analyser import Analyser
from aigi_scorer.scoring.entries import Entry
from aigi_scorer.scoring.revising import latest_versions
from aigi_scorer.settings import Settings


class Past:
    def __init__(self, repository: Repository, commit: str) -> None:
        self._repository, self.commit = repository, commit
        self._blobs = repository.files_at(commit)
        self._submodules = tuple(f"{name}/" for name, blob in self._blobs.items() if blob is None)
        self._top = Project(repository.top, Settings())
        self._changed = repository.changed_since(commit)

    def changed_in(self, project: Project) -> set[str]:
        """The tracked files that differ now, by their paths from the project's root."""
        return {project.name_of(self._top.root / name) for name in self._changed}

    def entries(self, now: Sequence[Entry], project: Project, analyser: Analyser) -> list[Entry]:
        """Those of `now` that were there, and deleted files, which may have moved."""
        names = {entry.piece.path: self._top.name_of_given(entry.piece.path) for entry in now}
        same = {path for path, name in names.items() if self._is_unchanged(name)}
        revised = {
            names[e.piece.path]: e.piece.path for e in now if e.facts and e.piece.path not in same
        }
        wanted = revised | self._deleted(set(map(language_of_path, revised)))
        pieces: list[Piece] = [
            piece
            for name, text in self._texts(wanted).items()
            for piece in read_named_text(text, wanted[name], project.settings.limits)
        ]
        earlier = latest_versions(analyser.entries(pieces, project.settings.limits))
        kept = [entry for entry in now if entry.piece.path in same]
        order = {path: number for number, path in enumerate(names)}
        return sorted([*kept, *earlier], key=lambda entry: order.get(entry.piece.path, len(order)))

    def settings(self, project: Project) -> Settings:
        files = {self._top.name_of(project.root / file): file for file in SETTINGS_FILES}
        try:
            return settings_in({files[name]: text for name, text in self._texts(files).items()})
        except ScorerError as error:
            raise ScorerError(f"the settings at {self.commit[:10]}: {error}") from None

    def has_other_settings(self, project: Project) -> bool:
        try:
            return self.settings(project) != project.settings
        except ScorerError:
            return True

    def _is_unchanged(self, name: str) -> bool:
        """A submodule has a history of its own, which we do not follow."""
        return (name in self._blobs and name not in self._changed) or name.startswith(
            self._submodules
        )

    def _deleted(self, languages: Collection[str | None]) -> dict[str, str]:
        """By name in the repository, each with a path for it from the working folder."""
        paths = {name: self._top.root / name for name in sorted(self._changed)}
        return {
            name: Path(os.path.relpath(path)).as_posix()
            for name, path in paths.items()
            if language_of_path(name) in languages and not os.path.lexists(path)
        }

    def _texts(self, names: Iterable[str]) -> dict[str, str]:
        """A file that could not be read then had no findings to go by."""
        blobs = {name: blob for name in names if (blob := self._blobs.get(name))}
        texts = {}
        for name, data in zip(blobs, self._repository.contents(blobs.values()), strict=True):
            try:
                texts[name] = decode(data, name)
            except ScorerError:
                continue
        return texts
