"""Ratings, outcomes and fitted calibrations, kept in SQLite by task."""

import json
from collections.abc import Iterable
from dataclasses import asdict, astuple, dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from aigi_scorer._sqlite import Schema, transaction
from aigi_scorer.confidence.calibration import (
    FEWEST_OUTCOMES,
    Calibration,
    Curve,
    Outcome,
    fit_curve,
)
from aigi_scorer.confidence.failures import Check, PastRating, calibration_drift
from aigi_scorer.confidence.output import Output
from aigi_scorer.confidence.pipeline import rate
from aigi_scorer.confidence.rating import Rating
from aigi_scorer.errors import ScorerError

if TYPE_CHECKING:
    from sqlite3 import Connection

_SCHEMA = Schema(
    kind="a confidence history",
    application_id=int.from_bytes(b"aiGC"),
    version=1,
    # The UNIQUE clauses that end in `number` are there for their indexes.
    statements=(
        """CREATE TABLE ratings (
            number INTEGER PRIMARY KEY,
            content TEXT NOT NULL, context TEXT NOT NULL, task TEXT NOT NULL,
            calibrated REAL NOT NULL, raw REAL NOT NULL, stated REAL, id TEXT, model TEXT,
            UNIQUE (task, number), UNIQUE (content, number), UNIQUE (id, number)
        )""",
        """CREATE TABLE outcomes (
            number INTEGER PRIMARY KEY AUTOINCREMENT,
            task TEXT NOT NULL, correct INTEGER NOT NULL, raw REAL, stated REAL,
            grouped_as TEXT, id TEXT, model TEXT,
            UNIQUE (task, id), UNIQUE (task, number)
        )""",
        """CREATE TABLE curves (
            task TEXT PRIMARY KEY, curve_json TEXT NOT NULL, newest_outcome INTEGER NOT NULL
        )""",
    ),
)
# More than any check looks back over.
_RECENT = 200


@dataclass(frozen=True)
class Standing:
    """A task's record. `curve` is None until it is fitted; `drift` covers outcomes since then."""

    task: str
    outcomes: int
    accuracy: float | None
    curve: Curve | None
    drift: Check


@dataclass(frozen=True)
class History:
    """A file that is created on the first write. Several processes may use it at once."""

    path: str | PathLike[str]

    def rate(self, output: Output, calibration: Calibration | None = None) -> Rating:
        """Rate with the task's fitted curve, earlier ratings and outcomes, and keep the rating."""
        calibration, task = calibration or Calibration(), output.task_name
        with transaction(Path(self.path), _SCHEMA, write=True) as database:
            curve, fitted_up_to = _curve(database, task)
            rows = database.execute(
                """SELECT content, context, task, calibrated FROM ratings WHERE content = ?
                OR number IN (SELECT number FROM ratings WHERE task = ? ORDER BY 1 DESC LIMIT ?)
                ORDER BY number""",
                (output.fingerprint(), task, _RECENT),
            )
            rating = rate(
                output,
                replace(calibration, curve=calibration.curve or curve),
                earlier=[PastRating(*row) for row in rows],
                outcomes=_outcomes(database, task, after=fitted_up_to, last=_RECENT),
            )
            database.execute(
                "INSERT INTO ratings VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
                (*astuple(rating.as_past()), rating.raw, output.stated, output.id, output.model),
            )
        return rating

    def outcome_of(self, id: str, correct: bool) -> tuple[str, Outcome]:
        """The task and outcome of the newest rating that was kept under `id`."""
        with transaction(Path(self.path), _SCHEMA, write=False) as database:
            query = "SELECT task, raw, stated, model FROM ratings WHERE id = ? ORDER BY number DESC"
            row = database.execute(query, (id,)).fetchone()
        if row is None:
            raise ScorerError(f"no rating is kept under the id {id}: give raw or stated")
        return row[0], Outcome(correct, row[1], row[2], id=id, model=row[3])

    def record(self, outcomes: Iterable[tuple[str, Outcome]]) -> None:
        """Keep (task, outcome) pairs. One whose id is already kept for its task corrects it."""
        with transaction(Path(self.path), _SCHEMA, write=True) as database:
            database.executemany(
                """INSERT INTO outcomes VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT (task, id) DO UPDATE SET
                correct = excluded.correct, raw = excluded.raw, stated = excluded.stated,
                grouped_as = excluded.grouped_as, model = excluded.model""",
                [(task, *astuple(outcome)) for task, outcome in outcomes],
            )

    def fit(self, task: str, last: int | None = None) -> Standing:
        """Fit and keep a task's curve, on its `last` outcomes or all. With too few, do nothing."""
        if last is not None and last < FEWEST_OUTCOMES:
            raise ScorerError(f"a fit needs at least the last {FEWEST_OUTCOMES} outcomes")
        with transaction(Path(self.path), _SCHEMA, write=False) as database:
            outcomes = _outcomes(database, task, last=last)
            (newest,) = database.execute("SELECT max(number) FROM outcomes").fetchone()
        if len(outcomes) >= FEWEST_OUTCOMES:
            # Fitted outside the lock: a long fit must not keep other writers waiting.
            row = (task, json.dumps(asdict(fit_curve(outcomes))), newest)
            with transaction(Path(self.path), _SCHEMA, write=True) as database:
                database.execute("INSERT OR REPLACE INTO curves VALUES (?, ?, ?)", row)
        return self.standing(task)

    def standing(self, task: str) -> Standing:
        with transaction(Path(self.path), _SCHEMA, write=False) as database:
            curve, fitted_up_to = _curve(database, task)
            unseen = _outcomes(database, task, after=fitted_up_to, last=_RECENT)
            query = "SELECT count(*), avg(correct) FROM outcomes WHERE task = ?"
            count, accuracy = database.execute(query, (task,)).fetchone()
        drift, _ = calibration_drift(unseen, Calibration(curve=curve))
        return Standing(task, count, accuracy, curve, drift)

    def tasks(self) -> list[str]:
        """The tasks that have outcomes."""
        with transaction(Path(self.path), _SCHEMA, write=False) as database:
            rows = database.execute("SELECT DISTINCT task FROM outcomes ORDER BY task")
            return [task for (task,) in rows]


def _curve(database: "Connection", task: str) -> tuple[Curve | None, int]:
    query = "SELECT curve_json, newest_outcome FROM curves WHERE task = ?"
    row = database.execute(query, (task,)).fetchone()
    return (Curve(**json.loads(row[0])), row[1]) if row else (None, 0)


def _outcomes(
    database: "Connection", task: str, *, last: int | None, after: int = 0
) -> list[Outcome]:
    rows = database.execute(
        "SELECT correct, raw, stated, grouped_as, id, model FROM outcomes"
        " WHERE task = ? AND number > ? ORDER BY number DESC LIMIT ?",
        (task, after, -1 if last is None else last),
    ).fetchall()
    return [Outcome(bool(correct), *rest) for correct, *rest in reversed(rows)]
