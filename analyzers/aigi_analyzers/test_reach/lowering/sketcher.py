"""Send each node to the function that sketches its kind."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import Code
from aigi_analyzers.test_reach.summary import Block, Sketch, Way, WayKind

Table = dict[type[m.Node], Callable[["Sketcher", Any], Sketch]]
UNKNOWN: Sketch = ("opaque", ())
NOTHING: Sketch = ("value", None)
# Deeper code is left out, so that following or packing a sketch cannot overflow the stack.
_DEEPEST = 40


class Sketcher:
    def __init__(self, unit: m.Function, code: Code, table: Table) -> None:
        self.unit, self.code, self._table = unit, code, table
        self.semantics = code.knowledge.testing.semantics
        self.ways: list[Way] = []
        self.outer_names = code.names.outer.get(unit, ())
        self.yields = False
        self.height = self._depth = 0

    def of(self, node: m.Node | None) -> Sketch:
        if node is None:
            return NOTHING
        depth = self._depth
        if depth >= self.height:
            if depth >= _DEEPEST:
                return UNKNOWN
            self.height = depth + 1
        self._depth = depth + 1
        make = self._table.get(type(node))
        sketch = make(self, node) if make else ("opaque", self.all(node.children))
        self._depth = depth
        return sketch

    def all(self, nodes: Sequence[m.Node]) -> tuple[Sketch, ...]:
        return tuple(map(self.of, nodes)) if nodes else ()

    def block(self, statements: Iterable[m.Node] | None) -> Block:
        return tuple([(each.line, self.of(each)) for each in statements or ()])

    def way(self, kind: WayKind, node: m.Node, body: list[m.Node] | None = None) -> int:
        first = body[0].line if body else 0
        self.ways.append(Way(kind, node.line, first if first != node.line else 0))
        return len(self.ways) - 1
