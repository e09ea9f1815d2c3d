"""Debts of size and structure: complex functions, copies, fan-out and cycles."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from aigi_analyzers.linking import Place
from aigi_analyzers.regexes import regex
from aigi_analyzers.results import Dependency, Finding, UnitFacts
from aigi_analyzers.rules.complexity.complex_function import COMPLEX_FUNCTION
from aigi_analyzers.rules.complexity.duplicate_code import DUPLICATE_CODE
from aigi_analyzers.rules.complexity.high_fan_out import HIGH_FAN_OUT
from aigi_analyzers.rules.complexity.import_cycle import IMPORT_CYCLE
from aigi_analyzers.rules.rule import Rule
from aigi_analyzers.scales import Severity
from aigi_analyzers.semantic.cycles import cycles_in
from aigi_scorer._printing import some_of
from aigi_scorer.scoring.calibration import Scale, calibration
from aigi_scorer.scoring.charge import Charge
from aigi_scorer.scoring.curve import Debt
from aigi_scorer.scoring.program import Program

_NODES_PER_DEBT = 60
# Below either, a function in an application is as often a plain dispatch as a tangle.
_TANGLED, _DEEP = 40, 4
# With less, a function is a list of steps or declarations, and its length does no harm.
_LEAST_FLOW = 5
_FIGURES = ("cyclomatic", "cognitive", "flow", "nesting", "statements")
# Each figure that is charged, with its scale and its name in a message.
_CHARGED = {
    "flow": ("cognitive", "flow complexity"),
    "nesting": ("nesting", "nesting depth"),
    "statements": ("statements", "statement count"),
}
# A migration is a record, which is not edited once it has run. Translations are parallel by design.
_KEPT_APART = regex(r"(?i)(?:^|/)(?:\w*migrations?|migrate|alembic|locales?|i18n|translations?)/")
_PACKAGE_ENTRY = regex(r"(.*/|)(?:__init__|index)\.\w+")


def structure_charges(program: Program) -> Iterator[Charge]:
    for find in (_complex_functions, _copies, _fan_out, _cycles):
        yield from find(program)


def figures_of(parts: Sequence[UnitFacts]) -> dict[str, int]:
    """The figures of units that count as one."""
    cyclomatic, cognitive, flow, nesting, statements = 1, 0, 0, 0, 0
    for unit in parts:
        cyclomatic += unit.cyclomatic - 1
        cognitive += unit.cognitive
        flow += unit.flow_complexity
        nesting = max(nesting, unit.nesting)
        statements += len(unit.statement_lines)
    return dict(zip(_FIGURES, (cyclomatic, cognitive, flow, nesting, statements), strict=True))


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
    rule: Rule,
    place: Place,
    line: int,
    message: str,
    amount: float,
    severity: Severity,
    shape: int = 0,
    is_usual: bool = False,
) -> Charge:
    finding = Finding(rule.name, line, message, severity, unit=place[1], shape=shape)
    if is_usual:
        finding = replace(finding, confidence="medium")
    return Charge(place[0], finding, Debt(rule.dimension, amount))


def _complex_functions(program: Program) -> Iterator[Charge]:
    scales = {name: calibration().scales[scale] for name, (scale, _) in _CHARGED.items()}
    for parts in wholes_in(program):
        figures = figures_of([unit for _, unit in parts])
        if figures["flow"] < _LEAST_FLOW:
            continue
        debts = {name: scale.debt(figures[name]) for name, scale in scales.items()}
        if amount := max(debts.values()):
            place, line, name = subject_of(parts)
            is_deep = figures["flow"] >= _TANGLED and figures["nesting"] >= _DEEP
            is_tangled = is_deep and not _is_kept_apart(place, program)
            is_by_flow = is_tangled or program.is_application
            named = "flow" if is_by_flow else max(debts, key=debts.__getitem__)
            message = (
                f"{name} has a {_CHARGED[named][1]} of {figures[named]};"
                f" {_allowance(scales[named], program)}"
            )
            severity: Severity = "medium" if is_tangled else "low"
            # In an application, owners do not act on depth or length alone.
            is_usual = figures["flow"] <= scales["flow"].usual
            yield _charge(
                COMPLEX_FUNCTION, place, line, message, amount, severity, is_usual=is_usual
            )


def _allowance(scale: Scale, program: Program) -> str:
    if program.is_application:
        return f"up to {scale.usual:g} is free in an application"
    return f"up to {scale.free:g} is free"


def _is_kept_apart(place: Place, program: Program) -> bool:
    """Nobody tidies these, nor a developer's script, nor somebody else's library."""
    entry = program.entries[place[0]]
    is_own = program.role_of(place[0]) == "source" and not entry.snippet.is_third_party
    return not is_own or _KEPT_APART.search(entry.label) is not None


def subject_of(parts: Sequence[tuple[Place, UnitFacts]]) -> tuple[Place, int, str]:
    """The unit that is charged for some parts, its line, and what a message calls it."""
    place, unit = next((part for part in parts if part[1].statement_lines), parts[0])
    if not place[1]:
        return place, next(iter(unit.statement_lines), unit.line), "the top-level code"
    others = ", with the parts that it hands on to," if len(parts) > 1 else ""
    return place, unit.line, f"`{unit.qualified_name}`{others}"


def _copies(program: Program) -> Iterator[Charge]:
    prices = calibration().severity_debts
    for copy in program.linked.copies():
        passage, length = copy.passage, copy.passage.end_line - copy.passage.line + 1
        path, line = program.entries[copy.original].place(copy.original_line)
        message = f"{length} lines repeat those at {path}:{line}"
        amount = passage.nodes / _NODES_PER_DEBT
        # A copy that is longer than the way back to its original is more rows of one table.
        is_table = copy.original == copy.place[0] and length > passage.line - copy.original_line
        if not passage.has_logic or _is_kept_apart(copy.place, program):
            amount = min(amount, prices["low"])
        severity: Severity = "medium" if amount >= prices["medium"] and not is_table else "low"
        yield _charge(
            DUPLICATE_CODE, copy.place, passage.line, message, amount, severity, passage.shape
        )


def _fan_out(program: Program) -> Iterator[Charge]:
    """Always slight: the files that import most are those that wire the others together."""
    scale, most = calibration().scales["fan_out"], calibration().severity_debts["low"]
    for index, count in fan_outs(program):
        if excess := scale.debt(count):
            message = f"{count} modules are imported; {_allowance(scale, program)}"
            amount, is_usual = most * excess / (excess + 1), count <= scale.usual
            yield _charge(HIGH_FAN_OUT, (index, 0), 1, message, amount, "low", is_usual=is_usual)


def _cycles(program: Program) -> Iterator[Charge]:
    loading = {
        index: {target: by for by, target in each if not by.deferred}
        for index, each in enumerate(program.linked.edges)
    }
    # Few imports are in a cycle, so only those get a closer look.
    binding = {
        index: {
            t: by
            for t, by in loading[index].items()
            if t in cycle and _binds(index, by, t, program)
        }
        for cycle in map(frozenset, cycles_in(loading))
        for index in sorted(cycle)
    }
    for cycle in cycles_in(binding):
        names = {index: program.entries[index].label for index in cycle}
        ordered = sorted(cycle, key=names.__getitem__)
        imports = [(n, by) for n in ordered for target, by in binding[n].items() if target in names]
        line = min(by.line for index, by in imports if index == ordered[0])
        is_fragile = any(_is_needed_at_once(index, by, program) for index, by in imports)
        severity: Severity = "medium" if is_fragile else "low"
        amount = calibration().severity_debts[severity] + len(cycle) - 2
        if program.is_application:
            # Its files have loaded in some order. One that fails is a `broken-import-cycle`.
            severity = "low"
        message = f"it is in an import cycle with {some_of([names[n] for n in ordered[1:]])}"
        yield _charge(IMPORT_CYCLE, (ordered[0], 0), line, message, amount, severity)


def _binds(index: int, by: Dependency, target: int, program: Program) -> bool:
    """Not if a package only gathers its own modules, nor if the compiler drops the import."""
    package = _PACKAGE_ENTRY.fullmatch(program.entries[index].label)
    importer = program.members[index]
    is_used = any(not unit.mentions.isdisjoint(by.members) for unit in importer.facts.units)
    if package and program.entries[target].label.startswith(package[1]):
        return is_used
    if importer.source.language not in ("typescript", "tsx") or not by.members or is_used:
        return True
    values = program.members[target].facts.defines
    return any(name in values or name in ("*", "default") for name in by.members)


def _is_needed_at_once(index: int, by: Dependency, program: Program) -> bool:
    """Then it matters which file loads first. Python looks a name up as it imports it."""
    importer = program.members[index]
    if importer.source.language == "python" and by.members:
        return True
    return not importer.facts.units[0].mentions.isdisjoint(by.members)
