"""All of the family's tables, as one."""

from aigi_analyzers.knowledge.python.behaviour import BEHAVIOUR
from aigi_analyzers.knowledge.python.costs import COSTS
from aigi_analyzers.knowledge.python.naming import NAMING
from aigi_analyzers.knowledge.python.security import SECURITY
from aigi_analyzers.knowledge.python.testing import TESTING
from aigi_analyzers.knowledge.python.web import WEB
from aigi_analyzers.knowledge.tables import Knowledge

KNOWLEDGE = Knowledge(
    engines=("ruff", "bandit", "ty"),
    naming=NAMING,
    security=SECURITY,
    costs=COSTS,
    behaviour=BEHAVIOUR,
    testing=TESTING,
    web=WEB,
)
