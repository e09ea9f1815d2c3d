"""The ways through a unit, for working out what tests run."""

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code
from aigi_analyzers.summaries.paths import UnitPaths


def paths_of(unit: m.Function, code: Code) -> UnitPaths:
    return UnitPaths()
