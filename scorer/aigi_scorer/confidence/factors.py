"""What a rating starts from: five factors, and facts about the output."""

from dataclasses import dataclass, fields

from aigi_scorer.errors import ScorerError


def require_share(value: object, name: str) -> None:
    """Refuse anything but a number from 0 to 1."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise ScorerError(f"{name} must be a number from 0 to 1, not {value!r:.40}")
    if not 0 <= value <= 1:
        hint = f"; if it is a percentage, write {value / 100:g}" if 2 <= value <= 100 else ""
        raise ScorerError(f"{name} must be from 0 to 1, not {value!s:.40}{hint}")


def clamp(value: float) -> float:
    """Hold to 0-1, and round off float noise, which must not tip a value across a threshold."""
    return round(min(max(float(value), 0.0), 1.0), 10)


@dataclass(frozen=True)
class Factors:
    """Each from 0 to 1, higher being better: `uncertainty` is how well doubt is handled."""

    reasoning: float
    sources: float
    consistency: float
    completeness: float
    uncertainty: float

    def __post_init__(self) -> None:
        for name in FACTOR_NAMES:
            require_share(getattr(self, name), f"the factor {name}")


FACTOR_NAMES = tuple(field.name for field in fields(Factors))


@dataclass(frozen=True)
class Facts:
    """What is known about the output. None is unknown, and an unknown fact changes nothing."""

    historical_accuracy: float | None = None
    safety_task: bool | None = None
    states_uncertainty: bool | None = None
    conflicting_sources: bool | None = None
    sources_cited: int | None = None

    def __post_init__(self) -> None:
        if self.historical_accuracy is not None:
            require_share(self.historical_accuracy, "historical_accuracy")
        for name in ("safety_task", "states_uncertainty", "conflicting_sources"):
            if not isinstance(value := getattr(self, name), bool | None):
                raise ScorerError(f"{name} must be true or false, not {value!r:.40}")
        cited = self.sources_cited
        if cited is not None and (type(cited) is not int or cited < 0):
            raise ScorerError(f"sources_cited must be a whole number, 0 or more, not {cited!r:.40}")
