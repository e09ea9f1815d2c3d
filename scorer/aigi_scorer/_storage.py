"""Writes that leave a file either as it was or whole."""

import os
import secrets
from pathlib import Path

from aigi_scorer.errors import ScorerError


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replace `path`. A symbolic link is replaced, never written through."""
    data = content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content
    draft = path.parent / f".{path.name}.{secrets.token_hex(4)}.tmp"
    try:
        file = draft.open("xb")
        try:
            with file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise ScorerError(f"cannot write {path}: {error.strerror}") from None
