"""Go's standard library, and its common web and database frameworks."""

from aigi_analyzers.knowledge.go.behaviour import BEHAVIOUR
from aigi_analyzers.knowledge.go.costs import COSTS
from aigi_analyzers.knowledge.go.testing import TESTING
from aigi_analyzers.knowledge.tables import Knowledge
from aigi_analyzers.knowledge.tables.naming import Naming

KNOWLEDGE = Knowledge(
    naming=Naming(receivers=frozenset({"this"}), types_are_declared=True),
    costs=COSTS,
    behaviour=BEHAVIOUR,
    testing=TESTING,
)
