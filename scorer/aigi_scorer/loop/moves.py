"""Follow files of the ledger that have been renamed or moved in the working tree."""

import posixpath
from collections.abc import Collection, Sequence

from aigi_scorer.loop.record import Record
from aigi_scorer.loop.snapshot import Snapshot
from aigi_scorer.loop.workspace import Workspace


def moved_to(
    gone: Sequence[str], past: Sequence[Record], held: Collection[str], workspace: Workspace
) -> list[str]:
    """For each file that is gone, the one that has its name or most of its functions."""
    snapshots = [record.snapshot for record in reversed(past) if record.snapshot]
    others = [name for name in workspace.every_source if name not in held] if gone else []
    found = []
    for name in gone:
        wanted = next(filter(None, (_functions(name, each) for each in snapshots)), set[str]())
        suffix, base = posixpath.splitext(name)[1], posixpath.basename(name)
        candidates = [each for each in others if each.endswith(suffix)]
        if wanted:
            texts = {each: workspace.text(each) for each in candidates}
            likely = [
                each
                for each in candidates
                if 2 * sum(w in texts[each] for w in wanted) > len(wanted)
            ]
            found += [
                each for each in likely if 2 * len(wanted & _defined(each, workspace)) > len(wanted)
            ][:1]
        elif (
            len(namesakes := [each for each in candidates if posixpath.basename(each) == base]) == 1
        ):
            found += namesakes
    return found


def _functions(name: str, snapshot: Snapshot) -> set[str]:
    units = (unit for unit in snapshot.units if snapshot.files[unit.file].name == name)
    return {unit.name.rpartition(".")[2] for unit in units if "<" not in unit.name}


def _defined(name: str, workspace: Workspace) -> set[str]:
    facts = (entry.facts for entry in workspace.entries([name]))
    return {unit.name for each in facts if each for unit in each.units}
