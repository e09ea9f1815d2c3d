"""Worker processes that leave nothing behind, however they or their parent end.

`ProcessPoolExecutor` would wait for work in hand after Ctrl-C, leave a killed worker's engine
running, and hang on one that is killed in the middle of its answer.
"""

import gc
import multiprocessing
import os
import shutil
import signal
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from queue import SimpleQueue
from threading import Thread
from typing import Any, TypeVar

from aigi_scorer._scratch import current_scratch
from aigi_scorer.errors import ScorerError

_T = TypeVar("_T")
# A forked worker has all that its parent imported. Elsewhere, forking is not safe.
_START = "fork" if sys.platform == "linux" else "spawn"
_HAS_GROUPS = os.name == "posix"
_MOST_GARBAGE = 600_000
_ENDINGS = (signal.SIGINT, signal.SIGTERM)


@contextmanager
def workers(count: int) -> Iterator[Executor]:
    """Leaving the block ends them at once, with any work that they have in hand."""
    pool = _Pool(count)
    try:
        with _undisturbed():
            pool.start()
        yield pool
    finally:
        with _undisturbed():
            pool.stop()


class _Pool(Executor):
    """Each worker has a pipe of its own, and a thread here that waits on it."""

    def __init__(self, count: int) -> None:
        self._count, self._threads = count, ThreadPoolExecutor(count)
        self._idle: SimpleQueue[Connection] = SimpleQueue()
        self._processes: list[BaseProcess] = []

    def start(self) -> None:
        context: Any = multiprocessing.get_context(_START)
        try:
            for _ in range(self._count):
                ours, theirs = context.Pipe()
                with theirs:
                    process = context.Process(target=_serve, args=(theirs, current_scratch()))
                    process.start()
                self._processes.append(process)
                self._idle.put(ours)
        except OSError as error:
            raise ScorerError(f"cannot start a worker ({error.strerror}): try --jobs 1") from None

    def submit(self, fn: Callable[..., _T], /, *args: Any, **kwargs: Any) -> Future[_T]:
        return self._threads.submit(self._call, fn, args, kwargs)

    def stop(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for process in self._processes:
            process.kill()
            if _HAS_GROUPS and process.pid:
                with suppress(OSError):
                    os.killpg(process.pid, signal.SIGKILL)
        for process in self._processes:
            process.join()
        self._threads.shutdown()

    def _call(self, *call: Any) -> Any:
        pipe = self._idle.get()
        try:
            pipe.send(call)
            result, error = pipe.recv()
        except (EOFError, OSError):
            raise ScorerError("a worker process was killed: try again with --jobs 1") from None
        finally:
            self._idle.put(pipe)
        if error:
            raise error
        return result


@contextmanager
def _undisturbed() -> Iterator[None]:
    """Hold back Ctrl-C until every worker is accounted for."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, _ENDINGS) if _HAS_GROUPS else ()
    try:
        yield
    finally:
        if _HAS_GROUPS:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(pipe: Connection, scratch: str | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if _HAS_GROUPS:
        # So that one signal ends this process and the engines that it starts.
        os.setpgid(0, 0)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _ENDINGS)
    tempfile.tempdir = scratch
    Thread(target=_follow_parent, args=(scratch,), daemon=True).start()
    # Between jobs all is garbage, and within one nearly nothing is. What was forked stays shared.
    gc.freeze()
    gc.disable()
    with suppress(EOFError, OSError):
        while True:
            call = pipe.recv()
            if gc.get_count()[0] > _MOST_GARBAGE:
                gc.collect()
            pipe.send(_outcome(*call))


def _outcome(function: Callable[..., Any], args: Any, kwargs: Any) -> tuple[Any, Exception | None]:
    try:
        return function(*args, **kwargs), None
    except Exception as error:
        import traceback

        error.add_note(f"In a worker:\n{traceback.format_exc()}")
        return None, error


def _follow_parent(scratch: str | None) -> None:
    """A parent that is killed cannot end its workers, so each ends itself."""
    if parent := multiprocessing.parent_process():
        wait([parent.sentinel])
        if scratch:
            shutil.rmtree(scratch, ignore_errors=True)
        if _HAS_GROUPS:
            os.killpg(os.getpid(), signal.SIGKILL)
        os._exit(1)
