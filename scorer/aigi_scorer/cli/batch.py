"""Score JSON Lines, each line on its own, and answer each in order.

A line is {"id": "a1", "files": {"answer.md": "...", "tests/test_x.py": "..."}}, or has a chat's
"messages" or a "completion" in place of files. Its answer is the report of `check --format json`,
with the line's other keys. A bad line gets {"id", "status": "error", "error"}.

  aigi-scorer batch samples.jsonl
  aigi-scorer batch --rank samples.jsonl
  aigi-scorer batch --jobs 2 < samples.jsonl > scores.jsonl
"""

import argparse
import math
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from io import BufferedIOBase
from itertools import chain
from pathlib import Path
from queue import Queue
from threading import Thread
from typing import Any, Generic, TypeVar, cast

from aigi_scorer._decoding import decode, parse_json
from aigi_scorer._printing import to_json
from aigi_scorer.cli._options import add_jobs, jobs_from
from aigi_scorer.errors import ScorerError
from aigi_scorer.inputs.project import project_of
from aigi_scorer.inputs.streams import line_groups
from aigi_scorer.pipeline.workers import workers
from aigi_scorer.reports.batch import (
    Answer,
    Request,
    answers_to,
    ranked_in_groups,
    request_in,
    with_its_keys,
)
from aigi_scorer.reports.document import Document
from aigi_scorer.settings import Settings

_Lines = list[tuple[int, bytes]]
# A smaller chunk is not worth a start of the engines, and a larger one delays the answers.
_FEWEST_BYTES, _MOST_BYTES = 10_000, 400_000
_LINE_OVERHEAD = 200
_READS_AHEAD = 8
_DEEPEST = 100
_T = TypeVar("_T")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", default="-", metavar="FILE", help="default: stdin")
    parser.add_argument(
        "--rank", action="store_true", help='rank the lines that follow each other in one "group"'
    )
    add_jobs(parser)


def run(arguments: argparse.Namespace) -> int:
    settings, jobs = project_of(Path()).settings, jobs_from(arguments.jobs)
    groups = _groups_in(_opened(arguments.file))
    if arguments.rank:
        with _results(partial(_answered, settings=settings, ranks=True), groups, jobs) as chunks:
            _write(map(_line, ranked_in_groups(chain.from_iterable(chunks))))
    else:
        with _results(partial(_written, settings=settings), groups, jobs) as texts:
            _write(texts)
    return 0


@contextmanager
def _results(
    work: Callable[[_Lines], _T], groups: Iterator[_Lines], jobs: int
) -> Iterator[Iterator[_T]]:
    if jobs == 1:
        yield map(work, _chunks(groups, jobs))
        return
    # The threads start only now, since none may be forked.
    with workers(jobs) as pool:
        futures = (pool.submit(work, chunk) for chunk in _chunks(groups, jobs))
        yield (future.result() for future in _Ahead(futures, jobs))


def _opened(argument: str) -> BufferedIOBase:
    try:
        return (
            cast(BufferedIOBase, sys.stdin.buffer) if argument == "-" else Path(argument).open("rb")
        )
    except OSError as error:
        raise ScorerError(f"{argument}: {error.strerror}") from None


def _groups_in(stream: BufferedIOBase) -> Iterator[_Lines]:
    with stream:
        yield from line_groups(stream)


def _chunks(groups: Iterator[_Lines], jobs: int) -> Iterator[_Lines]:
    """Whatever has arrived, in even parts. No line waits for another."""
    arrived = _Ahead(groups, _READS_AHEAD * jobs)
    for lines in arrived:
        size = _size(lines)
        while size < jobs * _MOST_BYTES and arrived.has_more:
            lines += (more := next(arrived))
            size += _size(more)
        parts = max(min(jobs, size // _FEWEST_BYTES), size // _MOST_BYTES, 1)
        step = math.ceil(len(lines) / parts)
        yield from (lines[start : start + step] for start in range(0, len(lines), step))


def _size(lines: _Lines) -> int:
    return sum(len(line) + _LINE_OVERHEAD for _, line in lines)


def _answered(lines: _Lines, settings: Settings, *, ranks: bool) -> list[Answer]:
    requests = [_request(line, f"line {number}", ranks=ranks) for number, line in lines]
    return list(map(with_its_keys, answers_to(requests, settings, ranks), requests))


def _written(lines: _Lines, settings: Settings) -> str:
    return "".join(_line(each.document) for each in _answered(lines, settings, ranks=False))


def _line(answer: Document) -> str:
    return to_json(answer, indent=None)


def _request(line: bytes, place: str, *, ranks: bool) -> Request:
    try:
        request = request_in(parse_json(decode(line, place), place), place, ranks=ranks)
        return request._replace(others=_strict(request.others, place))
    except ScorerError as error:
        return Request(place, fault=str(error).replace("at line 1, ", "at "))


def _strict(value: Any, place: str, depth: int = 0) -> Any:
    """pandas writes NaN for a missing value, which JSON does not have."""
    if depth > _DEEPEST:
        raise ScorerError(f"{place}: JSON nested too deeply")
    if isinstance(value, dict):
        return {key: _strict(each, place, depth + 1) for key, each in value.items()}
    if isinstance(value, list):
        return [_strict(each, place, depth + 1) for each in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _write(answers: Iterable[str]) -> None:
    for text in answers:
        sys.stdout.write(text)
        sys.stdout.flush()


class _Ahead(Generic[_T]):
    """An iterator that a thread keeps a bounded way ahead of its reader."""

    def __init__(self, items: Iterator[_T], most: int) -> None:
        self._ready: Queue[_T | BaseException] = Queue(most)
        # It may be waiting for input that never comes, and must not keep the process alive.
        Thread(target=self._fetch, args=(items,), daemon=True).start()

    def __iter__(self) -> Iterator[_T]:
        return self

    def __next__(self) -> _T:
        item = self._ready.get()
        if isinstance(item, BaseException):
            self._ready.put(item)
            raise item
        return item

    @property
    def has_more(self) -> bool:
        """Whether `next` would give an item without waiting."""
        with self._ready.mutex:
            return bool(self._ready.queue) and not isinstance(self._ready.queue[0], BaseException)

    def _fetch(self, items: Iterator[_T]) -> None:
        try:
            while True:
                self._ready.put(next(items))
        except BaseException as ending:
            self._ready.put(ending)
