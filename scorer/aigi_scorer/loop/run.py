"""Walk a run's layers in order, carrying the ledger from each to the next."""

import os
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from aigi_scorer.errors import ScorerError
from aigi_scorer.inputs.coverage import CoverageReport
from aigi_scorer.inputs.manifests import declared_near
from aigi_scorer.inputs.project import Project, project_of
from aigi_scorer.inputs.test_results import Results
from aigi_scorer.loop.blockers import check_waivers
from aigi_scorer.loop.changes import Changes, changes_in
from aigi_scorer.loop.following import followed
from aigi_scorer.loop.judging import Judgement, judge
from aigi_scorer.loop.layers import Layer, layers_in
from aigi_scorer.loop.ledger import Ledger
from aigi_scorer.loop.neighbours import Neighbourhood
from aigi_scorer.loop.record import (
    Record,
    chosen_settings,
    file_key,
    scoring_version,
    settings_fingerprint,
)
from aigi_scorer.loop.review import Critic
from aigi_scorer.loop.scope import Origin, Scope, named_scope, written_scope
from aigi_scorer.loop.scores_file import Stored, read_scores
from aigi_scorer.loop.test_history import with_tests
from aigi_scorer.loop.workspace import Workspace
from aigi_scorer.pipeline.analyser import Analyser
from aigi_scorer.pipeline.failing_tests import files_of_failures
from aigi_scorer.scoring.frameworks import frameworks_imported
from aigi_scorer.scoring.project_facts import NO_PROJECT
from aigi_scorer.scoring.scorecard import Scorecard


class Scored(Struct, frozen=True):
    layer: Layer
    scope: Scope
    ledger: Ledger
    judgement: Judgement
    record: Record
    unused: Sequence[tuple[Layer, Stored]]
    """Earlier layers whose scores files told us nothing, since the last that did."""


class Recalled(Struct, frozen=True):
    layer: Layer
    stored: Stored | None
    record: Record | None
    ledger: Ledger
    """With its files as they are now."""
    scored: Scored | None = None
    """If it had to be measured again."""


