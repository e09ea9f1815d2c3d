from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class UnitContract:
    """What a unit accepts, and how it calls others."""
