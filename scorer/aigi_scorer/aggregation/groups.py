"""Scores by agent type. Invalid scores are left out, as they are from the aggregate."""

from collections.abc import Iterable

from aigi_scorer.aggregation.scores import ROUNDING, ConfidenceScore, require_share, screen
from aigi_scorer.aggregation.statistics import ScoreStatistics, describe


def group_by_agent_type(scores: Iterable[ConfidenceScore]) -> dict[str, list[ConfidenceScore]]:
    """Types come in the order in which they first appear."""
    groups: dict[str, list[ConfidenceScore]] = {}
    for entry in screen(scores).scores:
        groups.setdefault(entry.agent_type, []).append(entry)
    return groups


def analyze_by_agent_type(scores: Iterable[ConfidenceScore]) -> dict[str, ScoreStatistics]:
    """The statistics of each type on its own."""
    return {
        agent_type: describe(sorted(entry.score for entry in group))
        for agent_type, group in group_by_agent_type(scores).items()
    }


def identify_low_performers(
    scores: Iterable[ConfidenceScore], threshold: float = 0.75
) -> list[ConfidenceScore]:
    """Every agent of a type whose mean is below `threshold`, whatever its own score."""
    require_share(threshold, "the low-performer threshold")
    usable = screen(scores).scores
    by_type = analyze_by_agent_type(usable)
    return [entry for entry in usable if by_type[entry.agent_type].average < threshold - ROUNDING]
