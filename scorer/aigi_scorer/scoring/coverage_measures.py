"""What a unit test could reach, and what the supplied tests do reach."""

from collections.abc import Sequence

from aigi_analyzers.results import UnitFacts
from aigi_scorer.scoring.curve import percent
from aigi_scorer.scoring.exercised import exercised, was_run
from aigi_scorer.scoring.program import Program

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
    figures = {
        "estimated_line": percent(
            sum(unit.reachable_statements for unit in described),
            sum(len(unit.statement_lines) for unit in described),
        ),
        "estimated_branch": percent(
            sum(unit.reachable_decisions for unit in described),
            sum(unit.cyclomatic - 1 for unit in described),
        ),
    }
    units = [(unit, exercised(place, unit, program)) for place, unit in program.production(sources)]
    if not units or not any(_is_known(index, program) for index in sources):
        reason = "no tests were supplied" if units else "it is test code"
        return figures, dict.fromkeys(_TESTED, reason)
    ways = [each for _, seen in units for each in seen.ways]
    branches = [seen.branches or (0, 0) for _, seen in units]
    counts = {
        "tested_line": _count([n in seen.lines for u, seen in units for n in u.statement_lines]),
        "tested_branch": (sum(each[0] for each in branches), sum(each[1] for each in branches)),
        "edge_case_coverage": _count([hit for w, hit in ways if w.kind in ("guard", "boundary")]),
        "exception_coverage": _count([hit for w, hit in ways if w.kind in ("raise", "handler")]),
    }
    reasons = {name: _TESTED[name] for name, (_, total) in counts.items() if not total}
    if any(seen.branches is None for _, seen in units):
        reasons["tested_branch"] = "the coverage report has no branch data"
    return figures | {n: percent(*each) for n, each in counts.items() if n not in reasons}, reasons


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
