"""The pre-commit hook: fail on what a commit adds or worsens.

That is a high or critical finding, or a function over complexity_max. It compares with
pre-commit's from-ref if there is one, else with HEAD. With nothing staged, everything counts that
is not in the baseline. It changes no file.

  aigi-scorer init pre-commit
"""

import argparse
from pathlib import Path

from aigi_analyzers.results import SEVERITIES
from aigi_scorer.cli._reporting import analyser_for
from aigi_scorer.gating.commits import gated_files, pasts_of_a_commit
from aigi_scorer.gating.gate import Gate
from aigi_scorer.reports.check_document import check_document, exit_code
from aigi_scorer.reports.hook_text import hook_text
from aigi_scorer.scoring.checking import project_around


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="FILE")
    add("--fail-on", choices=(*SEVERITIES, "never"), default="high", help="default: high")
    add("--baseline", type=Path, metavar="FILE", help="default: the project's, if it has one")


def run(arguments: argparse.Namespace) -> int:
    project_around(arguments.paths)
    # The repository's settings, whichever files happen to be in this batch.
    project = project_around([Path()])
    pasts = pasts_of_a_commit(project)
    gate = Gate(
        fail_on=arguments.fail_on, limits_complexity=True, pasts=pasts, baseline=arguments.baseline
    )
    with analyser_for(None) as analyser:
        report = check_document(gated_files(arguments.paths, project, gate, analyser))
    print(hook_text(report), end="")
    return exit_code(report)
