from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class UnitCost:
    """What a unit costs in time and space."""
