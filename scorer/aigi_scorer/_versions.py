"""What identifies this installation: the text of its own code, and the packages beside it."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path

SCORER = Path(__file__).parent


def analysers() -> Path:
    import aigi_analyzers

    return Path(aigi_analyzers.__file__).parent


def digest_of_code(folders: Iterable[Path]) -> str:
    """The same wherever it is installed, and whatever ends its lines."""
    digest = sha256()
    for path in (path for folder in folders for path in _files_in(str(folder))):
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123
            digest.update(file.read().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


@cache
def installed() -> tuple[str, ...]:
    """Every package with its version, read from folder names: `importlib.metadata` is slow."""
    found: list[str] = []
    for folder in sys.path:
        with suppress(OSError):
            names = os.listdir(folder)  # noqa: PTH208
            found += sorted(name for name in names if name.endswith((".dist-info", ".egg-info")))
    return tuple(found)


def version_of(package: str) -> str:
    start, end = f"{package.replace('-', '_')}-", ".dist-info"
    for name in installed():
        if name.startswith(start) and name.endswith(end):
            return name[len(start) : -len(end)]
    from importlib.metadata import version

    return version(package)


def _files_in(folder: str) -> Iterator[str]:
    with os.scandir(folder) as listing:
        children = sorted(listing, key=lambda child: child.name)
    for child in children:
        if child.name.endswith((".py", ".json", ".js", ".css", ".html")):
            yield child.path
        elif child.name != "__pycache__" and child.is_dir():
            yield from _files_in(child.path)
