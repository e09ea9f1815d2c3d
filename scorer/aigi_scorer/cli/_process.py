"""What the command does to its own process, and a library must never do to its caller's."""

import gc
import io
import os
import signal
import sys
from contextlib import suppress
from typing import NoReturn

# Only trees have cycles. At the default, the collector would search all the facts again and again.
_RARELY = (1_500_000, 4, 1_000_000)


def begin() -> None:
    if sys.getfilesystemencoding() == "ascii":
        # In the C locale Python could not name a file that an answer links to.
        restart = [sys.executable, "-X", "utf8", "-P", "-m", "aigi_scorer", *sys.argv[1:]]
        os.execv(sys.executable, restart)
    gc.set_threshold(*_RARELY)
    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        # `nohup` has a signal ignored, and means it.
        if number and signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, _interrupt)
    _buffer_output()


def end(code: int) -> NoReturn:
    """Every file is closed by now. Freeing each object in turn would only take time."""
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
    os._exit(code)


def _interrupt(number: int, _frame: object) -> NoReturn:
    """Leave as after Ctrl-C, removing drafts and ending the engines on the way out."""
    raise KeyboardInterrupt(number)


def _buffer_output() -> None:
    """Under `python -u`, what a full disk or a closed pipe does not take is dropped in silence."""
    raw = getattr(sys.stdout, "buffer", None)
    if isinstance(raw, io.FileIO):
        sys.stdout = io.TextIOWrapper(io.BufferedWriter(raw), sys.stdout.encoding)
