"""Rate how far an output can be trusted, and calibrate the ratings on outcomes."""

from aigi_scorer.confidence.calibration import Calibration, Curve, Outcome, fit_curve
from aigi_scorer.confidence.factors import CodeEvidence, Factors, Facts
from aigi_scorer.confidence.history import History
from aigi_scorer.confidence.output import Output
from aigi_scorer.confidence.pipeline import rate
from aigi_scorer.confidence.rating import Rating

__all__ = [
    "Calibration",
    "CodeEvidence",
    "Curve",
    "Factors",
    "Facts",
    "History",
    "Outcome",
    "Output",
    "Rating",
    "fit_curve",
    "rate",
]
