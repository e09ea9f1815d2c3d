"""Control flow: whether a block falls through, what dominates a node, and what holds there."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from aigi_analyzers.ir import model as m
from aigi_analyzers.regexes import regex

if TYPE_CHECKING:
    from aigi_analyzers.semantic.code import Code

Condition = tuple[m.Node, bool]
"""A test, and whether it came out true."""
Block = Sequence[m.Node]


class Leaving(IntEnum):
    """How well it is known that control never comes out at the end of a statement."""

    NO = 0
    PRESUMED = 1
    """Enough to trust a guard, but not to call what follows dead: an override might return."""
    PROVEN = 2
    """A compiler may not see it, so a `return` after it is no fault."""
    WRITTEN = 3
    """By a `return`, a `throw` or a jump in each branch."""


# Or a block of thousands of guards would take quadratic time.
_MOST_GATES = 100
_LONGEST_CALL_CHAIN = 12
_CONDITIONAL = frozenset({m.Branch, m.If, m.Conditional, m.Logical, m.Loop})
_UNSEEN = ("ERROR", "macro")
_LEFT_TO_OTHERS = regex(r"(?i)not.{0,5}(implement|support)|unimplemented|unsupported|todo|subclass")


class ControlFlow:
    """Names are resolved by dominance, and exits by name, so exits are worked out on first use."""

    def __init__(self, code: Code) -> None:
        self._code, self._module = code, code.module
        self._places: dict[m.Node, tuple[list[m.Node], int]] = {}
        self._gates: dict[int, list[tuple[int, Condition]]] = {}
        for unit in self._module.units:
            for block in self._module.blocks(unit):
                for index, node in enumerate(block):
                    self._places[node] = block, index
        self._orders = sorted([node.order for node in self._places])

    def statements(self, unit: m.Function) -> list[m.Node]:
        return list(filter(self._places.__contains__, self._module.own(unit)))

    def statements_within(self, node: m.Node) -> int:
        end = bisect_left(self._orders, node.order + node.size)
        return end - bisect_left(self._orders, node.order)

    def is_statement(self, node: m.Node) -> bool:
        return node in self._places

    def statement_of(self, node: m.Node) -> m.Node:
        while node not in self._places and node.parent is not None:
            node = node.parent
        return node

    def following(self, statement: m.Node) -> list[m.Node]:
        block, index = self._places.get(statement, ([], 0))
        return block[index + 1 :]

    def dominates(self, earlier: m.Node, later: m.Node) -> bool:
        """Whether `earlier`, which stands before `later`, has run whenever `later` does."""
        statement = self.statement_of(earlier)
        if statement.contains(later) or statement not in self._places:
            return True
        block, _ = self._places[statement]
        return later.order < block[-1].order + block[-1].size

    def falls_through(self, statement: m.Node) -> bool:
        return statement not in self._exits.known

    def leaves(self, block: Block | None) -> bool:
        """Whether control does not run off the end of a block, as far as its author knows."""
        return self._exits.of_block(block) >= Leaving.PRESUMED

    def surely_leaves(self, block: Block | None) -> bool:
        return self._exits.of_block(block) >= Leaving.PROVEN

    def is_exit(self, node: m.Node) -> bool:
        """A `return`, a `throw`, or a call that does not come back."""
        return isinstance(node, (m.Return, m.Throw)) or node in self._exits.calls

    def is_labelled(self, statement: m.Node) -> bool:
        """A `goto` may come to it, or into it, whatever stands before."""
        return statement in self._exits.labelled

    def holders_of(self, jump: m.Jump) -> list[m.Node]:
        """The loop or switch that a jump belongs to. One with a label may leave anything."""
        if jump.label:
            return list(jump.ancestors())
        stops = jump.kind == "break" and self._code.knowledge.behaviour.break_leaves_switch
        takers = (m.Loop, m.Switch) if stops else m.Loop
        around = (each for each in jump.ancestors() if isinstance(each, takers))
        # A loop's `else` runs after the loop, so a jump there belongs to the next one out.
        return list(islice((each for each in around if not _is_in_else(jump, each)), 1))

    def jumps_from(self, holder: m.Node) -> list[m.Jump]:
        return self._exits.jumps.get(holder, [])

    def results(self, unit: m.Function) -> list[m.Node]:
        """The values that a function returns."""
        return self._results.get(unit, [])

    def is_generator(self, unit: m.Function) -> bool:
        return unit in self._generators

    def conditions(self, node: m.Node) -> Iterator[Condition]:
        """The simple tests whose outcome is known where `node` runs."""
        while (parent := node.parent) is not None:
            entered = _entered_by(parent, node) if type(parent) in _CONDITIONAL else ()
            passed = self._passed_before(node) if node in self._places else ()
            for test, outcome in (*entered, *passed):
                yield from _split(test, outcome)
            node = parent

    def tests_before(self, node: m.Node) -> Iterator[m.Node]:
        """The tests of `conditions`, whatever their outcome."""
        return (test for test, _ in self.conditions(node))

    @cached_property
    def dead(self) -> set[m.Node]:
        """Statements that can never run, and all that is inside them."""
        return self._code.nodes_within(each for run in self.dead_runs for each in run)

    @cached_property
    def dead_runs(self) -> list[list[m.Node]]:
        """Each outermost stretch of statements that can never run."""
        blocks = (block for unit in self._module.units for block in self._module.blocks(unit))
        runs = [run for block in blocks for run in self._dead_in(block) if run]
        outermost: list[list[m.Node]] = []
        buried: set[m.Node] = set()
        for run in runs:
            if run[0] not in buried:
                outermost.append(run)
                buried.update(self._module.subtrees(run))
        return outermost

    def bypassed(self) -> Iterator[tuple[m.Node, m.Node]]:
        """Each statement that follows one which leaves, as far as its author knows, with that."""
        for way_out in self._exits.known:
            block, index = self._places.get(way_out, ([], 0))
            for later in range(index + 1, len(block)):
                if self.is_labelled(statement := block[later]):
                    break
                yield from ((way_out, each) for each in _working([statement]))
                if statement in self._exits.known:
                    break

    def _dead_in(self, block: list[m.Node]) -> Iterator[list[m.Node]]:
        exits, start = self._exits, 0
        for index, statement in enumerate(block, 1):
            for branch in statement.branches if type(statement) is m.If else ():
                if _is_false(branch.test):
                    yield _working(branch.body)
            if start < index and (how := exits.known.get(statement, 0)) >= Leaving.PROVEN:
                start = index
                while start < len(block) and block[start] not in exits.labelled:
                    start += 1
                run = _working(block[index:start])
                # To leave again is a precaution, or the compiler's demand.
                if how == Leaving.WRITTEN or not all(each in exits.known for each in run):
                    yield run

    def _passed_before(self, statement: m.Node) -> list[Condition]:
        block, _ = self._places[statement]
        if id(block) not in self._gates:
            gating = [each for each in block if type(each) in (m.Assert, m.If, m.Scoped)]
            self._gates[id(block)] = [(n.order, gate) for n in gating for gate in self._past(n)]
        if not (gates := self._gates[id(block)]):
            return []
        end = bisect_left(gates, statement.order, key=lambda gate: gate[0])
        return [condition for _, condition in gates[max(0, end - _MOST_GATES) : end]]

    def _past(self, statement: m.Node) -> Iterator[Condition]:
        """What is known once control has got past a statement."""
        match statement:
            case m.Assert(test):
                yield test, True
            case m.If(branches, otherwise):
                yield from ((b.test, False) for b in branches if self.leaves(b.body))
                if len(branches) == 1 and self.leaves(otherwise):
                    yield branches[0].test, True
            case m.Scoped(_, body) if self._exits.through(statement):
                yield from (gate for each in body for gate in self._past(each))

    @cached_property
    def _exits(self) -> _Exits:
        return _Exits(self._code)

    @cached_property
    def _results(self) -> dict[m.Function, list[m.Node]]:
        found: dict[m.Function, list[m.Node]] = {}
        for each in self._module.every(m.Return):
            if each.value:
                found.setdefault(each.unit, []).append(each.value)
        return found

    @cached_property
    def _generators(self) -> set[m.Function]:
        return {each.unit for each in self._module.every(m.Yield)}


class _Exits:
    """The statements that do not fall through, and the functions that never return."""

    def __init__(self, code: Code) -> None:
        self._code, self._behaviour = code, code.knowledge.behaviour
        module, behaviour = code.module, self._behaviour
        self.jumps: dict[m.Node, list[m.Jump]] = {}
        for jump in module.every(m.Jump):
            for holder in code.flow.holders_of(jump):
                self.jumps.setdefault(holder, []).append(jump)
        self.labelled = _with_ancestors(module.every(m.Label))
        self._obscure = _with_ancestors(e for e in module.every(m.Opaque) if e.kind in _UNSEEN)
        self.calls: dict[m.Node, Leaving] = {
            **dict.fromkeys(code.calls_to(code.knowledge.security.checks.aborts), Leaving.PRESUMED),
            **dict.fromkeys(code.calls_to(behaviour.likely_exits), Leaving.PRESUMED),
            **dict.fromkeys(self._calls_by_prototype(), Leaving.PRESUMED),
            **dict.fromkeys(code.calls_to(behaviour.exits), Leaving.PROVEN),
        }
        self.known: dict[m.Node, Leaving] = {}
        self._solve()

    def of_block(self, block: Block | None) -> Leaving:
        found = Leaving.NO
        for statement in reversed(block or ()):
            if statement in self.known:
                found = max(found, self.known[statement])
            if statement in self.labelled:
                break
        return found

    def through(self, scope: m.Scoped) -> Leaving:
        """How well it is known that what leaves the body of a scope leaves the scope."""
        behaviour, qualified = self._behaviour, self._code.names.qualified
        opened = [getattr(each, "value", None) or each for each in scope.resources]
        names = [qualified(each).removesuffix("()") for each in opened]
        swallows = (n in behaviour.error_suppressors or n in behaviour.expects_error for n in names)
        if behaviour.scopes_are_processes or scope in self.jumps or any(swallows):
            return Leaving.NO
        # With no resource, it may be a macro's block, or one for another platform.
        plain = behaviour.plain_scopes
        is_plain = names and (plain is None or all(each in plain for each in names))
        return Leaving.PROVEN if is_plain else Leaving.PRESUMED

    def _calls_by_prototype(self) -> list[m.Call]:
        """With no definition in sight, only the name ties a call to its declaration."""
        code, names = self._code, self._code.module.never_returning
        calls = code.module.every(m.Call) if names else ()
        return [each for each in calls if code.called(each) in names and not code.target(each)]

    def _solve(self) -> None:
        """The least fixed point: each round looks again at the callers of what the last found."""
        code, module = self._code, self._code.module
        defers = (each for each in module.every(m.Operator) if each.operator == "defer")
        # What is deferred may recover from a panic.
        resuming = (*module.every(m.Return), *module.every(m.Yield), *defers)
        returning = {*(each.unit for each in resuming), *module.early_exits}
        pending = module.units
        for _ in range(_LONGEST_CALL_CHAIN):
            callers: dict[m.Function, None] = {}
            for unit in pending:
                for node in reversed(module.own(unit)):
                    if type(node) is m.Call and node in self.calls:
                        self.known[node] = self.calls[node]
                    elif type(node) in _MAY_LEAVE and (how := self._of_statement(node)):
                        self.known[node] = how
                if unit not in returning and (how := self._of_function(unit)):
                    for call in code.callers.get(unit, ()):
                        is_run = not unit.is_async or type(call.parent) is m.Await
                        if is_run and how > self.calls.get(call, Leaving.NO):
                            self.calls[call], callers[call.unit] = how, None
            if not (pending := list(callers)):
                break

    def _of_function(self, unit: m.Function) -> Leaving:
        marks = [each.uncalled for each in (*unit.decorators, unit.hint) if each]
        said = {*unit.modifiers, *(getattr(each, "name", "") for each in marks)}
        if said.isdisjoint(self._behaviour.never_returns):
            how = self.of_block(unit.body)
            # A decorator may catch the error, and a stub stands for code that will return.
            if not how or unit.decorators or self._is_stub(unit):
                return Leaving.NO
            if unit.results or unit.promises_result or unit in self._obscure:
                return Leaving.PRESUMED
        else:
            how = Leaving.PROVEN
        is_final = unit.kind != "method" or not {"private", "static"}.isdisjoint(unit.modifiers)
        # The tree does not show which commands run in the background.
        is_sure = is_final and not self._behaviour.scopes_are_processes
        return min(how, Leaving.PROVEN if is_sure else Leaving.PRESUMED)

    def _is_stub(self, unit: m.Function) -> bool:
        last = unit.body[-1]
        parts = self._code.module.subtree(last) if isinstance(last, (m.Throw, m.Assert)) else []
        words = (getattr(each, "name", None) or getattr(each, "value", None) for each in parts)
        return any(isinstance(each, str) and _LEFT_TO_OTHERS.search(each) for each in words)

    def _of_statement(self, statement: m.Node) -> Leaving:
        match statement:
            case m.Return() | m.Throw() | m.Jump():
                return Leaving.WRITTEN
            case m.If(branches, otherwise):
                return min(map(self.of_block, (otherwise, *(each.body for each in branches))))
            case m.Await(value):
                return self.calls.get(value, Leaving.NO)
            case m.Assert(test) if _is_false(test):
                return Leaving.PRESUMED if self._behaviour.asserts_are_optional else Leaving.PROVEN
            case m.Scoped(_, body) if how := self.of_block(body):
                return min(how, self.through(statement))
            case m.Try(body, handlers, otherwise, final):
                tried = max(self.of_block(body), self.of_block(otherwise))
                caught = min([tried, *(self.of_block(each.body) for each in handlers)])
                return min(max(caught, self.of_block(final)), Leaving.PROVEN)
            case m.Loop() | m.Switch():
                if all(each.kind != "break" for each in self.jumps.get(statement, ())):
                    # A macro may hide a `break`.
                    most = Leaving.PRESUMED if statement in self._obscure else Leaving.PROVEN
                    return min(self._if_unbroken(statement), most)
        return Leaving.NO

    def _if_unbroken(self, holder: m.Loop | m.Switch) -> Leaving:
        if isinstance(holder, m.Switch):
            if not any(each.is_default for each in holder.cases):
                return Leaving.NO
            ends = holder.cases if self._behaviour.cases_stand_alone else holder.cases[-1:]
            return min(self.of_block(each.body) for each in ends)
        if is_unconditional(holder):
            return Leaving.PROVEN
        is_run_once = holder.form == "do" and holder not in self.jumps
        return self.of_block(holder.body if is_run_once else holder.otherwise)


_MAY_LEAVE = frozenset(
    {m.Await, m.Return, m.Throw, m.Jump, m.Assert, m.If, m.Scoped, m.Try, m.Loop, m.Switch}
)


def is_unconditional(loop: m.Loop) -> bool:
    if isinstance(loop.test, m.Literal):
        return bool(loop.test.value)
    return loop.form == "counted" and loop.test is None


def _is_in_else(node: m.Node, holder: m.Node) -> bool:
    otherwise = holder.otherwise if isinstance(holder, m.Loop) else None
    return any(each.contains(node) for each in otherwise or ())


def _is_false(test: m.Node) -> bool:
    return type(test) is m.Literal and not test.value


def _with_ancestors(nodes: Iterable[m.Node]) -> set[m.Node]:
    """The nodes, and all that holds them up to their function."""
    found: set[m.Node] = set()
    for node in nodes:
        unit = node.unit
        while node not in found:
            found.add(node)
            node = node.parent if node.parent and node is not unit else node
    return found


def _working(statements: Block) -> list[m.Node]:
    """Hoisted functions, and the `yield` that only makes a generator, work where they stand."""
    markers = (m.Function, m.Yield, m.Label, m.Jump, m.Placeholder, m.Import, m.Opaque)
    return [each for each in statements if not isinstance(each, markers)]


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
