"""The three stages, in order."""

from collections.abc import Iterable, Mapping, Sequence

from aigi_scorer._clock import timestamp
from aigi_scorer.correlation.claims import WEB_WEIGHTS, Technology, is_weight
from aigi_scorer.correlation.conflicts import Ruling, cited, listed, resolve, scopes_of, support
from aigi_scorer.correlation.matching import Claim, gather
from aigi_scorer.correlation.report import CorrelatedTechnology, Correlation
from aigi_scorer.correlation.scoring import score_signals
from aigi_scorer.errors import ScorerError


def correlate(
    technologies: Iterable[Technology], weights: Mapping[str, float] = WEB_WEIGHTS
) -> Correlation:
    """Merge the claims, score them and settle their conflicts. Nothing is dropped.

    `weights` gives each signal type its weight, and with that its rank in a conflict.
    """
    for signal_type, weight in weights.items():
        if not is_weight(weight):
            raise ScorerError(f"the weight of {signal_type} must be 0 or more, not {weight!r:.40}")
    claims = gather(technologies, weights)
    rulings = resolve(claims, weights)
    involving: dict[Claim, list[Ruling]] = {claim: [] for claim in claims}
    for ruling in rulings:
        for party in ruling.parties:
            involving[party].append(ruling)
    return Correlation(
        technologies=tuple(_assess(claim, involving[claim], weights) for claim in claims),
        conflicts=tuple(ruling.conflict for ruling in rulings),
        problems=tuple(
            f"{claim.technology.name} ({claim.groups[0]}): {problem}"
            for claim in claims
            for problem in claim.technology.problems
        ),
        timestamp=timestamp(),
    )


def _assess(
    claim: Claim, rulings: Sequence[Ruling], weights: Mapping[str, float]
) -> CorrelatedTechnology:
    against = [ruling for ruling in rulings if ruling.penalises(claim)]
    breakdown = score_signals(claim.evidence, weights, conflicted=bool(against))
    sentences = [support(claim.evidence)]
    if claim.evidence:
        sentences[0] += f": {cited(claim.evidence)}"
    by_standing: dict[str, list[str]] = {}
    for ruling in rulings:
        by_standing.setdefault(_standing(claim, ruling), []).append(_dispute(claim, ruling))
    sentences += [f"{standing} {listed(disputes)}" for standing, disputes in by_standing.items()]
    if against:
        sentences.append(f"The conflict costs it {breakdown.conflict_penalty:.0%}")
    doubt, advice = _doubt(claim, against) if breakdown.level == "Low" else (None, None)
    return CorrelatedTechnology(
        technology=claim.technology,
        groups=claim.groups,
        breakdown=breakdown,
        sources=tuple(dict.fromkeys(signal.type for signal in claim.evidence)),
        scopes=tuple(scopes_of(claim.evidence)),
        reasoning=". ".join(sentences) + ".",
        doubt=doubt,
        recommendation=advice,
    )


def _standing(claim: Claim, ruling: Ruling) -> str:
    if ruling.winner:
        return "It prevails over" if ruling.winner is claim else "It loses to"
    return "It stands beside" if ruling.conflict.resolved else "It is in open conflict with"


def _dispute(claim: Claim, ruling: Ruling) -> str:
    rival = ruling.conflict.technologies[claim is ruling.parties[0]]
    return f"{rival} ({ruling.conflict.context})"


def _doubt(claim: Claim, against: Sequence[Ruling]) -> tuple[str, str]:
    """Why a claim is Low, and what would settle it."""
    backing = support(claim.evidence)
    if not claim.evidence:
        return ": ".join([backing, *claim.technology.problems[:1]]), "Supply a signal with a weight"
    if open_cases := [ruling for ruling in against if not ruling.conflict.resolved]:
        subject = open_cases[0].conflict.subject
        return f"{backing}; an unresolved conflict over the {subject}", "Review the conflict"
    if against:
        winner = against[0].conflict.primary
        return f"{backing}; it lost a conflict to {winner}", f"Prefer {winner}, or check again"
    return f"{backing}, weighing under 50", "Confirm it from a source of another type"
