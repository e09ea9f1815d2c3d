"""Which charges make one line of a list, and the order that an owner fixes them in."""

import math
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from aigi_analyzers.scales import SEVERITIES
from aigi_scorer._grouping import grouped
from aigi_scorer._printing import counted
from aigi_scorer.scoring.causes import by_cause
from aigi_scorer.scoring.charge import Charge
from aigi_scorer.scoring.curve import Debt

_UNTESTED_NAMED = 3
_MORE_FILES = "more files have code that no test checks"
_UNPROVEN_FILES = "files have code whose coverage is not known: give a report with `--coverage`"
_UPKEEP = ("complexity", "coverage")


def untested_by_source(charges: Sequence[Charge]) -> list[Charge]:
    """The charges, with each source's untested functions as one, and its unproven ones as one."""
    shown = [charge for charge in charges if not _is_untested(charge)]
    untested = filter(_is_untested, charges)
    for own in grouped(untested, lambda each: (each.source, each.finding.is_unproven)).values():
        more = f" (and {counted(len(own) - 1, 'more function')})" * (len(own) > 1)
        shown.append(_as_one(own, max(own, key=_amount).finding.message + more))
    return shown


def listed(charges: Iterable[Charge]) -> list[list[Charge]]:
    """The places of each finding. Untested code is summed up, after the worst few files."""
    charges = list(charges)
    untested = sorted(filter(_is_untested, charges), key=_amount, reverse=True)
    proven = [each for each in untested if not each.finding.is_unproven]
    unproven = [each for each in untested if each.finding.is_unproven]
    sums = [
        [_as_one(rest, f"{len(rest)} {claim}"), *rest]
        for rest, claim in ((proven[_UNTESTED_NAMED:], _MORE_FILES), (unproven, _UNPROVEN_FILES))
        if len(rest) > 1
    ]
    folded = {each for places in sums for each in places}
    return [*by_cause(each for each in charges if each not in folded), *sums]


def urgency(charge: Charge) -> tuple[int, int, bool]:
    """Lowest first: what blocks, then bugs, then upkeep, then what is only shown."""
    finding, rule = charge.finding, charge.rule
    lesser = 1 if is_bug(rule.dimension, finding.severity) else 2
    rank = 0 if charge.blocks else lesser if _amount(charge) else 3
    # Among equals, a hole or a crash comes before work that is missing.
    return rank, -SEVERITIES.index(finding.severity), rule.hides_code and not finding.will_fail


def is_bug(dimension: str, severity: str) -> bool:
    return dimension not in _UPKEEP and severity != "low"


def _is_untested(charge: Charge) -> bool:
    return bool(charge.debt and charge.debt.kind == "untested")


def _amount(charge: Charge) -> float:
    return charge.debt.amount if charge.debt else 0


def _as_one(untested: Sequence[Charge], message: str) -> Charge:
    first = max(untested, key=_amount)
    finding = replace(first.finding, message=message)
    total = math.fsum(map(_amount, untested))
    return Charge(first.source, finding, Debt(first.rule.dimension, total, "untested"))
