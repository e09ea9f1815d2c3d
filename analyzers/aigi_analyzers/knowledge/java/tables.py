"""All of the family's tables, as one."""

from aigi_analyzers.knowledge.java.behaviour import BEHAVIOUR
from aigi_analyzers.knowledge.java.costs import COSTS
from aigi_analyzers.knowledge.java.naming import NAMING
from aigi_analyzers.knowledge.java.security import SECURITY
from aigi_analyzers.knowledge.java.testing import TESTING
from aigi_analyzers.knowledge.tables import Knowledge

KNOWLEDGE = Knowledge(
    naming=NAMING, security=SECURITY, costs=COSTS, behaviour=BEHAVIOUR, testing=TESTING
)
