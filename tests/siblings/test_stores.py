import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing

import pytest

from aigi_scorer.aggregation import ConfidenceScore, read_history, record_scores
from aigi_scorer.confidence import History, Outcome
from aigi_scorer.errors import ScorerError

WRITERS, ROUNDS = 4, 10
# Each waits for its input to close, so that they all race to create the file.
WRITER = """
import sys
from aigi_scorer.aggregation import *
from aigi_scorer.confidence import *
path, name = sys.argv[1:]
print(flush=True)
sys.stdin.read()
for turn in range({rounds}):
    {work}
"""
SCORE = ConfidenceScore("a", "dev", 0.5, "2024-03-01", {"files": ["a.py"]})


def race(path, work):
    command = [sys.executable, "-c", WRITER.format(rounds=ROUNDS, work=work), path]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with ExitStack() as stack:
        writers = [
            stack.enter_context(subprocess.Popen([*command, f"w{n}"], **pipes))
            for n in range(WRITERS)
        ]
        for writer in writers:
            writer.stdout.readline()
        for writer in writers:
            writer.stdin.close()
    assert [writer.returncode for writer in writers] == [0] * WRITERS


def execute(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        return database.execute(statement).fetchall()


def test_racing_writers_lose_no_score_and_share_no_new_iteration(tmp_path):
    path = tmp_path / "runs.db"
    race(
        path,
        "own = [ConfidenceScore(name, 'dev', 0.5)]; read_history(path, 'apart');"
        " record_scores(path, 'apart', own); record_scores(path, 'together', own, turn)",
    )
    assert list(read_history(path, "apart")) == list(range(1, WRITERS * ROUNDS + 1))
    assert list(map(len, read_history(path, "together").values())) == [WRITERS] * ROUNDS


def test_racing_writers_lose_no_rating_or_outcome(tmp_path):
    path = tmp_path / "runs.db"
    race(
        path,
        "kept, id = History(path), f'{name}-{turn}'; kept.rate(Output('Yes.', task='t', id=id));"
        " kept.record([kept.outcome_of(id, turn % 2 == 0)]); kept.fit('t')",
    )
    standing = History(path).standing("t")
    assert (standing.outcomes, standing.accuracy) == (WRITERS * ROUNDS, 0.5)
    assert standing.curve.samples >= 10


def test_scores_come_back_whole_and_a_later_one_replaces(tmp_path):
    path = tmp_path / "runs.db"
    record_scores(path, "t", [ConfidenceScore("a", "dev", 0.1)], 3)
    record_scores(path, "t", [SCORE], 3)
    assert read_history(path, "t") == {3: [SCORE]}


def test_reading_creates_nothing(tmp_path):
    assert read_history(tmp_path / "runs.db", "t") == {}
    assert History(tmp_path / "runs.db").tasks() == []
    assert list(tmp_path.iterdir()) == []


def test_a_write_that_fails_halfway_leaves_nothing(tmp_path):
    history = History(tmp_path / "runs.db")
    with pytest.raises(ScorerError, match="cannot use it"):
        history.record([("t", Outcome(True, 0.5)), (None, Outcome(True, 0.5))])
    assert history.tasks() == []


def test_a_newer_format_is_refused(tmp_path):
    path = tmp_path / "runs.db"
    record_scores(path, "t", [SCORE])
    assert execute(path, "PRAGMA user_version") == [(1,)]
    execute(path, "PRAGMA user_version = 2")
    with pytest.raises(ScorerError, match=r"version 2.*upgrade"):
        read_history(path, "t")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: path.write_text("notes " * 50), "not a database"),
        (lambda path: execute(path, "CREATE TABLE users (name)"), "not an aggregation history"),
        (lambda path: History(path).record([]), "not an aggregation history"),
    ],
)
def test_someone_elses_file_is_left_alone(tmp_path, make, cause):
    path = tmp_path / "runs.db"
    make(path)
    before = path.read_bytes()
    with pytest.raises(ScorerError, match=cause):
        record_scores(path, "t", [SCORE])
    assert path.read_bytes() == before
