"""All of the family's tables, as one."""

from aigi_analyzers.knowledge.javascript.behaviour import BEHAVIOUR
from aigi_analyzers.knowledge.javascript.costs import COSTS
from aigi_analyzers.knowledge.javascript.naming import NAMING
from aigi_analyzers.knowledge.javascript.security import SECURITY
from aigi_analyzers.knowledge.javascript.testing import TESTING
from aigi_analyzers.knowledge.javascript.web import WEB
from aigi_analyzers.knowledge.tables import Knowledge

KNOWLEDGE = Knowledge(
    naming=NAMING, security=SECURITY, costs=COSTS, behaviour=BEHAVIOUR, testing=TESTING, web=WEB
)
