"""The packages that a project declares."""

import os
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from msgspec import Struct

from aigi_analyzers.manifests import node, python
from aigi_analyzers.regexes import regex
from aigi_scorer.inputs.files import text_within
from aigi_scorer.inputs.project import Project, parsed_toml

_RESOLVER_SETTINGS = regex(
    r"CMakeLists\.txt|meson\.build|go\.work|"
    r"[tj]sconfig.*\.json|deno\.jsonc?|import_map\.json|pnpm-workspace.*|\.gitignore"
)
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


def bears_on_imports(name: str) -> bool:
    """Whether a file that is not code has a say in where imports lead, or what is installed."""
    file = posixpath.basename(name)
    lists_packages = python.is_manifest(name) or is_manifest(file) or is_lock(file)
    return lists_packages or _RESOLVER_SETTINGS.fullmatch(file) is not None


def is_lock(name: str) -> bool:
    return python.is_lock(name) or posixpath.basename(name) in node.LOCKS


def _reader_of(file: str) -> tuple[str, Callable[[str], _Listed]] | None:
    if python.is_manifest(file):
        return "python", partial(_python, file)
    return _READERS.get(".csproj" if file.endswith(".csproj") else file)


def _package_json(text: str) -> _Listed:
    return iter(node.manifest_of(node.object_in(text)).packages.items())


def _python(file: str, text: str) -> _Listed:
    """Only a lower bound says which version is in use."""
    packages = python.manifest_in(text, file).packages
    return (
        (name, re.sub(r"(?:<=?|!=)[^,]*|[;@].*|\[.*?\]", "", e)) for name, e in packages.items()
    )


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
    "go.mod": ("go", _matching(_GO_MODULE)),
    "Cargo.toml": ("rust", _cargo),
    "pom.xml": ("java", _matching(_MAVEN)),
    "build.gradle": ("java", _matching(_GRADLE)),
    "build.gradle.kts": ("java", _matching(_GRADLE)),
    ".csproj": ("csharp", _matching(_NUGET)),
}