class Run:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._ledger = Ledger()
        self._critic = Critic(workspace)
        self._past: list[Record] = []
        self._open = 0
        self._has_proceeded = False
        self._covers_project = False
        self._gone: list[str] = []
        self._changes: Changes | None = None
        self._unused: list[tuple[Layer, Stored]] = []

    def recall(self, layer: Layer) -> Recalled:
        """Pass an earlier layer. With no scores to go by, it is measured if its code is at hand."""
        stored = read_scores(layer, self._workspace.project)
        record, was_scored = (stored.record, stored.is_ours) if stored else (None, False)
        scope = self._recorded_scope(layer, record) if record else self._replayed_scope(layer)
        if stored:
            self._unused = [] if record else [*self._unused, (layer, stored)]
        if scope is None:
            self._open += was_scored
            self._critic.pass_by(layer, self._ledger, None)
            return Recalled(layer, stored, None, self._ledger)
        ledger, scored = self._after(scope), None
        if _can_measure_again(record, ledger):
            scored = self._measure(layer, scope, ledger, is_past=True)
            record = _with_outcome_of(record, scored.record)
        self._critic.pass_by(layer, ledger, record)
        self._advance(ledger, record, is_counted=bool(record) or was_scored)
        return Recalled(layer, stored, record, ledger, scored)

    def score(
        self,
        layer: Layer,
        files: Sequence[Path],
        coverage: CoverageReport | None,
        results: Results | None = None,
        since: str | None = None,
    ) -> Scored:
        scope, workspace = self._scope(layer, files, since), self._workspace
        failing = filter(workspace.has, files_of_failures(results, workspace.checkout))
        scope = replace(scope, files=tuple(sorted({*scope.files, *failing})))
        return self._measure(layer, scope, self._after(scope), coverage, results, since=since)

    def _scope(self, layer: Layer, files: Sequence[Path], since: str | None) -> Scope:
        workspace = self._workspace
        self._changes = changes = self._changes_since(since)
        if since is not None:
            scope = replace(named_scope(files, workspace), origin="since")
        else:
            scope = named_scope(files, workspace) if files else self._written(layer)
        if scope.origin == "none":
            scope = replace(scope, origin=self._fallback(scope))
        names = set(scope.files)
        if scope.origin == "project" or self._covers_project:
            carried = () if self._has_proceeded else self._ledger.files
            names |= set(workspace.own_sources(workspace.project.root)).difference(carried)
        changed = set(changes.sources()).difference(names) if changes else set()
        names |= changed
        if not self._has_proceeded and (self._ledger.files or self._gone):
            last = next((each for each in reversed(self._past) if each.code), None)
            names |= followed(names | self._ledger.files, self._gone, last, workspace)
        unnamed = () if scope.origin in ("since", "changes") else changed - self._ledger.files
        return replace(scope, files=tuple(sorted(names)), changed=tuple(sorted(unnamed)))

    def _changes_since(self, ref: str | None) -> Changes | None:
        changes = changes_in(self._workspace)
        last = next((each for each in reversed(self._past) if each.tree), None)
        if changes and last and last.tree:
            changes.follow(last.tree, is_new_task=last.proceeded)
        if ref is not None:
            if changes is None:
                raise ScorerError(f"cannot compare with {ref}: this is not a git repository")
            changes.start_at(ref)
        return changes

    def _written(self, layer: Layer) -> Scope:
        """To delete a file is to send something, and so is to mend the manifest of blocks."""
        scope, ledger = written_scope(layer, self._workspace), self._ledger
        if scope.origin != "none":
            return scope
        has_blocks = ledger.entries and not (ledger.files or self._has_proceeded)
        declares = has_blocks and any(each.has_manifest for each in scope.answers)
        sends = declares or ledger.deleted_by(scope)
        return replace(scope, origin="responses") if sends else scope

    def _recorded_scope(self, layer: Layer, record: Record) -> Scope:
        workspace = self._workspace
        self._covers_project |= record.origin == "project"
        self._gone += [name for name in record.files if not workspace.has(name)]
        written = (
            Scope("files")
            if record.origin in ("files", "since")
            else written_scope(layer, workspace)
        )
        return replace(
            written, origin=record.origin, files=tuple(filter(workspace.has, record.files))
        )

    def _replayed_scope(self, layer: Layer) -> Scope | None:
        """None for a layer of files, which may have changed since."""
        scope = self._written(layer)
        is_empty_answer = bool(self._ledger.entries and layer.responses and not scope.files)
        is_at_hand = scope.answers and scope.origin == "responses"
        return scope if is_at_hand or is_empty_answer else None

    def _fallback(self, scope: Scope) -> Origin:
        """Where the code comes from when a layer names none."""
        changes, is_open = self._changes, not self._has_proceeded
        if self._covers_project:
            return "project"
        if is_open and (self._ledger.files or self._gone):
            return "ledger"
        # Links that lead nowhere still say that the layer is not the whole project.
        if scope.missing and changes and changes.head and not self._past:
            changes.start_at("HEAD")
        if changes and changes.names:
            return "changes"
        return "none" if scope.missing or (is_open and self._ledger.entries) else "project"

    def _after(self, scope: Scope) -> Ledger:
        ledger = self._ledger.after(scope, self._workspace)
        return ledger.changed_since(self._ledger) if self._has_proceeded else ledger

    def _advance(self, ledger: Ledger, record: Record | None, *, is_counted: bool) -> None:
        self._past += [record] if record else []
        self._open += is_counted
        if ledger.entries or not self._has_proceeded:
            self._ledger, self._has_proceeded = ledger, False
        if record and record.proceeded:
            self._open, self._has_proceeded, self._covers_project, self._gone = 0, True, False, []

    def _measure(
        self,
        layer: Layer,
        scope: Scope,
        ledger: Ledger,
        coverage: CoverageReport | None = None,
        results: Results | None = None,
        *,
        since: str | None = None,
        is_past: bool = False,
    ) -> Scored:
        project = self._workspace.project
        if scope.origin == "none":
            # Nothing was sent, so there is nothing to score. The ledger waits for the next layer.
            ledger = Ledger((), ledger.unscored)
        entries = sorted(
            [*ledger.entries, *ledger.unscored], key=lambda e: (e.snippet.path, e.snippet.line)
        )
        deleted = [name for name in self._gone if not os.path.lexists(project.root / name)]
        declared = declared_near(ledger.files, project)
        changes, around = self._changes, None
        # Today's tree is no evidence about an earlier layer.
        if not is_past:
            around = Neighbourhood(
                entries,
                ledger,
                changes,
                self._workspace,
                is_whole_project=scope.origin == "since",
                is_all_sent=not any(each.proceeded for each in self._past),
            )
        deleted = sorted({*deleted, *ledger.deleted, *(around.deleted if around else ())})
        earlier = [(each.tests, each.proceeded) for each in self._past]
        facts = around.facts if around else NO_PROJECT
        outdated = {e.tests.results: e.layer for e in self._past if e.digest != ledger.digest}
        facts, tests = with_tests(
            facts, entries, earlier, results, outdated, since, changes, self._workspace
        )
        card_of = partial(
            Scorecard,
            settings=project.settings,
            declared=declared,
            deleted=deleted,
            coverage=coverage,
            project=facts,
        )
        card = card_of(entries)
        if around and (broken := [*around.unstartable(), *around.faults_beyond(card, deleted)]):
            card = card_of([*entries, *broken])
        critique = self._critic.review(layer, card)
        others = self._workspace.every_source if ledger.files else ()
        unseen = {file_key(name) for name in others if name not in ledger.files}
        judgement = judge(layer, card, critique, self._past, self._open + 1, unseen)
        decision = judgement.decision
        record = Record(
            layer=layer.name,
            scoring_version=scoring_version(),
            settings_fingerprint=settings_fingerprint(project.settings),
            settings=chosen_settings(project.settings),
            origin=scope.origin,
            files=sorted(ledger.files - (self._ledger.files - set(scope.files))),
            unseen=" ".join(sorted(unseen)),
            digest=ledger.digest,
            status=card.status,
            reason=decision.reason,
            proceeded=decision.proceeds,
            blocked=bool(judgement.standing.blockers),
            halt=decision.halt,
            gain=judgement.standing.gain,
            scores=card.scores,
            frameworks=frameworks_imported(card.entries),
            snapshot=judgement.snapshot,
            tests=tests.masked(card.redactor),
            tree=changes.state(ledger.files) if changes else None,
            issues=critique.state,
        )
        return Scored(layer, scope, ledger, judgement, record, tuple(self._unused))


