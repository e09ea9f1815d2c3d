"""All of the family's tables, as one."""

from aigi_analyzers.knowledge.go.behaviour import BEHAVIOUR
from aigi_analyzers.knowledge.go.costs import COSTS
from aigi_analyzers.knowledge.go.errors import ERRORS
from aigi_analyzers.knowledge.go.naming import NAMING
from aigi_analyzers.knowledge.go.security import SECURITY
from aigi_analyzers.knowledge.go.testing import TESTING
from aigi_analyzers.knowledge.go.web import WEB
from aigi_analyzers.knowledge.tables import Knowledge

KNOWLEDGE = Knowledge(
    naming=NAMING,
    security=SECURITY,
    costs=COSTS,
    behaviour=BEHAVIOUR,
    testing=TESTING,
    web=WEB,
    errors=ERRORS,
)
