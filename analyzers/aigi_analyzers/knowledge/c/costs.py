"""What library calls cost in time and resources."""

from aigi_analyzers.knowledge.c.operations import OPERATIONS
from aigi_analyzers.knowledge.tables.costs import Costs

COSTS = Costs(operations=OPERATIONS)
