"""The files of a folder that are the project's own."""

import os
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from aigi_analyzers.source import Limits, Source
from aigi_scorer._decoding import read_text
from aigi_scorer.errors import ScorerError
from aigi_scorer.inputs.files import head_of, read_data
from aigi_scorer.inputs.git import Listing, Repository
from aigi_scorer.inputs.identify import (
    CONFIGURATION,
    is_code,
    language_of_path,
    language_of_shebang,
)
from aigi_scorer.inputs.project import Project
from aigi_scorer.settings import Settings

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

INSTALLED = ("node_modules", "bower_components", "site-packages", "__pycache__")
# Hidden, and yet written by the project: its pipelines and containers, and a web route.
_OWN_HIDDEN = (".github", ".gitlab", ".gitea", ".circleci", ".devcontainer", ".well-known")
_Ignores = tuple[tuple[Path, "GitIgnoreSpec"], ...]


def files_under(folder: Path, project: Project) -> list[Path]:
    """Every file, folder by folder, less what is excluded.

    What git tracks is always there. The rest is unless it is ignored, hidden or installed. Links
    to folders are not followed, nor links that leave the project. A folder that cannot be listed
    is given like a file, so that reading it fails where that can be reported.
    """
    return [folder / name for name in names_under(folder, project)]


def names_under(folder: Path, project: Project, listed: Iterable[str] | None = None) -> list[str]:
    """The same files, by their paths below the folder. `listed` saves listing it again."""
    prefix = "" if folder == project.root else project.name_of(folder) + "/"
    names = sorted(_own_names(folder, project) if listed is None else listed, key=by_folder)
    return [name for name in names if not is_excluded(prefix + name, project)]


def every_name(project: Project) -> set[str]:
    """From the root. What the settings exclude is not scored, and can still be imported."""
    return _own_names(project.root, Project(project.root, Settings()))


def is_unlisted(path: Path) -> bool:
    """Whether listings pass over it, and over all that it holds."""
    return os.path.islink(path) or (os.path.isdir(path) and _is_foreign(path))  # noqa: PTH112, PTH114


def top_of(project: Project) -> Path:
    repository = Repository.around(project.root)
    return repository.top if repository else project.root


def files_around(project: Project) -> list[Path]:
    """Those of the whole repository, excluded or not."""
    return files_under(top := top_of(project), Project(top, Settings()))


def ignore_test(top: Path) -> Callable[[Path], bool]:
    """Whether git would ignore a file or folder at a path under `top`. None need be there."""

    @cache
    def rules_for(folder: Path) -> _Ignores | None:
        if folder == top:
            above = _rules_in(top / ".git" / "info" / "exclude", top)
        elif (outer := rules_for(folder.parent)) is None or _is_ignored(folder, True, outer):
            return None
        else:
            above = outer
        return above + _rules_in(folder / ".gitignore", folder)

    def is_ignored(path: Path) -> bool:
        if path == top or not path.is_relative_to(top):
            return False
        rules = rules_for(path.parent)
        return rules is None or any(_is_ignored(path, kind, rules) for kind in (False, True))

    return is_ignored


def by_folder(name: str) -> tuple[list[str], str]:
    *folders, file = name.split("/")
    return folders, file


def _own_names(folder: Path, project: Project) -> set[str]:
    is_plain = _plain_test(folder)

    def is_own(name: str) -> bool:
        return not ((path := folder / name).is_symlink() and _leads_away(path, folder, project))

    return {e for e in _names_under(folder, project, is_plain) if is_plain(e) or is_own(e)}


def _plain_test(folder: Path) -> Callable[[str], bool]:
    """Whether a name below it is a regular file's. One listing of a folder says so of them all."""

    @cache
    def files_in(inner: str) -> Container[str]:
        with suppress(OSError), os.scandir(f"{folder}/{inner}") as children:
            return {each.name for each in children if each.is_file(follow_symlinks=False)}
        return ()

    def is_plain(name: str) -> bool:
        inner, _, file = name.rpartition("/")
        return file in files_in(inner)

    return is_plain


def _names_under(
    folder: Path, project: Project, is_plain: Callable[[str], bool] = lambda _: False
) -> Iterator[str]:
    repository = Repository.around(folder)
    listing = repository and repository.listing(folder, INSTALLED)
    if not (repository and listing):
        top = repository.top if repository else project.root
        yield from _walked(folder, _rules_above(folder, top), project)
        return
    yield from _listed(folder, listing, repository.top, project, is_plain)
    # Whoever names an ignored folder wants it scored.
    if repository.ignores(folder):
        yield from _walked(folder, (), project)


