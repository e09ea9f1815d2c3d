"""The pre-commit hook: fail on what a commit adds or worsens.

It is `check --since HEAD --fail-on-complexity` on the files that git tracks, or goes between
pre-commit's from-ref and to-ref if there are such. In a named file that is not staged, everything
counts that is not in the baseline. It changes no file.

  aigi-scorer init pre-commit
  aigi-scorer hook src/api.py
"""

import argparse
import os
from collections.abc import Collection, Sequence
from contextlib import ExitStack
from pathlib import Path

from aigi_scorer.cache.place import store_for
from aigi_scorer.cli._checking import analyser_for
from aigi_scorer.cli._options import add_fail_on, add_jobs, add_no_cache, jobs_from
from aigi_scorer.gating.gate import Gate
from aigi_scorer.gating.judging import judged
from aigi_scorer.gating.past import last_commits, past_since
from aigi_scorer.inputs.git import Repository
from aigi_scorer.inputs.given import project_around
from aigi_scorer.inputs.project import Project
from aigi_scorer.inputs.tree import INSTALLED
from aigi_scorer.reports.check_document import check_document, exit_code
from aigi_scorer.reports.hook_text import hook_text


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", type=Path, metavar="FILE", help="default: all that are staged")
    add_fail_on(parser)
    add("--baseline", type=Path, metavar="FILE", help="default: the project's, if it has one")
    add_jobs(parser)
    add_no_cache(parser)


def run(arguments: argparse.Namespace) -> int:
    project_around(arguments.paths or [Path()])
    # The repository's settings, whichever files happen to be in this batch.
    project = project_around([Path()])
    repository = Repository.around(project.root)
    store = None if arguments.no_cache else store_for(project)
    named = _named(arguments.paths, project, repository)
    start, end = (os.environ.get(f"PRE_COMMIT_{each}_REF") for each in ("FROM", "TO"))
    baseline = arguments.baseline and arguments.baseline.absolute()
    with ExitStack() as stack:
        if start and end and repository and (pushed := _not_checked_out(end, repository)):
            # pre-commit passes on only those of the changed files that are here too.
            changed = repository.changed_since(repository.merge_base(start, pushed), pushed)
            paths = (repository.top / name for name in changed)
            named |= {project.name_of(path) for path in paths if not os.path.lexists(path)}
            stack.enter_context(repository.checked_out(pushed))
            project = project_around([Path()])
            repository = Repository.around(project.root)
        pasts = [past_since(start, project, end or "HEAD")] if start else last_commits(project)
        gate = Gate(
            fail_on=arguments.fail_on,
            limits_complexity=True,
            pasts=pasts,
            baseline=baseline,
            named=named,
            in_full=() if start else named - _staged(project, repository),
        )
        analyser = stack.enter_context(analyser_for(jobs_from(arguments.jobs), store))
        root, untracked = Path(project.shown(".")), _untracked(project, repository, named)
        result = judged([root], project, gate, analyser, passed_over=untracked)
        report = check_document(result, in_detail=False)
    print(hook_text(report), end="")
    return exit_code(report)


def _named(paths: Sequence[Path], project: Project, repository: Repository | None) -> set[str]:
    """pre-commit gives no file for a commit that only deletes, or whose files it excludes."""
    if paths or "PRE_COMMIT" in os.environ:
        return {project.name_of_given(str(path)) for path in paths}
    return _staged(project, repository)


def _staged(project: Project, repository: Repository | None) -> set[str]:
    return set(map(project.name_of, repository.staged())) if repository else set()


def _not_checked_out(ref: str, repository: Repository) -> str | None:
    """A push may be of another branch, or leave staged work behind."""
    commit = repository.known_commit(ref)
    return commit if repository.changed_since(commit) else None


def _untracked(
    project: Project, repository: Repository | None, named: Collection[str]
) -> set[Path]:
    """They are no part of the commit: they can neither fail it nor mend it."""
    if not (repository and (listing := repository.listing(project.root, INSTALLED))):
        return set()
    return {repository.top / e for e in listing.untracked} - {project.root / e for e in named}
