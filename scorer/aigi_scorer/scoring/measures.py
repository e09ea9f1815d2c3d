"""The detailed metrics of one response."""

from collections.abc import Sequence
from typing import Any

from aigi_analyzers.results import DIMENSIONS, Dimension, UnitFacts
from aigi_scorer.scoring.curve import rounded
from aigi_scorer.scoring.scorecard import Scorecard

_NAMES: dict[Dimension, list[str]] = {
    "complexity": """cyclomatic cognitive maintainability_index max_function_lines max_nesting
        dependency_score""".split(),
    "coverage": """estimated_line estimated_branch testability_score edge_case_coverage
        exception_coverage tested_line tested_branch""".split(),
    "performance": """algorithm_efficiency resource_usage scalability time_complexity
        space_complexity""".split(),
    "correctness": """syntax_validity logic_consistency edge_case_handling type_safety
        api_contract""".split(),
    "security": """vulnerability_score input_validation secure_coding_practices auth_robustness
        data_protection""".split(),
}
_FROM_DEBTS = """dependency_score testability_score algorithm_efficiency resource_usage scalability
    logic_consistency edge_case_handling vulnerability_score input_validation
    secure_coding_practices data_protection""".split()
NOT_BUILT = "this version does not measure it"


def measures_of(sources: Sequence[int], card: Scorecard, why_none: str) -> dict[str, Any]:
    """Each dimension's metrics, and under `unmeasured` the reason for each null."""
    facts = [card.program.members[index].facts for index in sources]
    figures: dict[str, float | None] = {}
    reasons: dict[str, str] = {}
    if verdicts := [each.syntax_valid for each in facts if each.syntax_valid is not None]:
        figures["syntax_validity"] = _percent(sum(verdicts), len(verdicts))
    if any(each.syntax_valid is None for each in facts) and all(verdicts):
        figures.pop("syntax_validity", None)
        reasons["syntax_validity"] = "the syntax could not be verified"
    is_read = any(each.units for each in facts)
    if is_read:
        # A test file is described too, although it is not charged.
        units = [unit for _, unit in card.program.production(sources)]
        figures |= _from_units(units or [unit for each in facts for unit in each.units])
        for dimension, names in _NAMES.items():
            for name in (name for name in names if name in _FROM_DEBTS):
                figures[name] = card.account_of(sources, name).scores()[dimension]
        if card.program.has_tests and units:
            total = sum(len(unit.statement_lines) for unit in units)
            figures["tested_line"] = _percent(sum(map(len, _reached(sources, card))), total)
        else:
            reasons["tested_line"] = "it is test code" if not units else "no tests were supplied"
    default = NOT_BUILT if is_read else "the code could not be parsed" if facts else why_none
    return {
        **{name: {each: figures.get(each) for each in _NAMES[name]} for name in DIMENSIONS},
        "unmeasured": {
            name: reasons.get(name, default)
            for names in _NAMES.values()
            for name in names
            if figures.get(name) is None
        },
    }


def reached_lines(index: int, card: Scorecard) -> list[int] | None:
    if not card.program.has_tests:
        return None
    entry = card.program.entries[index]
    return sorted({entry.place(line)[1] for lines in _reached([index], card) for line in lines})


def _reached(sources: Sequence[int], card: Scorecard) -> list[tuple[int, ...]]:
    reach = card.program.reach
    units = list(card.program.production(sources))
    loaded = {place[0] for place, _ in units if place in reach}
    return [
        unit.statement_lines[: len(unit.statement_lines) if place[1] else unit.reachable_statements]
        for place, unit in units
        if place in reach or (place[1] == 0 and place[0] in loaded)
    ]


def _from_units(units: list[UnitFacts]) -> dict[str, float]:
    functions = [unit for unit in units if unit.kind != "module"]
    return {
        "cyclomatic": max(unit.cyclomatic for unit in units),
        "cognitive": max(unit.cognitive for unit in units),
        "maintainability_index": rounded(min(unit.maintainability for unit in units)),
        "max_function_lines": max((unit.end_line - unit.line + 1 for unit in functions), default=0),
        "max_nesting": max(unit.nesting for unit in units),
        "estimated_line": _percent(
            sum(unit.reachable_statements for unit in units),
            sum(len(unit.statement_lines) for unit in units),
        ),
        "estimated_branch": _percent(
            sum(unit.reachable_decisions for unit in units),
            sum(unit.cyclomatic - 1 for unit in units),
        ),
    }


def _percent(part: int, whole: int) -> float:
    """Of nothing, all is within reach."""
    return rounded(100 * part / whole) if whole else 100.0
