"""A block whose language is in question, and what its content shows."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from textwrap import dedent

from aigi_analyzers.languages import parses
from aigi_scorer.inputs.identify import SCRIPTED
from aigi_scorer.inputs.language_detection import content
from aigi_scorer.inputs.language_detection.content import SURE, Evidence
from aigi_scorer.inputs.language_detection.signatures import SIGNATURES


class Sample:
    def __init__(self, lines: Sequence[str], is_valid: Callable[[str], bool]) -> None:
        """`is_valid` says whether the block parses in a language, once mended."""
        self.lines, self.is_valid = lines, is_valid
        self._points_for = cache(partial(content.points_for, text=content.shown(lines)))

    @cached_property
    def evidence(self) -> Evidence:
        return {name: points for name in SIGNATURES if (points := self.points(name))}

    @property
    def seen(self) -> str | None:
        return content.likeliest(self.evidence)

    def points(self, *languages: str | None) -> int:
        return max((self._points_for(language or "") for language in languages), default=0)

    def parses(self, language: str) -> bool:
        """As it stands. Mending could make anything of a few lines in another language."""
        return parses(dedent("\n".join(self.lines)), language)

    def candidates(self) -> list[str]:
        """Those of our languages that the content points to, the likeliest first."""
        least = max(SURE, self.points(self.seen) / 2)
        shown = (name for name in SCRIPTED if self.points(name) >= least)
        return sorted(shown, key=self.points)[::-1]

    def guess(self, hinted: str | None = None) -> str | None:
        """For a few plain statements, which would parse in many languages."""
        has_terminators = any(line.endswith((";", "{")) for line in self.lines[:50])
        is_scripted = (self.points("javascript") or has_terminators) and not self.points("python")
        order = ["javascript"] if is_scripted else ["python", "javascript"]
        first = [hinted] if hinted and hinted in SCRIPTED else []
        return next(filter(self.is_valid, first + order), None)
