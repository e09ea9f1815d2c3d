"""What is remembered of one layer."""

from collections.abc import Mapping
from dataclasses import fields
from hashlib import sha256
from typing import Any

from aigi_analyzers.records import record
from aigi_scorer.loop.scope import Origin
from aigi_scorer.matching.snapshot import Snapshot

FORMAT = 1


@record(kw_only=True)
class Record:
    layer: str
    scoring_version: str
    settings_fingerprint: str
    settings: Mapping[str, Any]
    origin: Origin
    files: list[str]
    """The files in the working tree that the layer brought to the ledger."""
    unseen: str
    """The keys of the project's other source files, split by spaces."""
    digest: str
    status: str
    reason: str
    proceeded: bool
    blocked: bool
    halt: bool
    gain: float | None
    scores: Mapping[str, float | None]
    """As they were measured then."""
    frameworks: list[str]
    snapshot: Snapshot | None
    """None where nothing was scored, or where it was measured in another way than now."""

    def to_state(self) -> dict[str, Any]:
        state = {each.name: getattr(self, each.name) for each in fields(self)}
        return {"format": FORMAT, **state, "snapshot": self.snapshot and self.snapshot.to_rows()}

    @classmethod
    def from_state(cls, state: Mapping[str, Any], *, is_comparable: bool) -> "Record":
        known = {each.name: state[each.name] for each in fields(cls)}
        rows = state["snapshot"] if is_comparable else None
        known["snapshot"] = Snapshot.from_rows(rows) if rows else None
        return cls(**known)


def file_key(name: str) -> str:
    return sha256(ascii(name).encode()).hexdigest()[:8]
