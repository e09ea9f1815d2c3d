"""Stage three: settle each conflict by scope, then time, then strength, or leave it open."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from itertools import islice
from typing import Any, Literal, NamedTuple

from aigi_scorer._printing import some_of
from aigi_scorer.correlation.claims import ARCHIVE, JOB_POSTING, Signal
from aigi_scorer.correlation.matching import Claim, rivals
from aigi_scorer.correlation.scoring import weight_of

_LONGEST_VALUE = 60
_CAPITALS = {"csp": "CSP", "dns": "DNS", "dom": "DOM", "http": "HTTP", "url": "URL"}
Resolution = Literal[
    "subdomain_differentiation", "temporal_context", "signal_strength_hierarchy", "unresolvable"
]
# Sightings closer than this come from one survey, not from before and after a migration.
_MIGRATION_DAYS = 30
# Anything seen in the live system outranks hearsay, and hearsay outranks history.
_TIERS = {JOB_POSTING: -1, ARCHIVE: -2}
listed = partial(some_of, most=5)


def spoken(signal_type: str) -> str:
    """`http_header` as `HTTP header`."""
    words = signal_type.replace("javascript_", "JavaScript_").split("_")
    return " ".join(_CAPITALS.get(word, word) for word in words)


def support(evidence: Sequence[Signal]) -> str:
    """How much evidence there is, and of which kinds."""
    types = list(dict.fromkeys(signal.type for signal in evidence))
    if not types:
        return "No usable signal"
    if len(evidence) == 1:
        return f"A single {spoken(types[0])} signal"
    if len(types) == 1:
        return f"{len(evidence)} signals, all from one source ({spoken(types[0])})"
    return f"{len(evidence)} signals from {len(types)} independent sources"


def cited(evidence: Sequence[Signal]) -> str:
    return listed([_citation(signal) for signal in evidence])


def _citation(signal: Signal) -> str:
    value = signal.value
    if len(value) > _LONGEST_VALUE:
        value = value[:_LONGEST_VALUE] + "..."
    parts = (spoken(signal.type), value and f'"{value}"', signal.source and f"at {signal.source}")
    return " ".join(filter(None, parts))


@dataclass(frozen=True)
class Conflict:
    """Two exclusive claims. `primary` is the winner; None where both stand, or neither does."""

    technologies: tuple[str, str]
    subject: str
    context: str
    resolution: Resolution
    primary: str | None = None

    @property
    def resolved(self) -> bool:
        return self.resolution != "unresolvable"

    def to_dict(self) -> dict[str, Any]:
        return {
            "technologies": list(self.technologies),
            "subject": self.subject,
            "context": self.context,
            "resolution": self.resolution,
            "resolved": self.resolved,
            "primary": self.primary,
            "needs_review": not self.resolved,
        }


class Ruling(NamedTuple):
    conflict: Conflict
    parties: tuple[Claim, Claim]
    winner: Claim | None = None

    def penalises(self, claim: Claim) -> bool:
        return self.conflict.resolution != "subdomain_differentiation" and claim is not self.winner


class _Side(NamedTuple):
    claim: Claim
    label: str
    signals: Sequence[Signal]


def resolve(claims: Sequence[Claim], weights: Mapping[str, float]) -> list[Ruling]:
    pairs = rivals(claims, partial(_leaders, weights=weights))
    rulings = [_rule(subject, first, second, weights) for subject, first, second in pairs]
    beaten_by: dict[Claim, set[Claim]] = {claim: set() for claim in claims}
    for ruling in rulings:
        for party in ruling.parties:
            if ruling.winner and party is not ruling.winner:
                beaten_by[party].add(ruling.winner)
    # Two claims that both lost to a third have nothing left to settle between them.
    return [r for r in rulings if not beaten_by[r.parties[0]] & beaten_by[r.parties[1]]]


def _leaders(claims: Sequence[Claim], weights: Mapping[str, float]) -> list[Claim]:
    """The strongest and the latest, with one of another family, which may be their only rival."""
    measures: tuple[Callable[[Claim], Any], ...] = (
        lambda claim: max(_strength(signal, weights) for signal in claim.evidence),
        lambda claim: max(step or 0 for step in _steps(claim.evidence)),
        lambda claim: max(day or 0 for day in _days(claim.evidence)),
    )
    leaders = []
    for measure in measures if claims else ():
        first, *rest = sorted(claims, key=measure, reverse=True)
        family = first.technology.family
        strangers = (each for each in rest if each.technology.family != family)
        leaders += [first, *rest[:1], *islice(strangers, 1)]
    return leaders


def _strength(signal: Signal, weights: Mapping[str, float]) -> tuple[int, float]:
    return _TIERS.get(signal.type, 0), weights.get(signal.type, weight_of(signal, weights))


def scopes_of(signals: Sequence[Signal]) -> list[str]:
    return sorted({signal.scope for signal in signals if signal.scope})


def _rule(subject: str, first: Claim, second: Claim, weights: Mapping[str, float]) -> Ruling:
    here, there = scopes_of(first.evidence), scopes_of(second.evidence)
    shared = set(here) & set(there)
    one, other = _side(first, second, shared), _side(second, first, shared)

    def ruling(resolution: Resolution, context: str, winner: _Side | None = None) -> Ruling:
        primary = winner.label if winner else None
        conflict = Conflict((one.label, other.label), subject, context, resolution, primary)
        return Ruling(conflict, (first, second), winner.claim if winner else None)

    if here and there and not shared:
        context = f"{one.label} is in {listed(here)}; {other.label} is in {listed(there)}"
        return ruling("subdomain_differentiation", context)
    place = f" in {listed(sorted(shared))}" if shared else ""
    for old, new in ((one, other), (other, one)):
        if last_seen := _superseded(old.signals, new.signals):
            context = f"a migration{place} from {old.label}, {last_seen}, to {new.label}"
            return ruling("temporal_context", context, new)

    strength = partial(_strength, weights=weights)
    ours, theirs = max(one.signals, key=strength), max(other.signals, key=strength)
    context = f"{spoken(ours.type)} says {one.label} and {spoken(theirs.type)} says {other.label}"
    if strength(ours) == strength(theirs):
        return ruling("unresolvable", f"{context}{place}; neither outranks the other")
    winner, best = (one, ours) if strength(ours) > strength(theirs) else (other, theirs)
    context = f"{context}{place}; {spoken(best.type)} ranks higher"
    return ruling("signal_strength_hierarchy", context, winner)


def _side(claim: Claim, rival: Claim, shared: set[str]) -> _Side:
    """What was seen elsewhere says nothing about the scopes in dispute."""
    name, version = claim.technology.name, claim.technology.version
    namesake = name.casefold() == rival.technology.name.casefold()
    signals = [s for s in claim.evidence if not shared or not s.scope or s.scope in shared]
    return _Side(claim, f"{name} {version}" if namesake else name, signals)


def _superseded(old: Sequence[Signal], new: Sequence[Signal]) -> str | None:
    """Say when `old` was last seen, if that was before `new`."""
    old_live, new_live = ([s for s in side if s.type != ARCHIVE] for side in (old, new))
    if bool(old_live) != bool(new_live):
        return "seen only in an archive" if new_live else None
    before, after = old_live or old, new_live or new
    if (step := _last_seen(_steps(before), _steps(after), margin=0)) is not None:
        return f"last seen at step {step}"
    if (day := _last_seen(_days(before), _days(after), _MIGRATION_DAYS)) is not None:
        return f"last seen on {date.fromordinal(day)}"
    return None


def _last_seen(before: list[int | None], after: list[int | None], margin: int) -> int | None:
    """The last time in `before`, if one in `after` is later by more than the margin."""
    known = [time for time in before if time is not None]
    # A sighting with no time may be current, so it keeps its claim alive.
    if len(known) < len(before):
        return None
    last = max(known)
    return last if any(time is not None and time - last > margin for time in after) else None


def _steps(signals: Sequence[Signal]) -> list[int | None]:
    return [s.time if isinstance(s.time, int) else None for s in signals]


def _days(signals: Sequence[Signal]) -> list[int | None]:
    return [s.time.toordinal() if isinstance(s.time, date) else None for s in signals]
