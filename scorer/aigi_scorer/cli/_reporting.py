"""What `check` and the hooks share: the analyser, and sending a report where it is wanted."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from aigi_scorer._printing import printable
from aigi_scorer._storage import write_output
from aigi_scorer.errors import ScorerError
from aigi_scorer.gating.gate import Gated
from aigi_scorer.inputs.git import Repository
from aigi_scorer.inputs.project import Project
from aigi_scorer.reports.check_document import unanalysed
from aigi_scorer.reports.document import Document
from aigi_scorer.reports.excerpts import Excerpts
from aigi_scorer.reports.formats import View, render
from aigi_scorer.scoring.analyser import Analyser, usable_cores


def has_colour() -> bool:
    return (
        sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    )


@contextmanager
def analyser_for(jobs: int | None) -> Iterator[Analyser]:
    if jobs is not None and jobs < 1:
        raise ScorerError(f"--jobs must be 1 or more, not {jobs}")
    if has_colour() and sys.stderr.isatty():
        from aigi_scorer.reports.terminal import progress

        with progress() as on_progress:
            yield Analyser(jobs or usable_cores(), on_progress)
    else:
        yield Analyser(jobs or usable_cores())


def view_of(report: Document, result: Gated, *, in_full: bool = False) -> View:
    project = result.project
    repository = Repository.around(project.root)
    top = Project(repository.top, project.settings) if repository else project
    return View(report, Excerpts(result.card), cache(top.name_of_given), project.root.name, in_full)


def send(view: View, outputs: Sequence[tuple[str, Path | None]]) -> None:
    """Each output is a format and its file; None is standard output."""
    scored = {
        os.path.realpath(source["path"])
        for source in view.report["sources"]
        if not source["skipped"]
    }
    for _, path in outputs:
        if path and os.path.realpath(path) in scored:
            raise ScorerError(f"{path} is being scored: write the report elsewhere")
    for name, path in outputs:
        if path:
            write_output(path, render(name, view))
        elif name == "text" and has_colour():
            from aigi_scorer.reports.terminal import show

            show(view)
        else:
            print(render(name, view), end="")
    if any(name == "github" for name, _ in outputs):
        _add_to_step_summary(view)
    for finding in unanalysed(view.report):
        print(printable(f"aigi-scorer: {finding['path']}: {finding['message']}"), file=sys.stderr)


def _add_to_step_summary(view: View) -> None:
    if name := os.environ.get("GITHUB_STEP_SUMMARY"):
        try:
            with Path(name).open("a", encoding="utf-8") as summary:
                summary.write(render("markdown", view))
        except OSError as error:
            raise ScorerError(f"cannot write the step summary: {error.strerror}") from None
