"""The detailed metrics of one response."""

from collections.abc import Sequence
from typing import Any

from aigi_analyzers.results import DIMENSIONS, Dimension, FileFacts, UnitFacts
from aigi_analyzers.rules import RULES
from aigi_scorer.scoring.coverage_measures import coverage_measures
from aigi_scorer.scoring.curve import percent, rounded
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
_FROM_DEBTS = {name for rule in RULES.values() for name in rule.measures.split()} - {
    "syntax_validity"
}
NOT_BUILT = "this version does not measure it"


def measures_of(sources: Sequence[int], card: Scorecard, why_none: str) -> dict[str, Any]:
    """Each dimension's metrics, and under `unmeasured` the reason for each null."""
    facts = [card.program.members[index].facts for index in sources]
    figures, reasons = _syntax_validity(facts)
    default = "the code could not be parsed" if facts else why_none
    if any(each.units for each in facts):
        measured, why_not = _of_parsed_code(sources, card)
        figures, reasons, default = measured | figures, why_not | reasons, NOT_BUILT
    return {
        **{name: {each: figures.get(each) for each in _NAMES[name]} for name in DIMENSIONS},
        "unmeasured": {
            name: reasons.get(name, default)
            for names in _NAMES.values()
            for name in names
            if figures.get(name) is None
        },
    }


def _syntax_validity(facts: list[FileFacts]) -> tuple[dict[str, Any], dict[str, str]]:
    verdicts = [each.syntax_valid for each in facts]
    valid, broken = verdicts.count(True), verdicts.count(False)
    if None in verdicts and not broken:
        return {}, {"syntax_validity": "the syntax could not be verified"}
    return {"syntax_validity": percent(valid, valid + broken)} if facts else {}, {}


def _of_parsed_code(
    sources: Sequence[int], card: Scorecard
) -> tuple[dict[str, Any], dict[str, str]]:
    # A test file is described too, although it is not charged.
    units = [unit for _, unit in card.program.production(sources)]
    units = units or [unit for index in sources for unit in card.program.members[index].facts.units]
    covered, reasons = coverage_measures(sources, units, card.program)
    classes = card.classes.of_sources(sources)
    figures = _from_units(units) | covered | classes
    for dimension, names in _NAMES.items():
        for name in _FROM_DEBTS.intersection(names) - {*figures, *reasons}:
            figures[name] = card.account_of(sources, name).scores()[dimension]
    return figures, reasons | classes["unmeasured"]


def _from_units(units: list[UnitFacts]) -> dict[str, float]:
    functions = [unit for unit in units if unit.kind != "module"]
    return {
        "cyclomatic": max(unit.cyclomatic for unit in units),
        "cognitive": max(unit.cognitive for unit in units),
        "maintainability_index": rounded(min(unit.maintainability for unit in units)),
        "max_function_lines": max((unit.end_line - unit.line + 1 for unit in functions), default=0),
        "max_nesting": max(unit.nesting for unit in units),
    }
