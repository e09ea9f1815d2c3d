"""The work of `check`, which is loaded only when the cache has no reply."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from aigi_scorer._scratch import scratch_folder
from aigi_scorer.cache.store import Store
from aigi_scorer.cli._reply import Output, has_colour
from aigi_scorer.gating.gate import Gate
from aigi_scorer.gating.judging import judged
from aigi_scorer.gating.past import past_since
from aigi_scorer.inputs.coverage import read_coverage
from aigi_scorer.inputs.project import Project
from aigi_scorer.inputs.test_results import read_results
from aigi_scorer.pipeline.analyser import Analyser

if TYPE_CHECKING:
    from aigi_scorer.gating.sorting import Gated


@contextmanager
def checked(
    arguments: argparse.Namespace, project: Project, store: Store | None, *, in_detail: bool
) -> Iterator[tuple["Gated", bool]]:
    """The result, and whether the settings differ from those at `--since`."""
    pasts = [] if arguments.since is None else [past_since(arguments.since, project)]
    settings_changed = any(past.has_other_settings(project) for past in pasts)
    if arguments.base_settings and pasts:
        project = pasts[0].governing(project)
    gate = Gate(
        fail_on=arguments.fail_on,
        fail_under=arguments.fail_under,
        limits_complexity=arguments.fail_on_complexity,
        pasts=pasts,
        baseline=None if arguments.update_baseline else arguments.baseline,
        writes_baseline=arguments.update_baseline,
    )
    coverage = read_coverage(arguments.coverage, project) if arguments.coverage else None
    results = read_results(arguments.test_results)
    with scratch_folder():
        with analyser_for(arguments.jobs, store, in_detail=in_detail) as analyser:
            result = judged(arguments.paths, project, gate, analyser, coverage, results=results)
        yield result, settings_changed


@contextmanager
def analyser_for(jobs: int, store: Store | None, *, in_detail: bool = False) -> Iterator[Analyser]:
    if has_colour() and sys.stderr.isatty():
        from aigi_scorer.reports.terminal import progress

        with progress() as on_progress:
            yield Analyser(jobs, on_progress, store, in_detail)
    else:
        yield Analyser(jobs, cache=store, in_detail=in_detail)


def is_detailed(outputs: Sequence[Output]) -> bool:
    return any(name == "json" for name, _ in outputs)
