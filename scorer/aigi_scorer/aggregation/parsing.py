"""Scores from a JSON array, JSON Lines or CSV."""

import json
import math
import unicodedata
from dataclasses import replace
from typing import Any

from aigi_scorer._tables import Row, read_rows, strict_json
from aigi_scorer.aggregation.scores import ConfidenceScore, sift
from aigi_scorer.errors import ScorerError

_COLUMNS = {
    "agentId": ("agent", "id"),
    "agentType": ("type",),
    "score": ("confidencescore", "confidence"),
    "timestamp": ("time",),
    "metadata": (),
}


def parse_scores(text: str, name: str = "input") -> tuple[list[ConfidenceScore], list[str]]:
    """The valid scores, and a message for each other row. Raises only if no row can be read."""
    rows = read_rows(text, name, _COLUMNS, needed=["score"])
    scores, errors = sift(map(_score_or_fault, rows), lambda index: rows[index].place or "row 1")
    return _one_spelling(scores), errors


def _one_spelling(scores: list[ConfidenceScore]) -> list[ConfidenceScore]:
    """`Backend` and `backend` are one type, spelled as it first was."""
    first: dict[str, str] = {}
    spellings = {
        name: first.setdefault(unicodedata.normalize("NFKC", name).casefold(), name)
        for name in dict.fromkeys(entry.agent_type for entry in scores)
    }
    if len(first) == len(spellings):
        return scores
    return [replace(entry, agent_type=spellings[entry.agent_type]) for entry in scores]


def _score_or_fault(row: Row) -> ConfidenceScore | ScorerError:
    try:
        agent, agent_type, score = row.text("agentId"), row.text("agentType"), row.number("score")
        if not agent or not agent_type or score is None:
            missing = [key for key in ("agentId", "agentType", "score") if row.get(key) is None]
            raise ScorerError(f"no {' or '.join(missing or ['agentId'])}")
        return ConfidenceScore(agent, agent_type, score, _timestamp(row), _metadata(row))
    except ScorerError as error:
        return error


def _timestamp(row: Row) -> float | str | None:
    """Nothing is computed from it, so a date is kept as written and never guessed at."""
    value = row.number("timestamp")
    if type(value) is int or (type(value) is float and math.isfinite(value)):
        return value
    return row.text("timestamp")


def _metadata(row: Row) -> dict[str, Any] | None:
    value = row.get("metadata")
    if row.textual and value and value.startswith("{"):
        try:
            value = json.loads(value)
        except (RecursionError, ValueError):
            raise ScorerError("metadata is not valid JSON") from None
    if value is None:
        return None
    kept: dict[str, Any] = strict_json(value if isinstance(value, dict) else {"value": value})
    return kept
