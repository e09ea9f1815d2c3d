"""Rows of named values, from JSON, JSON Lines or a spreadsheet's CSV."""

import re
from collections.abc import Sequence

from aigi_scorer._decoding import normalise
from aigi_scorer._tables.from_csv import csv_rows
from aigi_scorer._tables.from_json import json_rows
from aigi_scorer._tables.rows import Columns, Row, as_row, folded, strict_json
from aigi_scorer.errors import ScorerError

__all__ = ["Columns", "Row", "as_row", "folded", "read_rows", "strict_json", "unwrapped"]


def read_rows(text: str, name: str, columns: Columns, needed: Sequence[str]) -> list[Row]:
    """Read any of the three formats. A CSV's header must have one of the `needed` columns."""
    text = unwrapped(text, name)
    if text.lstrip()[0] in "[{":
        return json_rows(text, name, columns)
    return csv_rows(text, name, columns, needed)


def unwrapped(text: str, name: str) -> str:
    """Drop the code fence that a model puts round its data, and comments above JSON.

    Their lines stay, blank, so that line numbers in messages are still the file's.
    """
    text = normalise(text)
    if opening := re.match(r"(\s*)(`{3,}|~{3,})[^\n]*", text):
        text = opening[1] + text[opening.end() :].rstrip().removesuffix(opening[2]).rstrip() + "\n"
    if comments := re.match(r"(?:\s*+(?://|#)[^\n]*+)++(?=\s*[\[{])", text):
        text = "\n" * comments[0].count("\n") + text[comments.end() :]
    if not text.strip():
        raise ScorerError(f"{name}: it is empty")
    return text
