"""The one error that callers are meant to catch."""


class ScorerError(ValueError):
    """Wrong usage or unreadable input. The message is one line and names the cause."""
