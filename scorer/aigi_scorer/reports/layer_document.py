"""The content of a scores file."""

from collections.abc import Mapping
from math import fsum
from typing import Any

from msgspec import Struct, to_builtins

from aigi_analyzers.scales import DIMENSIONS, Dimension
from aigi_scorer._clock import timestamp
from aigi_scorer.aggregation import ConfidenceScore, identify_low_performers
from aigi_scorer.loop.blockers import Blocker
from aigi_scorer.loop.judging import Judgement
from aigi_scorer.loop.record import tool_of
from aigi_scorer.loop.review import Review
from aigi_scorer.loop.run import Scored
from aigi_scorer.matching.revisions import latest_versions
from aigi_scorer.matching.snapshot import ChargeState
from aigi_scorer.reports.document import (
    SCHEMA_VERSION,
    Document,
    evidence_of,
    findings_of,
    redacted,
    weights_of,
    why_no_scores,
)
from aigi_scorer.reports.ranking import placing_of
from aigi_scorer.scoring.entries import is_analysable
from aigi_scorer.scoring.measures import measures_of
from aigi_scorer.scoring.scorecard import Scorecard
from aigi_scorer.scoring.technologies import technologies_of
from aigi_scorer.scoring.trust import trust_in

_MOST_PLACES = 20


class Shown(Struct, frozen=True):
    key: str
    """Its key under `detailed_metrics`."""
    title: str | None = None
    stated_id: str | None = None


def responses_of(scored: Scored) -> dict[str, Shown]:
    """By `Entry.response`: this layer's own, then its files, then those carried from before."""
    own = {
        answer.response_at(response.line): (response.title or None, response.id)
        for answer in scored.scope.answers
        for response in answer.responses
    }
    entries = [e for e in scored.judgement.card.entries if e.is_code]
    others = sorted(entries, key=lambda entry: entry.response not in scored.ledger.files)
    names = dict.fromkeys([*own, *(entry.response for entry in others)])
    return {name: Shown(f"response_{k}", *own.get(name, ())) for k, name in enumerate(names, 1)}


def detailed_metrics(responses: Mapping[str, Shown], scored: Scored) -> dict[str, Document]:
    card, ratings = scored.judgement.card, scored.judgement.trust.ratings
    sources: dict[str, list[int]] = {name: [] for name in responses}
    for index in _scored_sources(card):
        sources[card.program.entries[index].response].append(index)
    programs = (e for e in card.entries if e.is_code or is_analysable(e.snippet.language))
    causes = {entry.response: entry.skipped for entry in programs}
    alternatives = {each.response: each for each in scored.ledger.alternatives}
    metrics = {}
    for name, shown in responses.items():
        rating, why_none = ratings.get(name), causes.get(name) or "it holds no code"
        own, indices, alternative = card, sources[name], alternatives.get(name)
        if alternative and not alternative.is_chosen:
            own = Scorecard(latest_versions(alternative.blocks), card.settings)
            indices, rating = _scored_sources(own), trust_in(own).ratings.get(name)
        metrics[shown.key] = {
            "id": shown.key.replace("response", scored.layer.name),
            "source": name,
            "title": shown.title,
            "stated_id": shown.stated_id,
            "scores": own.scores_of(indices),
            "confidence": round(rating.calibrated, 3) if rating else None,
            **measures_of(indices, own, why_none),
        }
        if alternative:
            chosen = {"files": list(alternative.files), "chosen": alternative.is_chosen}
            metrics[shown.key]["ranking"] = chosen | placing_of(alternative.placing)
    return metrics


def _scored_sources(card: Scorecard) -> list[int]:
    entries = enumerate(card.program.entries)
    return [index for index, entry in entries if entry.is_analysed and card.program.rank(index)]


def confidence_of(responses: Mapping[str, Shown], judgement: Judgement) -> Document:
    aggregate, ratings = judgement.trust.aggregate, judgement.trust.ratings

    def keys(scores: list[ConfidenceScore] | tuple[ConfidenceScore, ...]) -> list[str]:
        return [responses[score.agent_id].key for score in scores]

    return {
        "aggregate": judgement.standing.confidence,
        "gate": judgement.card.settings.trust_gate,
        "passed": judgement.standing.passes_trust_gate,
        "outliers": keys(aggregate.outliers),
        "low_performers": keys(identify_low_performers(aggregate.scores)),
        "responses": {
            shown.key: {
                "score": round(rating.calibrated, 3),
                "action": rating.action,
                "factors": {
                    factor: round(each.score, 3) for factor, each in rating.factors.items()
                },
            }
            for name, shown in responses.items()
            if (rating := ratings.get(name))
        },
    }


