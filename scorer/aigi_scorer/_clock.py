"""The time stamped on results."""

import os
from datetime import UTC, datetime

from aigi_scorer.errors import ScorerError


def now() -> datetime:
    """The time in UTC, or the one that SOURCE_DATE_EPOCH fixes."""
    epoch = os.environ.get("SOURCE_DATE_EPOCH")
    if not epoch:
        return datetime.now(UTC)
    try:
        return datetime.fromtimestamp(int(epoch), UTC)
    except (ValueError, OverflowError, OSError):
        raise ScorerError(f"SOURCE_DATE_EPOCH must be whole seconds, not {epoch!r}") from None


def timestamp() -> str:
    """`now()` in ISO 8601."""
    return now().strftime("%Y-%m-%dT%H:%M:%SZ")
