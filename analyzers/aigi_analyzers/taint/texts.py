"""What the fixed text around a value shows: a query, a page, or an address with its host fixed."""

import re

from aigi_analyzers.regexes import regex

_GAP = r"(?:\x00[^\x01]*\x01|[\w.*\"`\[\]]+(?:\([^)]*\))?)"
_STATEMENT = regex(
    rf"\W*(?:select\s+(?:distinct\s+)?{_GAP}(?:\s+as\s+\w+)?\s*(?:,.*)?\sfrom\s+{_GAP}"
    r"(?:\s*$|\s*[;,]|\s.*\b(?:where|join|order|group|limit)\b|\s+(?:where|join|order|group|limit)\b)"
    rf"|insert\s+(?:or\s+\w+\s+)?into\s+{_GAP}\s*(?:\(|values|select|set)|update\s+{_GAP}\s+set\s"
    rf"|delete\s+from\s+{_GAP}\s+where\b|(?-i:(?:DROP|CREATE|ALTER|TRUNCATE) TABLE|DELETE FROM))",
    re.IGNORECASE | re.DOTALL,
)
_CLAUSE = regex(
    r"\b(?:select\b.*\bfrom|insert\s+(?:or\s+\w+\s+)?into|update\b.*\bset|delete\s+from"
    r"|(?:drop|create|alter|truncate)\s+(?:table|database|user)|where\b.*(?:=|\blike\b|\bin\b)"
    r"|order\s+by)",
    re.IGNORECASE | re.DOTALL,
)
_BEFORE_A_VALUE = regex(r"(?:['%=<>]|\b(?:like|in\s*\())[\s\"]*$", re.IGNORECASE)
_TAG = regex(r"</?[a-zA-Z!]")
# A host that is closed by `/`, `?` or `#`; a path of this site; or a base that is set elsewhere.
_SETTLED = regex(r"(?:\w+:)?//[^/?#]+[/?#]|/[^/\\]|[?#]|\x00[^\x01]*\x01|[\w.-]+[/?]")


def is_statement(text: str) -> bool:
    """Strict enough to tell SQL from English, with no call to go by."""
    return _STATEMENT.match(text) is not None


def has_clause(text: str) -> bool:
    return _CLAUSE.search(text) is not None


def awaits_value(before: str) -> bool:
    """Whether a parameter could be bound here. None can stand for a table or a column."""
    return _BEFORE_A_VALUE.search(before) is not None


def has_markup(text: str) -> bool:
    return _TAG.search(text) is not None


def settles_host(before: str) -> bool:
    return _SETTLED.match(before) is not None
