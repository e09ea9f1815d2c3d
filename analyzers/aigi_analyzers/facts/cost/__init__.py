"""What a unit costs in time and space."""

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code
from aigi_analyzers.summaries.cost import UnitCost


def cost_of(unit: m.Function, code: Code) -> UnitCost:
    return UnitCost()
