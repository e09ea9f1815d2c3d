"""Factors from what an analyser could establish about code."""

from dataclasses import asdict, dataclass

from aigi_scorer.confidence.factors import Factors, require_share

# A fragment that could be checked shows something, so it sits just clear of a critical weakness.
_FRAGMENT_COMPLETENESS = 0.3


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
