"""From a path that a model wrote to the file that it means. It never leaves the project."""

import os
import posixpath
from functools import cached_property
from pathlib import Path

from aigi_scorer.inputs.project import Project
from aigi_scorer.inputs.tree import files_under


class Links:
    def __init__(self, project: Project, folder: Path) -> None:
        self._project, self._folder = project, folder

    def resolve(self, written: str) -> str | None:
        """From the layer's folder, from the root, or by an ending that only one file has."""
        project = self._project
        for path in (self._folder / written, project.root / written.lstrip("/")):
            if project.holds(path) and os.path.isfile(path):  # noqa: PTH113
                return project.name_of(Path(os.path.realpath(path)))
        found = self._by_ending(written)
        return found[0] if len(found) == 1 else None

    def _by_ending(self, written: str) -> list[str]:
        steps = posixpath.normpath(written).strip("/").split("/")
        if ".." in steps:
            return []
        ending = "/" + "/".join(steps)
        candidates = self._by_file_name.get(steps[-1], [])
        found = [name for name in candidates if f"/{name}".endswith(ending)]
        # An absolute path from the machine where the run was made.
        if not found and (written.startswith("/") or steps[0].endswith(":")):
            found = [name for name in candidates if "/" in name and ending.endswith(f"/{name}")]
        return found

    @cached_property
    def _by_file_name(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for path in files_under(self._project.root, self._project):
            names.setdefault(path.name, []).append(self._project.name_of(path))
        return names
