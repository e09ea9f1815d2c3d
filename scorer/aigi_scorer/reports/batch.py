"""Answers to many requests. They share runs of the engines, and none affects another's scores."""

import gc
import math
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, Future
from itertools import count, islice
from typing import Any, NamedTuple

from aigi_scorer.errors import ScorerError
from aigi_scorer.inputs.chats import files_in
from aigi_scorer.pipeline.checking import cards_of_texts, files_from
from aigi_scorer.ranking.candidate import Candidate, candidate_of
from aigi_scorer.ranking.order import placings_of
from aigi_scorer.reports.document import Document, report_of
from aigi_scorer.reports.ranking import placing_of
from aigi_scorer.scoring.scorecard import Scorecard
from aigi_scorer.settings import Settings

# The first of these that a row has is its answer. Beside a completion, messages are the prompt.
_ANSWER_KEYS = ("files", "completion", "messages")
_RANKING_KEYS = ("rank", "agreement", "ranking")
_CARDS_AT_ONCE = 32


class Request(NamedTuple):
    place: str
    """What an error calls it."""
    id: Any = None
    files: Mapping[str, str] | None = None
    fault: str = ""
    others: Mapping[str, Any] = {}
    """The keys that are passed through."""


class Answer(NamedTuple):
    document: Document
    candidate: Candidate | None = None


def request_in(given: object, place: str, *, ranks: bool) -> Request:
    if not isinstance(given, Mapping):
        return Request(place, fault=f"{place}: must be an object with id and files")
    if not _is_plain(name := given.get("id")):
        return Request(place, fault=f"{place}: id must be a string or a number")
    if ranks and not _is_plain(given.get("group")):
        return Request(place, name, fault=f"{place}: group must be a string or a number")
    key = next((each for each in _ANSWER_KEYS if given.get(each) is not None), "files")
    value, others = given.get(key), {k: v for k, v in given.items() if k not in ("id", key)}
    try:
        files = files_from(value) if key == "files" else files_in(given, key)
    except ScorerError as error:
        hint = " (or give messages or completion)" * (value is None)
        return Request(place, name, fault=f"{place}: {error}{hint}", others=others)
    return Request(place, name, dict(files), others=others)


def _is_plain(name: object) -> bool:
    return isinstance(name, str | int | None) or (type(name) is float and math.isfinite(name))


def answers_to(requests: Sequence[Request], settings: Settings, ranks: bool) -> list[Answer]:
    try:
        return list(_answers(requests, settings, ranks))
    except Exception as error:
        if len(requests) == 1:
            fault = f"{requests[0].place}: the scoring failed ({type(error).__name__})"
            return [_refusal(requests[0]._replace(fault=fault), ranks)]
    # One request that finds a fault of ours must not end a run of millions.
    halves = requests[: len(requests) // 2], requests[len(requests) // 2 :]
    return [answer for half in halves for answer in answers_to(half, settings, ranks)]


def with_its_keys(answer: Answer, request: Request) -> Answer:
    """No row can forge a part of its answer: a key that is ours goes under `given`."""
    ours = {*answer.document, "given", "error"}
    free = {key: value for key, value in request.others.items() if key not in ours}
    taken = {key: value for key, value in request.others.items() if key in ours}
    document = {"id": request.id, **free, **answer.document} | ({"given": taken} if taken else {})
    return answer._replace(document=document)


def answers_in_order(
    given: Iterator[object],
    settings: Settings,
    executor: Executor | None,
    size: int,
    most: int,
    ranks: bool,
) -> Iterator[Answer]:
    """`size` requests make a chunk, and the executor holds `most` chunks at a time."""
    numbered = zip(given, count(1))
    requests = (request_in(each, f"request {number}", ranks=ranks) for each, number in numbered)
    pending: deque[tuple[Future[list[Answer]], list[Request]]] = deque()

    def oldest() -> Iterator[Answer]:
        future, chunk = pending.popleft()
        return map(with_its_keys, future.result(), chunk)

    try:
        while chunk := list(islice(requests, size)):
            if executor is None:
                yield from map(with_its_keys, answers_to(chunk, settings, ranks), chunk)
                continue
            # The caller's own values stay here: they may be large, or not fit to be sent.
            bare = [request._replace(others={}) for request in chunk]
            pending.append((executor.submit(answers_to, bare, settings, ranks), chunk))
            while pending and (len(pending) >= most or pending[0][0].done()):
                yield from oldest()
        while pending:
            yield from oldest()
    finally:
        for future, _ in pending:
            future.cancel()


def ranked_in_groups(answers: Iterable[Answer]) -> Iterator[Document]:
    """One group is held at a time, whichever chunks and workers it came through."""
    held: list[Answer] = []
    for answer in answers:
        group = answer.document.get("group")
        # A line that could not be read must not cut its group in two.
        is_unplaced = group is None and answer.candidate is None
        if held and not is_unplaced and group != held[0].document["group"]:
            yield from _ranked(held)
            held = []
        if group is None and not held:
            yield from _ranked([answer])
        else:
            held.append(answer)
    yield from _ranked(held)


def _ranked(group: Sequence[Answer]) -> Iterator[Document]:
    placings = iter(placings_of([each.candidate for each in group if each.candidate]))
    for document, candidate in group:
        added: Document = {"group": document.get("group")}
        if candidate:
            placing = placing_of(next(placings))
            added |= {key: placing.pop(key) for key in ("rank", "agreement")}
            added["ranking"] = placing
        yield document | added


def _answers(requests: Sequence[Request], settings: Settings, ranks: bool) -> Iterator[Answer]:
    cards = cards_of_texts([r.files for r in requests if r.files is not None], settings)
    reported = _reported(cards, ranks)
    for request in requests:
        if request.fault:
            yield _refusal(request, ranks)
        else:
            report, candidate = next(reported)
            yield Answer(_opening(request, ranks) | report, candidate)


def _reported(cards: Iterator[Scorecard], ranks: bool) -> Iterator[Answer]:
    """Scorecards have cycles, which are collected several times faster while they are fresh."""
    while answers := [
        Answer(report_of(card), candidate_of(card) if ranks else None)
        for card in list(islice(cards, _CARDS_AT_ONCE))
    ]:
        gc.collect(0)
        yield from answers


def _refusal(request: Request, ranks: bool) -> Answer:
    return Answer(_opening(request, ranks) | {"status": "error", "error": request.fault})


def _opening(request: Request, ranks: bool) -> Document:
    return {"id": request.id} | dict.fromkeys(_RANKING_KEYS if ranks else ())
