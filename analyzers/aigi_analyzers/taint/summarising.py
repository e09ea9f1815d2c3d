"""How data passes through a unit: one forward walk of the source, in the order that it runs."""

from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import Code
from aigi_analyzers.taint.expressions import EVALUATORS
from aigi_analyzers.taint.panics import NOTING_PANICS
from aigi_analyzers.taint.statements import run_block
from aigi_analyzers.taint.summary import UnitFlow
from aigi_analyzers.taint.units import run_unit
from aigi_analyzers.taint.walk import Walk


def flow_of(unit: m.Function, code: Code) -> UnitFlow:
    return code.fact(_flows)[unit]


def _flows(code: Code) -> dict[m.Function, UnitFlow]:
    walk = Walk(code, NOTING_PANICS if code.module.forced else EVALUATORS, run_block, run_unit)
    # The top level reaches nearly all the others. What is left is in code that never runs.
    for unit in code.module.units:
        if unit not in walk.flows:
            run_unit(walk, unit, None)
    return walk.flows
