"""Sketches that differ where a function is a command, whose result is its status."""

from aigi_analyzers.ir import model as m
from aigi_analyzers.test_reach.lowering import expressions, statements
from aigi_analyzers.test_reach.lowering.sketcher import UNKNOWN, Sketcher, Table
from aigi_analyzers.test_reach.summary import Sketch


def _return(sketch: Sketcher, node: m.Return) -> Sketch:
    if node.value:
        return statements.TABLE[m.Return](sketch, node)
    return ("return", UNKNOWN if node.status is None else ("value", node.status == 0))


def _opaque(sketch: Sketcher, node: m.Opaque) -> Sketch:
    if node.kind != "status" or len(node.parts) != 1:
        return expressions.TABLE[m.Opaque](sketch, node)
    is_last = node.unit.parent is not None and node is node.unit.body[-1]
    return ("return", sketch.of(node.parts[0])) if is_last else sketch.of(node.parts[0])


def _assign(sketch: Sketcher, node: m.Assign) -> Sketch:
    value = sketch.of(node.value) if node.value else ("value", "")
    return ("assign", sketch.all(node.targets), value, node.operator)


TABLE: Table = {m.Return: _return, m.Opaque: _opaque, m.Assign: _assign}
