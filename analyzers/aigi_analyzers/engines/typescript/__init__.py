"""TypeScript's own compiler, from Deno's wheel, run by the scripts beside this file.

It has no permission but to read its own executable. It asks us for each of the project's files.
"""

import os
import subprocess
import tempfile
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO

import msgspec
from msgspec import Struct, field

from aigi_analyzers.engines import EngineError
from aigi_analyzers.engines.typescript.files import Files, Question

# The last resort, for types that the compiler cannot finish. Real code needs a hundredth of it.
_PATIENCE_SECONDS = 300
_SECONDS_A_FILE = 1
_HEAP_MEGABYTES = 4096


class Remark(Struct, frozen=True):
    line: int
    code: int
    """The compiler's number for the error. 0 for a promise that it lets pass."""
    message: str
    name: str = ""
    """The name, the member or the module that was not found."""
    is_own: bool = False
    """It rests only on types that the project and the language declare."""
    fails: bool = False
    """The line cannot work when it runs."""
    is_unawaited: bool = False
    is_import: bool = False
    is_doubtful: bool = False
    """It is about a type whose base was not found."""
    is_silenced: bool = False
    """By `@ts-ignore` or its like."""


class CheckedFile(Struct, frozen=True):
    syntax_error: Remark | None
    remarks: tuple[Remark, ...]
    dependencies: frozenset[str]
    """The packages that the manifests above it declare. Left out if there are no remarks."""


class Program(Struct, frozen=True):
    """Files that were checked together, by their absolute paths."""

    config: str | None
    is_included: bool
    """If not, `config` is only the nearest tsconfig, and the settings are our defaults."""
    is_broken: bool
    """The tsconfig, or one that it extends, could not be read."""
    has_packages: bool
    lacks_generated: bool
    """It imports what a generator, such as Prisma's, has yet to write."""
    release: float
    """Of the TypeScript that the project itself uses."""
    files: dict[str, CheckedFile]

    @property
    def is_complete(self) -> bool:
        """The compiler saw all that the project's own `tsc` would."""
        return self.is_included and self.has_packages and not self.is_broken


class Memory(Struct, frozen=True):
    """What lets the next run of a program pass over the files that no change has reached."""

    signatures: dict[str, str]
    clean: list[str]


class Report(Struct, frozen=True, tag=True):
    release: str | None
    programs: tuple[Program, ...]
    memory: dict[str, Memory] = field(default_factory=dict)


def find_deno() -> str | None:
    """Never from the PATH, where a project's own tools may be."""
    if (chosen := os.environ.get("AIGI_SCORER_DENO")) is not None:
        return os.path.abspath(chosen) if chosen else None  # noqa: PTH100
    try:
        from deno import find_deno_bin

        return str(find_deno_bin())
    except (ImportError, OSError):
        return None


def check(deno: str, files: Files, paths: Sequence[str], memory: Mapping[str, Memory]) -> Report:
    """Raises `EngineError`."""
    request = {"root": files.root, "paths": paths, "memory": memory}
    try:
        with (
            tempfile.TemporaryDirectory(prefix="aigi-scorer-") as folder,
            _started(deno, folder) as process,
        ):
            timer = threading.Timer(_PATIENCE_SECONDS + _SECONDS_A_FILE * len(paths), process.kill)
            timer.start()
            try:
                assert process.stdin and process.stdout
                report = _converse(process.stdin, process.stdout, request, files)
            finally:
                timer.cancel()
                process.kill()
    except (BrokenPipeError, msgspec.DecodeError):
        raise EngineError("the compiler stopped before it had finished") from None
    except OSError as error:
        raise EngineError(f"Deno could not be run: {error.strerror}") from None
    if report.release is None:
        raise EngineError("this Deno is not the release that the typescript extra installs")
    return report


def _started(deno: str, folder: str) -> subprocess.Popen[bytes]:
    isolated = ["--no-config", "--no-lock", "--no-remote", "--no-npm", "--no-prompt"]
    # In a list of paths, a comma is written twice.
    itself = ",".join(each.replace(",", ",,") for each in (deno, os.path.realpath(deno)))
    limit = f"--v8-flags=--max-old-space-size={_HEAP_MEGABYTES}"
    script = Path(__file__).with_name("main.js")
    inherited = {key: os.environ[key] for key in ("SYSTEMROOT",) if key in os.environ}
    return subprocess.Popen(
        [deno, "run", *isolated, f"--allow-read={itself}", limit, script],
        cwd=folder,
        env={"DENO_DIR": folder, "DENO_NO_UPDATE_CHECK": "1", "DENO_NO_PACKAGE_JSON": "1"}
        | inherited,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )


def _converse(to: IO[bytes], back: IO[bytes], request: object, files: Files) -> Report:
    decoder = msgspec.json.Decoder(Question | Report)
    while True:
        to.write(msgspec.json.encode(request) + b"\n")
        to.flush()
        message: Question | Report = decoder.decode(back.readline())
        if isinstance(message, Report):
            return message
        request = files.answer(message)
