"""Adapters for outside analysers. Each turns its tool's output into `Remark`s."""

from dataclasses import dataclass

from aigi_analyzers.results import Confidence, Severity


@dataclass(frozen=True, slots=True)
class Remark:
    engine: str
    code: str
    line: int
    message: str
    severity: Severity | None = None
    confidence: Confidence = "high"


class EngineError(Exception):
    """An engine could not finish, so the source has not been fully analysed."""
