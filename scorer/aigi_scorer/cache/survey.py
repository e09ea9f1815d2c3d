"""All that `check` could read of some paths, taken in without loading the analysers."""

import os
import stat
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

from aigi_analyzers.environments import environment_in, site_packages
from aigi_analyzers.knowledge import loaders
from aigi_analyzers.manifests import installed
from aigi_analyzers.manifests.python import has_commands
from aigi_scorer.cache.store import Store
from aigi_scorer.inputs.go_packages import packages_around
from aigi_scorer.inputs.identify import CONFIGURATION, is_code, language_of_path
from aigi_scorer.inputs.manifests import bears_on_imports, declared_near
from aigi_scorer.inputs.project import Project
from aigi_scorer.inputs.provenance import Provenance
from aigi_scorer.inputs.tree import every_name, names_under, top_of

# A larger file that is neither code nor configuration is not read unless it is named.
_LARGEST_DATA = 1 << 18
_LARGEST_HASHED = 1 << 24
# Checking one file of a large project should not read all the others. Python's types do.
_BULK = (".js", ".jsx", ".ts", ".tsx", ".go", ".java", ".cs", ".rs", ".c", ".h", ".cpp")
_CONSULTED = (
    loaders.CONFIGURES_BUILD,
    loaders.DESCRIBES_PROJECT,
    loaders.MAY_NAME_OUTPUT,
    loaders.PAGES,
    loaders.STARTS_PROGRAMS,
)


def survey(paths: Sequence[Path], project: Project) -> list[object]:
    """Equal surveys mean equal input. Raises `OSError` if a file cannot be taken in."""
    files = [path for path in paths if not path.is_dir()]
    skips: list[object] = []
    every = every_name(project)
    for folder in (Path(os.path.realpath(path)) for path in paths if path.is_dir()):
        below = names_under(folder, project, every if folder == project.root else None)
        listed = {name: folder / name for name in below}
        read = {name: path for name, path in listed.items() if _may_be_read(path)}
        skips += map(Provenance(folder, listed, project).rests_on, read)
        files += read.values()
    one_of_each_folder = {file.parent: file for file in files}.values()
    names = [project.name_of_given(str(file)) for file in one_of_each_folder]
    return [
        project.root,
        project.settings,
        [list(project.scopes(name))[1:] for name in names],
        [(path, os.path.realpath(path)) for path in paths],
        [(str(file), _state_of(file)) for file in files],
        skips,
        declared_near(names, project),
        _surroundings(project, every, set(files)),
        _environments(names, project.root),
        packages_around(
            (project.name_of_given(str(e)) for e in files if e.suffix == ".go"), project
        ),
    ]


def with_typescript(key: str, project: Project, store: Store) -> str | None:
    """A key that also covers what the compiler last read. None if that has changed since.

    Only a run can tell which of the installed packages' files those are.
    """
    digest: str | None = ""
    if latest := store.get(store.key("typescript", project.root.as_posix())):
        from aigi_scorer.cache.typescript import digest_if_current

        digest = digest_if_current(latest, project, store)
    return None if digest is None else store.key(key, digest, os.environ.get("AIGI_SCORER_DENO"))


def _surroundings(project: Project, every: set[str], surveyed: set[Path]) -> list[object]:
    """What imports may lead to: every file's name, the rest of the text, and what is installed."""
    root, top = project.root, top_of(project)
    names = {name: root / name for name in sorted(every)}
    manifests = [name for name in names if bears_on_imports(name)]
    above = (each / ".gitignore" for each in root.parents if each.is_relative_to(top))
    ignores = [each for each in (top / ".git" / "info" / "exclude", *above) if each.is_file()]
    others = [
        path
        for name, path in names.items()
        if path not in surveyed and path.is_file() and (_is_setting(name) or _may_be_read(path))
    ]
    folders = {names[each].parent for each in manifests}
    homes = sorted({root, *folders, *(e.parent for e in folders if e.name == "requirements")})
    return [
        list(names),
        [_stamp_of(e) if e.suffix in _BULK else _state_of(e) for e in (*others, *ignores)],
        [(sorted(installed.node_packages(each)), site_packages(each)) for each in homes],
        [installed.has_above(root, e) for e in (installed.OUTER_NODE, installed.OUTER_PYTHON)],
    ]


def _is_setting(name: str) -> bool:
    is_consulted = any(each.search(name) for each in _CONSULTED)
    return bears_on_imports(name) or has_commands(name) or is_consulted


def _environments(names: Sequence[str], root: Path) -> list[object]:
    """Those that Python's types may be read from."""
    folders = {each for name in names for each in Path(name).parents}
    found = (environment_in(root / each, root) for each in sorted(folders, key=str))
    return [(each, each.state()) for each in found if each]


def _may_be_read(file: Path) -> bool:
    """Leaving out the rest lets a picture, a log or last time's report change freely."""
    language = language_of_path(file.name)
    if language in (None, "output"):
        return not file.suffix or file.is_dir()
    is_document = language in ("markdown", "notebook", *CONFIGURATION)
    return is_code(language) or is_document or file.stat().st_size <= _LARGEST_DATA


def _state_of(file: Path) -> object:
    status, target = os.lstat(file), None
    if stat.S_ISLNK(status.st_mode):
        status, target = file.stat(), os.path.realpath(file)
    if not stat.S_ISREG(status.st_mode):
        raise OSError(f"{file} can be read only once, or not at all")
    # With no suffix it is a script if it is small, and a compiled program if it is not.
    if status.st_size <= (_LARGEST_HASHED if file.suffix else _LARGEST_DATA):
        return target, sha256(file.read_bytes()).hexdigest()
    return target, _stamp_of(file)


def _stamp_of(file: Path) -> object:
    status = file.stat()
    return status.st_size, status.st_ino, status.st_mtime_ns, status.st_ctime_ns
