"""The tables that a language fills in."""

from dataclasses import dataclass

from aigi_analyzers.knowledge.tables.behaviour import Behaviour
from aigi_analyzers.knowledge.tables.costs import Costs
from aigi_analyzers.knowledge.tables.naming import Naming
from aigi_analyzers.knowledge.tables.security import Security
from aigi_analyzers.knowledge.tables.testing import Testing


@dataclass(frozen=True, kw_only=True)
class Knowledge:
    naming: Naming
    security: Security
    costs: Costs
    behaviour: Behaviour
    testing: Testing
    engines: tuple[str, ...] = ()
