"""One layer's code against the layers before it."""

from collections.abc import Collection, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from aigi_scorer.loop.blockers import Blocker, blockers_of, doubts_of, open_bugs
from aigi_scorer.loop.comparison import Comparison, compare
from aigi_scorer.loop.decision import Decision, Standing, decide
from aigi_scorer.loop.epsilon import Epsilon, epsilon_for
from aigi_scorer.loop.layers import Layer
from aigi_scorer.loop.record import Record
from aigi_scorer.loop.review import Critique, corroborating
from aigi_scorer.loop.rivals import Rival, base_among, best_among, earned_by, moves_of, rivals_of
from aigi_scorer.matching.snapshot import Snapshot, snapshot_of
from aigi_scorer.scoring.charge import Charge
from aigi_scorer.scoring.curve import SCORE_NAMES
from aigi_scorer.scoring.scorecard import Scorecard, Scores
from aigi_scorer.scoring.structure_debts import figures_of, wholes_in
from aigi_scorer.scoring.trust import Trust, trust_in


class Judgement(Struct, frozen=True, kw_only=True):
    card: Scorecard
    snapshot: Snapshot | None
    charges: list[Charge]
    """As they are shown."""
    critique: Critique
    trust: Trust
    previous: Record | None
    delta: Scores
    comparison: Comparison | None
    losses: Comparison | None
    """For what has been removed, which is known even where scores cannot be compared."""
    epsilon: Epsilon
    thresholds_met: dict[str, bool | None]
    blockers: list[Blocker]
    standing: Standing
    decision: Decision


def judge(
    layer: Layer,
    card: Scorecard,
    critique: Critique,
    past: Sequence[Record],
    layers_open: int,
    unseen: Collection[str],
) -> Judgement:
    """`past` holds every earlier layer of ours. `layers_open` counts from the last "proceed"."""
    settings, scores, reviews = card.settings, card.scores, critique.reviews
    snapshot = snapshot_of(card) if card.has_overall else None
    rivals = rivals_of(past, snapshot, unseen, settings.weights)
    base = base_among(rivals)
    comparison = compare(base, snapshot, settings.weights) if base and snapshot else None
    previous = next((r for r in reversed(past) if r.scores["overall"] is not None), None)
    known, losses = list(rivals), comparison
    if snapshot and any(record.outdated for record in past):
        recalled = [replace(record, snapshot=record.code) for record in past]
        known = rivals_of(recalled, snapshot, unseen, settings.weights)
        if previous and previous.outdated and (last := base_among(known)):
            losses = compare(last, snapshot, settings.weights)
    epsilon = _epsilon(layer, rivals, snapshot, card)
    charges = corroborating(card.shown_charges(), reviews)
    blockers = blockers_of(card, charges, snapshot, [rival.snapshot for rival in known], reviews)
    trust, met = trust_in(card), _thresholds_met(card)
    in_force = sum(not blocker.waiver for blocker in blockers)
    if snapshot:
        overall = snapshot.account(settings.weights).overall
        earned = earned_by(rivals, comparison.gain if comparison else None, overall)
        is_sound = not in_force and card.status == "scored"
        rivals.append(Rival(layer.name, snapshot, overall, overall, is_sound, earned))
    standing = Standing(
        status=card.status,
        confidence=trust.confidence,
        passes_trust_gate=trust.aggregate.passes(settings.trust_gate),
        blockers=in_force,
        bugs=open_bugs(card),
        overall=scores["overall"],
        meets_thresholds=False not in met.values(),
        has_substance=card.substance > 0,
        hides_grave=bool(losses and losses.hides_grave),
        doubts=doubts_of(critique, layer.name, settings),
        comparison=comparison,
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
        critique=critique,
        trust=trust,
        previous=previous,
        delta=delta_from(previous, scores),
        comparison=comparison,
        losses=losses,
        epsilon=epsilon,
        thresholds_met=met,
        blockers=blockers,
        standing=replace(standing, best_layer=layer.name) if decision.proceeds else standing,
        decision=decision,
    )


def delta_from(previous: Record | None, scores: Mapping[str, float | None]) -> Scores:
    delta: Scores = dict.fromkeys(SCORE_NAMES)
    for name, then in previous.scores.items() if previous and previous.snapshot else ():
        if then is not None and (now := scores.get(name)) is not None:
            delta[name] = round(now - then, 1) + 0.0
    return delta


def _epsilon(layer: Layer, rivals: list[Rival], now: Snapshot | None, card: Scorecard) -> Epsilon:
    settings, first = card.settings, rivals[0].snapshot if rivals else now
    substance = first.substance if first else 0
    complexity = first.account(settings.weights).scores().get("complexity", 100) if first else 100
    moves = moves_of(rivals, card.scores["overall"])
    return epsilon_for(layer.number, substance, complexity, moves, settings)


def _thresholds_met(card: Scorecard) -> dict[str, bool | None]:
    """None for a dimension that is not measured."""
    settings, scores = card.settings, card.scores
    figures = (figures_of([unit for _, unit in parts]) for parts in wholes_in(card.program))
    is_simple = all(each["cyclomatic"] <= settings.complexity_limit for each in figures)

    def reaches(name: str, least: float) -> bool | None:
        return None if (score := scores[name]) is None else score >= least

    return {
        "complexity_max": None if scores["complexity"] is None else is_simple,
        "coverage_min": reaches("coverage", settings.coverage_min),
        "performance_target": reaches("performance", settings.performance_target),
    }
