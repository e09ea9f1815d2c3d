"""The severity that a reviewer's words state."""

import re

from aigi_analyzers.regexes import regex
from aigi_analyzers.scales import Severity

_WORDS: dict[Severity, str] = {
    "low": "low|minor|trivial|nit|info|informational|baj[ao]|menor|leve",
    "medium": "medium|med|moderate|medi[ao]|moderad[ao]",
    "high": "high|major|severe|serious|alt[ao]|grave|mayor",
    "critical": "critical|blocker|blocking|cr[ií]tic[ao]|bloqueante",
}
_EMOJI: dict[str, Severity] = {"🟢": "low", "🔵": "low", "🟡": "medium", "🟠": "high", "🔴": "high"}
_ANY = "|".join(_WORDS.values())
_STATED = regex(rf"(?<![^\W_])(?<!non-)(?<!not )({_ANY})(?![^\W_])", re.IGNORECASE)
_NONE = regex(r"\W*(?:none|n/a|resolved|fixed|closed|ninguna|resuelt[ao])\b", re.IGNORECASE)
_CHANGE = regex(r"→|->|=>|\b(?:reduced|raised|lowered|downgraded|upgraded) to\b|\bnow\b", re.I)
_REMARK = regex(r"\([^()]*\)|~~[^~]*~~")
# In a title the word counts only where it is set apart: "High memory use" states nothing.
_IN_TITLE = regex(
    rf"\b({_ANY})[ -](?:severity|priority)\b|\b(?:severity|priority|severidad)\W{{1,4}}({_ANY})\b"
    rf"|[\[(]\W{{0,3}}({_ANY})\W{{0,3}}[\])]|^\W*({_ANY})(?: issue)?\**(?::|\s[-\u2013—])"
    rf"|\s[-\u2013—]\s\**({_ANY})\W*$",
    re.IGNORECASE,
)


def severity_of_value(value: str) -> Severity | None:
    """Read a severity field. The first word counts, so `Low-Medium` is low."""
    value = value[:200]
    current = _REMARK.sub(" ", value)
    if not _STATED.search(current) and not _NONE.match(current):
        current = value
    after_change = _CHANGE.split(current)[-1]
    if _STATED.search(after_change) or _NONE.match(after_change):
        current = after_change
    if _NONE.match(current):
        return None
    stated = _STATED.search(current)
    return _level(stated[1]) if stated else _pictured(current)


def severity_of_title(title: str) -> Severity | None:
    stated = _IN_TITLE.search(title[:300])
    return _level(stated[stated.lastindex or 0]) if stated else _pictured(title)


def severity_of_group(heading: str) -> Severity | None:
    """A heading over several issues, such as "Critical Issues"."""
    group = re.fullmatch(
        rf"\W*({_ANY})(?:[ -](?:severity|priority))?(?: (?:issues|problems|findings))?\W*",
        heading[:100],
        re.IGNORECASE,
    )
    return _level(group[1]) if group else None


def _level(word: str) -> Severity:
    return next(level for level, words in _WORDS.items() if re.fullmatch(words, word, re.I))


def _pictured(text: str) -> Severity | None:
    return next((level for emoji, level in _EMOJI.items() if emoji in text), None)
