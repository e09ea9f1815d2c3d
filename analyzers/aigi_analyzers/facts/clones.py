"""Runs of statements that are long enough for a second copy to be a fault."""

from collections.abc import Iterator

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code
from aigi_analyzers.facts.shapes import combined
from aigi_analyzers.results import Passage

_LEAST_NODES = 45
_LEAST_STATEMENTS = 5
_MOST_SIBLINGS = 30


def passages_in(unit: m.Function, code: Code) -> Iterator[Passage]:
    """From each statement, the shortest run that is long enough."""
    if unit.size < _LEAST_NODES:
        return
    for block in code.module.blocks(unit):
        if not block or block[-1].order + block[-1].size - block[0].order < _LEAST_NODES:
            continue
        counts = [_statements_in(statement, code) for statement in block]
        for start, first in enumerate(block):
            shape, shapes, nodes, statements = 0, set(), 0, 0
            for index in range(start, min(len(block), start + _MOST_SIBLINGS)):
                last = block[index]
                if isinstance(last, (m.Function, m.Class, m.Import)):
                    break
                shape = combined(shape, code.shapes[last.order])
                shapes.add(code.shapes[last.order])
                nodes, statements = nodes + last.size, statements + counts[index]
                if nodes >= _LEAST_NODES and statements >= _LEAST_STATEMENTS:
                    # One line over and over is a table, not logic.
                    if len(shapes) * 2 > index - start:
                        yield Passage(shape, first.line, last.end_line, first.order, nodes)
                    break


def _statements_in(statement: m.Node, code: Code) -> int:
    if isinstance(statement, (m.Function, m.Class)):
        return 1
    return code.flow.statements_within(statement)
