"""One layer's code against the layers before it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from aigi_scorer.loop.blockers import Blocker, blockers_of
from aigi_scorer.loop.comparison import Comparison, compare
from aigi_scorer.loop.decision import Decision, Standing, decide
from aigi_scorer.loop.epsilon import Epsilon, epsilon_for
from aigi_scorer.loop.layers import Layer
from aigi_scorer.loop.record import Record
from aigi_scorer.loop.review import Review, corroborating
from aigi_scorer.loop.rivals import Rival, base_among, best_among, moves_of, rivals_of
from aigi_scorer.loop.snapshot import Snapshot, snapshot_of
from aigi_scorer.scoring.charge import Charge
from aigi_scorer.scoring.curve import SCORE_NAMES
from aigi_scorer.scoring.scorecard import Scorecard, Scores
from aigi_scorer.scoring.structure_debts import figures_of, wholes_in
from aigi_scorer.scoring.trust import Trust, trust_in


@dataclass(frozen=True, kw_only=True)
class Judgement:
    card: Scorecard
    snapshot: Snapshot | None
    charges: list[Charge]
    """As they are shown."""
    reviews: Sequence[Review]
    trust: Trust
    previous: Record | None
    delta: Scores
    comparison: Comparison | None
    epsilon: Epsilon
    thresholds_met: dict[str, bool | None]
    blockers: list[Blocker]
    standing: Standing
    decision: Decision


def judge(
    layer: Layer,
    card: Scorecard,
    reviews: Sequence[Review],
    past: Sequence[Record],
    layers_open: int,
) -> Judgement:
    """`past` holds every earlier layer of ours. `layers_open` counts from the last "proceed"."""
    settings, scores = card.settings, card.scores
    snapshot = snapshot_of(card) if card.has_code else None
    rivals = rivals_of(past, snapshot, settings.weights)
    base = base_among(rivals)
    comparison = compare(base, snapshot, settings.weights) if base and snapshot else None
    previous = next((r for r in reversed(past) if r.scores["overall"] is not None), None)
    delta = difference(scores, previous.scores if previous and previous.snapshot else {})
    first = rivals[0].snapshot if rivals else snapshot
    epsilon = epsilon_for(
        layer.number,
        first.substance if first else 0,
        first.account(settings.weights).scores()["complexity"] if first else 100,
        moves_of(rivals, scores["overall"]),
        settings,
    )
    charges = corroborating(card.shown_charges(), reviews)
    blockers = blockers_of(card, charges, snapshot, [rival.snapshot for rival in rivals], reviews)
    trust, met = trust_in(card), _thresholds_met(card)
    in_force = sum(not blocker.waiver for blocker in blockers)
    if snapshot and (overall := scores["overall"]) is not None:
        # Deleting code may lift a score. That does not make it the best layer.
        earned = base.merit + comparison.gain if base and comparison else overall
        rivals.append(
            Rival(layer.name, snapshot, overall, earned, not in_force and card.status == "scored")
        )
    mean = trust.aggregate.aggregate_score
    standing = Standing(
        status=card.status,
        confidence=None if mean is None else round(mean, 3),
        passes_trust_gate=mean is not None and round(mean, 3) >= settings.trust_gate,
        blockers=in_force,
        overall=scores["overall"],
        meets_thresholds=all(met.values()),
        substance=card.substance,
        gain=comparison.gain if comparison else None,
        against=comparison.against if comparison else None,
        epsilon=epsilon.value,
        is_stalled=epsilon.is_stalled,
        layers_open=layers_open,
        best_layer=best_among(rivals),
    )
    decision = decide(standing, settings)
    return Judgement(
        card=card,
        snapshot=snapshot,
        charges=charges,
        reviews=reviews,
        trust=trust,
        previous=previous,
        delta=delta,
        comparison=comparison,
        epsilon=epsilon,
        thresholds_met=met,
        blockers=blockers,
        standing=replace(standing, best_layer=layer.name) if decision.proceeds else standing,
        decision=decision,
    )


def difference(now: Mapping[str, float | None], then: Mapping[str, float | None]) -> Scores:
    pairs = {name: (now.get(name), then.get(name)) for name in SCORE_NAMES}
    return {
        n: None if a is None or b is None else round(a - b, 1) + 0.0 for n, (a, b) in pairs.items()
    }


def _thresholds_met(card: Scorecard) -> dict[str, bool | None]:
    settings, coverage, performance = (
        card.settings,
        card.scores["coverage"],
        card.scores["performance"],
    )
    worst = max(
        (figures_of([u for _, u in parts])["cyclomatic"] for parts in wholes_in(card.program)),
        default=None,
    )
    return {
        "complexity_max": None if worst is None else worst <= settings.complexity_max,
        "coverage_min": None if coverage is None else coverage >= settings.coverage_min,
        "performance_target": None
        if performance is None
        else performance >= settings.performance_target,
    }
