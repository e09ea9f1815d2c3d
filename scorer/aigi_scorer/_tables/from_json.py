"""Rows from a JSON array, one JSON object, or JSON Lines."""

import json

from aigi_scorer._decoding import parse_json
from aigi_scorer._tables.rows import Columns, Row, as_row
from aigi_scorer.errors import ScorerError


def json_rows(text: str, name: str, columns: Columns) -> list[Row]:
    try:
        document = parse_json(text, name)
    except ScorerError:
        if rows := _json_lines(text, columns):
            return rows
        raise
    if isinstance(document, dict):
        alone = as_row("", document, columns)
        lists = {key: value for key, value in document.items() if isinstance(value, list)}
        if "scores" in lists:
            document = lists["scores"]
        elif len(lists) == 1 and not alone.cells:
            (document,) = lists.values()
        else:
            return [alone]
    return [as_row(f"row {n}", item, columns) for n, item in enumerate(document, 1)]


def _json_lines(text: str, columns: Columns) -> list[Row]:
    """No rows if the text is not JSON Lines."""
    lines = [(n, line.strip()) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
    rows = [_json_line(f"line {n}", line, columns) for n, line in lines]
    # A broken array may hold lines that parse on their own; its own error says more.
    opens_a_document = rows[0].fault and not lines[0][1].startswith('{"')
    return [] if opens_a_document or all(row.fault for row in rows) else rows


def _json_line(place: str, line: str, columns: Columns) -> Row:
    try:
        return as_row(place, json.loads(line.removesuffix(",")), columns)
    except json.JSONDecodeError as error:
        return Row(place, fault=f"not valid JSON at column {error.colno}: {error.msg}")
    except (RecursionError, ValueError):
        return Row(place, fault="JSON nested too deeply, or with too long a number")
