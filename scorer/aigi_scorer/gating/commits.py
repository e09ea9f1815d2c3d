"""What a commit adds or worsens. A file's verdict does not depend on which others are named."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from aigi_scorer.gating.gate import Gate, Gated, gated, past_since
from aigi_scorer.gating.past import Past
from aigi_scorer.inputs.generated import Alibi, is_answer
from aigi_scorer.inputs.git import Repository
from aigi_scorer.inputs.project import Project
from aigi_scorer.inputs.tree import is_excluded, is_source
from aigi_scorer.scoring.analyser import Analyser
from aigi_scorer.scoring.checking import card_of
from aigi_scorer.scoring.entries import Entry
from aigi_scorer.scoring.gathering import gather, imported_among, sources_under
from aigi_scorer.scoring.revising import latest_versions


def by_past(paths: Sequence[Path], project: Project) -> list[tuple[list[Path], list[Past]]]:
    """The files, with what each is compared with. One that is not staged is judged as a whole."""
    if ref := os.environ.get("PRE_COMMIT_FROM_REF"):
        return [(list(paths), [past_since(ref, project)])]
    repository = Repository.around(project.root)
    staged = {project.name_of(path) for path in repository.staged()} if repository else set()
    changed = [path for path in paths if project.name_of_given(str(path)) in staged]
    others = [path for path in paths if project.name_of_given(str(path)) not in staged]
    return [(changed, last_commits(project))] * bool(changed) + [(others, [])] * bool(others)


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
        # A new fault may have its other end in an unchanged file that a changed one calls.
        unchanged = {_shown(name, project): name for name in own.keys() - wanted}
        called = [unchanged[path] for path in imported_among(entries, unchanged)]
        entries += _read(called, own, project, analyser)
    baseline = project.root / project.settings.baseline
    gate = replace(
        gate, only=named, baseline=gate.baseline or (baseline if baseline.exists() else None)
    )
    return gated(card_of(entries, project), project, gate, analyser)


def _can_score(name: str, project: Project) -> bool:
    path = project.root / name
    is_wanted = is_source(path) or is_answer(name)
    return is_wanted and path.is_file() and project.holds(path) and not is_excluded(name, project)


def _read(
    names: Sequence[str], own: Mapping[str, Alibi | None], project: Project, analyser: Analyser
) -> list[Entry]:
    """Being named by pre-commit does not make a generated file the project's own."""
    found = [((project.root / name, _shown(name, project)), own.get(name)) for name in names]
    return latest_versions(gather([], found, project, analyser))


def _shown(name: str, project: Project) -> str:
    return Path(os.path.relpath(project.root / name)).as_posix()
