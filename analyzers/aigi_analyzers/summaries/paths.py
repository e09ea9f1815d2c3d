from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class UnitPaths:
    """The ways through a unit, for working out what tests run."""
