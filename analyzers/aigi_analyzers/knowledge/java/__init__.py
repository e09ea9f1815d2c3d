"""The JDK, Spring, servlets, JDBC and JPA."""

from aigi_analyzers.knowledge.java.costs import COSTS
from aigi_analyzers.knowledge.java.naming import NAMING
from aigi_analyzers.knowledge.java.testing import TESTING
from aigi_analyzers.knowledge.tables import Knowledge

KNOWLEDGE = Knowledge(naming=NAMING, costs=COSTS, testing=TESTING)
