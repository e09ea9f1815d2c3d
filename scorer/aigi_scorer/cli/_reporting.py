"""What `check` makes of its result: reports, or a baseline."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from aigi_scorer._printing import as_text, counted, printable
from aigi_scorer.cli._checking import is_detailed
from aigi_scorer.cli._reply import IN_COLOUR, Output, Reply
from aigi_scorer.errors import ScorerError
from aigi_scorer.gating.baseline import update_baseline
from aigi_scorer.gating.sorting import Gated
from aigi_scorer.inputs.identify import CONFIGURATION, language_of_path
from aigi_scorer.inputs.project import Project
from aigi_scorer.inputs.tree import files_under, top_of
from aigi_scorer.reports.check_document import check_document, exit_code, unanalysed
from aigi_scorer.reports.excerpts import Excerpts
from aigi_scorer.reports.formats import View, render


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
