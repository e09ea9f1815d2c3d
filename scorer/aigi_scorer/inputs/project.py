"""The project around a folder: its root, and the settings kept there."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from aigi_analyzers.records import record
from aigi_analyzers.regexes import regex
from aigi_scorer._decoding import read_text
from aigi_scorer.errors import ScorerError
from aigi_scorer.settings import Settings, settings_from

_OWN_FILE = "aigi-scorer.toml"
_SHARED_FILE = "pyproject.toml"
SETTINGS_FILES = (_OWN_FILE, _SHARED_FILE)
_OUR_NAMES = ("aigi-scorer", "aigi_scorer")
_OUR_TABLE = regex(r"tool\W{1,3}aigi[-_]scorer")


@record()
class Project:
    root: Path
    settings: Settings

    def name_of(self, path: Path) -> str:
        """A path from the root, with forward slashes."""
        return Path(os.path.relpath(path, self.root)).as_posix()

    def name_of_given(self, given: str) -> str:
        """For a path as a user spells it. A link to a file keeps its own name."""
        folder, name = os.path.split(given)
        return self.name_of(Path(os.path.realpath(folder), name))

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
    if overrides is not None or not found:
        return Project(root, settings_from(overrides or {}))
    try:
        return Project(root, settings_from(found[1]))
    except ScorerError as error:
        raise ScorerError(f"{found[0]}: {error}") from None


def settings_in(texts: Mapping[str, str]) -> Settings:
    """From a root's `SETTINGS_FILES`, as they stood at some other time."""
    found = _our_settings(texts)
    return settings_from(found[1] if found else {})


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
        raise ScorerError(f"settings are in both {_OWN_FILE} and {_SHARED_FILE}: keep one")
    return found[0] if found else None


def parsed_toml(text: str, name: str) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise ScorerError(f"{name}: not valid TOML: {error}") from None


def _our_table(table: dict[str, Any]) -> Any:
    tools = table.get("tool")
    return next((tools[n] for n in _OUR_NAMES if n in tools), None) if type(tools) is dict else None
