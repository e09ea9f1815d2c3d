"""From the entries of some paths to the gate's verdict."""

from collections.abc import Sequence
from pathlib import Path

from aigi_analyzers.checkout import Checkout
from aigi_scorer.gating.gate import Gate
from aigi_scorer.gating.sorting import Gated, gated, may_fail_untested, paths_of
from aigi_scorer.gating.tests import test_findings
from aigi_scorer.inputs.coverage import CoverageReport
from aigi_scorer.inputs.files import left_out
from aigi_scorer.inputs.identify import is_code, is_manual, language_of_path
from aigi_scorer.inputs.project import Project
from aigi_scorer.inputs.test_results import Results
from aigi_scorer.inputs.tree import is_excluded
from aigi_scorer.matching.revisions import latest_versions
from aigi_scorer.pipeline.analyser import Analyser
from aigi_scorer.pipeline.checking import card_of
from aigi_scorer.pipeline.gathering import (
    File,
    is_inexcusable,
    read_anyway,
    replaced,
)
from aigi_scorer.pipeline.startup import unstartable
from aigi_scorer.scoring.entries import Entry


def verdict_on(
    entries: list[Entry],
    paths: Sequence[Path],
    files: Sequence[File],
    documents: Sequence[File],
    project: Project,
    checkout: Checkout,
    gate: Gate,
    analyser: Analyser,
    coverage: CoverageReport | None,
    results: Results | None,
) -> Gated:
    deleted = gate.pasts[0].deleted(project) if gate.pasts else []
    entries += _excluded(paths, project, gate)
    entries += unstartable(paths, project, checkout, entries)
    names = (project.name_of(each.path) for each in files)
    follows_tests = not gate.is_hook or may_fail_untested(gate, project, names)

    amend = test_findings(paths, entries, checkout, project, gate, analyser, results)

    def verdict(more: Sequence[Entry]) -> Gated:
        # A folder with no source stands for its markdown, and that may be only its manual.
        manuals = (e.shown for e in documents if gate.is_of_a_change and _is_manual(e, project))
        excused = {*manuals, *(entry.snippet.path for entry in more)}
        card = card_of(
            replaced(entries, more),
            project,
            coverage,
            deleted,
            follows_tests=follows_tests,
            checkout=checkout,
            analyser=analyser,
            amend=amend,
        )
        return gated(card, project, gate, analyser, excused)

    # What the change touches and the scores leave out is scored after all if it does real harm.
    suspects = _suspects(files, documents, entries, project, gate, analyser)
    result = verdict(suspects)
    guilty = {path for charge in result.listed for path in paths_of(charge, result.card)}
    kept = [entry for entry in suspects if entry.snippet.path in guilty]
    return result if len(kept) == len(suspects) else verdict(kept)


def _suspects(
    files: Sequence[File],
    documents: Sequence[File],
    entries: Sequence[Entry],
    project: Project,
    gate: Gate,
    analyser: Analyser,
) -> list[Entry]:
    def touched(chosen: Sequence[File]) -> list[Entry]:
        changed = [
            File(e.path, e.shown) for e in chosen if gate.is_touched(project.name_of(e.path))
        ]
        return latest_versions(read_anyway(changed, project, analyser))

    if not gate.is_of_a_change:
        return []
    scored = {entry.snippet.path for entry in entries if not entry.snippet.is_left_out}
    blocks = touched([each for each in documents if each.shown not in scored])
    marked = touched([each for each in files if each.shown not in scored])
    if not blocks:
        return marked
    # Most documents are harmless, and that shows without linking the project a second time.
    card = card_of(blocks, project)
    grave = (c for c in card.charges if c.rule.dimension == "security" and is_inexcusable(c))
    harmful = {card.program.entries[charge.source].snippet.path for charge in grave}
    return [*marked, *(entry for entry in blocks if entry.snippet.path in harmful)]


def _excluded(paths: Sequence[Path], project: Project, gate: Gate) -> list[Entry]:
    """The changed code that the settings leave out, so that the report can say so."""
    names = {*(gate.named or ()), *(gate.pasts[0].changed if gate.pasts else ())}
    asked = [path.resolve() for path in paths]
    return [
        Entry(left_out(shown := project.shown(name), "excluded by the settings"), None, None, shown)
        for name in sorted(filter(gate.is_touched, names))
        if is_code(language_of_path(name))
        and is_excluded(name, project)
        and (project.root / name).exists()
        and any(map((project.root / name).is_relative_to, asked))
    ]


def _is_manual(document: File, project: Project) -> bool:
    return is_manual(project.name_of(document.path))
