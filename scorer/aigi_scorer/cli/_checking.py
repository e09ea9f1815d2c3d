"""The work of `check`, which is loaded only when the cache has no reply."""

import argparse
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path

from aigi_scorer._printing import counted, printable
from aigi_scorer.cache.store import Store
from aigi_scorer.cli._reply import IN_COLOUR, Output, Reply, has_colour
from aigi_scorer.errors import ScorerError
from aigi_scorer.gating.baseline import update_baseline
from aigi_scorer.gating.gate import Gate, Gated, gated, past_since
from aigi_scorer.inputs.coverage import read_coverage
from aigi_scorer.inputs.git import Repository
from aigi_scorer.inputs.project import Project
from aigi_scorer.reports.check_document import check_document, exit_code, unanalysed
from aigi_scorer.reports.document import Document
from aigi_scorer.reports.excerpts import Excerpts
from aigi_scorer.reports.formats import View, render
from aigi_scorer.scoring.analyser import Analyser
from aigi_scorer.scoring.checking import card_of, entries_at


def checked(
    arguments: argparse.Namespace, project: Project, store: Store | None
) -> tuple[Gated, bool]:
    """The result, and whether the settings differ from those at `--since`."""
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
    with analyser_for(arguments.jobs, store) as analyser:
        card = card_of(entries_at(arguments.paths, project, analyser), project, coverage)
        return gated(card, project, gate, analyser), settings_changed


@contextmanager
def analyser_for(jobs: int, store: Store | None) -> Iterator[Analyser]:
    if has_colour() and sys.stderr.isatty():
        from aigi_scorer.reports.terminal import progress

        with progress() as on_progress:
            yield Analyser(jobs, on_progress, store)
    else:
        yield Analyser(jobs, cache=store)


def reply_to(
    result: Gated, settings_changed: bool, outputs: Sequence[Output], *, in_full: bool
) -> Reply:
    names, project = [name for name, _ in outputs], result.project
    report = check_document(result, settings_changed, in_detail="json" in names)
    _refuse_to_overwrite(report, [path for _, path in outputs if path])
    repository = Repository.around(project.root)
    top = Project(repository.top, project.settings) if repository else project
    view = View(report, Excerpts(result.card), cache(top.name_of_given), project.root.name, in_full)
    unread = (f"aigi-scorer: {each['path']}: {each['message']}" for each in unanalysed(report))
    return Reply(
        exit_code(report),
        [_rendered(name, view) for name in names],
        render("markdown", view) if "github" in names else "",
        "".join(printable(line) + "\n" for line in unread),
    )


def write_baseline(path: Path | None, result: Gated) -> None:
    card, project = result.card, result.project
    path = path or project.root / project.settings.baseline
    if unread := [entry for entry in card.program.entries if not entry.is_analysed]:
        raise ScorerError(f"{unread[0].piece.path}: {unread[0].skipped}; the baseline is unchanged")
    scored = {card.from_root(entry.piece.path) for entry in card.entries}
    count = update_baseline(path, result.marks.values(), scored, project.root)
    print(printable(f"Wrote {counted(count, 'finding')} to {project.name_of(path)}"))


def _refuse_to_overwrite(report: Document, paths: Sequence[Path]) -> None:
    sources = (each["path"] for each in report["sources"] if paths and not each["skipped"])
    scored = set(map(os.path.realpath, sources))
    for path in paths:
        if os.path.realpath(path) in scored:
            raise ScorerError(f"{path} is being scored: write the report elsewhere")


def _rendered(name: str, view: View) -> str:
    if name != IN_COLOUR:
        return render(name, view)
    from aigi_scorer.reports.terminal import in_colour

    return in_colour(view)
