"""A versioned SQLite file that several processes may write at once."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from aigi_scorer.errors import ScorerError

if TYPE_CHECKING:
    import sqlite3

_PATIENCE_SECONDS = 30


@dataclass(frozen=True)
class Schema:
    """`application_id` marks a file as being of this `kind`; `statements` create its tables."""

    kind: str
    application_id: int
    version: int
    statements: tuple[str, ...]


@contextmanager
def transaction(path: Path, schema: Schema, *, write: bool) -> Iterator["sqlite3.Connection"]:
    """All or nothing. A writer creates the file; to a reader, a missing file is an empty one."""
    import sqlite3

    try:
        # An absolute path can never be taken for ":memory:" or a URI.
        place = path.absolute() if write or path.exists() else ":memory:"
        database = sqlite3.connect(place, timeout=_PATIENCE_SECONDS, isolation_level=None)
        with closing(database):
            # A writer takes its lock first: two that both began by reading would deadlock.
            database.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            if _is_blank(database, path, schema):
                _create(database, schema, temporary=not write)
            yield database
            database.execute("COMMIT")
    except (sqlite3.Error, OSError, OverflowError, UnicodeError) as error:
        raise ScorerError(f"{path}: cannot use it as {schema.kind}: {error}") from None


def _is_blank(database: "sqlite3.Connection", path: Path, schema: Schema) -> bool:
    (application,) = database.execute("PRAGMA application_id").fetchone()
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if not application and not database.execute("SELECT 1 FROM sqlite_master").fetchone():
        return True
    if application != schema.application_id:
        raise ScorerError(f"{path}: a database, but not {schema.kind}")
    if version > schema.version:
        raise ScorerError(
            f"{path}: its format is version {version}, and this release reads up to version"
            f" {schema.version}; upgrade aigi-scorer"
        )
    return False


def _create(database: "sqlite3.Connection", schema: Schema, *, temporary: bool) -> None:
    """A reader gets tables of its own, and so leaves the file as it was."""
    for statement in schema.statements:
        database.execute(statement.replace("TABLE", "TEMP TABLE", 1) if temporary else statement)
    if not temporary:
        database.execute(f"PRAGMA application_id = {schema.application_id:d}")
        database.execute(f"PRAGMA user_version = {schema.version:d}")
