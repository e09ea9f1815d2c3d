"""Cross-check signals about technologies: score each claim and settle their conflicts."""

from typing import TYPE_CHECKING

from aigi_scorer.correlation.claims import Signal, Technology
from aigi_scorer.correlation.conflicts import Conflict
from aigi_scorer.correlation.pipeline import correlate
from aigi_scorer.correlation.report import CorrelatedTechnology, Correlation
from aigi_scorer.correlation.scoring import Breakdown, score_signals

if TYPE_CHECKING:
    from aigi_scorer.correlation.document import correlate_document
else:

    def __getattr__(name):
        """Every report correlates technologies, and none reads a document of them."""
        if name != "correlate_document":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from aigi_scorer.correlation.document import correlate_document

        return correlate_document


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
