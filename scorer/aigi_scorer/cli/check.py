"""Score files, folders or markdown, and gate on the result.

A folder stands for its source files. Markdown is scored when it is named, or when a folder
holds no source.

  aigi-scorer check src tests
  aigi-scorer check answer.md --format json --output report.json
  aigi-scorer check --since origin/main --report sarif=found.sarif --report html=report.html
  aigi-scorer check --update-baseline

Exits 0 if the gate passes, 1 if it fails, and 2 if some code could not be analysed.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

from aigi_scorer.cache.place import store_for
from aigi_scorer.cache.store import Store
from aigi_scorer.cache.survey import with_typescript
from aigi_scorer.cli._options import (
    add_fail_on,
    add_fail_on_complexity,
    add_jobs,
    add_no_cache,
    add_test_results,
    jobs_from,
)
from aigi_scorer.cli._reply import IN_COLOUR, Output, Reply, has_colour, key_of, reply_in, send
from aigi_scorer.errors import ScorerError
from aigi_scorer.inputs.git import Repository
from aigi_scorer.inputs.project import Project, project_around
from aigi_scorer.reports.formats import FORMATS
from aigi_scorer.settings import nearest


def configure(parser: argparse.ArgumentParser) -> None:
    # A cached reply needs no scratch folder.
    parser.set_defaults(opens_scratch=True)
    add = parser.add_argument
    add("paths", nargs="*", type=Path, metavar="PATH", help="default: this folder")
    add("--coverage", type=Path, metavar="FILE", help="coverage.py, lcov, Cobertura, JaCoCo or Go")
    add_test_results(parser)
    add_jobs(parser)
    add_no_cache(parser)
    add = parser.add_argument_group("report").add_argument
    add("--format", choices=FORMATS, default="text", metavar="FORMAT", help=", ".join(FORMATS))
    add("--output", type=Path, metavar="FILE", help="write the report here")
    add("--report", action="append", default=[], metavar="FORMAT=FILE", help="one more; repeatable")
    add("--all", action="store_true", help="list uncharged findings too, and skipped files")
    gate = parser.add_argument_group("gate")
    add_fail_on(gate)
    add = gate.add_argument
    add("--fail-under", type=float, metavar="N", help="fail if the total or a file is under N")
    add_fail_on_complexity(gate)
    add = parser.add_argument_group("only what is new").add_argument
    add("--since", metavar="REF", help="since the merge base of REF and HEAD")
    add("--since-event", action="store_true", help="since the base of a GitHub workflow's event")
    add("--base-settings", action="store_true", help="use the settings as they were there")
    add("--baseline", type=Path, metavar="FILE", help="leave out the findings listed here")
    add("--update-baseline", action="store_true", help="list today's findings there, and stop")


def run(arguments: argparse.Namespace) -> int:
    arguments.paths, arguments.jobs = arguments.paths or [Path()], jobs_from(arguments.jobs)
    if arguments.base_settings and arguments.since is None and not arguments.since_event:
        raise ScorerError("--base-settings needs --since")
    outputs = [*map(_named_report, arguments.report), _main_report(arguments)]
    project = project_around(arguments.paths)
    if arguments.since_event and arguments.since is None:
        from aigi_scorer.gating.events import base_of_event

        arguments.since = base_of_event(Repository.around(project.root))
    if files := [path for _, path in outputs if path]:
        from aigi_scorer.cli._outputs import refuse_inputs

        reports = [arguments.coverage, arguments.baseline, *arguments.test_results]
        refuse_inputs(files, [*arguments.paths, *reports], project)
    store = None if arguments.no_cache else store_for(project)
    if arguments.update_baseline:
        from aigi_scorer.cli._checking import checked
        from aigi_scorer.cli._reporting import write_baseline

        with checked(arguments, project, store, in_detail=False) as (result, _):
            write_baseline(arguments.baseline, arguments.paths, result)
        return 0
    return send(_reply(arguments, outputs, project, store), outputs)


def _reply(
    arguments: argparse.Namespace, outputs: Sequence[Output], project: Project, store: Store | None
) -> Reply:
    key = key_of(arguments, outputs, project, store) if store else None
    whole = with_typescript(key, project, store) if store and key else None
    if store and whole and (reply := reply_in(store.get(whole))):
        return reply
    from aigi_scorer.cli._checking import checked, is_detailed

    with checked(arguments, project, store, in_detail=is_detailed(outputs)) as found:
        from aigi_scorer.cli._reporting import reply_to

        reply = reply_to(*found, outputs, in_full=arguments.all)
    # What could not be analysed may be next time, and a file may have been saved meanwhile.
    if store and key and not reply.warnings and key == key_of(arguments, outputs, project, store):
        whole = with_typescript(key, project, store)
        if whole:
            store.put(whole, reply.to_bytes())
    return reply


def _main_report(arguments: argparse.Namespace) -> Output:
    is_in_colour = arguments.format == "text" and not arguments.output and has_colour()
    return IN_COLOUR if is_in_colour else arguments.format, arguments.output


def _named_report(given: str) -> Output:
    name, _, file = given.partition("=")
    if name not in FORMATS:
        raise ScorerError(f"--report: unknown format {name}: {nearest(name, FORMATS)}")
    if not file:
        raise ScorerError(f"--report needs a file: --report {name}=FILE")
    return name, Path(file)