def _can_measure_again(record: Record | None, ledger: Ledger) -> bool:
    if record is None:
        return not ledger.files
    # What was measured then had the evidence of that time, which is not at hand.
    is_at_hand = record.digest == ledger.digest or not (ledger.files or record.files)
    return record.snapshot is None and is_at_hand


def _with_outcome_of(stored: Record | None, measured: Record) -> Record:
    """The scores are today's. The decision is the one that the loop acted on."""
    if stored is None:
        return measured
    return replace(
        stored,
        scores=measured.scores,
        snapshot=measured.snapshot,
        outdated=None,
        status=measured.status,
    )


def open_project(folder: Path, overrides: Mapping[str, Any] | None) -> tuple[Path, Project]:
    if not os.path.isdir(folder):  # noqa: PTH112
        cause = "a file, not a folder" if os.path.lexists(folder) else "no such folder"
        raise ScorerError(f"{folder}: {cause}")
    # A layer records the root's settings alone, so no others may bear on its scores.
    project = replace(project_of(folder, overrides), has_packages=False)
    check_waivers(project.settings)
    return Path(os.path.realpath(folder)), project


def scored_layer(
    layer: Layer,
    layers: Sequence[Layer],
    project: Project,
    files: Sequence[Path],
    coverage: CoverageReport | None,
    analyser: Analyser,
    results: Results | None = None,
    *,
    since: str | None = None,
) -> Scored:
    run = Run(Workspace(project, analyser))
    for earlier in layers:
        if earlier == layer or earlier.number > layer.number:
            break
        run.recall(earlier)
    return run.score(layer, files, coverage, results, since)


def rewrites_history(scored: Scored, stored: Stored | None) -> bool:
    """Whether the scores file is the last record of code that has changed since."""
    return bool(stored and stored.record and stored.record.digest != scored.record.digest)


def recalled_layers(folder: Path, project: Project, analyser: Analyser) -> list[Recalled]:
    run = Run(Workspace(project, analyser))
    return [run.recall(layer) for layer in layers_in(folder, project) if layer.is_begun]
