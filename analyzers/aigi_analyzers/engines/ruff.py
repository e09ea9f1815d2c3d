"""ruff: Python's syntax verdict and its correctness checks, in one run for many sources."""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePath

from ruff import find_ruff_bin

from aigi_analyzers.engines import EngineError, Remark
from aigi_analyzers.source import Source

SYNTAX = "invalid-syntax"
# No setting, comment or ignore file of the user's may change what is found.
_HERMETIC = (
    *("--isolated", "--ignore-noqa", "--no-cache", "--no-respect-gitignore", "--exit-zero"),
    *("--target-version", "py314", "--output-format", "json-lines"),
)


def check(sources: Sequence[Source], codes: Iterable[str]) -> list[list[Remark] | EngineError]:
    """Each source's remarks, or why ruff could not finish it."""
    selected = [code.rstrip("*") for code in codes if code != SYNTAX]
    try:
        return [*_run(sources, selected)] if sources else []
    except EngineError as error:
        if len(sources) == 1 or isinstance(error.__cause__, OSError):
            return [error] * len(sources)
    # One source that aborts ruff must not cost the others their results.
    middle = len(sources) // 2
    return check(sources[:middle], selected) + check(sources[middle:], selected)


def _run(sources: Sequence[Source], codes: list[str]) -> list[list[Remark]]:
    environment = {key: value for key, value in os.environ.items() if not key.startswith("RUFF_")}
    try:
        with tempfile.TemporaryDirectory(prefix="aigi-scorer-") as folder:
            for index, source in enumerate(sources):
                copy = Path(folder, _file_name(index, source))
                copy.parent.mkdir(exist_ok=True)
                copy.write_bytes(source.text.encode("utf-8", "replace"))
            command = [find_ruff_bin(), "check", *_HERMETIC, "--select", ",".join(codes), "."]
            done = subprocess.run(
                command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True
            )
    except OSError as error:
        raise EngineError(f"ruff could not be run: {error.strerror or error}") from error
    if done.returncode or b"panicked" in done.stderr:
        raise EngineError(f"ruff stopped with exit code {done.returncode}")
    remarks: list[list[Remark]] = [[] for _ in sources]
    for found in map(json.loads, done.stdout.splitlines()):
        path = PurePath(found["filename"])
        number = path.parent.name if path.stem == "__init__" else path.stem
        remark = Remark("ruff", found["code"] or SYNTAX, found["location"]["row"], found["message"])
        remarks[int(number)].append(remark)
    return remarks


def _file_name(index: int, source: Source) -> str:
    """ruff reads packages and type stubs by other rules, and knows them by name."""
    path = PurePath(source.name or "")
    suffix = ".pyi" if path.suffix == ".pyi" else ".py"
    return f"{index}/__init__{suffix}" if path.stem == "__init__" else f"{index}{suffix}"
