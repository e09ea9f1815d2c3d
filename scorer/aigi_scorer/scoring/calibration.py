"""The constants of the score, frozen in one file."""

import json
from collections.abc import Mapping
from functools import cache
from math import inf
from pathlib import Path

from msgspec import Struct

FILE = Path(__file__).with_name("calibration.json")


class Scale(Struct, frozen=True):
    free: float
    step: float
    usual: float = inf
    """Up to this it is no reason for a charge in an application."""

    def debt(self, value: float) -> float:
        return max(0.0, value - self.free) / self.step


class Calibration(Struct, frozen=True):
    half_debt: float
    """The debt that halves a dimension."""
    substance_unit: float
    """Lesser debts are taken per this many statements."""
    application_substance: int
    """From this many statements on, only findings of high confidence are charged."""
    severity_debts: Mapping[str, float]
    untested_debt: float
    """For code that has no test at all."""
    scales: Mapping[str, Scale]


@cache
def calibration() -> Calibration:
    stored = json.loads(FILE.read_bytes())
    scales = {name: Scale(**each) for name, each in stored["scales"].items()}
    return Calibration(**stored["chosen"], scales=scales)
