"""What a unit accepts, and how it calls others."""

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code
from aigi_analyzers.summaries.contract import UnitContract


def contract_of(unit: m.Function, code: Code) -> UnitContract:
    return UnitContract()
