"""How many calls a recursion makes in all, and how deep it goes."""

from collections.abc import Sequence
from math import log2

from msgspec import Struct

from aigi_analyzers.big_o.amortisation import keeps_table
from aigi_analyzers.big_o.contests.idioms import compresses_path, is_range_query, swaps
from aigi_analyzers.big_o.descent import Descent, descent_of
from aigi_analyzers.big_o.induction import repeaters
from aigi_analyzers.big_o.inference import Inference
from aigi_analyzers.big_o.library import host_of, is_inline
from aigi_analyzers.big_o.memos import Memo, memos_of_recursion, states_of
from aigi_analyzers.big_o.summary import (
    CONSTANT,
    EXPONENTIAL,
    FACTORIAL,
    LINEAR,
    LOG,
    UNKNOWN,
    Growth,
)
from aigi_analyzers.big_o.variables import Variable, is_declared_in, parameter_of
from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import written

WALK = "walk that visits each node"
_MANY = 1000
"""As many as the input is long."""
_SEVERAL = 4


class Recursion(Struct, frozen=True):
    calls: Growth
    depth: Growth
    text: str
    halves: int = 0
    memo: Memo | None = None
    is_cached: bool = False


UNSOLVED = Recursion(UNKNOWN, UNKNOWN, "nothing shows how deep the recursion goes")


_ON_ONE_HALF = Recursion(LOG, LOG, "recursion on one half", halves=1)


def recursive_calls(unit: m.Function, known: Inference) -> list[m.Call]:
    """The calls by which a function comes back to itself."""
    callers, members = known.callees.callers, known.callees.cycles.get(unit, [])
    calls = [call for each in members[:50] for call in callers[each] if host_of(call) is unit]
    return sorted(calls, key=lambda each: each.order)[:50]


def recursion_of(unit: m.Function, known: Inference) -> Recursion:
    return known.ask(_recursion, unit, Recursion(LINEAR, LINEAR, "recursion"))


def _recursion(unit: m.Function, known: Inference) -> Recursion:
    """Functions that call each other are one recursion, as costly as its costliest member."""
    members = known.callees.cycles[unit]
    if unit is not members[0]:
        return recursion_of(members[0], known)
    solved = [_solved(each, known) for each in members[:50]]
    # A memo, a cache or a walk in any member bounds them all.
    bounded = [each for each in solved if each.memo or each.is_cached or each.text == WALK]
    found = bounded or [each for each in solved if each is not UNSOLVED]
    return max(found, key=lambda each: each.calls, default=UNSOLVED)


def _solved(unit: m.Function, known: Inference) -> Recursion:
    calls = recursive_calls(unit, known)
    descents = {descent_of(each, known) for each in calls}
    branches = _Paths(calls, known).in_block(unit.body)
    if compresses_path(calls, known):
        return Recursion(CONSTANT, LOG, "")
    memos, is_halving = memos_of_recursion(unit, calls, known), descents <= {"half"}
    if _is_cached(unit, known):
        keys = [each.target for each in unit.parameters]
        states = LOG if is_halving else states_of(keys, unit, calls, known)
        text = "cached recursion, once for each state"
        return Recursion(states, min(states, LINEAR), text, is_cached=True)
    if is_halving and branches <= 1:
        return _ON_ONE_HALF
    if found := _by_memo(unit, memos, known, is_halving=is_halving):
        return found
    if branches > 1 and _consumes_input(unit, known):
        return Recursion(LINEAR, LINEAR, "recursion that consumes an item at each call")
    found = _on_halves(unit, descents, branches, known)
    return found or _by_descent(calls, descents, branches, known, backtracks=bool(memos))


def _by_memo(
    unit: m.Function, memos: list[Memo], known: Inference, *, is_halving: bool
) -> Recursion | None:
    calls, lasting = recursive_calls(unit, known), [each for each in memos if not each.is_undone]
    memo = max(lasting, key=lambda each: states_of(each.keys, unit, calls, known), default=None)
    if memo is None or (is_halving and any(isinstance(each, m.Name) for each in memo.keys[1:])):
        return None
    states = LOG if is_halving else max(LINEAR, states_of(memo.keys, unit, calls, known))
    text = f"recursion, once for each entry of `{written(memo.table)}`"
    return Recursion(states, states if memo.is_flag else min(states, LINEAR), text, memo=memo)


