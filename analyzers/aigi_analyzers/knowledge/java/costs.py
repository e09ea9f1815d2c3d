"""What library calls cost in time and resources."""

from aigi_analyzers.knowledge.java.operations import OPERATIONS
from aigi_analyzers.knowledge.tables.costs import Costs

COSTS = Costs(operations=OPERATIONS)
