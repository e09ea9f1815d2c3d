"""The pre-commit hook: fail on what a commit adds or worsens.

It is `check --since HEAD` on the files that git tracks, or goes between pre-commit's from-ref and
to-ref if there are such. It also fails on a tangled function, and on one over a complexity_max that
the project has set. In a named file that is not staged, everything counts that is not in the
baseline. It changes no file.

  aigi-scorer init pre-commit
  aigi-scorer hook src/api.py
"""

import argparse
import os
from collections.abc import Collection
from contextlib import ExitStack
from pathlib import Path

from aigi_scorer.cache.place import store_for
from aigi_scorer.cli._checking import analyser_for
from aigi_scorer.cli._options import (
    add_fail_on,
    add_fail_on_complexity,
    add_jobs,
    add_no_cache,
    jobs_from,
)
from aigi_scorer.gating.gate import Gate
from aigi_scorer.gating.judging import judged
from aigi_scorer.gating.past import before_push, last_commits
from aigi_scorer.inputs.git import Repository, asking_once
from aigi_scorer.inputs.project import Project, project_around
from aigi_scorer.inputs.tree import INSTALLED
from aigi_scorer.reports.check_document import check_document, exit_code
from aigi_scorer.reports.excerpts import Excerpts
from aigi_scorer.reports.formats.text import hook_text


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", type=Path, metavar="FILE", help="default: all that are staged")
    add_fail_on(parser)
    add_fail_on_complexity(parser)
    add("--baseline", type=Path, metavar="FILE", help="default: the project's, if it has one")
    add_jobs(parser)
    add_no_cache(parser)


@asking_once()
def run(arguments: argparse.Namespace) -> int:
    project_around(arguments.paths or [Path()])
    # The repository's settings, whichever files happen to be in this batch.
    project = project_around([Path()])
    repository = Repository.around(project.root)
    store = None if arguments.no_cache else store_for(project)
    staged = set(map(project.name_of, repository.staged())) if repository else set()
    # pre-commit gives no file for a commit that only deletes, or whose files it excludes.
    is_told = arguments.paths or "PRE_COMMIT" in os.environ
    named = {project.name_of_given(str(path)) for path in arguments.paths} if is_told else staged
    start, end = (os.environ.get(f"PRE_COMMIT_{each}_REF") for each in ("FROM", "TO"))
    baseline, in_full = (
        arguments.baseline and arguments.baseline.absolute(),
        set() if start else named - staged,
    )
    untracked = _untracked(project, repository, named - staged)
    with ExitStack() as stack:
        commit = repository.known_commit(end) if repository and start and end else None
        if repository and not in_full and _differs(repository, commit, untracked):
            if start and commit:
                # pre-commit passes on only those of the changed files that are here too.
                changed = repository.changed_since(repository.merge_base(start, commit), commit)
                paths = (repository.top / name for name in changed)
                named |= {project.name_of(path) for path in paths if not os.path.lexists(path)}
            stack.enter_context(repository.checked_out(commit))
            project = project_around([Path()])
        if start:
            pasts = before_push(start, end or "HEAD", project)
        else:
            pasts = last_commits(project, is_staged=not in_full)
        gate = Gate(
            fail_on=arguments.fail_on,
            limits_complexity=True,
            wants_a_tangle=not arguments.fail_on_complexity,
            pasts=pasts,
            baseline=baseline,
            named=named,
            in_full=in_full,
        )
        analyser = stack.enter_context(analyser_for(jobs_from(arguments.jobs), store))
        result = judged([Path(project.shown("."))], project, gate, analyser, passed_over=untracked)
        report = check_document(result, in_detail=False)
    print(hook_text(report, Excerpts(result.card)), end="")
    return exit_code(report)


def _differs(repository: Repository, commit: str | None, untracked: set[Path]) -> bool:
    """Whether the working tree is not what is being pushed or, with no `commit`, what is staged."""
    if commit:
        return bool(repository.changed_since(commit))
    return bool(repository.unstaged()) or not untracked.isdisjoint(repository.staged())


def _untracked(
    project: Project, repository: Repository | None, named: Collection[str]
) -> set[Path]:
    """They are no part of the commit: they can neither fail it nor mend it."""
    if not (repository and (listing := repository.listing(project.root, INSTALLED))):
        return set()
    return {repository.top / e for e in listing.untracked} - {project.root / e for e in named}
