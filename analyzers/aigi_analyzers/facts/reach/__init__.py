"""Reduce a unit to the sketch that tests are followed through."""

from collections.abc import Iterator

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code
from aigi_analyzers.facts.reach import expressions, statements
from aigi_analyzers.facts.reach.sketcher import Sketcher
from aigi_analyzers.summaries.paths import UnitPaths

_COMPOUND = m.If | m.Loop | m.Switch | m.Try | m.Scoped | m.Class | m.Function
_TABLE = expressions.TABLE | statements.TABLE


def paths_of(unit: m.Function, code: Code) -> UnitPaths:
    sketch = Sketcher(unit, code, _TABLE)
    parameters = expressions.slots(sketch, unit.parameters)
    body = sketch.block(statements.in_running_order(unit.body, code))
    return UnitPaths(
        unit.order,
        parameters,
        (*statements.stored_parameters(unit, code), *body),
        tuple(sketch.ways),
        tuple(_continuations(unit, code)),
        sketch.height,
        sketch.yields,
        unit.modifiers,
    )


def _continuations(unit: m.Function, code: Code) -> Iterator[tuple[int, int]]:
    for node in code.module.own(unit):
        if node.end_line == node.line:
            continue
        if isinstance(node, m.Branch):
            last = node.test.end_line
        elif not code.flow.is_statement(node) or isinstance(node, m.Opaque):
            continue
        elif isinstance(node, _COMPOUND):
            heads = (e for e in node.children if not code.flow.is_statement(e))
            last = max(
                (e.end_line for e in heads if not isinstance(e, m.Branch | m.Case | m.Handler)),
                default=0,
            )
        else:
            # The lines of a function inside it are that function's own.
            inner = (e.line for e in code.module.subtree(node) if isinstance(e, m.Function))
            last = next(inner, node.end_line)
        if last > node.line:
            yield node.line, last
