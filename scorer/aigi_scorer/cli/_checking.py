"""The work of `check`, which is loaded only when the cache has no reply."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from aigi_scorer._printing import as_text, counted, printable
from aigi_scorer._scratch import scratch_folder
from aigi_scorer.cache.store import Store
from aigi_scorer.cli._reply import IN_COLOUR, Output, Reply, has_colour
from aigi_scorer.errors import ScorerError
from aigi_scorer.gating.baseline import update_baseline
from aigi_scorer.gating.gate import Gate, Gated
from aigi_scorer.gating.judging import judged
from aigi_scorer.gating.past import past_since
from aigi_scorer.inputs.coverage import read_coverage
from aigi_scorer.inputs.files import Read
from aigi_scorer.inputs.identify import CONFIGURATION, language_of_path
from aigi_scorer.inputs.project import Project
from aigi_scorer.inputs.test_results import read_results
from aigi_scorer.inputs.tree import files_under, top_of
from aigi_scorer.pipeline.analyser import Analyser
from aigi_scorer.reports.check_document import check_document, exit_code, unanalysed
from aigi_scorer.reports.excerpts import Excerpts
from aigi_scorer.reports.formats import View, render


@contextmanager
def checked(
    arguments: argparse.Namespace,
    project: Project,
    store: Store | None,
    read: Read,
    *,
    in_detail: bool,
) -> Iterator[tuple[Gated, bool]]:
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
            result = judged(arguments.paths, project, gate, analyser, coverage, (), results, read)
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


def reply_to(
    result: Gated, settings_changed: bool, outputs: Sequence[Output], *, in_full: bool
) -> Reply:
    names, project = [name for name, _ in outputs], result.project
    report = check_document(result, settings_changed, in_detail=is_detailed(outputs))
    top = Project(top_of(project), project.settings)
    excerpts, in_repository = Excerpts(result.card), cache(top.name_of_given)
    view = View(report, excerpts, in_repository, project.root.name, in_full, result)
    unread = (f"aigi-scorer: {each['path']}: {each['message']}" for each in unanalysed(report))
    failures = (each for each in result.card.program.evidence if each.has_failed)
    unchecked = (f"aigi-scorer: {each.name} not checked: {each.detail}" for each in failures)
    return Reply(
        exit_code(report),
        [_rendered(name, view) for name in names],
        render("markdown", view) if "github" in names else "",
        as_text([*unread, *unchecked]),
    )


def write_baseline(path: Path | None, paths: Sequence[Path], result: Gated) -> None:
    card, project = result.card, result.project
    path = path or project.root / project.settings.baseline
    if unread := [entry for entry in card.program.entries if not entry.is_analysed]:
        raise ScorerError(
            f"{unread[0].snippet.path}: {unread[0].skipped}; the baseline is unchanged"
        )
    scored = {card.from_root(e.snippet.path) for e in card.entries if not e.snippet.is_left_out}
    # Data that has lost its last fault is no source any more.
    scored |= {project.name_of(each) for each in _data_under(paths, project)}
    count = update_baseline(path, result.fingerprints.values(), scored, project)
    print(printable(f"Wrote {counted(count, 'finding')} to {project.name_of(path)}"))


def _data_under(paths: Sequence[Path], project: Project) -> Iterator[Path]:
    for folder in (path.resolve() for path in paths if path.is_dir()):
        files = files_under(folder, project)
        yield from (each for each in files if language_of_path(each.name) in CONFIGURATION)


def _rendered(name: str, view: View) -> str:
    if name != IN_COLOUR:
        return render(name, view)
    from aigi_scorer.reports.terminal import in_colour

    return in_colour(view)
