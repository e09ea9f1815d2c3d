"""Analyse many files, in several processes where that pays. The result is the same either way."""

import os
import signal
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from aigi_analyzers.source import Limits
from aigi_scorer.errors import ScorerError
from aigi_scorer.inputs.piece import Piece
from aigi_scorer.scoring.entries import Entry, entries_of

# Each share costs one start of every engine, and each process some tenths of a second.
_SHARE_CHARACTERS = 150_000


@dataclass(frozen=True)
class Analyser:
    jobs: int = 1
    on_progress: Callable[[int, int], None] | None = None
    """Told how many pieces are done, and how many there are."""

    def entries(self, pieces: Sequence[Piece], limits: Limits) -> list[Entry]:
        entries: list[Entry] = []
        shares = list(_shares(pieces))
        if self.jobs > 1 and len(shares) > 1:
            results = _in_processes(shares, limits, min(self.jobs, len(shares)))
        else:
            results = (entries_of(share, limits) for share in shares)
        for result in results:
            entries += result
            if self.on_progress:
                self.on_progress(len(entries), len(pieces))
        return entries


IN_PROCESS = Analyser()


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _shares(pieces: Sequence[Piece]) -> Iterator[list[Piece]]:
    """A file's blocks stay together, since they see each other's names."""
    share: list[Piece] = []
    size = 0
    for _, group in groupby(pieces, key=lambda piece: piece.path):
        share += (blocks := list(group))
        size += sum(len(piece.text) for piece in blocks if not piece.skipped)
        if size >= _SHARE_CHARACTERS:
            yield share
            share, size = [], 0
    if share:
        yield share


def _in_processes(shares: list[list[Piece]], limits: Limits, jobs: int) -> Iterator[list[Entry]]:
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    # Ctrl-C ends the workers at once and in silence, and the parent then says nothing either.
    pool = ProcessPoolExecutor(
        jobs, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_DFL)
    )
    try:
        yield from pool.map(entries_of, shares, [limits] * len(shares))
    except BrokenProcessPool:
        raise ScorerError("a worker process was killed: try again with --jobs 1") from None
    finally:
        pool.shutdown(cancel_futures=True)
