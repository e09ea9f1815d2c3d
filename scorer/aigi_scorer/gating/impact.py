"""The part of an application that a change can reach, so that a hook need not link the rest.

That part can only pass a change. Whatever looks wrong in it is judged again in the whole project.
"""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

from msgspec import Struct

from aigi_analyzers.checkout import Checkout, Extent
from aigi_analyzers.languages import FAMILIES
from aigi_analyzers.semantic.cycles import reachable
from aigi_scorer._grouping import grouped
from aigi_scorer.gating.gate import Gate
from aigi_scorer.gating.index import Row, Rows, governs, index_of, linked, row_of
from aigi_scorer.gating.past import Past
from aigi_scorer.gating.sorting import Gated, may_fail_untested, paths_of
from aigi_scorer.inputs.identify import is_answer, is_code, language_of_path
from aigi_scorer.inputs.project import Project
from aigi_scorer.inputs.tree import by_folder, is_excluded
from aigi_scorer.pipeline.analyser import Analyser
from aigi_scorer.pipeline.gathering import File, Folder, gather, read_anyway
from aigi_scorer.scoring.calibration import calibration
from aigi_scorer.scoring.entries import Entry

# In the other languages, a file may use a name that none of its imports leads to.
_BOUNDED = ("python", "javascript", "go", "java")
# Past this share of the code, too little is saved to risk the work being done twice.
_MOST = 0.8


class Impact(Struct, frozen=True):
    files: list[File]
    documents: list[File]
    extent: Extent

    def is_harmless(self, result: Gated) -> bool:
        """A sink that lacks some of its callers here may only seem to have been at fault before."""
        card, gate = result.card, result.gate
        stale = (card.program.entries[each.source].snippet.path for each in result.ignored.stale)
        if result.listed or any(gate.is_touched(card.from_root(path)) for path in stale):
            return False
        failing = (c for c in card.charges if c.debt and c.finding.severity in gate.severities)
        ways = ([card.from_root(path) for path in paths_of(each, card)] for each in failing)
        affected = self.extent.affected
        return all(way[0] in affected or affected.isdisjoint(way) for way in ways)


def impact_of(
    gate: Gate, project: Project, now: Checkout, analyser: Analyser, passed_over: Container[Path]
) -> Impact | None:
    """None where it has no bound, or is most of the project."""
    store, named = analyser.cache, gate.named
    if store is None or named is None or len(gate.pasts) != 1 or gate.in_full:
        return None
    past, given = gate.pasts[0], {name for name in named if (project.root / name).is_file()}
    if past.has_other_surroundings(project) or any(map(governs, past.changed)):
        return None
    changed = {
        name
        for name in now.names
        if not past.has_unchanged(name)
        and (name in given or project.root / name not in passed_over)
    }
    if not given <= now.names:
        return None
    blobs = {e: past.blob(e) or "" for e in now.names if past.has_unchanged(e)}
    blobs |= dict.fromkeys(changed, "")
    folder = Folder(project.root, project.shown("."), _Included(blobs, project), project)

    def read(names: Collection[str], is_anyway: bool) -> Mapping[str, Sequence[Entry]]:
        files = folder.sources(sorted(e for e in names if not is_excluded(e, project)))
        if is_anyway:
            entries = read_anyway([File(e.path, e.shown) for e in files], project, analyser)
        else:
            entries = gather(files, project, analyser)
        return grouped(entries, lambda entry: now.name_of(entry.snippet.path))

    rows = index_of(blobs, now, read, store, store.key("index", project.root, project.settings))
    olds = linked(_rows_at(past, changed, rows, project, analyser), rows, rows, now)
    if not _is_application(rows, changed) or not all(
        _is_bounded(rows[name], olds.get(name, Row())) for name in changed
    ):
        return None
    if _drops_a_patch(rows, olds):
        return None
    affected, reached = _reach(changed, rows, olds)
    if _size(rows[name] for name in reached) > _MOST * _size(rows.values()):
        return None
    names = sorted((e for e in reached if not is_excluded(e, project)), key=by_folder)
    if may_fail_untested(gate, project, names):
        return None
    documents = [folder.file(name) for name in names if is_answer(posixpath.basename(name))]
    return Impact(folder.sources(names), documents, Extent(affected, _beyond(reached, rows)))


class _Included(Collection[str]):
    """The names that the settings do not exclude. Most are never asked about."""

    def __init__(self, names: Collection[str], project: Project) -> None:
        self._names, self._project = names, project

    def __contains__(self, name: object) -> bool:
        return name in self._names and not is_excluded(str(name), self._project)

    def __iter__(self) -> Iterator[str]:
        return filter(self.__contains__, self._names)

    def __len__(self) -> int:
        return sum(1 for _ in self)


def _beyond(reached: set[str], rows: Rows) -> set[str]:
    """What excluded code imports is not known, so with any in reach only scored code is beyond."""
    is_open = any(rows[name].imports and not rows[name].is_scored for name in reached)
    return {name for name in rows.keys() - reached if rows[name].is_scored or not is_open}


