"""Answers to many requests. They share runs of the engines, and never affect each other."""

import math
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor, Future
from itertools import count, islice
from typing import Any, NamedTuple

from aigi_scorer.errors import ScorerError
from aigi_scorer.pipeline.checking import check_texts, files_from
from aigi_scorer.reports.document import Document, report_of
from aigi_scorer.settings import Settings


class Request(NamedTuple):
    place: str
    """What an error calls it."""
    id: Any = None
    files: Mapping[str, str] | None = None
    fault: str = ""


def request_in(given: object, place: str) -> Request:
    if not isinstance(given, Mapping):
        return Request(place, fault=f"{place}: must be an object with id and files")
    name = given.get("id")
    is_plain = isinstance(name, str | int | None) or (type(name) is float and math.isfinite(name))
    if not is_plain:
        return Request(place, fault=f"{place}: id must be a string or a number")
    try:
        return Request(place, name, dict(files_from(given.get("files"))))
    except ScorerError as error:
        return Request(place, name, fault=f"{place}: {error}")


def answers_to(requests: Sequence[Request], settings: Settings) -> list[Document]:
    try:
        return list(_answers(requests, settings))
    except Exception as error:
        if len(requests) == 1:
            fault = f"{requests[0].place}: the scoring failed ({type(error).__name__})"
            return [_refusal(requests[0]._replace(fault=fault))]
    # One request that finds a fault of ours must not end a run of millions.
    middle = len(requests) // 2
    return answers_to(requests[:middle], settings) + answers_to(requests[middle:], settings)


def answers_in_order(
    given: Iterator[object], settings: Settings, executor: Executor | None, size: int, most: int
) -> Iterator[Document]:
    """`size` requests make a chunk, and the executor holds `most` chunks at a time."""
    requests = map(request_in, given, (f"request {number}" for number in count(1)))
    pending: deque[Future[list[Document]]] = deque()
    try:
        while chunk := list(islice(requests, size)):
            if executor is None:
                yield from answers_to(chunk, settings)
                continue
            pending.append(executor.submit(answers_to, chunk, settings))
            while pending and (len(pending) >= most or pending[0].done()):
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()


def _answers(requests: Sequence[Request], settings: Settings) -> Iterator[Document]:
    cards = iter(check_texts([r.files for r in requests if r.files is not None], settings))
    for request in requests:
        yield _refusal(request) if request.fault else {"id": request.id, **report_of(next(cards))}


def _refusal(request: Request) -> Document:
    return {"id": request.id, "status": "error", "error": request.fault}
