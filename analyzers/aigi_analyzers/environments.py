"""A project's virtual environments. They are only read, and their interpreters never started.

A cached `check` looks at them too, so nothing here may load an analyser.
"""

import os
from hashlib import sha256
from pathlib import Path

from msgspec import Struct

_MARKS = ("pyvenv.cfg", "conda-meta")
_USUAL = (".venv", "venv", "env", ".env")


class Environment(Struct, frozen=True):
    home: Path
    packages: Path | None
    """Its `site-packages`. None if it is broken."""

    def state(self) -> str:
        """It changes with whatever is installed, removed, or edited at the top of a package."""
        digest = sha256()
        for entry in _entries(self.packages) if self.packages else ():
            for each in (entry, *_entries(Path(entry.path))):
                try:
                    status = each.stat()
                except OSError:
                    continue
                # A folder's own time changes whenever Python leaves a cache in it.
                stamp = () if each.is_dir() else (status.st_size, status.st_mtime_ns)
                digest.update(repr((each.path, stamp)).encode())
        return digest.hexdigest()


def environments_in(folder: Path) -> list[Environment]:
    """Those that stand directly in a folder, the usual names first."""
    homes = [Path(e.path) for e in _entries(folder) if not e.is_file(follow_symlinks=False)]
    homes.sort(key=lambda each: _USUAL.index(each.name) if each.name in _USUAL else len(_USUAL))
    return _among(homes)


def site_packages(folder: Path) -> list[Path]:
    """What stands directly in those of the environments in a folder."""
    sites = filter(None, (each.packages for each in environments_in(folder)))
    return [Path(each.path) for site in sites for each in _entries(site)]


def environment_in(folder: Path, root: Path) -> Environment | None:
    """The active one may be ours, as under pre-commit, so it counts only within the project."""
    found = environments_in(folder)
    active = Path(os.path.realpath(os.environ.get("VIRTUAL_ENV") or root))
    if active.parent == folder:
        found[:0] = _among([active])
    elif folder == root and active.is_relative_to(root) and not _is_a_tools(active, root):
        found += _among([active])
    return next((each for each in found if each.packages), found[0] if found else None)


def _among(homes: list[Path]) -> list[Environment]:
    marked = (each for each in homes if any(os.path.lexists(f"{each}/{mark}") for mark in _MARKS))
    return [Environment(each, _packages_of(each)) for each in marked]


def _is_a_tools(home: Path, root: Path) -> bool:
    """CI often keeps its caches within the checkout."""
    return any("cache" in each or "pre-commit" in each for each in home.relative_to(root).parts)


def _packages_of(home: Path) -> Path | None:
    libraries = (*(Path(each.path) for each in _entries(home / "lib")), home / "Lib")
    return next(filter(os.path.isdir, (each / "site-packages" for each in libraries)), None)


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as listed:
            return sorted((e for e in listed if e.name != "__pycache__"), key=lambda e: e.name)
    except (OSError, ValueError):
        return []
