"""Findings for the tests that a change has weakened."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from aigi_analyzers.checkout import Checkout
from aigi_analyzers.knowledge.layouts import role_by_path
from aigi_analyzers.regexes import regex
from aigi_analyzers.rules.correctness.weakened_test import WEAKENED_TEST
from aigi_analyzers.test_reach.summary import DeclaredTest, key_of
from aigi_scorer._grouping import grouped
from aigi_scorer.inputs.files import read_named_text
from aigi_scorer.inputs.project import Project
from aigi_scorer.matching.suites import FileVersion, bears_on_tests, file_version
from aigi_scorer.matching.weakenings import Weakening, weakenings
from aigi_scorer.pipeline.analyser import Analyser
from aigi_scorer.pipeline.gathering import analysed
from aigi_scorer.scoring.entries import Entry
from aigi_scorer.scoring.project_facts import ProjectFacts

_OF_A_TEST = regex(
    r"(?i)\b(?:def|func|void) test|[@\[](?:\w+::)?(?:\w*test|fact|theory)\b|\b(?:it|test)\("
)
Text = Callable[[str], str | None]


def version_from(
    names: Iterable[str], text: Text, project: Project, analyser: Analyser
) -> dict[str, FileVersion]:
    """Of those of the files that are there."""
    texts = {name: each for name in sorted(names) if (each := text(name)) is not None}
    limits = {name: project.limits_of(name) for name in texts}
    snippets = [e for name in texts for e in read_named_text(texts[name], name, limits[name])]
    entries = grouped(analysed(snippets, limits, analyser), lambda entry: entry.snippet.path)
    return {name: file_version(name, entries.get(name, ()), texts[name]) for name in texts}


def weakened_since(
    earlier: Text,
    now: Checkout,
    changed: Collection[str],
    new: dict[str, FileVersion],
    project: Project,
    analyser: Analyser,
) -> list[Weakening]:
    """`new` holds those of the `changed` files that have been analysed already."""
    names = set(filter(bears_on_tests, changed))
    olds: dict[str, FileVersion] = {}
    news = dict(new)

    def among(chosen: set[str]) -> list[Weakening]:
        olds.update(version_from(chosen.difference(olds), earlier, project, analyser))
        news.update(version_from(chosen.difference(news), now.text, project, analyser))
        # What is there and cannot be read is not gone.
        unread = dict.fromkeys(chosen & now.names, FileVersion(is_read=False))
        later = unread | {name: news[name] for name in chosen if name in news}
        return weakenings(olds, later, callers_among(now, chosen, project, analyser))

    # The other files can only excuse a weakening, and most changes have none.
    suspects = {name for name in names if _may_hold_tests(name, earlier(name))}
    suspects.update(name for name in names if name in new and new[name].special_cases)
    return among(names) if suspects and among(suspects) else []


def _may_hold_tests(name: str, text: str | None) -> bool:
    return bool(text and (role_by_path(name) == "test support" or _OF_A_TEST.search(text)))


def callers_among(
    checkout: Checkout, left_out: Collection[str], project: Project, analyser: Analyser
) -> Callable[[str], Iterator[DeclaredTest]]:
    def tests_naming(function: str) -> Iterator[DeclaredTest]:
        others = (name for name in checkout.names if name not in left_out and bears_on_tests(name))
        texts = ((name, checkout.text(name) or "") for name in others)
        likely = (name for name, text in texts if function in text and _may_hold_tests(name, text))
        for file in version_from(likely, checkout.text, project, analyser).values():
            yield from file.tests

    return tests_naming


def with_weakenings(
    facts: ProjectFacts, entries: Sequence[Entry], found: Iterable[Weakening], *, is_strict: bool
) -> ProjectFacts:
    """Only the plain ones block, unless it `is_strict`, as for a model that must pass tests."""
    for is_grave, own in grouped(found, lambda each: is_strict or each.is_plain).items():
        placed = dict.fromkeys(_placed(own, entries, facts))
        facts = facts.adding(WEAKENED_TEST, placed, None if is_grave else "low")
    return facts


def _placed(
    found: Iterable[Weakening], entries: Sequence[Entry], facts: ProjectFacts
) -> Iterator[tuple[Entry, int, str]]:
    """Each stands at its test or, if that file is not among the entries, at its subject."""
    by_name = facts.by_name(entries)
    for each in found:
        if own := by_name.get(each.path):
            holding = (e for e in own if any(f"`{t.name}`" in each.message for t in e.tests))
            yield next(holding, own[-1]), each.line, each.message
        elif place := _subject_of(each, entries):
            where = "" if each.path in each.message or not each.path else f"in {each.path}, "
            yield *place, where + each.message


def _subject_of(weakening: Weakening, entries: Sequence[Entry]) -> tuple[Entry, int] | None:
    words, programs = set(weakening.words), [e for e in entries if e.facts and not e.is_companion]
    named = (
        (entry, unit.line)
        for entry in programs
        for unit in entry.units[1:]
        if not unit.is_test and key_of(unit.name) in words
    )
    return next(named, (programs[0], 1) if programs else None)
