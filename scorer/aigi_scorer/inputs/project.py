"""The project around some paths: its root, and the settings kept there."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from aigi_analyzers.manifests import toml_in
from aigi_analyzers.regexes import regex
from aigi_analyzers.source import Limits
from aigi_scorer._decoding import read_text
from aigi_scorer.errors import ScorerError
from aigi_scorer.settings import Scope, Settings, innermost, settings_from

_OWN_FILE = "aigi-scorer.toml"
_SHARED_FILE = "pyproject.toml"
SETTINGS_FILES = (_OWN_FILE, _SHARED_FILE)
_OUR_NAMES = ("aigi-scorer", "aigi_scorer")
_OUR_TABLE = regex(r"tool\W{1,3}aigi[-_]scorer")
Reader = Callable[[str], str | None]
"""The text of a file, by its path from the root. None if there is no such file."""


class Project(Struct, frozen=True, eq=False, dict=True):
    root: Path
    settings: Settings
    has_packages: bool = False
    """Whether the settings in folders below the root are heeded."""
    as_committed: Reader | None = None
    """Where the files that govern the gate are read, if not in the working tree."""

    def governing_text(self, name: str) -> str | None:
        """Of settings, attributes or a baseline."""
        if self.as_committed:
            return self.as_committed(name)
        return read_text(self.root / name, name) if os.path.isfile(self.root / name) else None  # noqa: PTH113

    def governed_by(self, read: Reader) -> "Project":
        """With the settings, attributes and baselines of some other time."""
        then = replace(self, as_committed=read)
        if isinstance(settings := then.settings_in(""), str):
            raise ScorerError(settings)
        return replace(then, settings=settings or Settings())

    def scopes(self, name: str) -> Iterator[Scope]:
        """The root's settings, then those of each package on the way to a file."""
        yield Scope("", self.settings)
        folder = ""
        for step in name.rstrip("/").split("/")[:-1] if self.has_packages else ():
            folder += f"{step}/"
            if step == "..":
                return
            if isinstance(settings := self.settings_in(folder), Settings):
                yield Scope(folder, settings)

    def fault_in(self, name: str) -> str | None:
        """Why a package's settings file cannot be heeded. It does not stop the other packages."""
        folder, slash, file = name.rpartition("/")
        is_heeded = self.has_packages and slash and file in SETTINGS_FILES
        found = self.settings_in(folder + slash) if is_heeded else None
        return found.removeprefix(f"{file}: ") if isinstance(found, str) and file in found else None

    def limits_of(self, name: str) -> Limits:
        return innermost(self.scopes(name), "limits")  # type: ignore[no-any-return]

    @cached_property
    def settings_in(self) -> Callable[[str], Settings | str | None]:
        """Those that one folder holds, or what is wrong with them."""

        def settings_in(folder: str) -> Settings | str | None:
            try:
                texts = {each: self.governing_text(folder + each) for each in SETTINGS_FILES}
                found = _our_settings({e: text for e, text in texts.items() if text is not None})
                return _checked(*found) if found else None
            except ScorerError as error:
                return str(error)

        return cache(settings_in)

    def name_of(self, path: Path) -> str:
        """A path from the root, with forward slashes."""
        start, whole = f"{self.root}{os.sep}", str(path)
        is_below = whole.startswith(start) and ".." not in whole
        name = whole.removeprefix(start) if is_below else os.path.relpath(path, self.root)
        return name.replace(os.sep, "/")

    def name_of_given(self, given: str) -> str:
        """For a path as a user spells it. A link to a file keeps its own name."""
        folder, name = os.path.split(given)
        return self.name_of(Path(os.path.realpath(folder), name))

    def shown(self, name: str) -> str:
        """A path from the root, as one from the working folder."""
        return Path(os.path.relpath(self.root / name)).as_posix()

    def holds(self, path: Path) -> bool:
        """Whether a path stays inside the project, wherever its links lead."""
        try:
            return Path(os.path.realpath(path)).is_relative_to(self.root)
        except ValueError:
            return False


def project_of(folder: Path, overrides: Mapping[str, Any] | None = None) -> Project:
    """`overrides` stand in for the project's own settings."""
    folder = Path(os.path.realpath(folder))
    for root in (folder, *folder.parents):
        found = _settings_in(root)
        if found or os.path.lexists(root / ".git"):
            break
    else:
        root = folder
    if overrides is not None:
        return Project(root, settings_from(overrides))
    return Project(root, _checked(*found) if found else Settings(), has_packages=True)


def _checked(name: str, table: Any) -> Settings:
    try:
        return settings_from(table)
    except ScorerError as error:
        raise ScorerError(f"{name}: {error}") from None


def _settings_in(folder: Path) -> tuple[str, Any] | None:
    present = [_OWN_FILE] * os.path.lexists(folder / _OWN_FILE)
    present += [_SHARED_FILE] * os.path.isfile(folder / _SHARED_FILE)  # noqa: PTH113
    return _our_settings({name: read_text(folder / name, name) for name in present})


def _our_settings(texts: Mapping[str, str]) -> tuple[str, Any] | None:
    found: list[tuple[str, Any]] = []
    if _OWN_FILE in texts:
        table = parsed_toml(texts[_OWN_FILE], _OWN_FILE)
        inner = _our_table(table)
        found.append((_OWN_FILE, inner if inner is not None and len(table) == 1 else table))
    # A pyproject.toml that has nothing of ours is not ours to find fault with.
    if _OUR_TABLE.search(text := texts.get(_SHARED_FILE, "")):
        inner = _our_table(parsed_toml(text, _SHARED_FILE))
        found += [] if inner is None else [(_SHARED_FILE, inner)]
    if len(found) > 1:
        raise ScorerError(f"{_OWN_FILE} and {_SHARED_FILE} both hold settings: keep one")
    return found[0] if found else None


def parsed_toml(text: str, name: str) -> dict[str, Any]:
    try:
        return toml_in(text)
    except (ValueError, RecursionError) as error:
        raise ScorerError(f"{name}: not valid TOML: {error}") from None


def _our_table(table: dict[str, Any]) -> Any:
    tools = table.get("tool")
    return next((tools[n] for n in _OUR_NAMES if n in tools), None) if type(tools) is dict else None


def project_around(paths: Sequence[Path], overrides: Mapping[str, Any] | None = None) -> Project:
    if not paths:
        raise ScorerError("give at least one file or folder to score")
    for path in paths:
        if not os.path.lexists(path):
            raise ScorerError(f"{path}: no such file or folder")
    homes = [os.path.realpath(p if os.path.isdir(p) else p.parent) for p in paths]  # noqa: PTH112
    return project_of(Path(os.path.commonpath(homes)), overrides)
