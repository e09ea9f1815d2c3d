"""Coverage reports: coverage.py's JSON, lcov and Cobertura, told apart by their content."""

import re
from pathlib import Path

from aigi_scorer._decoding import read_text
from aigi_scorer.errors import ScorerError
from aigi_scorer.inputs.coverage.cobertura import read_cobertura
from aigi_scorer.inputs.coverage.coverage_py import read_coverage_py
from aigi_scorer.inputs.coverage.lcov import read_lcov
from aigi_scorer.inputs.coverage.report import CoverageReport, FileCoverage

__all__ = ["CoverageReport", "FileCoverage", "read_coverage"]

_LCOV_RECORD = re.compile(r"^[ \t]*(?:SF|TN):", re.MULTILINE)
_FORMATS = "coverage.py JSON, lcov or Cobertura XML"


def read_coverage(path: Path) -> CoverageReport:
    name = str(path)
    if _is_database(path):
        raise ScorerError(f"{name}: coverage.py's data file; run `coverage json` and give that")
    text = read_text(path)
    start = text.lstrip()[:1]
    if not start:
        raise ScorerError(f"{name}: empty; expected {_FORMATS}")
    if start in "{[":
        kind, tallies = "coverage.py", read_coverage_py(text, name)
    elif start == "<":
        kind, tallies = "cobertura", read_cobertura(text.lstrip(), name)
    elif _LCOV_RECORD.search(text):
        kind, tallies = "lcov", read_lcov(text, name)
    else:
        raise ScorerError(f"{name}: not a coverage report; expected {_FORMATS}")
    if not tallies:
        raise ScorerError(f"{name}: the report lists no files")
    return CoverageReport(kind, {each: tallies[each].total() for each in sorted(tallies)})


def _is_database(path: Path) -> bool:
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return file.read(16) == b"SQLite format 3\0"
    except OSError:
        return False
