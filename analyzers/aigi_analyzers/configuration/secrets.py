"""Credentials in text of any format."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from aigi_analyzers.configuration.document import Note
from aigi_analyzers.facts.credentials import Strength, secrets_in_data


def secrets_in(text: str) -> Iterator[Note]:
    starts: list[int] = []
    for offset, message, strength in secrets_in_data(text):
        starts = starts or list(accumulate((len(e) + 1 for e in text.split("\n")), initial=0))
        yield secret(bisect_right(starts, offset), message, strength)


def secret(line: int, message: str, strength: Strength) -> Note:
    if strength == "strong":
        return Note("hardcoded-secret", line, message)
    return Note("hardcoded-secret", line, message, "medium", "medium")
