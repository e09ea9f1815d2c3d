"""One row of named values, however its keys and numbers are spelled."""

import json
import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from aigi_scorer._decoding import normalise
from aigi_scorer.errors import ScorerError

# Each column's name, and its other spellings. Case, spaces and punctuation never matter.
Columns = Mapping[str, Sequence[str]]

_DEEPEST = 100
NUMBER = r"([-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?)\s*(%?)"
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
        if value is None:
            return None
        # An accent typed as a mark of its own must not make a second name.
        return unicodedata.normalize("NFC", normalise(str(value))).strip()

    def number(self, column: str) -> Any:
        """A CSV cell as a number, if it is one. Anything else as it is, for the caller to judge."""
        value = self.get(column)
        found = self.textual and value and re.fullmatch(NUMBER, _plain(value))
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


def as_row(place: str, item: object, columns: Columns) -> Row:
    """One JSON object as a row."""
    if not isinstance(item, dict):
        return Row(place, fault=f"expected an object, not {item!r:.40}")
    cells: dict[str, Any] = {}
    unknown: dict[str, Any] = {}
    named = name_columns(list(item), columns)
    for (key, value), column in zip(item.items(), named, strict=True):
        if column is None:
            unknown[key] = value
        elif value is not None and not (isinstance(value, str) and not value.strip()):
            cells[column] = value
    return Row(place, cells, unknown)


def folded(key: object) -> str:
    """`Agent ID`, `agent_id` and `agentId` come out the same."""
    return "".join(filter(str.isalnum, _plain(str(key)).casefold()))


def strict_json(value: Any, depth: int = 0) -> Any:
    """Make a user's value fit to write back: JSON has no NaN or infinity, so they become text."""
    if depth > _DEEPEST:
        raise ScorerError(f"a value is nested more than {_DEEPEST} levels deep")
    if isinstance(value, dict):
        return {key: strict_json(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [strict_json(item, depth + 1) for item in value]
    return json.dumps(value) if isinstance(value, float) and not math.isfinite(value) else value


def _plain(text: str) -> str:
    """Full-width forms and the typographer's minus, as ASCII."""
    return unicodedata.normalize("NFKC", text).replace("\u2212", "-")


def name_columns(keys: Sequence[object], columns: Columns) -> list[str | None]:
    """The column that each key stands for. A column's own name beats its other spellings."""
    places = {folded(key): index for index, key in reversed(list(enumerate(keys)))}
    named: list[str | None] = [None] * len(keys)
    for column, others in columns.items():
        for spelling in (folded(column), *others):
            if spelling in places:
                named[places.pop(spelling)] = column
                break
    return named
