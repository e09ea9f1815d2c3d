"""Combine many agents' scores into one, and follow it across iterations."""

from aigi_scorer.aggregation.aggregate import AggregatedConfidence, aggregate_scores
from aigi_scorer.aggregation.chart import svg_chart
from aigi_scorer.aggregation.history import read_history, record_scores
from aigi_scorer.aggregation.parsing import parse_scores
from aigi_scorer.aggregation.progress import analyze_history
from aigi_scorer.aggregation.scores import ConfidenceScore, validate_score_range
from aigi_scorer.aggregation.series import detect_regression, forecast, trend
from aigi_scorer.aggregation.statistics import (
    ScoreStatistics,
    analyze_by_agent_type,
    calculate_weighted_average,
    detect_outliers,
    group_by_agent_type,
    identify_low_performers,
)
from aigi_scorer.aggregation.summary import generate_summary, sparkline

__all__ = [
    "AggregatedConfidence",
    "ConfidenceScore",
    "ScoreStatistics",
    "aggregate_scores",
    "analyze_by_agent_type",
    "analyze_history",
    "calculate_weighted_average",
    "detect_outliers",
    "detect_regression",
    "forecast",
    "generate_summary",
    "group_by_agent_type",
    "identify_low_performers",
    "parse_scores",
    "read_history",
    "record_scores",
    "sparkline",
    "svg_chart",
    "trend",
    "validate_score_range",
]
