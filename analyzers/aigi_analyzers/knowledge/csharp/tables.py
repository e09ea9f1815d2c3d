"""All of the family's tables, as one."""

from aigi_analyzers.knowledge.csharp.behaviour import BEHAVIOUR
from aigi_analyzers.knowledge.csharp.costs import COSTS
from aigi_analyzers.knowledge.csharp.naming import NAMING
from aigi_analyzers.knowledge.csharp.security import SECURITY
from aigi_analyzers.knowledge.csharp.testing import TESTING
from aigi_analyzers.knowledge.tables import Knowledge

KNOWLEDGE = Knowledge(
    naming=NAMING, security=SECURITY, costs=COSTS, behaviour=BEHAVIOUR, testing=TESTING
)
