"""What a rating starts from: five factors, and how an analyser's facts give them for code."""

from dataclasses import asdict, dataclass, fields

from aigi_scorer._numbers import is_number, range_fault
from aigi_scorer.errors import ScorerError

# A fragment that could be checked shows something, so it sits just clear of a critical weakness.
_FRAGMENT_COMPLETENESS = 0.3


def require_share(value: object, name: str) -> None:
    """Refuse anything but a number from 0 to 1."""
    if not is_number(value):
        raise ScorerError(f"{name} must be a number from 0 to 1, not {value!r:.40}")
    if fault := range_fault(value):
        raise ScorerError(f"{name} {fault}")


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


@dataclass(frozen=True)
class CodeEvidence:
    """Shares from 0 to 1.

    `checks_run`: of the checks that apply, those that could run. `names_resolved`: of the names
    used, those whose definition is known. `tag_agreement`: code whose declared language is what
    it contains. `whole_code`: code that is whole, not a fragment or an edit.
    `questions_answered`: of the figures asked for, those that could be measured.
    """

    checks_run: float
    names_resolved: float
    tag_agreement: float
    whole_code: float
    questions_answered: float

    def __post_init__(self) -> None:
        for name, share in asdict(self).items():
            require_share(share, name)


def code_factors(evidence: CodeEvidence) -> Factors:
    wholeness = _FRAGMENT_COMPLETENESS + (1 - _FRAGMENT_COMPLETENESS) * evidence.whole_code
    return Factors(
        reasoning=evidence.checks_run,
        sources=evidence.names_resolved,
        consistency=evidence.tag_agreement,
        # Being whole is worth nothing in code that could not be read.
        completeness=wholeness * evidence.checks_run,
        uncertainty=evidence.questions_answered,
    )
