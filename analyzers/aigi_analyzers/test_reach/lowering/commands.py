"""Sketches that differ where a function is a command, whose result is its status."""

from aigi_analyzers.ir import model as m
from aigi_analyzers.regexes import regex
from aigi_analyzers.test_reach.lowering import expressions, statements
from aigi_analyzers.test_reach.lowering.sketcher import UNKNOWN, Sketcher, Table, text_of_line
from aigi_analyzers.test_reach.summary import Sketch

_STATUS = regex(r"\breturn\b *([^\s;}]*)")


def _return(sketch: Sketcher, node: m.Return) -> Sketch:
    """The tree leaves out a fixed status."""
    if node.value:
        return statements.TABLE[m.Return](sketch, node)
    written = set(_STATUS.findall(text_of_line(node, sketch.code)))
    status = written.pop() if len(written) == 1 else "?"
    is_fixed = status.isdecimal() or not status
    return ("return", ("value", not status.strip("0")) if is_fixed else UNKNOWN)


def _opaque(sketch: Sketcher, node: m.Opaque) -> Sketch:
    if node.kind != "status" or len(node.parts) != 1:
        return expressions.TABLE[m.Opaque](sketch, node)
    is_last = node.unit.parent is not None and node is node.unit.body[-1]
    return ("return", sketch.of(node.parts[0])) if is_last else sketch.of(node.parts[0])


def _assign(sketch: Sketcher, node: m.Assign) -> Sketch:
    value = sketch.of(node.value) if node.value else ("value", "")
    return ("assign", sketch.all(node.targets), value, node.operator)


TABLE: Table = {m.Return: _return, m.Opaque: _opaque, m.Assign: _assign}
