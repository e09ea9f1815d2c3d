"""A layer's responses: their metrics, and how far each can be trusted."""

from collections.abc import Mapping

from aigi_analyzers.records import record
from aigi_scorer.aggregation import ConfidenceScore, identify_low_performers
from aigi_scorer.loop.judging import Judgement
from aigi_scorer.loop.run import Scored
from aigi_scorer.reports.document import Document
from aigi_scorer.scoring.measures import measures_of


@record()
class Shown:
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
    entries = [e for e in scored.judgement.card.entries if e.facts or e.is_unsupported]
    others = sorted(entries, key=lambda entry: entry.response not in scored.ledger.files)
    names = dict.fromkeys([*own, *(entry.response for entry in others)])
    return {name: Shown(f"response_{k}", *own.get(name, ())) for k, name in enumerate(names, 1)}


def detailed_metrics(responses: Mapping[str, Shown], scored: Scored) -> dict[str, Document]:
    card, ratings = scored.judgement.card, scored.judgement.trust.ratings
    sources: dict[str, list[int]] = {name: [] for name in responses}
    for index, entry in enumerate(card.program.entries):
        if entry.is_analysed and card.program.rank(index):
            sources[entry.response].append(index)
    causes = {e.response: e.skipped for e in card.entries if e.facts or e.is_unsupported}
    metrics = {}
    for name, shown in responses.items():
        rating, why_none = ratings.get(name), causes.get(name) or "it holds no code"
        metrics[shown.key] = {
            "id": shown.key.replace("response", scored.layer.name),
            "source": name,
            "title": shown.title,
            "stated_id": shown.stated_id,
            "scores": card.scores_of(sources[name]),
            "confidence": round(rating.calibrated, 3) if rating else None,
            **measures_of(sources[name], card, why_none),
        }
    return metrics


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
