"""Debts of size and structure: complex functions, copies, fan-out and cycles."""

from collections.abc import Iterator, Sequence

from aigi_analyzers.linking import Place
from aigi_analyzers.results import Finding, UnitFacts
from aigi_analyzers.rules.complexity.complex_function import COMPLEX_FUNCTION
from aigi_analyzers.rules.complexity.duplicate_code import DUPLICATE_CODE
from aigi_analyzers.rules.complexity.high_fan_out import HIGH_FAN_OUT
from aigi_analyzers.rules.complexity.import_cycle import IMPORT_CYCLE
from aigi_analyzers.rules.rule import Rule
from aigi_analyzers.semantic.cycles import cycles_in
from aigi_scorer._printing import some_of
from aigi_scorer.scoring.calibration import calibration
from aigi_scorer.scoring.charge import Charge
from aigi_scorer.scoring.curve import Debt
from aigi_scorer.scoring.program import Program

_NODES_PER_DEBT = 60
_FIGURE_NAMES = {
    "cyclomatic": "cyclomatic complexity",
    "cognitive": "cognitive complexity",
    "nesting": "nesting depth",
    "statements": "statement count",
}


def structure_charges(program: Program) -> Iterator[Charge]:
    for find in (_complex_functions, _copies, _fan_out, _cycles):
        yield from find(program)


def figures_of(parts: Sequence[UnitFacts]) -> dict[str, int]:
    """The figures of units that count as one."""
    cyclomatic, cognitive, nesting, statements = 1, 0, 0, 0
    for unit in parts:
        cyclomatic += unit.cyclomatic - 1
        cognitive += unit.cognitive
        nesting = max(nesting, unit.nesting)
        statements += len(unit.statement_lines)
    return dict(zip(_FIGURE_NAMES, (cyclomatic, cognitive, nesting, statements), strict=True))


def wholes_in(program: Program) -> Iterator[list[tuple[Place, UnitFacts]]]:
    """Each function with its continuations, and each file's top-level code across its blocks."""
    for sources in program.files:
        wholes: dict[Place, list[tuple[Place, UnitFacts]]] = {}
        for (index, number), unit in program.production(sources):
            units, head = program.members[index].facts.units, number
            while (earlier := units[head].continues) is not None:
                head = earlier
            parts = wholes.setdefault((index if head else -1, head), [])
            parts.insert(0 if head == number > 0 else len(parts), ((index, number), unit))
        yield from wholes.values()


def fan_outs(program: Program) -> Iterator[tuple[int, int]]:
    """For each file with logic of its own, its first source and how many modules it imports."""
    for sources in program.files:
        if program.substance(sources):
            facts = (program.members[index].facts for index in sources)
            yield sources[0], len({d.module for each in facts for d in each.dependencies})


def _charge(
    rule: Rule, place: Place, line: int, message: str, amount: float, shape: int = 0
) -> Charge:
    is_medium = amount >= calibration().severity_debts["medium"]
    severity = "medium" if is_medium else rule.severity
    finding = Finding(rule.name, line, message, severity, unit=place[1], shape=shape)
    return Charge(place[0], finding, Debt(rule.dimension, amount))


def _complex_functions(program: Program) -> Iterator[Charge]:
    scales = calibration().scales
    for parts in wholes_in(program):
        figures = figures_of([unit for _, unit in parts])
        if all(figure <= scales[name].free for name, figure in figures.items()):
            continue
        worst = max(figures, key=lambda name: scales[name].debt(figures[name]))
        if amount := scales[worst].debt(figures[worst]):
            place, line, name = _subject(parts)
            message = (
                f"{name} has a {_FIGURE_NAMES[worst]} of {figures[worst]};"
                f" up to {scales[worst].free:g} is free"
            )
            yield _charge(COMPLEX_FUNCTION, place, line, message, amount)


def _subject(parts: Sequence[tuple[Place, UnitFacts]]) -> tuple[Place, int, str]:
    """The unit that is charged for some parts, its line, and what a message calls it."""
    place, unit = next((part for part in parts if part[1].statement_lines), parts[0])
    if not place[1]:
        return place, next(iter(unit.statement_lines), unit.line), "the top-level code"
    others = ", with the parts that it hands on to," if len(parts) > 1 else ""
    return place, unit.line, f"`{unit.qualified_name}`{others}"


def _copies(program: Program) -> Iterator[Charge]:
    for copy in program.linked.copies():
        passage = copy.passage
        path, line = program.entries[copy.original].place(copy.original_line)
        message = f"{passage.end_line - passage.line + 1} lines repeat those at {path}:{line}"
        amount = passage.nodes / _NODES_PER_DEBT
        yield _charge(DUPLICATE_CODE, copy.place, passage.line, message, amount, passage.shape)


def _fan_out(program: Program) -> Iterator[Charge]:
    scale = calibration().scales["fan_out"]
    for index, count in fan_outs(program):
        if amount := scale.debt(count):
            message = f"{count} modules are imported; up to {scale.free:g} is free"
            yield _charge(HIGH_FAN_OUT, (index, 0), 1, message, amount)


def _cycles(program: Program) -> Iterator[Charge]:
    loading = {
        index: {target: dependency for dependency, target in each if not dependency.deferred}
        for index, each in enumerate(program.linked.edges)
    }
    for cycle in cycles_in(loading):
        names = {index: program.entries[index].label for index in cycle}
        ordered = sorted(cycle, key=names.__getitem__)
        line = min(d.line for target, d in loading[ordered[0]].items() if target in names)
        others = some_of([names[index] for index in ordered[1:]])
        amount = calibration().severity_debts["medium"] + len(cycle) - 2
        message = f"it is in an import cycle with {others}"
        yield _charge(IMPORT_CYCLE, (ordered[0], 0), line, message, amount)
