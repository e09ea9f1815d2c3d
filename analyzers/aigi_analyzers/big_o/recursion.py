"""How many calls a recursion makes in all, and how deep it goes."""

from collections.abc import Sequence
from math import log2
from typing import NamedTuple

from aigi_analyzers.big_o.amortisation import keeps_table
from aigi_analyzers.big_o.contests.idioms import compresses_path, is_range_query
from aigi_analyzers.big_o.descent import Descent, descent_of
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
from aigi_analyzers.big_o.variables import Variable, is_declared_in
from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import written

WALK = "walk that visits each node"
MANY = 1000
"""As many as the input is long."""
_SEVERAL = 4


class Recursion(NamedTuple):
    calls: Growth
    depth: Growth
    text: str
    halves: int = 0
    marks: Memo | None = None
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
    if len(members) == 1:
        return _solved(unit, known)
    if unit is not members[0]:
        return recursion_of(members[0], known)
    return _costliest([_solved(each, known) for each in members[:50]])


def _costliest(solved: list[Recursion]) -> Recursion:
    """Marks, a cache or a walk in any member bound them all."""
    kept = [each for each in solved if each.marks or each.is_cached or each.text == WALK]
    found = kept or [each for each in solved if each is not UNSOLVED] or [UNSOLVED]
    return max(found, key=lambda each: each.calls)


def _solved(unit: m.Function, known: Inference) -> Recursion:
    calls = recursive_calls(unit, known)
    kinds = {descent_of(each, known) for each in calls}
    branches = most_on_one_path(unit, calls, known)
    if compresses_path(calls, known):
        return Recursion(CONSTANT, LOG, "")
    tables = memos_of_recursion(unit, calls, known)
    is_halving = kinds <= {"half"}
    if _is_cached(unit, known):
        return _by_cache(unit, calls, is_halving, known)
    if is_halving and branches <= 1:
        return _ON_ONE_HALF
    if found := _by_marks(unit, calls, tables, is_halving, known):
        return found
    if branches > 1 and consumes_input(unit, known):
        return Recursion(LINEAR, LINEAR, "recursion that consumes an item at each call")
    return _by_descent(unit, calls, kinds, branches, bool(tables), known)


def _by_cache(
    unit: m.Function, calls: list[m.Call], is_halving: bool, known: Inference
) -> Recursion:
    keys = [each.target for each in unit.parameters]
    states = LOG if is_halving else states_of(keys, unit, calls, known)
    text = "cached recursion, once for each state"
    return Recursion(states, min(states, LINEAR), text, is_cached=True)


def _by_marks(
    unit: m.Function, calls: list[m.Call], tables: list[Memo], is_halving: bool, known: Inference
) -> Recursion | None:
    lasting = [each for each in tables if not each.is_undone]
    marks = max(lasting, key=lambda each: states_of(each.keys, unit, calls, known), default=None)
    if marks is None or (is_halving and any(isinstance(k, m.Name) for k in marks.keys[1:])):
        return None
    states = LOG if is_halving else max(LINEAR, states_of(marks.keys, unit, calls, known))
    text = f"recursion, once for each entry of `{written(marks.table)}`"
    return Recursion(states, states if marks.is_flag else min(states, LINEAR), text, marks=marks)


def _by_descent(
    unit: m.Function,
    calls: list[m.Call],
    kinds: set[Descent],
    branches: int,
    backtracks: bool,
    known: Inference,
) -> Recursion:
    if found := _on_halves(unit, calls, kinds, branches, known):
        return found
    if ("child" in kinds and not backtracks) or kinds in ({"share"}, {"share", "half"}):
        return Recursion(LINEAR, LINEAR, WALK if "child" in kinds else "recursion on shares")
    if (kinds <= {"none"} and not backtracks) or any(_is_deferred(each, known) for each in calls):
        return UNSOLVED
    return _by_steps(branches, len(calls), backtracks or "rest" in kinds)


def _on_halves(
    unit: m.Function, calls: list[m.Call], kinds: set[Descent], branches: int, known: Inference
) -> Recursion | None:
    is_halved = kinds in ({"half"}, {"half", "child"})
    if branches <= 1:
        return _ON_ONE_HALF if is_halved or kinds in ({"half", "step"}, {"half", "none"}) else None
    if not is_halved:
        return None
    if is_range_query(unit, calls, known):
        return Recursion(LOG, LOG, "descent along the two ends of a range")
    power = log2(min(branches, 8))
    return Recursion(Growth(power=power), LOG, "recursion on halves", halves=branches)


