"""The dimensions, and the steps of severity and confidence."""

from typing import Literal

Dimension = Literal["complexity", "coverage", "performance", "correctness", "security"]
Severity = Literal["low", "medium", "high", "critical"]
Confidence = Literal["low", "medium", "high"]
DIMENSIONS: tuple[Dimension, ...] = (
    "complexity",
    "coverage",
    "performance",
    "correctness",
    "security",
)
SEVERITIES: tuple[Severity, ...] = ("low", "medium", "high", "critical")
GRAVE = SEVERITIES[2:]
"""A finding of these severities blocks, if it is charged."""
OWN_ENGINES = ("rules", "data flow")
TYPESCRIPT = "typescript"
CONFIDENCES: tuple[Confidence, ...] = ("low", "medium", "high")
