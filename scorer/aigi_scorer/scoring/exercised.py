"""What tests ran of one unit: by a report where one fits, and else by the estimate."""

from aigi_analyzers.linking import Place
from aigi_analyzers.records import record
from aigi_analyzers.results import UnitFacts
from aigi_analyzers.test_reach.interpreter import UnitReach
from aigi_analyzers.test_reach.summary import Way
from aigi_scorer.inputs.coverage import FileCoverage
from aigi_scorer.scoring.program import Program

_BRANCHES = ("branch", "guard")


@record()
class Exercised:
    lines: frozenset[int]
    branches: tuple[int, int] | None
    """Taken, and in all. None where a report did not measure branches."""
    ways: tuple[tuple[Way, bool], ...]
    """Those of which it is known whether they were taken."""
    credit: float
    """The share of the unit that is taken as checked."""


_UNREACHED = UnitReach()
UNTESTED = Exercised(frozenset(), (0, 0), (), 0.0)


def exercised(place: Place, unit: UnitFacts, program: Program) -> Exercised:
    if (report := program.measurement.report) and place[0] in program.measurement.files:
        return _measured(unit, program.measurement.files[place[0]], report.has_branches)
    if not program.has_tests:
        return UNTESTED
    reach, outline = program.reach.get(place, _UNREACHED), unit.paths.outline
    ways = tuple((way, number in reach.ways) for number, way in enumerate(outline.ways))
    branches = [taken for way, taken in ways if way.kind in _BRANCHES]
    return Exercised(
        _in_full(reach.lines, unit), (sum(branches), len(branches)), ways, reach.credit
    )


def was_run(place: Place, program: Program) -> bool:
    """Cheaper than `exercised`, which reads the unit's outline."""
    return place[0] in program.measurement.files or (program.has_tests and place in program.reach)


def _measured(unit: UnitFacts, file: FileCoverage, has_branches: bool) -> Exercised:
    outline = unit.paths.outline
    own = {*unit.statement_lines, *(way.line for way in outline.ways)}
    own.update(line for line, _ in outline.body)
    # A line that the tool was told to pass over was not seen to run.
    lines = frozenset(line for line in own if file.lines.get(line))
    deciding = {way.line for way in outline.ways if way.kind != "raise"} & file.branches.keys()
    taken, total = (sum(file.branches[line][part] for line in deciding) for part in (0, 1))
    ran = sum(line in lines for line in unit.statement_lines)
    return Exercised(
        _in_full(lines, unit),
        (taken, total) if has_branches else None,
        # No report says whether a comparison met its limit.
        tuple((way, _was_taken(way, file)) for way in outline.ways if way.kind != "boundary"),
        (ran + taken) / max(1, len(unit.statement_lines) + total),
    )


def _in_full(starts: frozenset[int], unit: UnitFacts) -> frozenset[int]:
    continuations = unit.paths.outline.continuations
    spans = (range(first, last + 1) for first, last in continuations if first in starts)
    return starts.union(*spans)


def _was_taken(way: Way, file: FileCoverage) -> bool:
    if way.first_line:
        return file.lines.get(way.first_line, False)
    # It shares its line with the decision, so it is known to have run only if every way did.
    taken, total = file.branches.get(way.line, (0, 0))
    return file.lines.get(way.line, False) and taken == total
