"""Rules that the settings turn off or give another severity, everywhere or on some paths."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import cast

from aigi_analyzers.scales import Severity
from aigi_scorer.scoring.calibration import calibration
from aigi_scorer.scoring.charge import Charge
from aigi_scorer.scoring.curve import kind_of
from aigi_scorer.scoring.entries import Entry
from aigi_scorer.settings import Settings


def as_set(
    charges: Sequence[Charge],
    entries: Sequence[Entry],
    settings: Settings,
    from_root: Callable[[str], str],
) -> Iterator[Charge]:
    """A block goes by the file that it is in: the name that an answer gives it excuses nothing."""
    if not (settings.rules or settings.overrides):
        yield from charges
        return
    from pathspec import GitIgnoreSpec

    specs = [(GitIgnoreSpec.from_lines(each.paths), each.rules) for each in settings.overrides]

    @cache
    def levels(path: str) -> dict[str, str]:
        tables = [rules for spec, rules in specs if spec.match_file(from_root(path))]
        return {rule: level for table in (settings.rules, *tables) for rule, level in table.items()}

    for charge in charges:
        level = levels(entries[charge.source].piece.path).get(charge.finding.rule)
        if level != "off":
            yield _with_severity(charge, cast(Severity, level)) if level else charge


def _with_severity(charge: Charge, severity: Severity) -> Charge:
    debt, prices = charge.debt, calibration().severity_debts
    # A debt that comes from a measurement stays what it is.
    if debt and debt.kind != "untested" and debt.amount == prices[charge.finding.severity]:
        debt = replace(debt, amount=prices[severity], kind=kind_of(severity))
    return replace(charge, finding=replace(charge.finding, severity=severity), debt=debt)
