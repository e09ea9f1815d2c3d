"""Checks on the numbers that users give."""

from typing import TypeGuard


def is_number(value: object) -> TypeGuard[float]:
    """To Python a boolean is a number too."""
    return isinstance(value, int | float) and not isinstance(value, bool)


def range_fault(share: float) -> str | None:
    """The end of a message about a number that is not from 0 to 1."""
    if 0 <= share <= 1:
        return None
    hint = f"; if it is a percentage, write {float(share) / 100:g}" if 2 <= share <= 100 else ""
    return f"must be from 0 to 1, not {share!s:.40}{hint}"
