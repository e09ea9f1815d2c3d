"""Score files, folders or markdown, and gate on the result.

A folder stands for its source files. Markdown is scored when it is named, or when a folder
holds no source.

  aigi-scorer check src tests
  aigi-scorer check answer.md --format json --output report.json
  aigi-scorer check --since origin/main --report sarif=found.sarif --report html=report.html
  aigi-scorer check --update-baseline
"""

import argparse
from dataclasses import replace
from pathlib import Path

from aigi_analyzers.results import SEVERITIES
from aigi_scorer._printing import counted, printable
from aigi_scorer.cli._reporting import analyser_for, send, view_of
from aigi_scorer.errors import ScorerError
from aigi_scorer.gating.baseline import update_baseline
from aigi_scorer.gating.gate import Gate, Gated, gated, past_since
from aigi_scorer.inputs.coverage import read_coverage
from aigi_scorer.reports.check_document import check_document, exit_code
from aigi_scorer.reports.formats import FORMATS
from aigi_scorer.scoring.checking import card_of, entries_at, project_around
from aigi_scorer.settings import nearest


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", type=Path, metavar="PATH", help="default: this folder")
    add("--coverage", type=Path, metavar="FILE", help="coverage.py JSON, lcov or Cobertura")
    add("--jobs", type=int, metavar="N", help="processes to use (default: one for each core)")
    add(
        "--no-cache",
        action="store_true",
        help="analyse everything afresh, as this version always does",
    )
    add = parser.add_argument_group("report").add_argument
    add("--format", choices=FORMATS, default="text", metavar="FORMAT", help=", ".join(FORMATS))
    add("--output", type=Path, metavar="FILE", help="write the report here")
    add("--report", action="append", default=[], metavar="FORMAT=FILE", help="one more; repeatable")
    add("--all", action="store_true", help="show every finding, not only the costliest")
    add = parser.add_argument_group("gate").add_argument
    severities = "low, medium, high (default), critical or never"
    add(
        "--fail-on",
        choices=(*SEVERITIES, "never"),
        default="high",
        metavar="SEVERITY",
        help=severities,
    )
    add("--fail-under", type=float, metavar="N", help="fail if the total or a file is under N")
    add("--fail-on-complexity", action="store_true", help="fail on a function over complexity_max")
    add = parser.add_argument_group("only what is new").add_argument
    add("--since", metavar="REF", help="since the merge base of REF and HEAD")
    add("--base-settings", action="store_true", help="use the settings as they were there")
    add("--baseline", type=Path, metavar="FILE", help="leave out the findings listed here")
    add("--update-baseline", action="store_true", help="list today's findings there, and stop")


def run(arguments: argparse.Namespace) -> int:
    outputs = [*map(_named_report, arguments.report), (arguments.format, arguments.output)]
    paths = arguments.paths or [Path()]
    project = project_around(paths)
    if arguments.base_settings and arguments.since is None:
        raise ScorerError("--base-settings needs --since")
    pasts = [] if arguments.since is None else [past_since(arguments.since, project)]
    settings_changed = any(past.has_other_settings(project) for past in pasts)
    if arguments.base_settings:
        project = replace(project, settings=pasts[0].settings(project))
    gate = Gate(
        fail_on=arguments.fail_on,
        fail_under=arguments.fail_under,
        limits_complexity=arguments.fail_on_complexity,
        pasts=pasts,
        baseline=None if arguments.update_baseline else arguments.baseline,
    )
    coverage = read_coverage(arguments.coverage) if arguments.coverage else None
    with analyser_for(arguments.jobs) as analyser:
        card = card_of(entries_at(paths, project, analyser), project, coverage)
        result = gated(card, project, gate, analyser)
    if arguments.update_baseline:
        return _update(arguments.baseline or project.root / project.settings.baseline, result)
    report = check_document(result, settings_changed)
    send(view_of(report, result, in_full=arguments.all), outputs)
    return exit_code(report)


def _named_report(given: str) -> tuple[str, Path]:
    name, _, file = given.partition("=")
    if name not in FORMATS:
        raise ScorerError(f"--report: unknown format {name}: {nearest(name, FORMATS)}")
    if not file:
        raise ScorerError(f"--report needs a file: --report {name}=FILE")
    return name, Path(file)


def _update(path: Path, result: Gated) -> int:
    card = result.card
    if unread := [entry for entry in card.program.entries if not entry.is_analysed]:
        raise ScorerError(f"{unread[0].piece.path}: {unread[0].skipped}; the baseline is unchanged")
    scored = {card.from_root(entry.piece.path) for entry in card.entries}
    count = update_baseline(path, result.marks.values(), scored, result.project.root)
    print(printable(f"Wrote {counted(count, 'finding')} to {result.project.name_of(path)}"))
    return 0
