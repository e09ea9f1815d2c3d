"""A finding as it can be known again: with no line number, and with its path from the root."""

from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass, replace

from aigi_analyzers.results import Finding
from aigi_analyzers.rules.structure import COMPLEX_FUNCTION
from aigi_analyzers.scales import SEVERITIES, Severity
from aigi_scorer.scoring.calibration import calibration
from aigi_scorer.scoring.charge import Charge
from aigi_scorer.scoring.scorecard import Scorecard
from aigi_scorer.scoring.structure_debts import figures_of, wholes_in


@dataclass(frozen=True, slots=True, order=True)
class Mark:
    path: str
    function: str
    rule: str
    shape: str
    severity: Severity
    cyclomatic: int = 0
    """Only for a function that is over `complexity_max`."""


def marks_of(card: Scorecard) -> dict[Charge, Mark]:
    """The shown charges. A function over `complexity_max` is among them even if it is free."""
    over = _over_the_limit(card)
    charges = []
    for charge in card.shown_charges():
        breach = (
            over.get((charge.source, charge.finding.unit))
            if charge.rule is COMPLEX_FUNCTION
            else None
        )
        if breach:
            charge = replace(charge, finding=replace(charge.finding, message=breach[0].message))
            del over[charge.source, charge.finding.unit]
        charges.append((charge, breach[1] if breach else 0))
    # The others that are left were charged, and then turned off in the settings.
    free = calibration().scales["cyclomatic"].free
    charges += [(Charge(place[0], f, None), n) for place, (f, n) in over.items() if n <= free]
    return {charge: _mark(charge, cyclomatic, card) for charge, cyclomatic in charges}


def new_among(
    marks: Sequence[Mark], known: Sequence[Mark], is_gone: Callable[[str], bool]
) -> list[bool]:
    """Whether each is new or worse. A known one answers for one mark at the most."""
    gone = {path for path in {mark.path for mark in known} if is_gone(path)}
    twins: dict[int, Mark] = {}
    left = list(known)
    for key, paths in (
        (lambda m: m, None),
        (lambda m: (m.path, m.function, m.rule, m.shape), None),
        (lambda m: (m.path, m.rule, m.shape), None),
        (lambda m: (m.path, m.function, m.rule), None),
        # What is left was fixed, or has moved to another file.
        (lambda m: (m.function, m.rule, m.shape), gone),
        (lambda m: (m.rule, m.shape), gone),
        (lambda m: (m.function, m.rule), gone),
    ):
        left = _pair(twins, marks, left, key, paths)
    return [
        number not in twins or _is_worse(mark, twins[number]) for number, mark in enumerate(marks)
    ]


def _pair(
    twins: dict[int, Mark],
    marks: Sequence[Mark],
    known: list[Mark],
    key: Callable[[Mark], Hashable],
    paths: Collection[str] | None,
) -> list[Mark]:
    """Add to `twins`, and give the known marks that are still free."""
    free: dict[Hashable, list[Mark]] = {}
    for mark in known:
        free.setdefault(key(mark) if paths is None or mark.path in paths else None, []).append(mark)
    for number, mark in enumerate(marks):
        if number not in twins and free.get(key(mark)):
            twins[number] = free[key(mark)].pop(0)
    return [mark for each in free.values() for mark in each]


def _is_worse(now: Mark, then: Mark) -> bool:
    return now.cyclomatic > then.cyclomatic or SEVERITIES.index(now.severity) > SEVERITIES.index(
        then.severity
    )


def _over_the_limit(card: Scorecard) -> dict[tuple[int, int], tuple[Finding, int]]:
    over, limit = {}, card.settings.complexity_max
    for parts in wholes_in(card.program):
        if (count := figures_of([unit for _, unit in parts])["cyclomatic"]) > limit:
            place, unit = next((part for part in parts if part[1].statement_lines), parts[0])
            message = f"`{unit.qualified_name}` has a cyclomatic complexity of {count}"
            message += f"; complexity_max is {limit}"
            over[place] = (
                Finding(COMPLEX_FUNCTION.name, unit.line, message, "low", unit=place[1]),
                count,
            )
    return over


def _mark(charge: Charge, cyclomatic: int, card: Scorecard) -> Mark:
    entry, finding = card.program.entries[charge.source], charge.finding
    units = entry.facts.units if entry.facts else ()
    unit = units[finding.unit] if units else None
    # A finding about a whole function has no statement of its own.
    shape = finding.shape or (unit.shape if unit and finding.unit else 0)
    name = unit.qualified_name if unit else ""
    severity = finding.severity if charge.debt else "low"
    return Mark(
        card.from_root(entry.piece.path),
        name,
        finding.rule,
        f"{shape & 0xFFFFFFFF:08x}",
        severity,
        cyclomatic,
    )
