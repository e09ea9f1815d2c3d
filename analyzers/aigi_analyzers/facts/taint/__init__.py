"""How data passes through a unit."""

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code
from aigi_analyzers.summaries.flow import UnitFlow


def flow_of(unit: m.Function, code: Code) -> UnitFlow:
    return UnitFlow()
