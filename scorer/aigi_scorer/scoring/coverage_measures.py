"""What a unit test could reach, and what the supplied tests do reach."""

from collections.abc import Sequence

from aigi_analyzers.results import UnitFacts
from aigi_scorer.scoring.curve import percent
from aigi_scorer.scoring.exercised import Exercised, exercised, failure_of, was_run
from aigi_scorer.scoring.program import Program

_Units = Sequence[tuple[UnitFacts, Exercised]]
# Each figure that needs tests, and why it is missing when there is nothing to count.
_TESTED = {
    "tested_line": "it has no statements",
    "tested_branch": "it has no branches",
    "edge_case_coverage": "it has no guards or boundaries",
    "exception_coverage": "it raises and handles nothing",
}


def coverage_measures(
    sources: Sequence[int], described: Sequence[UnitFacts], program: Program
) -> tuple[dict[str, float], dict[str, str]]:
    """The figures, and the reasons for those that are missing."""
    units = [(unit, exercised(place, unit, program)) for place, unit in program.production(sources)]
    if not units or not any(_is_known(index, program) for index in sources):
        reason = "no tests were supplied" if units else "it is test code"
        return _estimated(described), dict.fromkeys(_TESTED, reason)
    if failures := [why for each in sources if (why := failure_of(each, program))]:
        return _estimated(described), dict.fromkeys(_TESTED, min(failures))
    figures, reasons = _tested(units)
    return _estimated(described) | figures, reasons


def _estimated(units: Sequence[UnitFacts]) -> dict[str, float]:
    return {
        "estimated_line": percent(
            sum(unit.reachable_statements for unit in units),
            sum(len(unit.statement_lines) for unit in units),
        ),
        "estimated_branch": percent(
            sum(unit.reachable_decisions for unit in units),
            sum(unit.cyclomatic - 1 for unit in units),
        ),
    }


def _tested(units: _Units) -> tuple[dict[str, float], dict[str, str]]:
    counts = {
        "tested_line": _lines(units),
        "tested_branch": _choices(units),
        "edge_case_coverage": _branches(units, "guard", "boundary"),
        "exception_coverage": _branches(units, "raise", "handler"),
    }
    reasons = {name: _TESTED[name] for name, (_, total) in counts.items() if not total}
    if any(seen.choices is None for _, seen in units):
        reasons["tested_branch"] = "the coverage report has no branch data"
    return {name: percent(*each) for name, each in counts.items() if name not in reasons}, reasons


def _lines(units: _Units) -> tuple[int, int]:
    return _count([line in seen.lines for unit, seen in units for line in unit.statement_lines])


def _choices(units: _Units) -> tuple[int, int]:
    counts = [seen.choices for _, seen in units if seen.choices]
    return sum(taken for taken, _ in counts), sum(total for _, total in counts)


def _branches(units: _Units, *kinds: str) -> tuple[int, int]:
    return _count(
        [hit for _, seen in units for branch, hit in seen.branches if branch.kind in kinds]
    )


def reached_lines(index: int, program: Program) -> list[int] | None:
    if not (_is_known(index, program) and program.measuring("coverage", [index])):
        return None
    units = (each for each in program.production([index]) if was_run(each[0], program))
    lines = {line for place, unit in units for line in exercised(place, unit, program).lines}
    return sorted({program.entries[index].place(line)[1] for line in lines})


def _is_known(index: int, program: Program) -> bool:
    return program.supplies_tests or index in program.measurement.files


def _count(outcomes: list[bool]) -> tuple[int, int]:
    return sum(outcomes), len(outcomes)
