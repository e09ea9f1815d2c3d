"""Scores kept in SQLite, by task and iteration."""

import json
from collections.abc import Iterable
from itertools import groupby
from os import PathLike
from pathlib import Path

from aigi_scorer._sqlite import Schema, transaction
from aigi_scorer.aggregation.scores import ConfidenceScore, screen
from aigi_scorer.errors import ScorerError

_SCHEMA = Schema(
    kind="an aggregation history",
    application_id=int.from_bytes(b"aiGA"),
    version=1,
    statements=(
        """CREATE TABLE scores (
            task TEXT NOT NULL,
            iteration INTEGER NOT NULL,
            agent_id TEXT NOT NULL,
            agent_type TEXT NOT NULL,
            score REAL NOT NULL CHECK (score BETWEEN 0 AND 1),
            timestamp_json TEXT NOT NULL,
            metadata_json TEXT NOT NULL,
            PRIMARY KEY (task, iteration, agent_id)
        )""",
    ),
)


def record_scores(
    path: str | PathLike[str],
    task: str,
    scores: Iterable[ConfidenceScore],
    iteration: int | None = None,
) -> int:
    """Store the valid scores under `iteration`, by default a new one, and return its number.

    Several writers may add to one iteration. An agent's later score replaces its earlier one.
    """
    if iteration is not None and iteration < 0:
        raise ScorerError(f"the iteration must be 0 or more, not {iteration}")
    rows = [
        (s.agent_id, s.agent_type, s.score, json.dumps(s.timestamp), _metadata_json(s))
        for s in screen(scores).scores
    ]
    if not rows:
        raise ScorerError("there is no valid score to record")
    with transaction(Path(path), _SCHEMA, write=True) as database:
        if iteration is None:
            newest = database.execute("SELECT max(iteration) FROM scores WHERE task = ?", (task,))
            iteration = int(newest.fetchone()[0] or 0) + 1
        database.executemany(
            "INSERT OR REPLACE INTO scores VALUES (?, ?, ?, ?, ?, ?, ?)",
            [(task, iteration, *row) for row in rows],
        )
    return iteration


def read_history(path: str | PathLike[str], task: str) -> dict[int, list[ConfidenceScore]]:
    """A task's scores by iteration, oldest first. Empty if nothing has been recorded."""
    with transaction(Path(path), _SCHEMA, write=False) as database:
        rows = database.execute(
            "SELECT iteration, agent_id, agent_type, score, timestamp_json, metadata_json"
            " FROM scores WHERE task = ? ORDER BY iteration, agent_id",
            (task,),
        ).fetchall()
    return {
        iteration: [
            ConfidenceScore(agent, agent_type, score, json.loads(time), json.loads(metadata))
            for _, agent, agent_type, score, time, metadata in group
        ]
        for iteration, group in groupby(rows, key=lambda row: row[0])
    }


def _metadata_json(score: ConfidenceScore) -> str:
    try:
        return json.dumps(None if score.metadata is None else dict(score.metadata))
    except (TypeError, ValueError) as error:
        raise ScorerError(f"the metadata of {score.agent_id} is not JSON: {error}") from None
