"""All of the family's tables, as one."""

from aigi_analyzers.knowledge.c.behaviour import BEHAVIOUR, ERRORS
from aigi_analyzers.knowledge.c.costs import COSTS
from aigi_analyzers.knowledge.c.memory import MEMORY
from aigi_analyzers.knowledge.c.naming import NAMING
from aigi_analyzers.knowledge.c.security import SECURITY
from aigi_analyzers.knowledge.c.testing import TESTING
from aigi_analyzers.knowledge.tables import Knowledge

KNOWLEDGE = Knowledge(
    naming=NAMING,
    security=SECURITY,
    costs=COSTS,
    behaviour=BEHAVIOUR,
    testing=TESTING,
    errors=ERRORS,
    memory=MEMORY,
)
