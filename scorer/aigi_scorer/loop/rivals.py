"""The earlier layers that a layer is measured against."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from aigi_analyzers.results import Dimension
from aigi_scorer.loop.matching import matching
from aigi_scorer.loop.record import Record, file_key
from aigi_scorer.loop.snapshot import Snapshot


@dataclass(frozen=True)
class Rival:
    layer: str
    snapshot: Snapshot
    overall: float
    merit: float
    """Its overall, less what it owes to files that only came into view."""
    is_sound: bool
    """It was fully analysed, and not blocked."""
    proceeded: bool = False
    unseen: Collection[str] = ()

    def in_view(self, later: Snapshot) -> Snapshot:
        """A later layer without the files that were there all along, outside this one's scope."""
        if not self.unseen:
            return later
        units = matching(self.snapshot, later).units.values()
        received = {later.units[number].file for number in units if later.units[number].shape}
        files = enumerate(later.files)
        return later.only(
            [n for n, f in files if n in received or file_key(f.name) not in self.unseen]
        )


def rivals_of(
    past: Sequence[Record], now: Snapshot | None, weights: Mapping[Dimension, float]
) -> list[Rival]:
    """Those since the last "proceed", after that layer itself as far as its code is here again."""
    start = max((n for n, record in enumerate(past) if record.proceeded), default=0)
    rivals: list[Rival] = []
    offset = 0.0
    for record in past[start:]:
        snapshot = record.snapshot
        if snapshot and record.proceeded:
            snapshot = _continued_in(now, snapshot) if now else None
        if not snapshot:
            continue
        overall = snapshot.account(weights).scores()["overall"]
        if rivals:
            offset += rivals[-1].in_view(snapshot).account(weights).scores()["overall"] - overall
        is_sound = not record.blocked and record.status == "scored"
        merit, unseen = round(overall + offset, 1), frozenset(record.unseen.split())
        rivals.append(
            Rival(record.layer, snapshot, overall, merit, is_sound, record.proceeded, unseen)
        )
    return rivals


def base_among(rivals: Sequence[Rival]) -> Rival | None:
    """The best that is sound, so that dropping and recovering earns nothing; else the last."""
    sound = [rival for rival in reversed(rivals) if rival.is_sound]
    return max(sound, key=lambda rival: rival.merit) if sound else next(reversed(rivals), None)


def best_among(rivals: Sequence[Rival]) -> str | None:
    """Of equals the earliest, since nothing was gained after it."""
    return max(rivals, key=lambda rival: (rival.is_sound, rival.merit)).layer if rivals else None


def moves_of(rivals: Sequence[Rival], overall: float | None) -> list[float]:
    series = [] if overall is None else [*(rival.overall for rival in rivals), overall]
    return [round(after - before, 1) for before, after in pairwise(series)]


def _continued_in(now: Snapshot, then: Snapshot) -> Snapshot | None:
    """The files of a finished task that are here again, by their names or their functions."""
    names = {file.name for file in now.files if file.is_named}
    tops = {unit.work for unit in now.units if unit.work and not unit.shape}
    matched = matching(then, now).units
    files = {number for number, file in enumerate(then.files) if file.name in names}
    for number, unit in enumerate(then.units):
        is_same_script = not then.files[unit.file].is_named and unit.work in tops
        if number in matched and (unit.shape or is_same_script):
            files.add(unit.file)
    return then.only(files) if files else None
