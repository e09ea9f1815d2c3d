"""Rows of named values, from JSON, JSON Lines or a spreadsheet's CSV."""

import csv
import io
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product

from aigi_scorer._decoding import normalise, parse_json
from aigi_scorer._tables.rows import NUMBER, Columns, Row, as_row, folded, name_columns, strict_json
from aigi_scorer.errors import ScorerError

__all__ = ["Columns", "Row", "as_row", "folded", "read_rows", "strict_json", "unwrapped"]

_DELIMITERS = ",;\t|"
_HEADER_WITHIN = 30


def read_rows(text: str, name: str, columns: Columns, needed: Sequence[str]) -> list[Row]:
    """Read any of the three formats. A CSV's header must have one of the `needed` columns."""
    text = unwrapped(text, name)
    if text.lstrip()[0] in "[{":
        return _json_rows(text, name, columns)
    return _csv_rows(text, name, columns, needed)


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


def _json_rows(text: str, name: str, columns: Columns) -> list[Row]:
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


def _csv_rows(text: str, name: str, columns: Columns, needed: Sequence[str]) -> list[Row]:
    start, delimiter, header = _find_header(text, name, columns, needed)
    while not header[-1]:
        header.pop()
    named = name_columns(header, columns)
    for title, column in zip(header, named, strict=True):
        if column and sum(folded(title) == folded(other) for other in header) > 1:
            raise ScorerError(f"{name}: line {start + 1} names the column {title} twice")
    rows = []
    for line, cells in _records(text, name, delimiter, start):
        if not any(cells) or cells[: len(header)] == header:
            continue
        if any(cells[len(header) :]):
            hint = "; put a decimal comma in quotes" if delimiter == "," else ""
            fault = f"{len(cells)} cells under {len(header)} headings{hint}"
            rows.append(Row(f"line {line}", fault=fault))
            continue
        rows.append(_row(f"line {line}", cells, header, named))
    return rows


def _row(place: str, cells: list[str], header: list[str], named: Sequence[str | None]) -> Row:
    filled = [cell for cell in zip(named, header, cells, strict=False) if cell[2]]
    known = {column: value for column, _, value in filled if column}
    unknown = {title: value for column, title, value in filled if not column}
    return Row(place, known, unknown, textual=True)


def _find_header(
    text: str, name: str, columns: Columns, needed: Sequence[str]
) -> tuple[int, str, list[str]]:
    """Titles and notes may come first, so take the line and delimiter that name most columns.

    `csv.Sniffer` goes by counts, which commas within a heading mislead.
    """
    best, most = None, 1
    lines = enumerate(text.split("\n", _HEADER_WITHIN)[:_HEADER_WITHIN])
    for (index, line), delimiter in product(lines, _DELIMITERS):
        with suppress(csv.Error):
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            header = [_cleaned(cell) for cell in cells]
            found = set(name_columns(header, columns)) - {None}
            if len(found) > most and found & set(needed):
                best, most = (index, delimiter, header), len(found)
    if best is None:
        wanted = " or ".join(needed)
        raise ScorerError(f"{name}: not JSON, and not CSV with a header that includes {wanted}")
    return best


def _records(text: str, name: str, delimiter: str, start: int) -> Iterator[tuple[int, list[str]]]:
    """The cells of each record from line index `start` on, with the line where it begins."""
    body = io.StringIO(text.split("\n", start)[-1])
    reader = csv.reader(body, delimiter=delimiter, skipinitialspace=True)
    line = start + 1
    try:
        for cells in reader:
            # An open quote swallows the rest of the file without complaint.
            if cells and cells[-1].endswith("\n") and text.count('"') % 2:
                raise csv.Error("a quote is never closed")
            yield line, [_cleaned(cell) for cell in cells]
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise ScorerError(f"{name}: not valid CSV at line {line}: {error}") from None


def _cleaned(cell: str) -> str:
    """Drop padding, and the marks that make a spreadsheet keep a cell as text."""
    cell = cell.strip().strip("\u200b\ufeff")
    if cell.startswith('="') and cell.endswith('"'):
        return cell[2:-1]
    return cell[1:] if re.fullmatch("'" + NUMBER, cell) else cell
