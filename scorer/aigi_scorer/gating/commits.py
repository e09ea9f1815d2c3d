"""What a commit adds or worsens. A file's verdict does not depend on which others are named."""

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from aigi_analyzers.languages import FAMILIES
from aigi_analyzers.project import Member
from aigi_analyzers.project.imports import import_edges
from aigi_analyzers.results import FileFacts
from aigi_analyzers.source import Source
from aigi_scorer.gating.gate import Gate, Gated, gated, past_since
from aigi_scorer.gating.past import Past
from aigi_scorer.inputs.generated import Alibi
from aigi_scorer.inputs.git import Repository
from aigi_scorer.inputs.identify import language_of_path
from aigi_scorer.inputs.project import Project
from aigi_scorer.inputs.tree import is_excluded, is_source
from aigi_scorer.scoring.analyser import Analyser
from aigi_scorer.scoring.checking import card_of
from aigi_scorer.scoring.entries import Entry
from aigi_scorer.scoring.gathering import gather, sources_under
from aigi_scorer.scoring.revising import latest_versions


def pasts_of_a_commit(project: Project) -> list[Past]:
    """None where there is no change to judge, and everything counts."""
    if ref := os.environ.get("PRE_COMMIT_FROM_REF"):
        return [past_since(ref, project)]
    repository = Repository.around(project.root)
    return last_commits(project) if repository and repository.has_staged_changes() else []


def last_commits(project: Project) -> list[Past]:
    """HEAD and, in a merge, the commit that is being merged."""
    repository = Repository.around(project.root)
    commits = map(repository.commit, ("HEAD", "MERGE_HEAD")) if repository else ()
    return [Past(repository, commit) for commit in commits if repository and commit]


def gated_files(paths: Sequence[Path], project: Project, gate: Gate, analyser: Analyser) -> Gated:
    """The named files are judged among all that changed or, with no change, the whole project."""
    named = {project.name_of_given(str(path)) for path in paths}
    own = {name: alibi for (_, name), alibi in sources_under(project.root, ".", project)}
    changed = {name for past in gate.pasts for name in past.changed_in(project)}
    wanted = named | (changed & own.keys() if gate.pasts else own.keys())
    names = sorted(name for name in wanted if _can_score(name, project))
    entries = _read(names, own, project, analyser)
    if gate.pasts:
        entries += _read(_imported_by(entries, own.keys() - wanted), own, project, analyser)
    baseline = project.root / project.settings.baseline
    gate = replace(
        gate, only=named, baseline=gate.baseline or (baseline if baseline.exists() else None)
    )
    return gated(card_of(entries, project), project, gate, analyser)


def _can_score(name: str, project: Project) -> bool:
    path = project.root / name
    is_wanted = is_source(path) or language_of_path(name) == "markdown"
    return is_wanted and path.is_file() and project.holds(path) and not is_excluded(name, project)


def _read(
    names: Sequence[str], own: Mapping[str, Alibi | None], project: Project, analyser: Analyser
) -> list[Entry]:
    """Being named by pre-commit does not make a generated file the project's own."""
    files = [
        (project.root / name, Path(os.path.relpath(project.root / name)).as_posix())
        for name in names
    ]
    found = [(file, own.get(name)) for file, name in zip(files, names, strict=True)]
    return latest_versions(gather([], found, project, analyser))


def _imported_by(entries: Sequence[Entry], others: Collection[str]) -> list[str]:
    """Unchanged files that the changed ones call, where a new fault may have its other end."""
    members = [entry.member() for entry in entries if entry.is_analysed]
    names = sorted(name for name in others if language_of_path(name) in FAMILIES)
    unread = [Member(Source("", language_of_path(name) or "", name), FileFacts()) for name in names]
    edges = import_edges([*members, *unread])
    return sorted(
        {
            names[target - len(members)]
            for each in edges
            for _, target in each
            if target >= len(members)
        }
    )
