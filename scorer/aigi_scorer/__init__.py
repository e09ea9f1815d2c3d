"""Score code without running it, and tell the aiGI reflection loop whether to go on.

The public API is what is listed here and in `aggregation`, `confidence` and `correlation`. Every
other module is private.
"""

from aigi_scorer._api import explain, score_batch, score_layer, score_paths, score_texts
from aigi_scorer._results import Finding, LayerResult, Report
from aigi_scorer._version import __version__
from aigi_scorer.errors import ScorerError

__all__ = [
    "Finding",
    "LayerResult",
    "Report",
    "ScorerError",
    "__version__",
    "explain",
    "score_batch",
    "score_layer",
    "score_paths",
    "score_texts",
]
