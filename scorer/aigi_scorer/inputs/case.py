"""A block whose language is in question, and what its content shows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from aigi_scorer.inputs import content
from aigi_scorer.inputs.content import SURE, Evidence
from aigi_scorer.inputs.identify import PARSED


@dataclass(frozen=True, slots=True)
class Case:
    lines: Sequence[str]
    evidence: Evidence
    is_valid: Callable[[str], bool]

    @property
    def seen(self) -> str | None:
        return content.likeliest(self.evidence)

    def points(self, *languages: str | None) -> int:
        return max((self.evidence.get(language or "", 0) for language in languages), default=0)

    def candidates(self) -> list[str]:
        """Those of our languages that the content points to, the likeliest first."""
        least = max(SURE, self.points(self.seen) / 2)
        shown = (name for name in PARSED if self.points(name) >= least)
        return sorted(shown, key=self.points)[::-1]

    def guess(self, hinted: str | None = None) -> str | None:
        """For a few plain statements, which would parse in many languages."""
        has_terminators = any(line.endswith((";", "{")) for line in self.lines[:50])
        is_scripted = (self.points("javascript") or has_terminators) and not self.points("python")
        order = ["javascript"] if is_scripted else ["python", "javascript"]
        first = [hinted] if hinted and hinted in PARSED else []
        return next(filter(self.is_valid, first + order), None)


def family(language: str) -> tuple[str, ...]:
    return ("python",) if language == "python" else ("javascript", "typescript")
