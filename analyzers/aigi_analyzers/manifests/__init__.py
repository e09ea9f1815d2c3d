"""What manifests, lock files and installed environments say of a project's packages.

A cached `check` reads these too, so nothing here may load an analyser.
"""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct, field

MALFORMED = (ValueError, SyntaxError, AttributeError, TypeError, LookupError, RecursionError)
"""What a reader raises for a file that does not have the shape of its format."""
_PROJECT_FILES = frozenset(
    """__init__.py pyproject.toml setup.py setup.cfg Pipfile environment.yml package.json deno.json
    deno.jsonc tsconfig.json jsconfig.json go.mod Cargo.toml pom.xml build.gradle build.gradle.kts
    CMakeLists.txt Makefile meson.build""".split()
)


class Manifest(Struct, frozen=True, kw_only=True):
    packages: Mapping[str, str] = field(default_factory=dict)
    """Each with the version that is asked for, and any extras, as they are written."""
    name: str = ""
    """Of the package that it describes."""
    includes: tuple[str, ...] = ()
    """The files that it takes more packages from, by their paths from its folder."""
    is_complete: bool = False
    """It sets out to list all that the code needs, as a Dockerfile or a list of tools does not."""
    is_readable: bool = True
    """Otherwise it may name any package: it is malformed, or works its list out as it runs."""


class Lock(Struct, frozen=True):
    """The packages that an install gives, or gave."""

    packages: frozenset[str] = frozenset()
    needed: frozenset[str] = frozenset()
    """Those that another of them depends on, which stay if the project stops asking for them."""


def toml_in(text: str) -> dict[str, Any]:
    """Raises `ValueError` or `RecursionError`."""
    if not text:
        return {}
    import tomllib

    return tomllib.loads(text)


def table_at(document: object, *keys: str) -> dict[str, Any]:
    """Empty if there is none, or something else is in its place."""
    for key in keys:
        document = document.get(key) if isinstance(document, dict) else None
    return document if isinstance(document, dict) else {}


def strings_in(value: object) -> list[str]:
    """At any depth, in order. Keys do not count."""
    found, pending = [], [value]
    while pending:
        value = pending.pop()
        if isinstance(value, str):
            found.append(value)
        elif isinstance(value, (dict, list)):
            pending += reversed(value.values() if isinstance(value, dict) else value)
    return found


def is_project_file(file: str) -> bool:
    """Whether a file of this name shows that its folder is a project, or a package of one."""
    return file in _PROJECT_FILES or (file.startswith("requirements") and file.endswith(".txt"))