def _rows_at(
    past: Past, changed: set[str], rows: Rows, project: Project, analyser: Analyser
) -> Rows:
    sources = {
        name: Path(project.shown("."), name).as_posix()
        for name in sorted(changed)
        if is_code(language_of_path(name)) or rows[name].is_scored
        if not (rows[name].is_left_out or is_excluded(name, project))
    }
    entries = grouped(past.analysed(sources, project, analyser), lambda e: e.snippet.path)
    return {name: row_of(name, entries[path]) for name, path in sources.items() if path in entries}


def _is_application(rows: Rows, changed: Container[str]) -> bool:
    """Both before the change and after it."""
    keys: set[int] = set()
    for row in (row for name, row in rows.items() if name not in changed):
        keys.update(row.substance)
        if len(keys) >= calibration().application_substance:
            return True
    return False


def _is_bounded(new: Row, old: Row) -> bool:
    families = {FAMILIES.get(each.language) for each in (*new.imports, *old.imports)} - {None}
    is_local = new.ambient == old.ambient and new.uses_store == old.uses_store
    return is_local and families.issubset(_BOUNDED) and not (new.is_broken or old.is_broken)


def _drops_a_patch(rows: Rows, olds: Rows) -> bool:
    """A member that nothing sets any more may be missed by code that never imported its setter."""
    lost = {each for name, old in olds.items() for each in {*old.sets} - {*rows[name].sets}}
    return bool(lost and lost.difference(*(row.sets for row in rows.values())))


def _size(rows: Iterable[Row]) -> int:
    return sum(len(row.substance) + row.is_scored for row in rows)


def _reach(changed: set[str], rows: Rows, olds: Rows) -> tuple[set[str], set[str]]:
    """The files that depend on the changed ones, and all that must be linked to judge those."""
    graph = _Graph(rows, olds)
    importers = set(reachable(changed, graph.seen_by))
    lost = {e for name, old in olds.items() for e in {*old.supplies} - {*rows[name].supplies}}
    leaning = {name for name, row in rows.items() if lost and not lost.isdisjoint(row.subjects)}
    affected = importers | leaning
    reached = set(reachable(affected, graph.sees))
    written = {e for n in changed for e in {*rows[n].passages} - {*olds.get(n, Row()).passages}}
    reached.update(
        name
        for name, row in rows.items()
        if row.is_recipe or row.is_broken or (written and not written.isdisjoint(row.passages))
    )
    reached.update(sorted(name for name, row in rows.items() if row.uses_store)[:1])
    return affected, _with_users(reached, rows)


class _Graph:
    """Before the change or after it. A call to a class may run its heirs, so it sees them too."""

    def __init__(self, rows: Rows, olds: Rows) -> None:
        self._rows, self._olds = rows, olds
        self._importers: dict[str, list[str]] = defaultdict(list)
        self._heirs: dict[str, list[str]] = defaultdict(list)
        for name, row in (*rows.items(), *olds.items()):
            for target in row.sees:
                self._importers[target].append(name)
            for base in row.bases:
                self._heirs[base].append(name)
        self._definers = cache(self._find_definers)

    def sees(self, name: str) -> Iterator[str]:
        yield from self._imports(name)
        heirs = (e for each in self._rows[name].classes for e in self._heirs.get(each, ()))
        yield from (each for each in heirs if name in self._definers(each))

    def seen_by(self, name: str) -> Iterable[str]:
        return (*self._importers.get(name, ()), *self._definers(name))

    def _versions(self, name: str) -> list[Row]:
        return [each[name] for each in (self._rows, self._olds) if name in each]

    def _imports(self, name: str) -> Iterator[str]:
        return (e for row in self._versions(name) for e in row.sees if e in self._rows)

    def _find_definers(self, heir: str) -> set[str]:
        """Of a file's bases. One may be imported through a file that only hands it on."""
        rows = self._rows
        bases = {e for row in self._versions(heir) for e in row.bases if e not in row.classes}

        def leading_on(name: str) -> Iterable[str]:
            imports = (each for own in rows[name].imports for each in own.dependencies)
            imported = (e for each in imports for e in each.members)
            may_hand_on = name == heir or any(e == "*" or e in bases for e in imported)
            return self._imports(name) if may_hand_on else ()

        near = reachable({heir}, leading_on) if bases else ()
        return {name for name in near if not bases.isdisjoint(rows[name].classes)}


def _with_users(names: set[str], rows: Rows) -> set[str]:
    """A tool, or a generated file, is judged as production code if such code imports it."""
    pending = sorted(n for n, row in rows.items() if not (row.is_aside or row.is_left_out))
    aside, users = rows.keys() - set(pending), {}
    for name in pending:
        for target in sorted(aside.intersection(rows[name].sees)):
            users[target] = name
            aside.remove(target)
            pending.append(target)
    return set(reachable(names, lambda name: [users[name]] if name in users else ()))
