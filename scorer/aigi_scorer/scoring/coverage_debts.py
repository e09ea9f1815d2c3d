"""Debts for code that no test checks."""

from collections.abc import Iterator

from aigi_analyzers.linking import Place
from aigi_analyzers.results import Finding, UnitFacts
from aigi_analyzers.rules.coverage.untested_code import UNTESTED_CODE
from aigi_scorer.scoring.charge import Charge
from aigi_scorer.scoring.curve import Debt
from aigi_scorer.scoring.exercised import UNTESTED, Exercised, exercised, failure_of, was_run
from aigi_scorer.scoring.program import Program


def coverage_charges(program: Program) -> Iterator[Charge]:
    """A debt here is in statements."""
    for sources in program.files:
        units = program.production(program.measuring("coverage", sources))
        yield from _of_file([each for each in units if each[1].work], program)


def _of_file(units: list[tuple[Place, UnitFacts]], program: Program) -> Iterator[Charge]:
    checked = 0.0
    for place, unit in (each for each in units if each[1].substance and not _is_top(*each)):
        seen = exercised(place, unit, program) if was_run(place, program) else UNTESTED
        checked += len(unit.work) * seen.credit
        if seen.credit < 1:
            message = _message(unit.qualified_name, seen)
            if failure := failure_of(place[0], program):
                message = f"`{unit.qualified_name}` is not known to be covered: {failure}"
            yield _charge(place, unit.line, message, len(unit.work) * (1 - seen.credit))
    yield from _of_top_level([each for each in units if _is_top(*each)], checked)


def _of_top_level(tops: list[tuple[Place, UnitFacts]], checked: float) -> Iterator[Charge]:
    """It runs when its file is tested.

    The credit is capped at what the tests do check, or one test of a getter would excuse a script.
    """
    share = checked / max(1, sum(len(unit.work) for _, unit in tops))
    for place, unit in tops if share < 1 else ():
        message, amount = "tests do not cover the top-level code", len(unit.work) * (1 - share)
        yield _charge(place, unit.statement_lines[0], message, amount)


def _is_top(place: Place, unit: UnitFacts) -> bool:
    return not place[1] or unit.name == "<string>"


def _message(name: str, seen: Exercised) -> str:
    if not seen.lines:
        return f"tests do not cover `{name}`"
    if not seen.credit:
        return f"no assertion depends on what tests run of `{name}`"
    missed = [
        branch.kind for branch, taken in seen.branches if not taken and branch.kind != "boundary"
    ]
    if missed:
        return f"tests miss {len(missed)} of the branches, raises and handlers of `{name}`"
    return f"too few cases check `{name}`"


def _charge(place: Place, line: int, message: str, statements: float) -> Charge:
    finding = Finding(UNTESTED_CODE.name, line, message, UNTESTED_CODE.severity, unit=place[1])
    return Charge(place[0], finding, Debt(UNTESTED_CODE.dimension, statements, "untested"))
