"""Writes that leave a file either as it was or whole."""

import os
import stat
from contextlib import suppress
from pathlib import Path

from aigi_scorer.errors import ScorerError


def write_atomically(
    path: Path, content: str | bytes, *, durably: bool = True, like: Path | None = None
) -> None:
    """Replace `path`, which keeps its mode, or takes that of `like`.

    A symbolic link is replaced, never written through.
    """
    data = content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content
    draft = path.parent / f".{path.name}.{os.urandom(4).hex()}.tmp"
    try:
        file = draft.open("xb")
        try:
            with file:
                with suppress(FileNotFoundError):
                    if stat.S_ISREG(mode := (like or path).lstat().st_mode):
                        draft.chmod(stat.S_IMODE(mode))
                file.write(data)
                file.flush()
                if durably:
                    os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise ScorerError(f"cannot write {path}: {error.strerror}") from None


def write_output(path: Path, content: str) -> None:
    """Write where the user asked: through a link, and into a device such as /dev/stdout."""
    target = Path(os.path.realpath(path))
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(content.encode("utf-8", "backslashreplace"))
            return
        target.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ScorerError(f"cannot write {path}: {error.strerror}") from None
    write_atomically(target, content)
