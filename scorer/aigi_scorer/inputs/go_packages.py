"""Which Go packages were given whole. Only of those can it be said that they lack a name."""

import os
import posixpath
import re
from collections.abc import Callable, Iterable
from functools import cache

from msgspec import Struct

from aigi_scorer.inputs.files import text_within
from aigi_scorer.inputs.project import Project

# Assembly gives bodies to functions that no Go file has one for.
_SOURCES = (".go", ".s")


class GoPackage(Struct, frozen=True):
    path: str
    """What it is imported by."""
    files: list[str]


def whole_packages(
    given: Iterable[str], deleted: Iterable[str], from_root: Callable[[str], str], project: Project
) -> dict[str, str]:
    """The folders with no file on disk that is not `given`, each with its path to import."""
    names = {from_root(each): each for each in given if each.endswith(".go")}
    shown = names | {from_root(each): each for each in deleted if each.endswith(".go")}
    folders = {posixpath.dirname(name): posixpath.dirname(each) for name, each in shown.items()}
    return {
        folders[folder]: package.path
        for folder, package in packages_around(shown, project).items()
        if all(posixpath.join(folder, file) in names for file in package.files)
    }


def packages_around(names: Iterable[str], project: Project) -> dict[str, GoPackage]:
    """Those of some files that lie in a module, by their folders. All paths are from the root."""

    @cache
    def path_of(folder: str) -> str | None:
        if module := _module_in(folder, project):
            return module
        above, name = posixpath.split(folder)
        outer = path_of(above) if name not in ("", "..") else None
        return outer and f"{outer}/{name}"

    folders = sorted({posixpath.dirname(name) for name in names if name.endswith(".go")})
    listed = ((each, path_of(each), _files_in(each, project)) for each in folders)
    return {
        each: GoPackage(path, files) for each, path, files in listed if path and files is not None
    }


def _module_in(folder: str, project: Project) -> str | None:
    name = posixpath.join(folder, "go.mod")
    path = project.root / name
    try:
        is_there = path.is_file() and project.holds(path)
        text = text_within(path, name, project.settings.limits) if is_there else ""
    except (OSError, ValueError):
        return None
    found = re.search(r'(?m)^module[ \t]+"?([^\s"]+)', text)
    return found[1] if found else None


def _files_in(folder: str, project: Project) -> list[str] | None:
    try:
        files = os.listdir(project.root / folder)  # noqa: PTH208
    except FileNotFoundError:
        return []
    except (OSError, ValueError):
        return None
    return sorted(each for each in files if each.endswith(_SOURCES))
