"""A finding with its debt."""

from msgspec import Struct
from msgspec.structs import replace

from aigi_analyzers.results import Finding
from aigi_analyzers.rules import RULES
from aigi_analyzers.rules.rule import Rule
from aigi_analyzers.scales import Severity
from aigi_scorer.scoring.curve import Debt, debt_for


class Charge(Struct, frozen=True, eq=False):
    source: int
    """An index into the analysed entries."""
    finding: Finding
    debt: Debt | None
    """None where the finding is shown and not charged."""
    engines: tuple[str, ...] = ("rules",)
    cause: str = ""
    """The places of one fault share it."""

    @property
    def blocks(self) -> bool:
        """It fails the default gate, and keeps the loop from proceeding."""
        return bool(self.debt and self.debt.blocks)

    @property
    def rule(self) -> Rule:
        return RULES[self.finding.rule]

    def only_shown(self) -> "Charge":
        finding = replace(self.finding, confidence="low", will_fail=False)
        return replace(self, finding=finding, debt=None)

    def lowered(self, severity: Severity, remark: str = "") -> "Charge":
        """Still charged, and no longer blocking."""
        message = self.finding.message + remark
        finding = replace(self.finding, message=message, severity=severity, will_fail=False)
        return replace(self, finding=finding, debt=debt_for(self.rule.dimension, severity))
