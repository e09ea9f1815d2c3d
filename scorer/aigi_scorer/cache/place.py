"""Where the cache is, and whether what is there can be trusted."""

import os
import sys
from functools import cache
from hashlib import sha256
from pathlib import Path

from aigi_scorer._versions import SCORER, analysers, digest_of_code, installed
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
        return Store(folder, _version()) if _is_private(folder) else None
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
def _version() -> str:
    parts = [digest_of_code([analysers(), SCORER]), sys.version, installed()]
    return sha256(repr(parts).encode()).hexdigest()
