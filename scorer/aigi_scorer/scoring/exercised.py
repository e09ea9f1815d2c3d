"""What tests ran of one unit: by a report where one fits, and else by the estimate."""

from msgspec import Struct

from aigi_analyzers.linking import Place
from aigi_analyzers.results import UnitFacts
from aigi_analyzers.test_reach.instructions import Branch
from aigi_analyzers.test_reach.summary import UnitReach
from aigi_scorer.inputs.coverage import FileCoverage
from aigi_scorer.scoring.program import Program


class Exercised(Struct, frozen=True):
    lines: frozenset[int]
    choices: tuple[int, int] | None
    """The branches of decisions: taken, and in all. None where a report has none."""
    branches: tuple[tuple[Branch, bool], ...]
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
    reach, function = program.reach.units.get(place, _UNREACHED), unit.paths.ir
    branches = tuple(
        (branch, number in reach.branches) for number, branch in enumerate(function.branches)
    )
    choices = [taken for branch, taken in branches if branch.is_choice]
    return Exercised(
        _in_full(reach.lines, unit), (sum(choices), len(choices)), branches, reach.credit
    )


def was_run(place: Place, program: Program) -> bool:
    """Cheaper than `exercised`, which reads the unit's instructions."""
    return place[0] in program.measurement.files or (
        program.has_tests and place in program.reach.units
    )


def failure_of(source: int, program: Program) -> str | None:
    """Why the estimate for a source may lack what some tests run."""
    is_estimated = program.supplies_tests and source not in program.measurement.files
    return program.reach.failures.get(source) if is_estimated else None


def _measured(unit: UnitFacts, file: FileCoverage, has_branches: bool) -> Exercised:
    function = unit.paths.ir
    own = {*unit.statement_lines, *(branch.line for branch in function.branches)}
    own.update(line for line, _ in function.body)
    # A line that the tool was told to pass over was not seen to run.
    lines = frozenset(line for line in own if file.lines.get(line))
    deciding = {
        branch.line for branch in function.branches if branch.kind != "raise"
    } & file.branches.keys()
    taken, total = (sum(file.branches[line][part] for line in deciding) for part in (0, 1))
    ran = sum(line in lines for line in unit.statement_lines)
    return Exercised(
        _in_full(lines, unit),
        (taken, total) if has_branches else None,
        # No report says whether a comparison met its limit.
        tuple(
            (branch, _was_taken(branch, file))
            for branch in function.branches
            if branch.kind != "boundary"
        ),
        (ran + taken) / max(1, len(unit.statement_lines) + total),
    )


def _in_full(starts: frozenset[int], unit: UnitFacts) -> frozenset[int]:
    continuations = unit.paths.ir.continuations
    spans = (range(first, last + 1) for first, last in continuations if first in starts)
    return starts.union(*spans)


def _was_taken(branch: Branch, file: FileCoverage) -> bool:
    if branch.first_line:
        return file.lines.get(branch.first_line, False)
    # It shares its line with the decision, so it is known to have run only if every branch did.
    taken, total = file.branches.get(branch.line, (0, 0))
    return file.lines.get(branch.line, False) and taken == total
