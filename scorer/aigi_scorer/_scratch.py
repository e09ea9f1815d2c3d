"""One folder for all of a command's temporary files, so that an interrupted one leaves none."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_open: list[str] = []


@contextmanager
def scratch_folder() -> Iterator[None]:
    """Within the block it is `tempfile`'s folder. That affects the whole process."""
    before, depth = tempfile.tempdir, len(_open)
    try:
        # With no room for it, the engines will say so of each source.
        with suppress(OSError):
            _open.append(tempfile.mkdtemp(prefix="aigi-scorer-"))
            tempfile.tempdir = _open[-1]
        yield
    finally:
        tempfile.tempdir = before
        if len(_open) > depth:
            shutil.rmtree(_open.pop(), ignore_errors=True)


def current_scratch() -> str | None:
    return _open[-1] if _open else None
