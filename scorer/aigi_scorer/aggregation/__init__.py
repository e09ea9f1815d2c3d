"""Combine many agents' scores into one, and follow it across iterations."""

from aigi_scorer.aggregation.aggregate import AggregatedConfidence, aggregate_scores
from aigi_scorer.aggregation.charts import sparkline
from aigi_scorer.aggregation.groups import (
    analyze_by_agent_type,
    group_by_agent_type,
    identify_low_performers,
)
from aigi_scorer.aggregation.scores import ConfidenceScore, validate_score_range
from aigi_scorer.aggregation.series import detect_regression, forecast, trend
from aigi_scorer.aggregation.statistics import ScoreStatistics, detect_outliers
from aigi_scorer.aggregation.summary import generate_summary
from aigi_scorer.aggregation.weighting import calculate_weighted_average

__all__ = [
    "AggregatedConfidence",
    "ConfidenceScore",
    "ScoreStatistics",
    "aggregate_scores",
    "analyze_by_agent_type",
    "calculate_weighted_average",
    "detect_outliers",
    "detect_regression",
    "forecast",
    "generate_summary",
    "group_by_agent_type",
    "identify_low_performers",
    "sparkline",
    "trend",
    "validate_score_range",
]
