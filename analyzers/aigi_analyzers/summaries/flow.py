from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class UnitFlow:
    """How data passes through a unit."""
