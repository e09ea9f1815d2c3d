"""How data passes through a unit: one forward walk of the source, in the order that it runs."""

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code
from aigi_analyzers.facts.taint.expressions import EVALUATORS
from aigi_analyzers.facts.taint.panics import NOTING_PANICS
from aigi_analyzers.facts.taint.statements import run_block
from aigi_analyzers.facts.taint.units import run_unit
from aigi_analyzers.facts.taint.walk import Walk
from aigi_analyzers.summaries.flow import UnitFlow


def flow_of(unit: m.Function, code: Code) -> UnitFlow:
    return code.fact(_flows)[unit]


def _flows(code: Code) -> dict[m.Function, UnitFlow]:
    walk = Walk(code, NOTING_PANICS if code.module.forced else EVALUATORS, run_block, run_unit)
    # The top level reaches nearly all the others. What is left is in code that never runs.
    for unit in code.module.units:
        if unit not in walk.flows:
            run_unit(walk, unit, None)
    return walk.flows
