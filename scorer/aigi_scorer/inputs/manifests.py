"""The packages that a project declares."""

import json
import os
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any

from msgspec import Struct

from aigi_scorer.inputs.files import text_within
from aigi_scorer.inputs.project import Project, parsed_toml

_REQUIREMENT = r"\s*([A-Za-z][\w.-]*)(?:\[[^\]]*\])?\s*(?:[=~>]=\s*(\d[\w.]*))?"
# Each gives a package, and its version if that is written beside it.
_GO_MODULE = r"(?m)^(?:require)?[ \t]+([\w.-]+\.\w+/\S+) v(\S+)[ \t]*$"
_MAVEN = r"<groupId>([\w.-]+)</groupId>\s*<artifactId>[^<]*</artifactId>(?:\s*<version>([^<]*))?"
_GRADLE = r"""["']([a-z][\w.-]*+):[\w.-]++(?::([\w.-]+))?["']"""
_NUGET = r"""(?:<PackageReference Include|<Project Sdk)="([\w.]+)"(?: Version="([^"]*)")?"""

_Listed = Iterator[tuple[str, Any]]


class Declared(Struct, frozen=True):
    package: str
    version: str | None
    manifest: str
    family: str


def declared_near(names: Iterable[str], project: Project) -> list[Declared]:
    """From the manifests at the root, and in each folder above one of the named files."""
    folders = {""}
    for name in names:
        while (name := posixpath.dirname(name)) not in folders and not name.endswith(("..", "/")):
            folders.add(name)
    present: list[str] = []
    for folder in folders:
        with suppress(OSError, ValueError):
            files = os.listdir(project.root / folder)  # noqa: PTH208
            present += (posixpath.join(folder, file) for file in files if _reader_of(file))
    found: list[Declared] = []
    for name in sorted(name for name in present if project.holds(project.root / name)):
        with suppress(ValueError):
            text = text_within(project.root / name, name, project.settings.limits)
            found += declared_in(text, name)
    return found


def declared_in(text: str, name: str) -> list[Declared]:
    """A manifest is only a hint, so one that cannot be read declares nothing."""
    if not (reader := _reader_of(posixpath.basename(name))):
        return []
    family, read = reader
    try:
        return [Declared(package, _version(wanted), name, family) for package, wanted in read(text)]
    except (ValueError, AttributeError, TypeError, RecursionError):
        return []


def is_manifest(file: str) -> bool:
    return _reader_of(file) is not None


def _reader_of(file: str) -> tuple[str, Callable[[str], _Listed]] | None:
    return _READERS.get(".csproj" if file.endswith(".csproj") else file)


def _package_json(text: str) -> _Listed:
    manifest = json.loads(text)
    for group in ("dependencies", "devDependencies"):
        yield from manifest.get(group, {}).items()


def _pyproject(text: str) -> _Listed:
    manifest = parsed_toml(text, "")
    own = manifest.get("project", {})
    groups = (own.get("optional-dependencies", {}), manifest.get("dependency-groups", {}))
    for group in (own.get("dependencies", []), *(g for each in groups for g in each.values())):
        yield from _requirements("\n".join(line for line in group if isinstance(line, str)))
    poetry = manifest.get("tool", {}).get("poetry", {}).get("dependencies", {})
    yield from ((package.lower(), wanted) for package, wanted in poetry.items())


def _requirements(text: str) -> _Listed:
    matches = (re.match(_REQUIREMENT, line) for line in text.split("\n"))
    return ((found[1].lower(), found[2]) for found in matches if found)


def _cargo(text: str) -> _Listed:
    manifest = parsed_toml(text, "")
    for holder in (manifest, manifest.get("workspace", {})):
        for group in ("dependencies", "dev-dependencies"):
            for crate, wanted in holder.get(group, {}).items():
                version = wanted.get("version") if isinstance(wanted, dict) else wanted
                yield crate.replace("-", "_"), version


def _matching(pattern: str) -> Callable[[str], _Listed]:
    return lambda text: iter(re.findall(pattern, text))


def _version(wanted: object) -> str | None:
    found = re.search(r"\d+(?:\.\d+)*(?:[a-z]+\d+)?", wanted) if isinstance(wanted, str) else None
    return found[0] if found else None


_READERS: dict[str, tuple[str, Callable[[str], _Listed]]] = {
    "package.json": ("javascript", _package_json),
    "pyproject.toml": ("python", _pyproject),
    "requirements.txt": ("python", _requirements),
    "requirements-dev.txt": ("python", _requirements),
    "go.mod": ("go", _matching(_GO_MODULE)),
    "Cargo.toml": ("rust", _cargo),
    "pom.xml": ("java", _matching(_MAVEN)),
    "build.gradle": ("java", _matching(_GRADLE)),
    "build.gradle.kts": ("java", _matching(_GRADLE)),
    ".csproj": ("csharp", _matching(_NUGET)),
}
