"""ruff: Python's syntax verdict and its correctness checks, in one run for many sources."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path, PurePath

from aigi_analyzers.engines import Diagnostic
from aigi_analyzers.engines.process import Engine, program, write_files
from aigi_analyzers.source import Source

SYNTAX = "invalid-syntax"
# No setting, comment or ignore file of the user's may change what is found.
_HERMETIC = (
    *("--isolated", "--ignore-noqa", "--no-cache", "--no-respect-gitignore", "--exit-zero"),
    *("--target-version", "py315", "--output-format", "json-lines"),
)


def engine(codes: Iterable[str]) -> Engine[Source]:
    selected = ",".join(code.rstrip("*") for code in codes if code != SYNTAX)
    environment = {key: value for key, value in os.environ.items() if not key.startswith("RUFF_")}
    return Engine(
        name="ruff", prepare=partial(_prepare, selected), environment=environment, read=_diagnostics
    )


def _prepare(selected: str, folder: Path, sources: Sequence[Source]) -> list[str]:
    write_files(folder, {_file_name(n, each): each.text for n, each in enumerate(sources)})
    return [program("ruff"), "check", *_HERMETIC, "--select", selected, "."]


def _diagnostics(printed: str) -> Iterator[tuple[int, Diagnostic]]:
    for found in map(json.loads, filter(None, printed.split("\n"))):
        path = PurePath(found["filename"])
        number = path.parent.name if path.stem == "__init__" else path.stem
        code, line = found["code"] or SYNTAX, found["location"]["row"]
        yield int(number), Diagnostic("ruff", code, line, found["message"])


def _file_name(index: int, source: Source) -> str:
    """ruff reads packages and type stubs by other rules, and knows them by name."""
    path = PurePath(source.name or "")
    suffix = ".pyi" if path.suffix == ".pyi" else ".py"
    return f"{index}/__init__{suffix}" if path.stem == "__init__" else f"{index}{suffix}"
