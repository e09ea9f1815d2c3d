"""Outputs to rate, and outcomes, from JSON, JSON Lines or CSV."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields, replace
from typing import Any

from aigi_scorer._tables import Columns, Row, as_row, read_rows
from aigi_scorer.confidence.calibration import Calibration, Outcome
from aigi_scorer.confidence.factors import FACTOR_NAMES, CodeEvidence, Factors, Facts
from aigi_scorer.confidence.history import History
from aigi_scorer.confidence.output import Output
from aigi_scorer.confidence.pipeline import rate
from aigi_scorer.confidence.rating import Flag
from aigi_scorer.confidence.weights import DEFAULT_TASK_TYPE
from aigi_scorer.errors import ScorerError

_EVIDENCE_NAMES = tuple(field.name for field in fields(CodeEvidence))
_LABELS = ("task_type", "task", "context", "justification", "id", "model")
_REQUEST: Columns = {
    **dict.fromkeys(("factors", "text", "code_evidence", *FACTOR_NAMES, *_LABELS), ()),
    **dict.fromkeys((field.name for field in fields(Facts)), ()),
    **dict.fromkeys(("model_bias", "difficulty"), ()),
    "safety_task": ("safety",),
    "stated": ("statedconfidence", "confidence"),
}
_OUTCOME: Columns = {**_REQUEST, "correct": ("label", "outcome"), "raw": (), "group": ()}


def looks_like_json(text: str) -> bool:
    """Prose may open with a bracket too, as a markdown link does."""
    return re.match(r'\s*(\[\s*)?\{\s*"', text) is not None


def request_rows(text: str, name: str) -> list[Row]:
    return _some(read_rows(text, name, _REQUEST, needed=["text", "reasoning"]), name)


def outcome_rows(text: str, name: str) -> list[Row]:
    return _some(read_rows(text, name, _OUTCOME, needed=["correct"]), name)


def request_from(row: Row, defaults: Mapping[str, Any]) -> tuple[Output, Calibration]:
    """What a row asks to rate, and with which corrections. `defaults` fill its blanks."""
    facts = Facts(
        historical_accuracy=row.number("historical_accuracy"),
        safety_task=row.flag("safety_task"),
        states_uncertainty=row.flag("states_uncertainty"),
        conflicting_sources=row.flag("conflicting_sources"),
        sources_cited=row.number("sources_cited"),
    )
    labels = {name: row.text(name) or defaults.get(name) for name in _LABELS}
    output = Output(_content(row), facts=facts, stated=row.number("stated"), **labels)
    corrections = {
        name: row.number(name) if name in row.cells else defaults.get(name, 0.0)
        for name in ("model_bias", "difficulty")
    }
    return output, Calibration(**corrections)


def outcomes_from(
    rows: Iterable[Row], defaults: Mapping[str, Any], history: History
) -> tuple[list[tuple[str, Outcome]], list[str]]:
    """Each valid row's task and outcome, and a message for each other row."""
    outcomes: list[tuple[str, Outcome]] = []
    faults: list[str] = []
    first_seen: dict[tuple[str, str], str] = {}
    for row in rows:
        try:
            task, outcome = _outcome(row, defaults, history)
            first = first_seen.setdefault((task, outcome.id), row.place) if outcome.id else None
            if first and first != row.place:
                raise ScorerError(f"duplicate id {outcome.id}; {first} is the one used")
            outcomes.append((task, outcome))
        except ScorerError as error:
            faults.append(f"{row.place or 'row 1'}: {error}")
    return outcomes, faults


def _outcome(row: Row, defaults: Mapping[str, Any], history: History) -> tuple[str, Outcome]:
    """A row's task and outcome. It gives `raw` or `stated`, content to rate, or a rating's id."""
    row = _with_metadata(row)
    correct, id, group = row.flag("correct"), row.text("id"), row.text("group")
    if correct is None:
        raise ScorerError("no value for correct: say true or false")
    raw, stated, model = row.number("raw"), row.number("stated"), row.text("model")
    if raw is None and row.cells.keys() & {"text", "factors", "code_evidence", *FACTOR_NAMES}:
        output, _ = request_from(row, defaults)
        return output.task_name, Outcome(correct, rate(output).raw, stated, group, id, model)
    if raw is None and stated is None and id:
        task, outcome = history.outcome_of(id, correct)
        return task, replace(outcome, group=group)
    task_type = row.text("task_type") or defaults.get("task_type", DEFAULT_TASK_TYPE)
    task = row.text("task") or defaults.get("task", task_type.lower())
    return task, Outcome(correct, raw, stated, group, id, model)


def row_flags(row: Row, id_first_at: str) -> Iterator[Flag]:
    """Doubts about a row that was rated all the same."""
    # A misspelt key would otherwise switch an override off in silence.
    if row.unknown:
        yield Flag("unknown_keys", f"not understood, and so ignored: {', '.join(row.unknown)}")
    if id_first_at != row.place:
        yield Flag("duplicate_id", f"{id_first_at} has this id too: an outcome goes to the last")


def _with_metadata(row: Row) -> Row:
    """A rating's own JSON, with `correct` added, keeps its task and id under `metadata`."""
    metadata = as_row(row.place, row.unknown.get("metadata"), _OUTCOME)
    return replace(row, cells={**metadata.cells, **row.cells})


def _some(rows: list[Row], name: str) -> list[Row]:
    if not rows:
        raise ScorerError(f"{name}: the list is empty")
    return rows


def _content(row: Row) -> Factors | str | CodeEvidence:
    if "factors" in row.cells:
        return Factors(*_shares(_nested(row, "factors", FACTOR_NAMES), FACTOR_NAMES))
    if row.cells.keys() & FACTOR_NAMES:
        return Factors(*_shares(row, FACTOR_NAMES))
    if "code_evidence" in row.cells:
        nested = _nested(row, "code_evidence", _EVIDENCE_NAMES)
        return CodeEvidence(*_shares(nested, _EVIDENCE_NAMES))
    text = row.get("text")
    if text is None:
        hint = "; stated only goes with one of them" if "stated" in row.cells else ""
        raise ScorerError(f"nothing to rate: give factors, or a text that is not empty{hint}")
    if not isinstance(text, str):
        raise ScorerError(f"text must be a string, not {text!r:.40}")
    return text


def _nested(row: Row, key: str, names: tuple[str, ...]) -> Row:
    nested = as_row(row.place, row.get(key), dict.fromkeys(names, ()))
    if nested.fault:
        raise ScorerError(f"{key}: {nested.fault}")
    if nested.unknown:
        stranger = next(iter(nested.unknown))
        raise ScorerError(f"{key}: {stranger} is not one of {', '.join(names)}")
    return nested


def _shares(row: Row, names: tuple[str, ...]) -> list[float]:
    if missing := [name for name in names if name not in row.cells]:
        raise ScorerError(f"no value for {', '.join(missing)}: all five are needed")
    return [row.number(name) for name in names]
