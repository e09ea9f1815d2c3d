"""The detailed metrics of one response."""

from collections.abc import Sequence
from typing import Any

from aigi_analyzers.engines import lizard
from aigi_analyzers.results import FileFacts, UnitFacts
from aigi_analyzers.rules import RULES
from aigi_analyzers.scales import DIMENSIONS, Dimension
from aigi_scorer.scoring.coverage_measures import coverage_measures
from aigi_scorer.scoring.curve import percent, rounded
from aigi_scorer.scoring.entries import Entry
from aigi_scorer.scoring.program import Program
from aigi_scorer.scoring.scorecard import Scorecard, Scores

_Found = tuple[dict[str, Any], dict[str, str]]
"""Some figures, and the reasons for those that are missing."""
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
# Commands and configuration have no types, contracts or logins to check.
_OF_COMPANIONS = """logic_consistency vulnerability_score input_validation secure_coding_practices
    data_protection""".split()
_FIGURES = ("cyclomatic", "cognitive", "nesting", "statements", "maintainability_index")


def measures_of(sources: Sequence[int], card: Scorecard, why_none: str) -> dict[str, Any]:
    """Each dimension's metrics, and under `unmeasured` the reason for each null."""
    scores = card.scores_of(sources)
    figures, reasons = _figures(sources, scores, card)
    default = card.why_unmeasured(sources) or (
        "the code could not be parsed" if sources else why_none
    )
    metrics = (name for names in _NAMES.values() for name in names if figures.get(name) is None)
    return {
        **{name: {each: figures.get(each) for each in _NAMES[name]} for name in DIMENSIONS},
        "unmeasured": {
            name: reasons.get(name, default)
            for name in (*(name for name in scores if scores[name] is None), *metrics)
        },
    }


def _figures(sources: Sequence[int], scores: Scores, card: Scorecard) -> _Found:
    program = card.program
    checked = [program.members[index].facts for index in program.measuring("correctness", sources)]
    figures, reasons = _syntax_validity(checked)
    for measure in (_of_structure, _of_coverage, _of_classes):
        found, why_not = measure(sources, card)
        figures, reasons = figures | found, reasons | why_not
    for dimension in (name for name in DIMENSIONS if scores[name] is not None):
        for name in _FROM_DEBTS.intersection(_NAMES[dimension]) - {*figures, *reasons}:
            figures[name] = _of_debts(name, dimension, sources, card)
    return figures, reasons


def unit_figures(unit: UnitFacts, entry: Entry) -> dict[str, float | None]:
    """None for what the entry's analyser does not give."""
    values = (
        unit.cyclomatic,
        unit.cognitive,
        unit.nesting,
        len(unit.statement_lines),
        unit.maintainability,
    )
    given = _FIGURES if entry.has_front_end else lizard.figures_for(entry.snippet.language or "")
    return {n: value if n in given else None for n, value in zip(_FIGURES, values, strict=True)}


def _syntax_validity(facts: list[FileFacts]) -> _Found:
    verdicts = [each.syntax_valid for each in facts]
    valid, broken = verdicts.count(True), verdicts.count(False)
    if None in verdicts and not broken:
        return {}, {"syntax_validity": "the syntax could not be verified"}
    return {"syntax_validity": percent(valid, valid + broken)} if facts else {}, {}


def _of_structure(sources: Sequence[int], card: Scorecard) -> _Found:
    units = _described(card.program.measuring("complexity", sources), card.program)
    rows = [unit_figures(unit, card.program.entries[index]) for index, unit in units]
    if not rows:
        return {}, {}
    known = {name: [v for row in rows if (v := row[name]) is not None] for name in _FIGURES}
    lengths = [unit.end_line - unit.line + 1 for _, unit in units if unit.kind != "module"]
    least = min(known["maintainability_index"], default=None)
    return {
        "cyclomatic": max(known["cyclomatic"]),
        "cognitive": max(known["cognitive"], default=None),
        "maintainability_index": least if least is None else rounded(least),
        "max_function_lines": max(lengths, default=0),
        "max_nesting": max(known["nesting"], default=None),
    }, {}


def _of_coverage(sources: Sequence[int], card: Scorecard) -> _Found:
    measuring = card.program.measuring("coverage", sources)
    units = [unit for _, unit in _described(measuring, card.program)]
    return coverage_measures(measuring, units, card.program) if units else ({}, {})


def _of_classes(sources: Sequence[int], card: Scorecard) -> _Found:
    if not _described(card.program.measuring("performance", sources), card.program):
        return {}, {}
    classes = card.classes.of_sources(sources)
    return classes, classes["unmeasured"]


def _of_debts(
    name: str, dimension: Dimension, sources: Sequence[int], card: Scorecard
) -> float | None:
    """None unless something was checked for it, or something is owed."""
    entries = [card.program.entries[index] for index in card.program.measuring(dimension, sources)]
    is_checked = any(
        name in _OF_COMPANIONS if entry.is_companion else entry.has_front_end and entry.units
        for entry in entries
    )
    score = card.account_of(sources, name).scores().get(dimension)
    return score if is_checked or (not entries and score != 100) else None


def _described(sources: Sequence[int], program: Program) -> list[tuple[int, UnitFacts]]:
    """A test file is described too, although it is not charged."""
    units = [(index, unit) for (index, _), unit in program.production(sources)]
    return units or [(n, unit) for n in sources for unit in program.members[n].facts.units]
