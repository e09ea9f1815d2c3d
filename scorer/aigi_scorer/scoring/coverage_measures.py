"""What a unit test could reach, and what the supplied tests do reach."""

from collections.abc import Sequence

from aigi_analyzers.results import UnitFacts
from aigi_scorer.scoring.curve import percent
from aigi_scorer.scoring.program import Program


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
    units = [unit for _, unit in program.production(sources)]
    if not (program.has_tests and units):
        return figures, {"tested_line": "no tests were supplied" if units else "it is test code"}
    total = sum(len(unit.statement_lines) for unit in units)
    return figures | {"tested_line": percent(sum(map(len, _reached(sources, program))), total)}, {}


def reached_lines(index: int, program: Program) -> list[int] | None:
    if not program.has_tests:
        return None
    entry = program.entries[index]
    return sorted({entry.place(line)[1] for lines in _reached([index], program) for line in lines})


def _reached(sources: Sequence[int], program: Program) -> list[tuple[int, ...]]:
    reach = program.reach
    files = program.measurement.files
    units = [each for each in program.production(sources) if each[0][0] not in files]
    measured = [
        tuple(line for line in unit.statement_lines if files[place[0]].lines.get(line))
        for place, unit in program.production(index for index in sources if index in files)
    ]
    loaded = {place[0] for place, _ in units if place in reach}
    return measured + [
        unit.statement_lines[: len(unit.statement_lines) if place[1] else unit.reachable_statements]
        for place, unit in units
        if place in reach or (place[1] == 0 and place[0] in loaded)
    ]
