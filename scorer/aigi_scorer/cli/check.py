"""Score files, folders or markdown, and gate on the result.

A folder stands for its source files. Markdown is scored when it is named, or when a folder
holds no source.

  aigi-scorer check src tests
  aigi-scorer check answer.md --format json --output report.json
  aigi-scorer check --fail-on critical --fail-under 70
"""

import argparse
import os
import sys
from pathlib import Path

from aigi_analyzers.results import SEVERITIES
from aigi_scorer._printing import printable, to_json
from aigi_scorer._storage import write_output
from aigi_scorer.errors import ScorerError
from aigi_scorer.reports.document import report_of
from aigi_scorer.reports.gate import gate_failures
from aigi_scorer.reports.text import text_report
from aigi_scorer.scoring.checking import check_paths


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", type=Path, metavar="PATH", help="default: this folder")
    add("--format", choices=("text", "json"), default="text")
    add("--output", type=Path, metavar="FILE", help="write the report here")
    add("--all", action="store_true", help="in text, show every finding")
    add(
        "--fail-on",
        choices=(*SEVERITIES, "never"),
        default="high",
        metavar="SEVERITY",
        help="exit 1 on a finding this severe: low, medium, high (default), critical or never",
    )
    add("--fail-under", type=float, metavar="N", help="exit 1 if the total or a file is under N")


def run(arguments: argparse.Namespace) -> int:
    if arguments.fail_under is not None and not 0 <= arguments.fail_under <= 100:
        raise ScorerError(f"--fail-under must be from 0 to 100, not {arguments.fail_under:g}")
    report = report_of(check_paths(arguments.paths or [Path()]))
    failures = gate_failures(report, arguments.fail_on, arguments.fail_under)
    if arguments.format == "json":
        text = to_json(report)
    else:
        text = text_report(report, failures, arguments.fail_on, in_full=arguments.all)
    if arguments.output:
        scored = {os.path.realpath(source["path"]) for source in report["sources"]}
        if os.path.realpath(arguments.output) in scored:
            raise ScorerError(f"{arguments.output} is being scored: write the report elsewhere")
        write_output(arguments.output, text)
    else:
        print(text, end="")
    for finding in report["findings"]:
        if finding["rule"] == "not-analysed":
            cause = printable(f"{finding['path']}: {finding['message']}")
            print(f"aigi-scorer: {cause}", file=sys.stderr)
    return 2 if report["status"] == "incomplete" else int(bool(failures))
