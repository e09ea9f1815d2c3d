"""The tests as earlier layers had them, and what this layer has weakened since."""

from collections.abc import Mapping, Sequence

from msgspec import Struct, convert, field, to_builtins
from msgspec.structs import replace

from aigi_analyzers.checkout import Evidence
from aigi_analyzers.knowledge.layouts import is_collected
from aigi_analyzers.rules.correctness.failing_test import FAILING_TEST
from aigi_scorer._grouping import grouped
from aigi_scorer.inputs.test_results import Results
from aigi_scorer.loop.changes import Changes
from aigi_scorer.loop.workspace import Workspace
from aigi_scorer.matching.suites import (
    FileVersion,
    Version,
    bears_on_tests,
    file_version,
    for_keeping,
)
from aigi_scorer.matching.weakenings import Weakening, weakenings
from aigi_scorer.pipeline.failing_tests import with_results, without_results
from aigi_scorer.pipeline.weakened_tests import callers_among, weakened_since, with_weakenings
from aigi_scorer.scoring.entries import Entry
from aigi_scorer.scoring.project_facts import ProjectFacts
from aigi_scorer.scoring.redaction import Redactor

_NOT_RUN = " (in an earlier layer; pass newer results with --test-results)"
_MOST_FAILURES = 20


class TestState(Struct, frozen=True):
    commit: str | None = None
    """HEAD at the first layer since the last proceed, so that a commit hides nothing."""
    files: dict[str, FileVersion] = field(default_factory=dict)
    """Only those that differ from it."""
    failures: tuple[tuple[str, int, str], ...] = ()
    """Each one's file, line and message."""
    results: str = ""
    """The digest of those that were given, unless an earlier layer had them."""

    def masked(self, redactor: Redactor) -> "TestState":
        """A test's title may quote a secret."""
        return convert(redactor.document(to_builtins(self), is_quoting=True), TestState)


def with_tests(
    facts: ProjectFacts,
    entries: Sequence[Entry],
    earlier: Sequence[tuple[TestState, bool]],
    results: Results | None,
    outdated: Mapping[str, str],
    since: str | None,
    changes: Changes | None,
    workspace: Workspace,
) -> tuple[ProjectFacts, TestState]:
    """`earlier` has each earlier layer's state, and whether it proceeded.

    `outdated` has the digests of the results that were given for other code, each with its layer.
    """
    answers = grouped((e for e in entries if e.snippet.is_in_answer), lambda e: e.name or "")
    blocks = {name: file_version(name, own) for name, own in answers.items()}
    if facts.checkout is None:
        return facts, TestState(files=for_keeping(blocks))
    checkout, project, analyser = facts.checkout, workspace.project, workspace.analyser
    accepted, unsettled = _since_proceed(earlier)
    commit, changed, then = _base(unsettled, since, changes, workspace)
    if commit is None:
        changed = {e.name for e in entries if e.name} | set(filter(is_collected, checkout.names))
    olds = [each.files for each in unsettled]
    tree = _tree_version(changed.union(accepted, *olds), workspace)
    now = tree | blocks
    found: list[Weakening] = []
    if commit:
        differing = {name: file for name, file in tree.items() if name in changed}
        found += weakened_since(then.get, checkout, changed, differing, project, analyser)
    for old in filter(None, [_still_due(accepted, now), *olds]):
        kept = {name: file for name, file in old.items() if not workspace.excludes(name)}
        found += weakenings(kept, now, callers_among(checkout, now, project, analyser))
    facts = with_weakenings(facts, entries, found, is_strict=True)
    facts = with_results(facts, entries, results) if results else without_results(facts, entries)
    fresh = results if results and results.digest not in outdated else None
    if results and not fresh:
        reason = f"they were given for {outdated[results.digest]}, and the code has changed since"
        stale = Evidence("Current tests", False, f"the results are stale: {reason}")
        others = (each for each in facts.evidence if each.name != stale.name)
        facts = replace(facts, evidence=(*others, stale))
    if unsettled:
        facts = _still_failing(facts, entries, unsettled[-1], fresh)
    own = {name: file for name, file in now.items() if name in changed or name in blocks}
    return facts, TestState(
        commit, for_keeping(own), _failures_in(facts), fresh.digest if fresh else ""
    )


def _since_proceed(
    earlier: Sequence[tuple[TestState, bool]],
) -> tuple[dict[str, FileVersion], list[TestState]]:
    """The files that the last proceed accepted, and the layers after it."""
    accepted, unsettled = dict[str, FileVersion](), list[TestState]()
    for state, proceeded in earlier:
        unsettled.append(state)
        if proceeded:
            accepted, unsettled = state.files, []
    return accepted, unsettled


def _still_due(accepted: Version, now: Version) -> Version:
    """The ledger starts afresh after a proceed, so a block that is not sent again is not gone."""
    due = {}
    for name, file in accepted.items():
        if not file.is_in_answer:
            due[name] = file
        elif name in now:
            sent = {test.name for test in now[name].tests}
            due[name] = replace(file, tests=tuple(e for e in file.tests if e.name in sent))
    return due


def _tree_version(names: set[str], workspace: Workspace) -> dict[str, FileVersion]:
    there = sorted(name for name in names if name and bears_on_tests(name) and workspace.has(name))
    entries = grouped(workspace.entries(there), lambda entry: entry.snippet.path)
    return {name: file_version(name, entries.get(name, ()), workspace.text(name)) for name in there}


def _base(
    unsettled: Sequence[TestState], since: str | None, changes: Changes | None, workspace: Workspace
) -> tuple[str | None, set[str], dict[str, str]]:
    """The commit, the files that differ from it, and their texts there."""
    earlier = (each.commit for each in unsettled if each.commit)
    if not (changes and (commit := changes.base if since else changes.first_known(earlier))):
        return None, set(), {}
    differing = filter(bears_on_tests, changes.differing_from(commit))
    names = sorted(name for name in differing if not workspace.excludes(name))
    texts = changes.texts_at(commit, names)
    return commit, {e for e in names if e in texts or e in workspace.checkout.names}, texts


def _failures_in(facts: ProjectFacts) -> tuple[tuple[str, int, str], ...]:
    return tuple(
        (entry.name or "", finding.line, finding.message.removesuffix(_NOT_RUN))
        for entry, findings in facts.findings.items()
        for finding in findings
        if finding.rule == FAILING_TEST.name
    )[:_MOST_FAILURES]


def _still_failing(
    facts: ProjectFacts, entries: Sequence[Entry], last: TestState, results: Results | None
) -> ProjectFacts:
    """Or leaving out the results, or running only other tests, would be a way past them."""
    by_name, others = facts.by_name(entries), [e for e in entries if e.facts][:1]
    ran = [each.name for each in (results.cases if results else ()) if each.outcome != "skipped"]
    reported = {message for _, _, message in _failures_in(facts)}

    def is_settled(name: str, message: str) -> bool:
        title = message.partition("` failed")[0]
        tests = (test for entry in by_name.get(name, ()) for test in entry.tests)
        meant = [e.name for e in tests if e.has_fixed_name and not e.why_off and e.name in title]
        return bool(ran) and (not meant or any(max(meant, key=len) in each for each in ran))

    placed = (
        (entry, line, message + _NOT_RUN)
        for name, line, message in last.failures
        if not (message in reported or is_settled(name, message))
        for entry in by_name.get(name, others)[-1:]
    )
    return facts.adding(FAILING_TEST, placed)
