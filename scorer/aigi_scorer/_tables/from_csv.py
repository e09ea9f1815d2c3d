"""Rows from CSV, as spreadsheets save it."""

import io
import re
from collections.abc import Iterator, Sequence

from aigi_scorer._tables.rows import NUMBER, Columns, Row, folded, name_columns
from aigi_scorer.errors import ScorerError

_DELIMITERS = ",;\t|"
_HEADER_WITHIN = 30


def csv_rows(text: str, name: str, columns: Columns, needed: Sequence[str]) -> list[Row]:
    start, delimiter, header = _find_header(text, name, columns, needed)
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
    """Titles and notes may come first, so take the line and delimiter that name most columns."""
    best: tuple[int, str, str] | None = None
    most = 0
    for index, line in enumerate(text.split("\n", _HEADER_WITHIN)[:_HEADER_WITHIN]):
        for delimiter in _DELIMITERS:
            cells = [_cleaned(cell.strip().strip('"')) for cell in line.split(delimiter)]
            found = set(name_columns(cells, columns)) - {None}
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
    return cell[1:] if re.fullmatch("'" + NUMBER, cell) else cell