def _by_steps(branches: int, calls: int, leaves_one_out: bool) -> Recursion:
    if branches <= 1:
        return Recursion(LINEAR, LINEAR, "recursion, one step at a time")
    if branches > max(calls, 100) and leaves_one_out:
        return Recursion(FACTORIAL, LINEAR, "recursion that tries each remaining item in turn")
    return Recursion(EXPONENTIAL, LINEAR, "recursion that branches at each step")


def _is_cached(unit: m.Function, known: Inference) -> bool:
    code = known.code
    wrappers = [
        *unit.decorators,
        *([unit.parent.callee] if isinstance(unit.parent, m.Call) else []),
    ]
    return any(
        code.names.qualified(each).strip("<>") in code.knowledge.costs.memoisers
        for each in wrappers
    )


def _is_deferred(call: m.Call, known: Inference) -> bool:
    """A call from a timer or a subscription comes back when events say, not the input."""
    return is_inline(call.unit) and call.unit.parent not in known.callees.uses


def most_on_one_path(unit: m.Function, calls: Sequence[m.Call], known: Inference) -> int:
    return _Paths(calls, known).in_block(unit.body)


class _Paths:
    def __init__(self, calls: Sequence[m.Call], known: Inference) -> None:
        self._calls, self._known = calls, known
        self._leading = {outer for call in calls for outer in (call, *call.ancestors())}

    def in_block(self, block: Sequence[m.Node]) -> int:
        most = 0
        for statement in reversed(block):
            if isinstance(statement, m.If):
                most = self._in_choice(statement, most)
            else:
                most = self._in(statement) + (
                    0 if self._known.code.flow.leaves([statement]) else most
                )
        return most

    def _in_choice(self, choice: m.If, after: int) -> int:
        arms = [*(branch.body for branch in choice.branches), choice.otherwise or []]
        tests = sum(self._in(branch.test) for branch in choice.branches)
        return tests + max(
            self.in_block(arm) + (0 if self._known.code.flow.leaves(arm) else after) for arm in arms
        )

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
                return self.in_block(node.body) * (MANY if is_per_item else 1)
        return (node in self._calls) + sum(map(self._in, node.children))

    def _in_loop(self, loop: m.Loop) -> int:
        inside = self.in_block(loop.body) + sum(map(self._in, loop.filters))
        head = sum(self._in(each) for each in (loop.iterable, loop.test) if each)
        if all(_ends_the_loop(each, loop) for each in self._calls if loop.contains(each)):
            return head + inside
        is_fixed = loop.iterable is not None and self._known.value(loop.iterable).size == CONSTANT
        return head + inside * (_SEVERAL if is_fixed else MANY)


def _ends_the_loop(call: m.Call, loop: m.Loop) -> bool:
    for outer in call.ancestors():
        if outer is loop:
            break
        if isinstance(outer, m.Return):
            return True
        if isinstance(outer, m.Branch) and not outer.test.contains(call):
            last = outer.body[-1]
            if isinstance(last, m.Return) or (isinstance(last, m.Jump) and last.kind == "break"):
                return True
    return False


def consumes_input(unit: m.Function, known: Inference) -> bool:
    """Each call moves on a cursor that all the calls share, and none moves it back."""
    nodes = known.code.module.own(unit)
    keys = set(known.variables.read_in_any(each.key for each in nodes if type(each) is m.Index))
    changed = dict.fromkeys(each for each, _ in known.variables.all_within(unit))
    return any(
        _is_only_taken_from(each, unit, known) or (each in keys and _is_cursor(each, unit, known))
        for each in changed
    )


def _is_only_taken_from(variable: Variable, unit: m.Function, known: Inference) -> bool:
    changes = known.variables.changes(variable, unit)
    return all(each.how == "take" for each in changes) and keeps_table(variable, unit, known)


def _is_cursor(variable: Variable, unit: m.Function, known: Inference) -> bool:
    changes = known.variables.changes(variable, unit)
    is_shared = not is_declared_in(variable, unit) or _is_reference(variable)
    return is_shared and all(each.how == "set" and each.operator == "+" for each in changes)


def _is_reference(variable: Variable) -> bool:
    marks = getattr(getattr(variable, "parent", None), "decorators", ())
    return any(isinstance(each, m.Literal) and "&" in str(each.value) for each in marks)