def layer_document(scored: Scored) -> Document:
    judgement = scored.judgement
    card, decision, previous = judgement.card, judgement.decision, judgement.previous
    settings, responses = card.settings, responses_of(scored)
    shares = _shares(card)
    document = {
        "layer": scored.layer.name,
        "timestamp": timestamp(),
        "aggregate_scores": card.scores,
        "overall_mean": card.overall_mean,
        "delta": judgement.delta,
        "thresholds": {
            "epsilon": judgement.epsilon.value,
            "complexity_max": settings.complexity_limit,
            "coverage_min": settings.coverage_min,
            "performance_target": settings.performance_target,
            "floor": settings.floor,
            "excellence": settings.excellence,
        },
        "decision": "proceed_to_code" if decision.proceeds else "continue_reflection",
        "schema_version": SCHEMA_VERSION,
        "status": card.status,
        "reason": decision.reason,
        "explanation": decision.explanation,
        "halt": decision.halt,
        "best_layer": judgement.standing.best_layer,
        "layers_since_proceed": judgement.standing.layers_open,
        "blockers": [_blocker(each) for each in judgement.blockers if not each.waiver],
        "waived": [_blocker(b) | {"reason": b.waiver} for b in judgement.blockers if b.waiver],
        "thresholds_met": judgement.thresholds_met,
        "threshold_adjustments": [to_builtins(each) for each in judgement.epsilon.adjustments],
        "weights": weights_of(card),
        "overall_of": card.overall_of,
        "weighted_delta": {
            name: None
            if (change := judgement.delta[name]) is None
            else round(change * shares[name], 2) + 0.0
            for name in DIMENSIONS
        },
        "substance": card.substance,
        "scope": _scope(scored),
        "findings": findings_of(card, judgement.charges),
        "coverage": card.program.coverage_note(),
        "evidence": evidence_of(card),
        "reflection": [_review(review) for review in judgement.critique.reviews],
        "reflection_warnings": judgement.critique.warnings,
        "comparison": _comparison(scored),
        "detailed_metrics": detailed_metrics(responses, scored),
        "technologies": technologies_of(
            card.entries, card.declared, previous.frameworks if previous else ()
        ),
        "confidence": confidence_of(responses, judgement),
        "unmeasured": why_no_scores(card) | _why_no_delta(scored),
        "tool": tool_of(settings),
    }
    return redacted(document, card)


def _shares(card: Scorecard) -> dict[Dimension, float]:
    """What each dimension counts for in `overall`."""
    weights = {name: card.settings.weights[name] for name in card.overall_of}
    total = fsum(weights.values())
    shares = {n: weight / total if total else 1 / len(weights) for n, weight in weights.items()}
    return dict.fromkeys(DIMENSIONS, 0.0) | shares


def _blocker(blocker: Blocker) -> Document:
    own = {name: getattr(blocker, name) for name in ("kind", "message", "path", "line")}
    others = [{"path": each.path, "line": each.line} for each in blocker.others[:_MOST_PLACES]]
    return own | {"also_at": others} if others else own


def _scope(scored: Scored) -> Document:
    card, answers = scored.judgement.card, [answer.path for answer in scored.scope.answers]
    blocks = [
        entry
        for entry in card.program.entries
        if entry.snippet.is_block and entry.snippet.path not in scored.ledger.files
    ]
    return {
        "origin": scored.scope.origin,
        "responses": answers,
        "blocks": sum(entry.snippet.path in answers for entry in blocks),
        "carried_blocks": sum(entry.snippet.path not in answers for entry in blocks),
        "files": sorted({e.snippet.path for e in card.program.entries} & scored.ledger.files),
        "changed": list(scored.scope.changed),
        "not_deleted": sorted(
            {entry.snippet.path for entry in scored.ledger.deleted_by(scored.scope)}
            & scored.ledger.files
        ),
        "missing": list(scored.scope.missing),
        "left_out": sorted(
            {n for each in scored.judgement.critique.reviews for n in each.unscored}
        ),
        "skipped": [
            {"path": entry.snippet.path, "line": entry.snippet.line, "reason": entry.skipped}
            for entry in card.entries
            if entry.skipped
        ],
    }


def _review(review: Review) -> Document:
    issue = review.issue
    return {
        "title": issue.title,
        "severity": issue.severity,
        "status": review.status,
        "path": issue.path,
        "line": issue.line,
        "files": review.files,
        "layer": issue.layer,
        "placed": bool(issue.places),
        "closes_when": review.closes_when,
        "findings": [
            {name: finding[name] for name in ("rule", "path", "line")}
            for finding in findings_of(review.card, review.charges)
        ],
    }


def _comparison(scored: Scored) -> Document:
    comparison, previous = scored.judgement.comparison, scored.judgement.previous
    then, now = previous.settings if previous else scored.record.settings, scored.record.settings
    common: dict[str, Any] = {
        "comparable": comparison is not None,
        "previous_layer": previous.layer if previous else None,
        "unused": [
            {"layer": each.name, "reason": stored.why_unused} for each, stored in scored.unused
        ],
        "settings_changed": sorted(
            name for name in {*then, *now} if then.get(name) != now.get(name)
        ),
        "against": comparison.against if comparison else None,
        "gain": comparison.gain if comparison else None,
        "before": comparison.before if comparison else None,
        "after": comparison.after if comparison else None,
    }
    findings = {name: getattr(comparison, name, []) for name in ("fixed", "new", "carried")}
    findings["uncredited"] = losses.uncredited if (losses := scored.judgement.losses) else []
    return common | {
        "findings": {name: _charges(each) for name, each in findings.items()},
        "files": {
            name: getattr(losses, name, [])
            for name in ("matched", "added", "removed", "newly_seen")
        },
    }


def _charges(charges: list[ChargeState]) -> list[Document]:
    ordered = sorted(charges, key=lambda each: (-each.debt.amount, each.path, each.line, each.rule))
    return [{"rule": c.rule, "path": c.path, "line": c.line, "message": c.message} for c in ordered]


def _why_no_delta(scored: Scored) -> dict[str, str]:
    judgement, previous = scored.judgement, scored.judgement.previous
    if not judgement.card.has_overall:
        reason = "nothing was scored"
    elif previous is None:
        reason = "no earlier layer has scores of ours to go by"
    elif previous.snapshot is None:
        is_same_version = previous.scoring_version == scored.record.scoring_version
        other = "other settings" if is_same_version else "another scoring version"
        reason = (
            f"not comparable: {previous.layer} was measured under {other}, and its code is gone"
        )
    elif not previous.proceeded:
        reason = f"not comparable: no dimension was measured in {previous.layer} and here"
    else:
        reason = f"not comparable: {previous.layer} proceeded, and this is other code"
    figures = {"delta": judgement.delta["overall"], "gain": judgement.standing.gain}
    return {name: reason for name, figure in figures.items() if figure is None}
