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
        functions = next(filter(None, (_functions(name, each) for each in snapshots)), None)
        candidates = [each for each in others if each.endswith(posixpath.splitext(name)[1])]
        found += (
            _heir(functions, candidates, workspace) if functions else _namesake(name, candidates)
        )
    return found


def _heir(functions: set[str], candidates: list[str], workspace: Workspace) -> list[str]:
    for name in candidates:
        # Reading is cheap, and analysing is not.
        text = workspace.text(name)
        is_likely = 2 * sum(each in text for each in functions) > len(functions)
        if is_likely and 2 * len(functions & _defined(name, workspace)) > len(functions):
            return [name]
    return []


def _namesake(name: str, candidates: list[str]) -> list[str]:
    alike = [each for each in candidates if posixpath.basename(each) == posixpath.basename(name)]
    return alike if len(alike) == 1 else []


def _functions(name: str, snapshot: Snapshot) -> set[str]:
    units = (unit for unit in snapshot.units if snapshot.files[unit.file].name == name)
    return {unit.name.rpartition(".")[2] for unit in units if "<" not in unit.name}


def _defined(name: str, workspace: Workspace) -> set[str]:
    facts = (entry.facts for entry in workspace.entries([name]))
    return {unit.name for each in facts if each for unit in each.units}
