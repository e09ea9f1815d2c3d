"""Rules that the settings turn off or give another severity, everywhere or on some paths."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import cast

from msgspec.structs import replace

from aigi_analyzers.memoising import Memoised
from aigi_analyzers.scales import Severity
from aigi_scorer.inputs.tree import patterns_of
from aigi_scorer.scoring.charge import Charge
from aigi_scorer.scoring.curve import debt_for
from aigi_scorer.scoring.entries import Entry
from aigi_scorer.settings import Scope


def as_set(
    charges: Sequence[Charge],
    entries: Sequence[Entry],
    from_root: Callable[[str], str],
    scopes: Callable[[str], Iterable[Scope]],
) -> Iterator[Charge]:
    """A block goes by the file that it is in: the name that an answer gives it excuses nothing."""

    @Memoised
    def levels(path: str) -> dict[str, str]:
        found: dict[str, str] = {}
        for folder, settings in scopes(name := from_root(path)):
            found |= settings.rules
            for each in settings.overrides:
                if patterns_of(each.paths).match_file(name.removeprefix(folder)):
                    found |= each.rules
        return found

    for charge in charges:
        level = levels(entries[charge.source].snippet.path).get(charge.finding.rule)
        if level != "off":
            yield _with_severity(charge, cast(Severity, level)) if level else charge


def _with_severity(charge: Charge, severity: Severity) -> Charge:
    debt, dimension = charge.debt, charge.rule.dimension
    priced = debt_for(dimension, severity)
    was_priced = debt == debt_for(dimension, charge.finding.severity)
    # A debt that comes from a measurement stays what it is, unless it is to block.
    if debt and (debt.blocks or priced.blocks or was_priced):
        debt = priced
    return replace(charge, finding=replace(charge.finding, severity=severity), debt=debt)
