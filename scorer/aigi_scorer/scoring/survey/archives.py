"""Code that is kept only as a record: backups, older copies, and folders of past scripts."""

import posixpath
from functools import cached_property

from aigi_analyzers.knowledge import layouts
from aigi_scorer._grouping import grouped
from aigi_scorer.scoring.program import Program
from aigi_scorer.scoring.users import Users

_RUN_ON_DEMAND = ("python", "javascript", "shell", "bash")


class Archives:
    def __init__(self, program: Program, users: Users) -> None:
        self._program, self._users = program, users

    def hold(self, index: int) -> bool:
        return all(map(self._is_archived, self._users.with_importers(index)))

    def _is_archived(self, index: int) -> bool:
        """It looks so, and nothing that is in use names its path."""
        if index not in self._look_archived:
            return False
        path = self._users.paths[index]
        marks = (layouts.ARCHIVE, layouts.OLDER_FOLDER, layouts.BACKUPS)
        folder = next(filter(None, (each.search(path) for each in marks)), None)
        name = path[folder.start() :].lstrip("/") if folder else "/".join(path.split("/")[-2:])
        return not self._users.is_named(name, self._look_archived)

    def _looks_archived(self, index: int) -> bool:
        path, entry = self._users.paths[index], self._program.entries[index]
        if not (entry.family in _RUN_ON_DEMAND or entry.is_companion):
            # A compiler reads every file.
            return False
        if folder := layouts.ARCHIVE.search(path):
            # A package of that name is a feature.
            is_package = f"{path[: folder.end()]}__init__.py" in self._by_path
            return not (is_package or layouts.is_served(path))
        if older := layouts.OLDER_FOLDER.search(path):
            return self._program.tree.is_folder(path[: older.start()])
        if layouts.BACKUPS.search(path):
            namesakes = self._by_name[posixpath.basename(path)]
            successors = [n for n in namesakes if not layouts.BACKUPS.search(self._users.paths[n])]
        else:
            current = layouts.SUPERSEDED.sub("", path)
            successors = (
                [self._by_path[current]] if current != path and current in self._by_path else []
            )
        # `db_backup.py` may stand beside `db.py` and be no copy of it.
        old, members = self._program.members[index].facts.defines, self._program.members
        return entry.family in _RUN_ON_DEMAND and any(
            2 * len(old & members[n].facts.defines) > len(old) or not entry.units
            for n in successors
        )

    @cached_property
    def _look_archived(self) -> set[int]:
        return set(filter(self._looks_archived, range(len(self._users.paths))))

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        return grouped(
            range(len(self._users.paths)), lambda n: posixpath.basename(self._users.paths[n])
        )

    @cached_property
    def _by_path(self) -> dict[str, int]:
        return {path: index for index, path in enumerate(self._users.paths)}
