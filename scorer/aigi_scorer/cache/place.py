"""Where the cache is, and whether what is there can be trusted."""

import os
import sys
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path

import aigi_analyzers
from aigi_scorer.cache.store import Store
from aigi_scorer.inputs.project import Project
from aigi_scorer.inputs.tree import top_of


def store_for(project: Project) -> Store | None:
    """None where the folder cannot be made, or where someone else could have filled it."""
    try:
        folder = _folder()
        if _is_within_reach_of(project, folder):
            return None
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return Store(folder, _version(folder)) if _is_private(folder) else None
    except (OSError, RuntimeError):
        return None


def _folder() -> Path:
    for name in ("AIGI_SCORER_CACHE_HOME", "XDG_CACHE_HOME", "LOCALAPPDATA"):
        if home := os.environ.get(name):
            return Path(home, "aigi-scorer").absolute()
    return Path.home() / ".cache" / "aigi-scorer"


def _is_within_reach_of(project: Project, folder: Path) -> bool:
    """A commit can bring forged entries, or a link to some, to any path in its repository."""
    top = top_of(project)
    return any(each.resolve().is_relative_to(top) for each in (folder, *folder.parents))


def _is_private(folder: Path) -> bool:
    if sys.platform == "win32":
        return True
    status = folder.stat()
    return status.st_uid == os.geteuid() and not status.st_mode & 0o022


@cache
def _version(folder: Path) -> str:
    """Changes with the interpreter, with the version of any package, and with our own code."""
    installed = [name for each in sys.path for name in _distributions_in(each)]
    packages = (*aigi_analyzers.__path__, str(Path(__file__).parents[1]))
    files = sorted(file for each in packages for file in _files_under(each))
    stamps = [(each.st_size, each.st_mtime_ns, each.st_ctime_ns) for each in map(os.stat, files)]
    # By content, so that a cache outlives a new install. That is read once for each set of stamps.
    store = Store(folder, sys.version)
    if not (version := store.get(key := store.key(installed, files, stamps))):
        digest = sha256(repr((sys.version, installed)).encode())
        for path in files:
            digest.update(Path(path).read_bytes())
        store.put(key, version := digest.digest())
    return version.hex()


def _distributions_in(folder: str) -> list[str]:
    """They are named by version. `importlib.metadata` would add a third to a cached run."""
    with suppress(OSError):
        return sorted(name for name in os.listdir(folder or ".") if name.endswith("-info"))  # noqa: PTH208
    return []


def _files_under(folder: str) -> list[str]:
    files = []
    with suppress(OSError), os.scandir(folder) as children:
        for each in children:
            if not each.is_dir():
                files.append(each.path)
            elif each.name != "__pycache__":
                files += _files_under(each.path)
    return files
