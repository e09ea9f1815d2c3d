"""The packages that a project declares."""

import json
import posixpath
import re
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from aigi_scorer.inputs.files import text_within
from aigi_scorer.inputs.project import Project

_FILES = ("package.json", "pyproject.toml", "requirements.txt", "requirements-dev.txt")
_REQUIREMENT = re.compile(r"\s*([A-Za-z][\w.-]*)(?:\[[^\]]*\])?\s*(?:[=~>]=\s*(\d[\w.]*))?")


@dataclass(frozen=True, slots=True)
class Declared:
    package: str
    version: str | None
    manifest: str


def declared_near(names: Iterable[str], project: Project) -> list[Declared]:
    """From the manifests at the root, and in each folder above one of the named files."""
    folders = {""}
    for name in names:
        while (name := posixpath.dirname(name)) not in folders and not name.endswith(("..", "/")):
            folders.add(name)
    found: list[Declared] = []
    for name in sorted(posixpath.join(folder, file) for folder in folders for file in _FILES):
        if project.holds(project.root / name):
            with suppress(ValueError):
                text = text_within(project.root / name, name, project.settings.limits)
                found += declared_in(text, name)
    return found


def declared_in(text: str, name: str) -> list[Declared]:
    """A manifest is only a hint, so one that cannot be read declares nothing."""
    if posixpath.basename(name) not in _FILES:
        return []
    try:
        lines = list(_requirements(text, name))
    except (ValueError, AttributeError, TypeError, RecursionError):
        return []
    if name.endswith(".json"):
        return [Declared(package, _version(wanted), name) for package, wanted in lines]
    matches = ((_REQUIREMENT.match(line), wanted) for line, wanted in lines)
    return [Declared(m[1].lower(), m[2] or _version(wanted), name) for m, wanted in matches if m]


def _requirements(text: str, name: str) -> Iterator[tuple[str, Any]]:
    if name.endswith(".json"):
        manifest = json.loads(text)
        for group in ("dependencies", "devDependencies"):
            yield from manifest.get(group, {}).items()
    elif name.endswith(".toml"):
        manifest = tomllib.loads(text)
        own = manifest.get("project", {})
        groups = (own.get("optional-dependencies", {}), manifest.get("dependency-groups", {}))
        for group in (own.get("dependencies", []), *(g for each in groups for g in each.values())):
            yield from ((line, None) for line in group if isinstance(line, str))
        yield from manifest.get("tool", {}).get("poetry", {}).get("dependencies", {}).items()
    else:
        yield from ((line, None) for line in text.split("\n"))


def _version(wanted: object) -> str | None:
    found = re.search(r"\d+(?:\.\d+)*", wanted) if isinstance(wanted, str) else None
    return found[0] if found else None
