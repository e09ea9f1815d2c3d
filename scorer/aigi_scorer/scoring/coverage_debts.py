"""Debts for code that no test is seen to check. Together they are a share of the substance.

Where tests may run more than was seen, the debt stands, so that a test which only names the code
earns nothing. But the finding is then unproven, and does not call the code untested.
"""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from msgspec import Struct

from aigi_analyzers.linking import Place
from aigi_analyzers.results import Finding, UnitFacts
from aigi_analyzers.rules.coverage.untested_code import UNTESTED_CODE
from aigi_scorer.scoring.charge import Charge
from aigi_scorer.scoring.curve import Debt
from aigi_scorer.scoring.exercised import UNTESTED, Exercised, exercised, failure_of, was_run
from aigi_scorer.scoring.program import Program

_Units = list[tuple[Place, UnitFacts]]
_MISSED = {
    "branch": "a branch",
    "guard": "the guard",
    "raise": "the error raised",
    "handler": "the error handler",
}
_UNFOLLOWED = "tests may run more of it than can be followed"


class _Gap(Struct, frozen=True):
    place: Place
    line: int
    share: float
    """Of the unit, that tests leave unchecked."""
    message: str
    is_unproven: bool


def coverage_charges(program: Program) -> Iterator[Charge]:
    files = (program.production(program.measuring("coverage", each)) for each in program.files)
    working = [[(place, unit) for place, unit in file if _runs(unit)] for file in files]
    if any(unit.substance for units in working for _, unit in units):
        for units in working:
            yield from _by_substance(units, program)
    else:
        # A program of one-liners is tested or it is not, so more of them dilute nothing.
        gaps = (gap for units in working for gap in _gaps(units, program))
        yield from (_charge(gap, 1.0) for gap in islice(gaps, 1))


def _by_substance(units: _Units, program: Program) -> Iterator[Charge]:
    """Copies of a statement in one file share its weight."""
    holders = Counter(key for _, unit in units for key in unit.substance)
    weights = {place: math.fsum(1 / holders[key] for key in u.substance) for place, u in units}
    gaps = _gaps([each for each in units if each[1].substance or _is_top(*each)], program)
    return (_charge(gap, weights[gap.place] * gap.share) for gap in gaps if weights[gap.place])


def _charge(gap: _Gap, amount: float) -> Charge:
    rule, (source, unit) = UNTESTED_CODE, gap.place
    finding = Finding(
        rule.name, gap.line, gap.message, rule.severity, unit=unit, is_unproven=gap.is_unproven
    )
    return Charge(source, finding, Debt(rule.dimension, amount, "untested"))


def _gaps(units: _Units, program: Program) -> Iterator[_Gap]:
    checked = 0.0
    for place, unit in units:
        if _is_top(place, unit):
            continue
        seen = exercised(place, unit, program) if was_run(place, program) else UNTESTED
        checked += len(unit.work) * seen.credit
        if seen.credit < 1:
            claim = _claim(place, f"`{unit.qualified_name}`", seen, program)
            yield _Gap(place, unit.line, 1 - seen.credit, *claim)
    # The top level runs when its file is tested. The credit is capped at what the tests do
    # check, or one test of a getter would excuse a script.
    tops = [each for each in units if _is_top(*each)]
    share = checked / max(1, sum(len(unit.work) for _, unit in tops))
    for place, unit in tops if share < 1 else ():
        claim = _claim(place, "the top-level code", UNTESTED, program)
        yield _Gap(place, unit.statement_lines[0], 1 - share, *claim)


def _runs(unit: UnitFacts) -> bool:
    """A program that only prints is no better tested than one that works something out."""
    return bool(unit.work or (unit.statement_lines and unit.mentions))


def _is_top(place: Place, unit: UnitFacts) -> bool:
    return not place[1] or unit.name == "<string>"


def _claim(place: Place, name: str, seen: Exercised, program: Program) -> tuple[str, bool]:
    """The message, and whether it is unproven."""
    doubt = failure_of(place[0], program) or (
        _UNFOLLOWED if _may_run_unseen(place, seen, program) else ""
    )
    if doubt:
        return f"{name} is not known to be covered: {doubt}", True
    return _lack(place, name, seen, program), False


def _may_run_unseen(place: Place, seen: Exercised, program: Program) -> bool:
    """A small program's tests can be followed to their end, unless they start it from outside."""
    if place[0] in program.measurement.files:
        return False
    possible = program.linked.possible_reach
    if program.is_application:
        return was_run(place, program) or possible.may_run(place)
    return not seen.lines and possible.is_driven(place[0])


def _lack(place: Place, name: str, seen: Exercised, program: Program) -> str:
    if not seen.lines:
        return f"tests do not cover {name}"
    if not seen.credit:
        return f"no assertion depends on what tests run of {name}"
    missed = [branch for branch, taken in seen.branches if not taken and branch.kind in _MISSED]
    if not missed:
        return f"too few cases check {name}"
    first = min(missed, key=lambda branch: branch.line)
    line = program.entries[place[0]].place(first.line)[1]
    others = f" and {len(missed) - 1} more" * (len(missed) > 1)
    return f"tests miss {_MISSED[first.kind]} at line {line}{others} in {name}"
