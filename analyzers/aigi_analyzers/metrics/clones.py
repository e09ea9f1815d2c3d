"""Runs of statements that are long enough for a second copy to be a fault."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import reduce
from itertools import accumulate, groupby

from aigi_analyzers.ir import model as m
from aigi_analyzers.results import Passage
from aigi_analyzers.semantic.code import Code
from aigi_analyzers.semantic.shapes import combined

_LEAST_NODES = 45
_LEAST_STATEMENTS = 5
_MOST_SIBLINGS = 30
_DECLARATIONS = frozenset({m.Function, m.Class, m.Import})
_LOGIC = (m.If, m.Loop, m.Switch, m.Try)


def passages_in(unit: m.Function, code: Code) -> tuple[Passage, ...]:
    """From each statement, the shortest run that is long enough."""
    if unit.size < _LEAST_NODES or code.flow.statements_within(unit) < _LEAST_STATEMENTS:
        return ()
    found: list[Passage] = []
    for block in code.module.blocks(unit):
        if not block or block[-1].order + block[-1].size - block[0].order < _LEAST_NODES:
            continue
        for declares, stretch in groupby(block, lambda each: type(each) in _DECLARATIONS):
            if not declares:
                found += _runs_in(list(stretch), code)
    return tuple(found)


def _runs_in(stretch: list[m.Node], code: Code) -> Iterator[Passage]:
    nodes = [0, *accumulate([each.size for each in stretch])]
    statements = [0, *accumulate(map(code.flow.statements_within, stretch))]
    for start in range(len(stretch)):
        end = max(
            bisect_left(nodes, nodes[start] + _LEAST_NODES),
            bisect_left(statements, statements[start] + _LEAST_STATEMENTS),
        )
        if end > len(stretch):
            return
        is_short = end - start <= _MOST_SIBLINGS
        if is_short and (found := _passage(stretch[start:end], nodes[end] - nodes[start], code)):
            yield found


def _passage(run: list[m.Node], nodes: int, code: Code) -> Passage | None:
    shapes = [code.shapes[each.order] for each in run]
    # One line over and over is a table, not logic.
    if len(set(shapes)) * 2 < len(run):
        return None
    start = run[0].order
    kinds = set(map(type, code.module.nodes[start : start + nodes]))
    has_logic = not kinds.isdisjoint(_LOGIC)
    # Fields and constants cannot be shared as a function.
    if not has_logic and m.Call not in kinds:
        return None
    shape = reduce(combined, shapes, 0)
    return Passage(shape, run[0].line, run[-1].end_line, start, nodes, has_logic)
