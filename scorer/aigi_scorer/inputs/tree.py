"""The files of a folder that are the project's own."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from aigi_analyzers.source import Limits, Source
from aigi_scorer._decoding import read_text
from aigi_scorer.errors import ScorerError
from aigi_scorer.inputs.files import configuration_in
from aigi_scorer.inputs.identify import is_code, language_of_path, language_of_shebang
from aigi_scorer.inputs.project import Project

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_INSTALLED = frozenset({"node_modules", "bower_components", "site-packages", "__pycache__"})
# Hidden, and yet written by the project: its pipelines and containers.
_PIPELINES = frozenset({".github", ".gitlab", ".gitea", ".circleci", ".devcontainer"})
_Ignores = tuple[tuple[str, "GitIgnoreSpec"], ...]


def files_under(folder: Path, project: Project) -> Iterator[Path]:
    """Every file in sorted order, less what is hidden, installed, git-ignored or excluded.

    Links to folders are not followed, nor links that leave the project. A folder that cannot be
    listed is given like a file, so that reading it fails where that can be reported.
    """
    pending = [(folder, _rules_above(folder, project))]
    while pending:
        current, ignores = pending.pop()
        prefix = _prefix(current, project)
        ignores += _rules_in(current / ".gitignore", prefix)
        try:
            with os.scandir(current) as listing:
                children = sorted(listing, key=lambda child: child.name)
        except OSError:
            yield current
            continue
        folders = []
        for child in children:
            is_folder, path = child.is_dir(follow_symlinks=False), Path(child.path)
            name = prefix + child.name + "/" * is_folder
            if _is_ignored(name, ignores) or is_excluded(name, project):
                continue
            if is_folder and not _is_foreign(path):
                folders.append((path, ignores))
            elif not is_folder and not (child.is_symlink() and _leads_away(path, folder, project)):
                yield path
        pending += reversed(folders)


def _rules_above(folder: Path, project: Project) -> _Ignores:
    ignores = _rules_in(project.root / ".git" / "info" / "exclude", "")
    for above in reversed(folder.parents):
        if above.is_relative_to(project.root):
            ignores += _rules_in(above / ".gitignore", _prefix(above, project))
    # Whoever names an ignored folder wants it scored.
    return () if _is_ignored(_prefix(folder, project), ignores) else ignores


def is_source(path: Path) -> bool:
    """Code, or configuration that is measured: a workflow, or data with a fault in it."""
    language = language_of_path(path.name)
    if language and (text := configuration_in(path)):
        # Listing a tree is all that a cached `check` does, and most trees need no analyser for it.
        from aigi_analyzers.configuration import kind_of, scan

        source = Source(text, language, path.as_posix())
        return bool(kind_of(source) or scan(source, Limits()))
    if language is None and not path.suffix and os.path.isfile(path):  # noqa: PTH113
        with suppress(OSError), path.open("rb") as file:
            language = language_of_shebang(file.read(200).decode("latin-1"))
    return is_code(language) or language == "notebook" or os.path.isdir(path)  # noqa: PTH112


def is_excluded(name: str, project: Project) -> bool:
    patterns = project.settings.exclude
    return bool(patterns) and _spec(patterns).match_file(name)


def _prefix(folder: Path, project: Project) -> str:
    return "" if folder == project.root else project.name_of(folder) + "/"


def _is_foreign(folder: Path) -> bool:
    is_environment = os.path.lexists(folder / "pyvenv.cfg") or os.path.lexists(
        folder / "conda-meta"
    )
    is_hidden = folder.name.startswith(".") and folder.name not in _PIPELINES
    return is_hidden or folder.name in _INSTALLED or is_environment


def _leads_away(link: Path, folder: Path, project: Project) -> bool:
    """A link to a file that the walk finds anyway would count that file twice."""
    target = Path(os.path.realpath(link))
    return not project.holds(link) or target.is_relative_to(folder) or target.is_dir()


def _rules_in(path: Path, prefix: str) -> _Ignores:
    try:
        lines = tuple(line for line in read_text(path).split("\n") if line[:1] not in "#")
    except ScorerError:
        return ()
    return ((prefix, _spec(lines)),) if lines else ()


@lru_cache(maxsize=64)
def _spec(lines: tuple[str, ...]) -> "GitIgnoreSpec":
    """As in git, a malformed pattern matches nothing."""
    from pathspec import GitIgnoreSpec

    with suppress(ValueError):
        return GitIgnoreSpec.from_lines(lines)
    spec = GitIgnoreSpec.from_lines([])
    for line in lines:
        with suppress(ValueError):
            spec += GitIgnoreSpec.from_lines([line])
    return spec


def _is_ignored(name: str, ignores: _Ignores) -> bool:
    """The innermost file that speaks of a path decides."""
    for prefix, spec in reversed(ignores):
        verdict = spec.check_file(name.removeprefix(prefix)).include
        if verdict is not None:
            return verdict
    return False
