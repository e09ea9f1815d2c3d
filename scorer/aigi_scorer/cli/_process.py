"""What the command does to its own process, and a library must never do to its caller's."""

import gc
import io
import os
import signal
import sys
from contextlib import suppress
from time import monotonic
from typing import NoReturn

# Only trees have cycles. At the default, the collector would search all the facts again and again.
_RARELY = (1_500_000, 4, 1_000_000)
# A second Ctrl-C within this time would only cut short what the first began.
_SECONDS_TO_CLEAR_UP = 2


def begin() -> None:
    if sys.getfilesystemencoding() == "ascii":
        # In the C locale Python could not name a file that an answer links to.
        restart = [sys.executable, "-X", "utf8", "-P", "-m", "aigi_scorer", *sys.argv[1:]]
        os.execv(sys.executable, restart)
    gc.set_threshold(*_RARELY)
    # This resets the counts, which the imports have brought close to a deep search.
    gc.freeze()
    _end_on_signals()
    _replace_closed_streams()
    _buffer_output()


def end(code: int) -> NoReturn:
    """Every file is closed by now. Freeing each object in turn would only take time."""
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
    os._exit(code)


def _end_on_signals() -> None:
    """Each leaves as Ctrl-C does, removing drafts and ending the engines on the way out."""
    deaf_until = 0.0

    def interrupt(number: int, _frame: object) -> None:
        nonlocal deaf_until
        if monotonic() >= deaf_until:
            deaf_until = monotonic() + _SECONDS_TO_CLEAR_UP
            raise KeyboardInterrupt(number)

    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        # `nohup` has a signal ignored, and means it.
        if number and signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, interrupt)


def _replace_closed_streams() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: PTH123, SIM115


def _buffer_output() -> None:
    """Under `python -u`, what a full disk or a closed pipe does not take is dropped in silence."""
    raw = getattr(sys.stdout, "buffer", None)
    if isinstance(raw, io.FileIO):
        sys.stdout = io.TextIOWrapper(io.BufferedWriter(raw), sys.stdout.encoding)
