"""What the gate learns of the tests from their results, and from earlier commits."""

from collections.abc import Callable, Sequence
from pathlib import Path

from aigi_analyzers.checkout import Checkout
from aigi_scorer._grouping import grouped
from aigi_scorer.gating.gate import Gate
from aigi_scorer.gating.past import Past
from aigi_scorer.inputs.project import Project
from aigi_scorer.inputs.test_results import Results
from aigi_scorer.inputs.tree import is_excluded
from aigi_scorer.matching.suites import file_version
from aigi_scorer.matching.weakenings import Weakening
from aigi_scorer.pipeline.analyser import Analyser
from aigi_scorer.pipeline.failing_tests import with_results
from aigi_scorer.pipeline.weakened_tests import weakened_since, with_weakenings
from aigi_scorer.scoring.entries import Entry
from aigi_scorer.scoring.project_facts import ProjectFacts


def test_findings(
    paths: Sequence[Path],
    entries: Sequence[Entry],
    checkout: Checkout,
    project: Project,
    gate: Gate,
    analyser: Analyser,
    results: Results | None,
) -> Callable[[ProjectFacts, Sequence[Entry]], ProjectFacts]:
    each_past = [_weakened(e, entries, checkout, project, analyser) for e in gate.pasts if entries]
    asked = [path.resolve() for path in paths]
    # A merge does not answer for what one of its sides has done.
    found = [
        each
        for each in (each_past[0] if each_past else ())
        if all(any(map(each.is_same, others)) for others in each_past[1:])
        and any(map((project.root / each.path).is_relative_to, asked))
    ]

    def amend(facts: ProjectFacts, scored: Sequence[Entry]) -> ProjectFacts:
        facts = with_weakenings(facts, scored, found, is_strict=gate.is_for_an_agent)
        return with_results(facts, scored, results) if results else facts

    return amend


def _weakened(
    past: Past, entries: Sequence[Entry], checkout: Checkout, project: Project, analyser: Analyser
) -> list[Weakening]:
    files = (each for each in entries if each.facts and not each.snippet.is_in_answer)
    by_name = grouped(files, lambda entry: checkout.name_of(entry.snippet.path))
    new = {
        name: file_version(name, own, checkout.text(name) or "")
        for name, own in by_name.items()
        if not past.has_unchanged(name)
    }
    inside = (name for name in past.changed if not name.startswith("../"))
    changed = {*new, *(name for name in inside if not is_excluded(name, project))}
    return weakened_since(past.checkout(checkout).text, checkout, changed, new, project, analyser)
