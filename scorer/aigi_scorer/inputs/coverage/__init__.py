"""Coverage reports: coverage.py, lcov, Cobertura, JaCoCo and Go's, told apart by their content."""

import re
from pathlib import Path

from aigi_analyzers.regexes import regex
from aigi_scorer._decoding import read_text
from aigi_scorer.errors import ScorerError
from aigi_scorer.inputs.coverage.matching import owners_of
from aigi_scorer.inputs.coverage.report import CoverageReport, FileCoverage, Tallies
from aigi_scorer.inputs.files import head_of
from aigi_scorer.inputs.project import Project

__all__ = ["CoverageReport", "FileCoverage", "read_coverage"]

_LCOV_RECORD = regex(r"^[ \t]*(?:SF|TN):", re.MULTILINE)
_FIRST_ELEMENT = regex(r"<(\w+)")
_FORMATS = "coverage.py JSON, lcov, Cobertura XML, JaCoCo XML or a Go profile"


def read_coverage(path: Path, project: Project | None = None) -> CoverageReport:
    """With a project, each of its paths is tied to the file there that it means."""
    name = str(path)
    if head_of(path).startswith(b"SQLite format 3\0"):
        raise ScorerError(f"{name}: coverage.py's data file; run `coverage json` and give that")
    kind, tallies = _read(read_text(path), name)
    if not tallies:
        raise ScorerError(f"{name}: the report lists no files")
    files = {each: tallies[each].total() for each in sorted(tallies)}
    return CoverageReport(kind, files, owners_of(files, path, project) if project else {})


def _read(text: str, name: str) -> tuple[str, Tallies]:
    from aigi_scorer.inputs.coverage.text_formats import (
        read_coverage_py,
        read_coverprofile,
        read_lcov,
    )
    from aigi_scorer.inputs.coverage.xml_formats import Cobertura, Jacoco

    start = text.lstrip()
    if not start:
        raise ScorerError(f"{name}: empty; expected {_FORMATS}")
    if start[0] in "{[":
        return "coverage.py", read_coverage_py(text, name)
    if start[0] == "<":
        if (root := _FIRST_ELEMENT.search(start)) and root[1] == "report":
            return "jacoco", Jacoco(name).read(start)
        return "cobertura", Cobertura(name).read(start)
    if start.startswith("mode:"):
        return "coverprofile", read_coverprofile(text, name)
    if _LCOV_RECORD.search(text):
        return "lcov", read_lcov(text, name)
    raise ScorerError(f"{name}: not a coverage report; expected {_FORMATS}")
