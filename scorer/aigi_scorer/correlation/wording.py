"""Sentences built from the signals themselves."""

from collections.abc import Sequence

from aigi_scorer.correlation.claims import Signal

_MOST_NAMED = 5
_LONGEST_VALUE = 60
_CAPITALS = {"csp": "CSP", "dns": "DNS", "dom": "DOM", "http": "HTTP", "url": "URL"}


def spoken(signal_type: str) -> str:
    """`http_header` as `HTTP header`."""
    words = signal_type.replace("javascript_", "JavaScript_").split("_")
    return " ".join(_CAPITALS.get(word, word) for word in words)


def listed(items: Sequence[str]) -> str:
    rest = f" and {len(items) - _MOST_NAMED} more" if len(items) > _MOST_NAMED else ""
    return ", ".join(items[:_MOST_NAMED]) + rest


def support(evidence: Sequence[Signal]) -> str:
    """How much evidence there is, and of which kinds."""
    types = list(dict.fromkeys(signal.type for signal in evidence))
    if not types:
        return "No usable signal"
    if len(evidence) == 1:
        return f"A single {spoken(types[0])} signal"
    if len(types) == 1:
        return f"{len(evidence)} signals, all from one source ({spoken(types[0])})"
    return f"{len(evidence)} signals from {len(types)} independent sources"


def cited(evidence: Sequence[Signal]) -> str:
    return listed([_citation(signal) for signal in evidence])


def _citation(signal: Signal) -> str:
    value = signal.value
    if len(value) > _LONGEST_VALUE:
        value = value[:_LONGEST_VALUE] + "..."
    parts = (spoken(signal.type), value and f'"{value}"', signal.source and f"at {signal.source}")
    return " ".join(filter(None, parts))