def _on_halves(
    unit: m.Function, descents: set[Descent], branches: int, known: Inference
) -> Recursion | None:
    if "half" not in descents or len(descents) > 2:
        return None
    if branches <= 1:
        return None if descents & {"share", "rest"} else _ON_ONE_HALF
    if not descents <= {"half", "child"}:
        return None
    if is_range_query(unit, recursive_calls(unit, known), known):
        return Recursion(LOG, LOG, "descent along the two ends of a range")
    power = log2(min(branches, 8))
    return Recursion(Growth(power=power), LOG, "recursion on halves", halves=branches)


def _by_descent(
    calls: list[m.Call], descents: set[Descent], branches: int, known: Inference, backtracks: bool
) -> Recursion:
    if "child" in descents and not backtracks:
        return Recursion(LINEAR, LINEAR, WALK)
    if descents in ({"share"}, {"share", "half"}):
        return Recursion(LINEAR, LINEAR, "recursion on shares")
    # A call from a timer or a subscription comes back when events say, not the input.
    is_deferred = any(is_inline(e.unit) and e.unit.parent not in known.callees.uses for e in calls)
    if is_deferred or (descents <= {"none"} and not backtracks):
        return UNSOLVED
    if branches <= 1:
        return Recursion(LINEAR, LINEAR, "recursion, one step at a time")
    if branches >= _MANY and (backtracks or "rest" in descents or swaps(host_of(calls[0]), known)):
        return Recursion(FACTORIAL, LINEAR, "recursion that tries each remaining item in turn")
    return Recursion(EXPONENTIAL, LINEAR, "recursion that branches at each step")


def _is_cached(unit: m.Function, known: Inference) -> bool:
    wrapper = [unit.parent.callee] if isinstance(unit.parent, m.Call) else []
    names = map(known.code.names.qualified, (*unit.decorators, *wrapper))
    return any(each.strip("<>") in known.code.knowledge.costs.memoisers for each in names)


def _consumes_input(unit: m.Function, known: Inference) -> bool:
    """Each call drains a collection or moves on a cursor that all share, and none undoes that."""
    nodes = known.code.module.own(unit)
    keys = set(known.variables.read_in_any(each.key for each in nodes if type(each) is m.Index))
    for variable in dict.fromkeys(each for each, _ in known.variables.all_within(unit)):
        ways = {(each.how, each.operator) for each in known.variables.changes(variable, unit)}
        if ways == {("take", "=")} and keeps_table(variable, unit, known):
            return True
        if ways == {("set", "+")} and variable in keys and _is_shared(variable, unit):
            return True
    return False


def _is_shared(variable: Variable, unit: m.Function) -> bool:
    marks = getattr(parameter_of(variable), "decorators", ())
    is_reference = any(isinstance(each, m.Literal) and "&" in str(each.value) for each in marks)
    return is_reference or not is_declared_in(variable, unit)


class _Paths:
    """The most of some calls that one path through a function can make."""

    def __init__(self, calls: Sequence[m.Call], known: Inference) -> None:
        self._calls, self._known = calls, known
        self._leading = {outer for call in calls for outer in (call, *call.ancestors())}

    def in_block(self, block: Sequence[m.Node]) -> int:
        most, leaves = 0, self._known.code.flow.leaves
        for statement in reversed(block):
            if isinstance(statement, m.If):
                arms = [*(each.body for each in statement.branches), statement.otherwise or []]
                most = max(self.in_block(arm) + (0 if leaves(arm) else most) for arm in arms)
                most += sum(self._in(each.test) for each in statement.branches)
            else:
                most = self._in(statement) + (0 if leaves([statement]) else most)
        return most

    def _in(self, node: m.Node) -> int:
        if node not in self._leading:
            return 0
        match node:
            case m.Conditional(test, then, otherwise):
                return self._in(test) + max(self._in(then), self._in(otherwise))
            case m.Switch(subject, cases):
                return self._in(subject) + max((self.in_block(e.body) for e in cases), default=0)
            case m.Loop():
                return self._in_loop(node)
            case m.Function():
                is_per_item = node.parent in self._known.callees.uses
                return self.in_block(node.body) * (_MANY if is_per_item else 1)
        return (node in self._calls) + sum(map(self._in, node.children))

    def _in_loop(self, loop: m.Loop) -> int:
        inside = self.in_block(loop.body) + sum(map(self._in, loop.filters))
        head = sum(self._in(each) for each in (loop.iterable, loop.test) if each)
        if not any(loop in repeaters(each, self._known) for each in self._calls):
            return head + inside
        is_fixed = loop.iterable is not None and self._known.value(loop.iterable).size == CONSTANT
        return head + inside * (_SEVERAL if is_fixed else _MANY)
