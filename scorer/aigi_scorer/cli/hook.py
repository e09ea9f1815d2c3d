"""The pre-commit hook: fail on what a commit adds or worsens.

That is a high or critical finding, or a function over complexity_max. It compares with
pre-commit's from-ref if there is one, else with HEAD. In a file that is not staged, everything
counts that is not in the baseline. It changes no file.

  aigi-scorer init pre-commit
  aigi-scorer hook src/api.py
"""

import argparse
from dataclasses import replace
from pathlib import Path

from aigi_scorer.cache.place import store_for
from aigi_scorer.cli._checking import analyser_for
from aigi_scorer.cli._options import add_fail_on, add_jobs, add_no_cache, jobs_from
from aigi_scorer.gating.commits import by_past, gated_files
from aigi_scorer.gating.gate import Gate
from aigi_scorer.inputs.given import project_around
from aigi_scorer.reports.check_document import check_document, exit_code
from aigi_scorer.reports.hook_text import hook_text


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="FILE", help="the files to judge")
    add_fail_on(parser)
    add("--baseline", type=Path, metavar="FILE", help="default: the project's, if it has one")
    add_jobs(parser)
    add_no_cache(parser)


def run(arguments: argparse.Namespace) -> int:
    project_around(arguments.paths)
    # The repository's settings, whichever files happen to be in this batch.
    project = project_around([Path()])
    gate = Gate(fail_on=arguments.fail_on, limits_complexity=True, baseline=arguments.baseline)
    store = None if arguments.no_cache else store_for(project)
    reports = []
    for paths, pasts in by_past(arguments.paths, project):
        with analyser_for(jobs_from(arguments.jobs), store) as analyser:
            result = gated_files(paths, project, replace(gate, pasts=pasts), analyser)
            reports.append(check_document(result, in_detail=False))
    print(hook_text(*reports), end="")
    return max(map(exit_code, reports))
