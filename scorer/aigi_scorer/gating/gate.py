"""Score some paths, and sort the findings into those that count and those that do not."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path

from aigi_analyzers.records import record
from aigi_analyzers.rules.syntax import NOT_ANALYSED
from aigi_analyzers.scales import SEVERITIES
from aigi_scorer.errors import ScorerError
from aigi_scorer.gating.baseline import read_baseline
from aigi_scorer.gating.ignores import Ignored, ignored_in
from aigi_scorer.gating.marks import Mark, marks_of, new_among
from aigi_scorer.gating.past import Past
from aigi_scorer.inputs.git import Repository
from aigi_scorer.inputs.project import Project
from aigi_scorer.scoring.analyser import IN_PROCESS, Analyser
from aigi_scorer.scoring.charge import Charge
from aigi_scorer.scoring.checking import card_of
from aigi_scorer.scoring.scorecard import Scorecard


@record(kw_only=True)
class Gate:
    fail_on: str = "high"
    fail_under: float | None = None
    limits_complexity: bool = False
    pasts: Sequence[Past] = ()
    """What any of these had is not new."""
    baseline: Path | None = None
    only: Collection[str] | None = None
    """Paths from the root. The other files are there only so that these are understood."""

    def __post_init__(self) -> None:
        if self.fail_under is not None and not 0 <= self.fail_under <= 100:
            raise ScorerError(f"--fail-under must be from 0 to 100, not {self.fail_under:g}")


@record(kw_only=True)
class Gated:
    gate: Gate
    project: Project
    card: Scorecard
    marks: dict[Charge, Mark]
    """Of every finding that no comment excuses."""
    listed: list[Charge]
    failing: set[Charge]
    ignored: Ignored
    known: int


def gated(card: Scorecard, project: Project, gate: Gate, analyser: Analyser = IN_PROCESS) -> Gated:
    marks, ignored = _unexcused(card)
    verdicts = _novelty(card, list(marks.values()), project, gate, analyser)
    concerned = [
        (n, charge) for n, charge in enumerate(marks) if _concerns(charge, card, gate.only)
    ]
    listed = [
        c for n, c in concerned if c.rule is NOT_ANALYSED or all(each[n] for each in verdicts)
    ]
    return Gated(
        gate=gate,
        project=project,
        card=card,
        marks=marks,
        listed=listed,
        failing={charge for charge in listed if _fails(charge, marks[charge], gate)},
        ignored=ignored,
        known=len(concerned) - len(listed),
    )


def past_since(ref: str, project: Project) -> Past:
    repository = Repository.around(project.root)
    if repository is None:
        raise ScorerError(f"cannot compare with {ref}: this is not a git repository")
    return Past(repository, repository.merge_base(ref))


def _novelty(
    card: Scorecard, marks: list[Mark], project: Project, gate: Gate, analyser: Analyser
) -> list[list[bool]]:
    """For the baseline and each earlier commit, which of the marks are new."""
    knowns = [read_baseline(gate.baseline)] if gate.baseline else []
    for past in gate.pasts:
        earlier = card_of(past.entries(card.entries, project, analyser), project)
        knowns.append(list(_unexcused(earlier)[0].values()))
    changed = {name for past in gate.pasts for name in past.changed_in(project)}

    def may_have_moved(path: str) -> bool:
        return path in changed or not os.path.lexists(project.root / path)

    return [new_among(marks, known, may_have_moved) for known in knowns]


def _unexcused(card: Scorecard) -> tuple[dict[Charge, Mark], Ignored]:
    marks = marks_of(card)
    ignored = ignored_in(card, list(marks))
    return {
        charge: mark for charge, mark in marks.items() if charge not in ignored.charges
    }, ignored


def _concerns(charge: Charge, card: Scorecard, only: Collection[str] | None) -> bool:
    """A new call may be what makes an old line in another file a fault."""
    sources = {charge.source, *(s.source for s in charge.finding.trace if s.source is not None)}
    paths = (card.from_root(card.program.entries[each].piece.path) for each in sources)
    return only is None or any(path in only for path in paths)


def _fails(charge: Charge, mark: Mark, gate: Gate) -> bool:
    if gate.limits_complexity and mark.cyclomatic:
        return True
    gated_severities = (
        SEVERITIES[SEVERITIES.index(gate.fail_on) :] if gate.fail_on in SEVERITIES else ()
    )
    return bool(charge.debt) and charge.finding.severity in gated_severities
