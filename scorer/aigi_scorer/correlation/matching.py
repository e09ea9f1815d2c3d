"""Stage one: gather each technology's signals, and find the claims that exclude each other."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from aigi_scorer.correlation.claims import Signal, Technology
from aigi_scorer.correlation.scoring import counting, signal_fault


@dataclass(frozen=True, eq=False)
class Claim:
    """Every entry about one technology, as one. `evidence` is the signals that count."""

    technology: Technology
    groups: tuple[str, ...]
    evidence: tuple[Signal, ...]


def gather(technologies: Iterable[Technology], weights: Mapping[str, float]) -> list[Claim]:
    """Merge the entries that name one technology, unless their versions differ."""
    by_name: dict[tuple[str, str | None], list[list[Technology]]] = {}
    batches: list[list[Technology]] = []
    for entry in technologies:
        namesakes = by_name.setdefault((entry.name.casefold(), entry.subject), [])
        for batch in namesakes:
            if all(_compatible(entry.version, other.version) for other in batch):
                batch.append(entry)
                break
        else:
            namesakes.append([entry])
            batches.append(namesakes[-1])
    return [_merge(batch, weights) for batch in batches]


def rivals(claims: Sequence[Claim]) -> Iterator[tuple[str, Claim, Claim]]:
    """Each pair of claims that cannot both hold, with the subject that they disagree about."""
    contests: dict[tuple[str | None, str | None], list[Claim]] = {}
    for claim in claims:
        # A claim with no evidence contradicts nothing.
        if claim.evidence:
            subject, name = claim.technology.subject, claim.technology.name.casefold()
            contests.setdefault((subject, None if subject else name), []).append(claim)
    for contest in contests.values():
        for first, second in combinations(contest, 2):
            one, other = first.technology, second.technology
            if one.name.casefold() == other.name.casefold():
                yield f"version of {one.name}", first, second
            elif one.subject and (one.family is None or one.family != other.family):
                yield one.subject, first, second


def _merge(batch: Sequence[Technology], weights: Mapping[str, float]) -> Claim:
    signals = tuple(signal for entry in batch for signal in entry.signals)
    problems = [problem for entry in batch for problem in entry.problems]
    for number, signal in enumerate(signals, 1):
        if fault := signal_fault(signal, weights):
            problems.append(f"signal {number} is not counted: {fault}")
    versions = [entry.version for entry in batch if entry.version]
    merged = replace(
        batch[0],
        signals=signals,
        category=next((entry.category for entry in batch if entry.category), None),
        version=max(versions, key=lambda version: len(_release(version)), default=None),
        problems=tuple(problems),
        extra={key: value for entry in reversed(batch) for key, value in entry.extra.items()},
    )
    groups = tuple(dict.fromkeys(entry.group for entry in batch))
    return Claim(merged, groups, tuple(counting(signals, weights)))


def _compatible(one: str | None, other: str | None) -> bool:
    """`18.x` agrees with `18.2.0`, and no version agrees with any."""
    return all(a == b for a, b in zip(_release(one), _release(other), strict=False))


def _release(version: str | None) -> list[str]:
    found = re.search(r"\d+(?:\.\d+)*", version or "")
    return found[0].split(".") if found else []
