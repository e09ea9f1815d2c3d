"""What to do about weak factors."""

from collections.abc import Mapping
from dataclasses import dataclass

_STRONG = 0.85
_CRITICAL, _CRITICAL_ON_SAFETY = 0.3, 0.5
_FOR_PROSE = {
    "reasoning": "Show the steps from the evidence to the conclusion.",
    "sources": "Cite at least three sources that can be checked, and reconcile any that differ.",
    "consistency": "Find the statements that contradict each other, and settle them.",
    "completeness": "Answer every part of the task, with its edge cases, and end on a conclusion.",
    "uncertainty": "Say what is assumed or unknown, and how much it matters.",
}
_FOR_CODE = {
    "reasoning": "Send code that parses, in a supported language, so that every check can run.",
    "sources": "Define or import every name that the code uses.",
    "consistency": "Tag each block with the language that it holds.",
    "completeness": "Send whole files, not fragments or edits.",
    "uncertainty": "Simplify the code whose figures could not be measured.",
}


@dataclass(frozen=True)
class Weakness:
    factor: str
    score: float
    critical: bool
    suggestion: str


def weakest(scores: Mapping[str, float], *, safety: bool, code: bool) -> tuple[Weakness, ...]:
    """Every critical factor, and the two lowest unless they are strong. Lowest first."""
    suggestions = _FOR_CODE if code else _FOR_PROSE
    found = []
    for rank, name in enumerate(sorted(scores, key=scores.__getitem__)):
        floor = _CRITICAL_ON_SAFETY if safety and name == "uncertainty" else _CRITICAL
        critical = scores[name] < floor
        if critical or (rank < 2 and scores[name] <= _STRONG):
            found.append(Weakness(name, scores[name], critical, suggestions[name]))
    return tuple(found)
