"""One run of an outside program over many texts, which goes on while we do other work."""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path
from typing import Generic, TypeVar

from msgspec import Struct

from aigi_analyzers.engines import Diagnostic, EngineError

_T = TypeVar("_T")
Outcome = list[Diagnostic] | EngineError
Waiter = Callable[[], list[Outcome]]


def program(name: str) -> str:
    """The path of one that a package of its name installs."""
    # Its package would look here first, after loading the interpreter's build settings.
    beside = Path(sys.executable).parent / name
    if sys.prefix != sys.base_prefix and beside.is_file():
        return str(beside)
    return str(getattr(import_module(name), f"find_{name}_bin")())


def write_files(folder: Path, texts: Mapping[str, str]) -> None:
    """By their paths below the folder. For a small file, a `Path` would cost as much as writing."""
    for parent in {name.rpartition("/")[0] for name in texts}:
        (folder / parent).mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        with open(f"{folder}/{name}", "wb") as file:  # noqa: PTH123
            file.write(text.encode("utf-8", "replace"))


class Engine(Struct, Generic[_T], frozen=True, kw_only=True):
    name: str
    prepare: Callable[[Path, Sequence[_T]], list[str]]
    """Fills an empty folder, and gives the command to run there."""
    environment: Mapping[str, str]
    read: Callable[[str], Iterator[tuple[int, Diagnostic]]]
    """Each diagnostic in the output, with its text's number. Raises `EngineError`."""
    patience: Callable[[Sequence[_T]], float | None] = lambda _: None

    def check(self, texts: Sequence[_T]) -> list[Outcome]:
        with self.started(texts) as outcomes:
            return outcomes()

    @contextmanager
    def started(self, texts: Sequence[_T]) -> Iterator[Waiter]:
        """Gives a function that waits for each text's diagnostics, or for why there are none."""
        with ExitStack() as stack:
            try:
                waiter = self._start(texts, stack) if texts else list
            except OSError as error:
                failure = EngineError(f"{self.name} could not be run: {error.strerror or error}")
                failures: list[Outcome] = [failure] * len(texts)
                waiter = failures.copy
            yield waiter

    def _start(self, texts: Sequence[_T], stack: ExitStack) -> Waiter:
        name = stack.enter_context(tempfile.TemporaryDirectory(prefix="aigi-scorer-"))
        folder = Path(name).resolve()
        process = subprocess.Popen(
            self.prepare(folder, texts),
            cwd=folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
        stack.enter_context(process)
        stack.callback(process.kill)
        return lambda: self._outcomes(process, texts)

    def _outcomes(self, process: subprocess.Popen[bytes], texts: Sequence[_T]) -> list[Outcome]:
        diagnostics: list[list[Diagnostic]] = [[] for _ in texts]
        try:
            for number, diagnostic in self.read(self._output(process, texts)):
                diagnostics[number].append(diagnostic)
        except EngineError as error:
            # One text that aborts the program must not cost the others their results.
            middle = len(texts) // 2
            return self.check(texts[:middle]) + self.check(texts[middle:]) if middle else [error]
        return [*diagnostics]

    def _output(self, process: subprocess.Popen[bytes], texts: Sequence[_T]) -> str:
        try:
            printed, errors = process.communicate(timeout=self.patience(texts))
        except subprocess.TimeoutExpired:
            process.kill()
            raise EngineError(f"{self.name} did not finish") from None
        if process.returncode or b"panicked" in errors:
            raise EngineError(f"{self.name} stopped with exit code {process.returncode}")
        return printed.decode("utf-8", "replace").replace("\r\n", "\n")
