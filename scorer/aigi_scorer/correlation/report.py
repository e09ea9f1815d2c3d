"""What comes out, as data and for people."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from aigi_scorer._printing import as_text, section
from aigi_scorer.correlation.claims import Technology
from aigi_scorer.correlation.conflicts import Conflict
from aigi_scorer.correlation.scoring import Breakdown

# The place of correlation in the pipeline whose format this is.
_PHASE = 4


@dataclass(frozen=True)
class CorrelatedTechnology:
    """`technology` holds every signal given, counted or not. `sources` are the counted types."""

    technology: Technology
    groups: tuple[str, ...]
    breakdown: Breakdown
    sources: tuple[str, ...]
    scopes: tuple[str, ...]
    reasoning: str
    doubt: str | None
    recommendation: str | None

    @property
    def name(self) -> str:
        return self.technology.name

    @property
    def score(self) -> float:
        return self.breakdown.final_score

    @property
    def level(self) -> str:
        return self.breakdown.level

    def to_dict(self) -> dict[str, Any]:
        given = self.technology
        own = {
            "name": given.name,
            "category": given.category,
            "version": given.version,
            "confidence": self.level,
            "confidence_score": _plain(self.score),
            "confidence_breakdown": {k: _plain(v) for k, v in asdict(self.breakdown).items()},
            "signals": [signal.to_dict() for signal in given.signals],
            "sources": list(self.sources),
            "scopes": list(self.scopes),
            "reasoning": self.reasoning,
        }
        return own | {key: value for key, value in given.extra.items() if key not in own}


@dataclass(frozen=True)
class Correlation:
    """`groups` lists headings to keep even when empty; `extra`, keys to pass on untouched."""

    technologies: tuple[CorrelatedTechnology, ...]
    conflicts: tuple[Conflict, ...]
    problems: tuple[str, ...]
    timestamp: str
    company: str | None = None
    groups: tuple[str, ...] = ()
    extra: Mapping[str, Any] = field(default_factory=dict)

    @property
    def low_confidence(self) -> tuple[CorrelatedTechnology, ...]:
        return tuple(item for item in self.technologies if item.level == "Low")

    @property
    def unresolved(self) -> tuple[Conflict, ...]:
        return tuple(conflict for conflict in self.conflicts if not conflict.resolved)

    def to_dict(self) -> dict[str, Any]:
        by_group: dict[str, list[dict[str, Any]]] = {group: [] for group in self.groups}
        for item in self.technologies:
            for group in item.groups:
                by_group.setdefault(group, []).append(item.to_dict())
        own = {
            "phase": _PHASE,
            "company": self.company,
            "correlated_technologies": by_group,
            "conflicts_detected": [conflict.to_dict() for conflict in self.conflicts],
            "low_confidence_items": [
                {
                    "technology": item.name,
                    "confidence_score": _plain(item.score),
                    "reason": item.doubt,
                    "recommendation": item.recommendation,
                }
                for item in self.low_confidence
            ],
            "problems": list(self.problems),
            "timestamp": self.timestamp,
        }
        return own | {key: value for key, value in self.extra.items() if key not in own}


def _plain(number: float) -> float:
    return int(number) if number == int(number) else number


def summarise(result: Correlation) -> str:
    """Each group's technologies, best supported first, then what needs a look."""
    sections: dict[str, list[str]] = {group: [] for group in result.groups}
    for item in sorted(result.technologies, key=lambda item: -item.score):
        for group in item.groups:
            sections.setdefault(group, []).extend(_entry(item))
    lines = [f"Technologies of {result.company}"] if result.company else []
    if not result.technologies:
        lines.append("No technologies were given")
    findings = {
        "Conflicts": [
            f"{'resolved' if case.resolved else 'REVIEW'}: {case.subject}: {case.context}"
            for case in result.conflicts
        ],
        "Low confidence": [
            f"{item.name}: {item.doubt}. {item.recommendation}." for item in result.low_confidence
        ],
        "Problems in the input": list(result.problems),
    }
    for title, items in (*sections.items(), *findings.items()):
        lines += section(title, items)
    return as_text(lines)


def _entry(item: CorrelatedTechnology) -> list[str]:
    name = " ".join(filter(None, (item.name, item.technology.version)))
    return [f"{name}: {item.level}, {round(item.score, 2):g}", f"  {item.reasoning}"]
