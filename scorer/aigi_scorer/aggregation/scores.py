"""One agent's score, and what makes it usable."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, NamedTuple

from aigi_scorer._numbers import range_fault
from aigi_scorer.errors import ScorerError

# Binary floats put the mean of 0.8 and 0.9 a hair off 0.85; no verdict may hang on that hair.
ROUNDING = 1e-9


@dataclass(frozen=True, slots=True)
class ConfidenceScore:
    """An agent's score, from 0 to 1. `timestamp` and `metadata` are carried, never read."""

    agent_id: str
    agent_type: str
    score: float
    timestamp: float | str | None = None
    metadata: Mapping[str, Any] | None = None

    def to_dict(self) -> dict[str, Any]:
        optional = {"timestamp": self.timestamp, "metadata": self.metadata}
        return {
            "agentId": self.agent_id,
            "agentType": self.agent_type,
            "score": self.score,
            **{key: value for key, value in optional.items() if value is not None},
        }


class Screened(NamedTuple):
    """The usable scores in the order given, and their values in rising order."""

    scores: tuple[ConfidenceScore, ...]
    values: list[float]
    errors: list[str]


def validate_score_range(score: object) -> bool:
    """Whether `score` is a number from 0 to 1. NaN, booleans and strings are not."""
    return _score_fault(score) is None


def require_share(value: float, name: str) -> None:
    if fault := _score_fault(value):
        raise ScorerError(f"{name} {fault}")


def sift(
    entries: Iterable[object], place: Callable[[int], str]
) -> tuple[list[ConfidenceScore], list[str]]:
    """The usable scores, and a message for each of the rest. `place` names an entry by index."""
    usable: list[ConfidenceScore] = []
    errors: list[str] = []
    first_seen: dict[str, int] = {}
    for index, entry in enumerate(entries):
        if not isinstance(entry, ConfidenceScore):
            wrong_kind = f"expected a ConfidenceScore, got {type(entry).__name__}"
            errors.append(f"{place(index)}: {entry if type(entry) is ScorerError else wrong_kind}")
            continue
        score = entry.score
        if type(score) is not float or not 0.0 <= score <= 1.0:
            if fault := _score_fault(score):
                errors.append(f"{place(index)} ({entry.agent_id}): score {fault}")
                continue
            entry = replace(entry, score=float(score))
        if (first := first_seen.setdefault(entry.agent_id, index)) == index:
            usable.append(entry)
        else:
            fault = f"duplicate agentId; {place(first)} is the one used"
            errors.append(f"{place(index)} ({entry.agent_id}): {fault}")
    return usable, errors


def screen(scores: Iterable[ConfidenceScore] | None) -> Screened:
    """Set the usable scores apart, and say why the others were left out."""
    given = () if scores is None else tuple(scores)
    if sound := _if_sound(given):
        return sound
    usable, errors = sift(given, lambda index: f"row {index + 1}")
    return Screened(tuple(usable), sorted(entry.score for entry in usable), errors)


def _if_sound(scores: tuple[ConfidenceScore, ...]) -> Screened | None:
    """Prove the usual input sound in a few fast passes, so that only the rest is read by row."""
    try:
        values = [entry.score for entry in scores]
        distinct = len({entry.agent_id for entry in scores}) == len(scores)
    except AttributeError:
        return None
    if not distinct or set(map(type, values)) != {float} or math.isnan(sum(values)):
        return None
    values.sort()
    return Screened(scores, values, []) if values[0] >= 0 and values[-1] <= 1 else None


def _score_fault(score: Any) -> str | None:
    if isinstance(score, bool) or not isinstance(score, float | Real):
        return f"must be a number, not {score!r:.40}"
    value: Any = score
    return "must be a number, not NaN" if value != value else range_fault(value)
