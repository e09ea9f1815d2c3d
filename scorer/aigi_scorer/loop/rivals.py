"""The earlier layers that a layer is measured against."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from aigi_scorer.loop.matching import matching
from aigi_scorer.loop.record import Record
from aigi_scorer.loop.snapshot import Snapshot
from aigi_scorer.settings import Settings


@dataclass(frozen=True)
class Rival:
    layer: str
    snapshot: Snapshot
    overall: float
    is_sound: bool
    """It was fully analysed, and not blocked."""


def rivals_of(past: Sequence[Record], now: Snapshot | None, settings: Settings) -> list[Rival]:
    """Those since the last "proceed", after that layer itself as far as its code is here again."""
    start = max((n for n, record in enumerate(past) if record.proceeded), default=0)
    rivals = []
    for record in past[start:]:
        snapshot = record.snapshot
        if snapshot and record.proceeded:
            shared = matching(snapshot, now).files if now else {}
            snapshot = snapshot.only(shared) if _is_continued(snapshot, now) else None
        if snapshot:
            overall = snapshot.account(settings.weights).scores()["overall"]
            is_sound = not record.blocked and record.status == "scored"
            rivals.append(Rival(record.layer, snapshot, overall, is_sound))
    return rivals


def base_among(rivals: Sequence[Rival]) -> Rival | None:
    """The best that is sound, so that dropping and recovering earns nothing; else the last."""
    sound = [rival for rival in rivals if rival.is_sound]
    return (
        max(reversed(sound), key=lambda rival: rival.overall)
        if sound
        else next(reversed(rivals), None)
    )


def best_among(rivals: Sequence[Rival]) -> str | None:
    """Of equals the earliest, since nothing was gained after it."""
    return max(rivals, key=lambda rival: (rival.is_sound, rival.overall)).layer if rivals else None


def moves_of(rivals: Sequence[Rival], overall: float | None) -> list[float | None]:
    if overall is None:
        return [None]
    return [round(b - a, 1) for a, b in pairwise([*(rival.overall for rival in rivals), overall])]


def _is_continued(then: Snapshot, now: Snapshot | None) -> bool:
    """Unnamed blocks stand for each other within a task. A new task's need code in common."""
    if now is None:
        return False
    pairs = matching(then, now)
    shapes = {shape for unit in now.units for shape in unit.work}
    return any(then.files[file].is_named for file in pairs.files) or any(
        unit.shape or shapes.issuperset(unit.work or [None])
        for unit in (then.units[number] for number in pairs.units)
    )
