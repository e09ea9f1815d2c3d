"""Control flow: where statements sit, which never run, and what holds when one does."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import takewhile

from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import Module

Condition = tuple[m.Node, bool]
"""A test, and whether it came out true."""
# Or a block of thousands of guards would take quadratic time.
_MOST_GATES = 100
_CONDITIONAL = frozenset({m.Branch, m.If, m.Conditional, m.Logical, m.Loop})
_EXITS = frozenset({m.Return, m.Throw, m.Jump})


class Flow:
    def __init__(self, module: Module) -> None:
        self._module = module
        self._places: dict[m.Node, tuple[list[m.Node], int]] = {}
        self._gates: dict[int, list[tuple[int, Condition]]] = {}
        self.dead: set[m.Node] = set()
        """Statements that can never run, and all that is inside them."""
        self.first_dead: list[m.Node] = []
        for unit in module.units:
            for block in module.blocks(unit):
                for index, node in enumerate(block):
                    self._places[node] = block, index
                self._bury(_dead_statements(block))
        self._orders = sorted(node.order for node in self._places)

    def statements(self, unit: m.Function) -> list[m.Node]:
        return list(filter(self._places.__contains__, self._module.own(unit)))

    def statements_within(self, node: m.Node) -> int:
        return bisect_left(self._orders, node.order + node.size) - bisect_left(
            self._orders, node.order
        )

    def is_statement(self, node: m.Node) -> bool:
        return node in self._places

    def statement_of(self, node: m.Node) -> m.Node:
        while node not in self._places and node.parent is not None:
            node = node.parent
        return node

    def following(self, statement: m.Node) -> list[m.Node]:
        block, index = self._places.get(statement, ([], 0))
        return block[index + 1 :]

    def always_precedes(self, earlier: m.Node, later: m.Node) -> bool:
        """Whether `earlier`, which stands before `later`, has run whenever `later` does."""
        statement = self.statement_of(earlier)
        if statement.contains(later) or statement not in self._places:
            return True
        block, _ = self._places[statement]
        return later.order < block[-1].order + block[-1].size

    def conditions(self, node: m.Node) -> Iterator[Condition]:
        """The simple tests whose outcome is known where `node` runs."""
        while (parent := node.parent) is not None:
            entered = _entered_by(parent, node) if type(parent) in _CONDITIONAL else ()
            passed = self._passed_before(node) if node in self._places else ()
            for test, outcome in (*entered, *passed):
                yield from _split(test, outcome)
            node = parent

    def _passed_before(self, statement: m.Node) -> Iterator[Condition]:
        block, _ = self._places[statement]
        if id(block) not in self._gates:
            self._gates[id(block)] = [(n.order, each) for n in block for each in _let_through(n)]
        gates = self._gates[id(block)]
        end = bisect_left(gates, statement.order, key=lambda gate: gate[0])
        return (condition for _, condition in gates[max(0, end - _MOST_GATES) : end])

    def _bury(self, runs: Iterator[list[m.Node]]) -> None:
        for statements in runs:
            run = [each for each in statements if not _is_marker(each)]
            if run and run[0] not in self.dead:
                self.first_dead.append(run[0])
                for statement in run:
                    self.dead.update(self._module.subtree(statement))


def _let_through(statement: m.Node) -> Iterator[Condition]:
    """What is known once control has got past a statement."""
    if isinstance(statement, m.Assert):
        yield statement.test, True
    elif isinstance(statement, m.If):
        yield from ((b.test, False) for b in statement.branches if leaves(b.body))


def leaves(block: list[m.Node] | None) -> bool:
    """Whether control never runs off the end of a block."""
    return any(map(_leaves, block or ()))


def _leaves(statement: m.Node) -> bool:
    if type(statement) is m.If:
        return leaves(statement.otherwise) and all(leaves(b.body) for b in statement.branches)
    return type(statement) in _EXITS


def _dead_statements(block: list[m.Node]) -> Iterator[list[m.Node]]:
    skipped_to = 0
    for index, statement in enumerate(block, 1):
        if type(statement) is m.If:
            yield from (each.body for each in statement.branches if _is_false(each.test))
        if skipped_to < index < len(block) and _leaves(statement):
            run = list(takewhile(lambda each: not is_label(each), block[index:]))
            skipped_to = index + len(run)
            yield run


def _is_false(test: m.Node) -> bool:
    return type(test) is m.Literal and not test.value


def is_label(statement: m.Node) -> bool:
    """A `goto` may come here, whatever stands before."""
    return isinstance(statement, m.Label)


def _is_marker(statement: m.Node) -> bool:
    """Hoisted functions, and the `yield` that only makes a generator, work where they stand."""
    match statement:
        case m.Function() | m.Yield() | m.Label() | m.Jump() | m.Placeholder() | m.Import():
            return True
    return isinstance(statement, m.Opaque)


def _entered_by(parent: m.Node, child: m.Node) -> Iterator[Condition]:
    match parent:
        case m.Branch(test) if child is not test:
            yield test, True
        case m.If(branches):
            yield from ((b.test, False) for b in branches if b.order < child.order)
        case m.Conditional(test, then) if child is not test:
            yield test, child is then
        case m.Logical("and" | "or" as operator, operands):
            yield from ((o, operator == "and") for o in operands if o.order < child.order)
        case m.Loop():
            tests = [parent.test, *parent.filters] if parent.form != "do" else []
            yield from ((test, True) for test in tests if test and test.order < child.order)


def _split(test: m.Node, outcome: bool) -> Iterator[Condition]:
    match test:
        case m.Operator("not", [inner]):
            yield from _split(inner, not outcome)
        case m.Logical(operator, operands) if operator == ("and" if outcome else "or"):
            for operand in operands:
                yield from _split(operand, outcome)
        case _:
            yield test, outcome
