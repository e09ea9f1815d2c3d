"""Cross-check signals about technologies: score each claim and settle their conflicts."""

from aigi_scorer.correlation.claims import Signal, Technology
from aigi_scorer.correlation.conflicts import Conflict
from aigi_scorer.correlation.document import correlate_document
from aigi_scorer.correlation.pipeline import correlate
from aigi_scorer.correlation.report import CorrelatedTechnology, Correlation
from aigi_scorer.correlation.scoring import Breakdown, score_signals

__all__ = [
    "Breakdown",
    "Conflict",
    "CorrelatedTechnology",
    "Correlation",
    "Signal",
    "Technology",
    "correlate",
    "correlate_document",
    "score_signals",
]
