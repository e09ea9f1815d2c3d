"""Read the named answers in a second process, while this one loads the analysers.

`pipeline.workers` would take as long to start as this saves.
"""

import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from msgspec import msgpack

from aigi_analyzers.source import Limits
from aigi_scorer.inputs.files import Read, read_file
from aigi_scorer.inputs.identify import is_answer
from aigi_scorer.inputs.project import Project
from aigi_scorer.inputs.snippet import Snippet

_Rows = list[tuple[tuple[str, Limits], list[Snippet]]]


@contextmanager
def answers_read(paths: Sequence[Path], project: Project, jobs: int) -> Iterator[Read]:
    """They are there once the block ends. If anything fails, they are left to be read as usual."""
    answers = [each for each in paths if is_answer(each.name) and os.path.isfile(each)]  # noqa: PTH113
    read: Read = {}
    result: Callable[[], bytes] = bytes
    with ExitStack() as stack:
        # Elsewhere, forking is not safe.
        if answers and jobs > 1 and sys.platform == "linux":
            with suppress(OSError):
                result = stack.enter_context(_forked(lambda: _encoded(answers, project)))
        yield read
        with suppress(ValueError):
            read.update(msgpack.decode(result(), type=_Rows))


def _encoded(answers: Sequence[Path], project: Project) -> bytes:
    rows: _Rows = []
    for path in answers:
        name, shown = project.name_of_given(str(path)), path.as_posix()
        limits = project.limits_of(name)
        rows.append(((shown, limits), read_file(project.root / name, shown, limits)))
    return msgpack.encode(rows)


@contextmanager
def _forked(work: Callable[[], bytes]) -> Iterator[Callable[[], bytes]]:
    """Gives a function that waits for the result, which is cut short if the work fails."""
    out, into = os.pipe()
    with open(out, "rb") as ours, open(into, "wb") as theirs:  # noqa: PTH123
        if not (child := os.fork()):
            try:
                ours.close()
                theirs.write(work())
                theirs.close()
            finally:
                os._exit(0)
        try:
            theirs.close()
            yield ours.read
        finally:
            # Where SIGCHLD is ignored, there may be no child left.
            with suppress(OSError):
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)