def _listed(
    folder: Path, listing: Listing, top: Path, project: Project, is_plain: Callable[[str], bool]
) -> Iterator[str]:
    start = len(folder.relative_to(top).as_posix()) + 1 if folder != top else 0

    @cache
    def is_there(inner: str, is_tracked: bool) -> bool:
        """The index may still list files under what is now a link."""
        if not inner:
            return True
        is_link = os.path.islink(f"{folder}/{inner}")  # noqa: PTH114
        is_own = not is_link and (is_tracked or not _is_foreign(folder / inner))
        return is_own and is_there(inner.rpartition("/")[0], is_tracked)

    for whole in (*listing.tracked, *listing.untracked):
        name, is_tracked = whole[start:], whole in listing.tracked
        if not (name and is_there(name.rpartition("/")[0], is_tracked)):
            continue
        if is_plain(name):
            yield name
        elif not os.path.isdir(path := folder / name):  # noqa: PTH112
            yield from [name] * os.path.lexists(path)
        elif not is_there(name, is_tracked):
            continue
        elif not os.access(path, os.R_OK | os.X_OK):
            yield name
        elif os.path.lexists(folder / name / ".git"):
            yield from (f"{name}/{each}" for each in _names_under(folder / name, project))


def _walked(folder: Path, ignores: _Ignores, project: Project) -> Iterator[str]:
    """Where git cannot be asked, its ignore files are read as it would read them."""
    pending = [(folder, "", ignores)]
    while pending:
        current, prefix, ignores = pending.pop()
        ignores += _rules_in(current / ".gitignore", current)
        try:
            with os.scandir(current) as listing:
                children = list(listing)
        except OSError:
            yield prefix.rstrip("/")
            continue
        for child in children:
            is_folder = child.is_dir(follow_symlinks=False)
            if ignores and _is_ignored(Path(child), is_folder, ignores):
                continue
            if not is_folder:
                yield prefix + child.name
            elif _is_foreign(path := Path(child)) or is_excluded(
                project.name_of(path) + "/", project
            ):
                continue
            elif os.path.lexists(path / ".git"):
                yield from (f"{prefix}{child.name}/{e}" for e in _names_under(path, project))
            else:
                pending.append((path, f"{prefix}{child.name}/", ignores))


def _rules_above(folder: Path, top: Path) -> _Ignores:
    ignores = (
        _rules_in(top / ".git" / "info" / "exclude", top) if folder.is_relative_to(top) else ()
    )
    for above in reversed(folder.parents):
        if above.is_relative_to(top):
            ignores += _rules_in(above / ".gitignore", above)
    return () if _is_ignored(folder, True, ignores) else ignores


def is_measured(data: Source, limits: Limits) -> bool:
    # Listing a tree is all that a cached `check` does, and it needs no analyser for that.
    from aigi_analyzers.configuration import kind_of, scan

    return bool(kind_of(data) or scan(data, limits))


def is_source(
    path: Path, project: Project, is_measured: Callable[[Source, Limits], bool] = is_measured
) -> bool:
    """Code, or configuration that is measured: a workflow, or data with a fault in it."""
    language = language_of_path(path.name)
    if language is None and not path.suffix:
        language = language_of_shebang(head_of(path).decode("latin-1"))
    if language and language in CONFIGURATION:
        limits = project.limits_of(project.name_of(path))
        data = read_data(path, path.name, language, limits)
        if data.text:
            return is_measured(Source(data.text, language, path.as_posix()), limits)
        if data.is_left_out:
            return True
    return is_code(language) or language == "notebook" or os.path.isdir(path)  # noqa: PTH112


def is_excluded(name: str, project: Project) -> bool:
    return any(
        patterns_of(settings.exclude).match_file(name.removeprefix(folder))
        for folder, settings in project.scopes(name)
        if settings.exclude
    )


def _is_foreign(folder: Path) -> bool:
    is_environment = os.path.lexists(folder / "pyvenv.cfg") or os.path.lexists(
        folder / "conda-meta"
    )
    is_hidden = folder.name.startswith(".") and folder.name not in _OWN_HIDDEN
    return is_hidden or folder.name in INSTALLED or is_environment


def _leads_away(link: Path, folder: Path, project: Project) -> bool:
    """A link to a file that the walk finds anyway would count that file twice."""
    target = Path(os.path.realpath(link))
    return not project.holds(link) or target.is_relative_to(folder) or target.is_dir()


def _rules_in(path: Path, home: Path) -> _Ignores:
    try:
        lines = tuple(line for line in read_text(path).split("\n") if line[:1] not in "#")
    except ScorerError:
        return ()
    return ((home, patterns_of(lines)),) if lines else ()


@lru_cache(maxsize=512)
def patterns_of(lines: tuple[str, ...]) -> "GitIgnoreSpec":
    """As in git, a malformed pattern matches nothing."""
    from pathspec import GitIgnoreSpec

    with suppress(ValueError):
        return GitIgnoreSpec.from_lines(lines)
    spec = GitIgnoreSpec.from_lines([])
    for line in lines:
        with suppress(ValueError):
            spec += GitIgnoreSpec.from_lines([line])
    return spec


def _is_ignored(path: Path, is_folder: bool, ignores: _Ignores) -> bool:
    """The innermost file that speaks of a path decides."""
    for home, spec in reversed(ignores):
        verdict = spec.check_file(path.relative_to(home).as_posix() + "/" * is_folder).include
        if verdict is not None:
            return verdict
    return False
