"""The file that lists the findings a project has decided to live with."""

import json
import os
from collections.abc import Collection, Iterable
from dataclasses import asdict
from pathlib import Path

from aigi_analyzers.scales import SEVERITIES
from aigi_scorer._decoding import parse_json, read_text
from aigi_scorer._storage import write_output
from aigi_scorer.errors import ScorerError
from aigi_scorer.gating.marks import Mark

FORMAT = 1
_KEY = "aigi_scorer_baseline"


def read_baseline(path: Path) -> list[Mark]:
    if not os.path.lexists(path):
        raise ScorerError(f"{path}: no such baseline: write it with --update-baseline")
    document = parse_json(read_text(path), str(path))
    if (
        not isinstance(document, dict)
        or not isinstance(document.get("findings"), list)
        or not _is_whole(document.get(_KEY))
    ):
        raise ScorerError(f"{path}: not a baseline of aigi-scorer")
    if document[_KEY] != FORMAT:
        raise ScorerError(f"{path} is from a newer aigi-scorer: upgrade to read it")
    return [_mark(row, f"{path}: finding {n}") for n, row in enumerate(document["findings"], 1)]


def update_baseline(path: Path, marks: Iterable[Mark], scored: Collection[str], root: Path) -> int:
    """Files that exist and were not scored this time keep their entries. Gives the new count."""
    before = read_baseline(path) if os.path.lexists(path) else []
    kept = [
        mark for mark in before if mark.path not in scored and os.path.lexists(root / mark.path)
    ]
    # One finding a line, so that a diff of the file can be read.
    rows = [f"    {json.dumps(asdict(mark))}" for mark in sorted([*kept, *marks])]
    listed = "[\n" + ",\n".join(rows) + "\n  ]" if rows else "[]"
    write_output(path, f'{{\n  "{_KEY}": {FORMAT},\n  "findings": {listed}\n}}\n')
    return len(rows)


def _mark(row: object, place: str) -> Mark:
    fields = row if isinstance(row, dict) else {}
    for name in ("path", "function", "rule", "shape"):
        if not isinstance(fields.get(name), str):
            raise ScorerError(f"{place} needs its {name}, as text")
    if fields.get("severity") not in SEVERITIES or not _is_whole(fields.get("cyclomatic", 0)):
        raise ScorerError(f"{place} has a wrong severity or cyclomatic count")
    path = fields["path"].replace("\\", "/").removeprefix("./")
    described = (fields[name] for name in ("function", "rule", "shape", "severity"))
    return Mark(path, *described, cyclomatic=int(fields.get("cyclomatic", 0)))  # type: ignore[misc]


def _is_whole(value: object) -> bool:
    return type(value) is int or (type(value) is float and value.is_integer())
