"""Rows of named values, from JSON, JSON Lines or a spreadsheet's CSV."""

import io
import json
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from aigi_scorer._decoding import normalise, parse_json
from aigi_scorer.errors import ScorerError

# Each column's name, and its other spellings. Case, spaces and punctuation never matter.
Columns = Mapping[str, Sequence[str]]

_DELIMITERS = ",;\t|"
_HEADER_WITHIN = 30
_DEEPEST = 100
_NUMBER = r"([-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?)\s*(%?)"
_TRUTH = {
    **dict.fromkeys(("true", "yes", "y", "1", "1.0", "wahr", "vrai", "verdadero"), True),
    **dict.fromkeys(("false", "no", "n", "0", "0.0", "falsch", "faux", "falso"), False),
}


@dataclass(frozen=True)
class Row:
    """`place` is `row 3` of an array, `line 3` of a file, or empty for an object on its own.

    Blank values are left out of `cells`. A row that could not be read raises its `fault` when any
    value is asked for. In a `textual` row, one from CSV, numbers are still to be parsed.
    """

    place: str
    cells: Mapping[str, Any] = field(default_factory=dict)
    unknown: Mapping[str, Any] = field(default_factory=dict)
    textual: bool = False
    fault: str | None = None

    def get(self, column: str) -> Any:
        if self.fault:
            raise ScorerError(self.fault)
        return self.cells.get(column)

    def text(self, column: str) -> str | None:
        value = self.get(column)
        if isinstance(value, bool | dict | list):
            raise ScorerError(f"{column} must be text, not {value!r:.40}")
        return None if value is None else normalise(str(value)).strip()

    def number(self, column: str) -> Any:
        """A CSV cell as a number, if it is one. Anything else as it is, for the caller to judge."""
        value = self.get(column)
        found = self.textual and value and re.fullmatch(_NUMBER, value.replace("\u2212", "-"))
        if not found:
            return value
        number = float(found[1].replace(",", "."))
        if found[2]:
            return round(number / 100, 12)
        return int(number) if number.is_integer() and abs(number) < 1e15 else number

    def flag(self, column: str) -> Any:
        """A yes or no as a boolean. Anything else as it is, for the caller to judge."""
        value = self.get(column)
        return _TRUTH.get(str(value).strip().lower(), value)


def read_rows(text: str, name: str, columns: Columns, needed: Sequence[str]) -> list[Row]:
    """Read any of the three formats. A CSV's header is the first line with a `needed` column."""
    text = normalise(text)
    if not text.strip():
        raise ScorerError(f"{name}: it is empty")
    if text.lstrip()[0] in "[{":
        return _json_rows(text, name, columns)
    return _csv_rows(text, name, columns, needed)


def as_row(place: str, item: object, columns: Columns) -> Row:
    """One JSON object as a row."""
    if not isinstance(item, dict):
        return Row(place, fault=f"expected an object, not {item!r:.40}")
    cells: dict[str, Any] = {}
    unknown: dict[str, Any] = {}
    named = _name_columns(list(item), columns)
    for (key, value), column in zip(item.items(), named, strict=True):
        if column is None:
            unknown[key] = value
        elif value is not None and not (isinstance(value, str) and not value.strip()):
            cells[column] = value
    return Row(place, cells, unknown)


def folded(key: object) -> str:
    """`Agent ID`, `agent_id` and `agentId` come out the same."""
    return "".join(filter(str.isalnum, str(key).casefold()))


def strict_json(value: Any, depth: int = 0) -> Any:
    """Make a user's value fit to write back: JSON has no NaN or infinity, so they become text."""
    if depth > _DEEPEST:
        raise ScorerError(f"a value is nested more than {_DEEPEST} levels deep")
    if isinstance(value, dict):
        return {key: strict_json(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [strict_json(item, depth + 1) for item in value]
    return json.dumps(value) if isinstance(value, float) and not math.isfinite(value) else value


def _name_columns(keys: Sequence[object], columns: Columns) -> list[str | None]:
    """The column that each key stands for. A column's own name beats its other spellings."""
    places = {folded(key): index for index, key in reversed(list(enumerate(keys)))}
    named: list[str | None] = [None] * len(keys)
    for column, others in columns.items():
        for spelling in (folded(column), *others):
            if spelling in places:
                named[places.pop(spelling)] = column
                break
    return named


def _json_rows(text: str, name: str, columns: Columns) -> list[Row]:
    try:
        document = parse_json(text, name)
    except ScorerError:
        lines = [(n, line.strip()) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
        rows = [_json_line(f"line {n}", line, columns) for n, line in lines]
        # A broken array may hold lines that parse on their own; its own error says more.
        opens_a_document = rows[0].fault and not lines[0][1].startswith('{"')
        if opens_a_document or all(row.fault for row in rows):
            raise
        return rows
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


def _json_line(place: str, line: str, columns: Columns) -> Row:
    try:
        return as_row(place, json.loads(line.removesuffix(",")), columns)
    except json.JSONDecodeError as error:
        return Row(place, fault=f"not valid JSON at column {error.colno}: {error.msg}")
    except (RecursionError, ValueError):
        return Row(place, fault="JSON nested too deeply, or with too long a number")


def _csv_rows(text: str, name: str, columns: Columns, needed: Sequence[str]) -> list[Row]:
    start, delimiter, header = _find_header(text, name, columns, needed)
    named = _name_columns(header, columns)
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
        filled = [cell for cell in zip(named, header, cells, strict=False) if cell[2]]
        known = {column: value for column, _, value in filled if column}
        unknown = {title: value for column, title, value in filled if not column}
        rows.append(Row(f"line {line}", known, unknown, textual=True))
    return rows


def _find_header(
    text: str, name: str, columns: Columns, needed: Sequence[str]
) -> tuple[int, str, list[str]]:
    """Titles and notes may come first, so take the line and delimiter that name most columns."""
    best: tuple[int, str, str] | None = None
    most = 0
    for index, line in enumerate(text.split("\n", _HEADER_WITHIN)[:_HEADER_WITHIN]):
        for delimiter in _DELIMITERS:
            cells = [_cleaned(cell.strip().strip('"')) for cell in line.split(delimiter)]
            found = set(_name_columns(cells, columns)) - {None}
            if len(found) > max(most, 1) and found & set(needed):
                best, most = (index, delimiter, line), len(found)
    if best is None:
        wanted = " or ".join(needed)
        raise ScorerError(f"{name}: not JSON, and not CSV with a header that includes {wanted}")
    start, delimiter, line = best
    header = next(_records(line, name, delimiter, 0))[1]
    while not header[-1]:
        header.pop()
    return start, delimiter, header


def _records(text: str, name: str, delimiter: str, start: int) -> Iterator[tuple[int, list[str]]]:
    """The cells of each record from line index `start` on, with the line where it begins."""
    import csv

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
    return cell[1:] if re.fullmatch("'" + _NUMBER, cell) else cell
