"""Users' text, made safe to show."""

import json
from typing import Any


def printable(text: str) -> str:
    """Escape line breaks, terminal escapes and direction marks: one plain line comes out."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def to_json(value: Any, *, indent: int | None = 2) -> str:
    """Strict JSON in ASCII, so that it reads the same in any locale. Ends in a newline."""
    return json.dumps(value, indent=indent, allow_nan=False) + "\n"


def counted(count: int, noun: str) -> str:
    """`1 file`, `2 files`."""
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
