"""How many calls a recursion makes in all, and how deep it goes."""

from math import log2
from typing import NamedTuple

from aigi_analyzers.big_o.branching import most_on_one_path
from aigi_analyzers.big_o.descent import Descent, descent_of
from aigi_analyzers.big_o.idioms import (
    compresses_path,
    consumes_input,
    is_range_query,
    repeats_children,
    swaps,
)
from aigi_analyzers.big_o.inference import Inference
from aigi_analyzers.big_o.library import host_of, is_inline
from aigi_analyzers.big_o.marks import Marks
from aigi_analyzers.big_o.states import marks_of_search, states_of
from aigi_analyzers.big_o.summary import (
    CONSTANT,
    EXPONENTIAL,
    FACTORIAL,
    LINEAR,
    LOG,
    UNKNOWN,
    Growth,
)
from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import written


class Recursion(NamedTuple):
    calls: Growth
    depth: Growth
    text: str
    halves: int = 0
    marks: Marks | None = None
    is_cached: bool = False


WALK = "walk that visits each node"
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
    tables = marks_of_search(unit, calls, known)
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
    unit: m.Function, calls: list[m.Call], tables: list[Marks], is_halving: bool, known: Inference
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
        return _on_parts(calls, kinds, branches)
    if (kinds <= {"none"} and not backtracks) or any(_is_deferred(each, known) for each in calls):
        return UNSOLVED
    return _by_steps(unit, branches, len(calls), backtracks or "rest" in kinds, known)


def _on_parts(calls: list[m.Call], kinds: set[Descent], branches: int) -> Recursion:
    if branches > 1 and repeats_children(calls):
        return Recursion(EXPONENTIAL, LINEAR, "recursion that enters a subtree more than once")
    return Recursion(LINEAR, LINEAR, WALK if "child" in kinds else "recursion on shares")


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


def _by_steps(
    unit: m.Function, branches: int, calls: int, leaves_one_out: bool, known: Inference
) -> Recursion:
    if branches <= 1:
        return Recursion(LINEAR, LINEAR, "recursion, one step at a time")
    if branches > max(calls, 100) and (leaves_one_out or swaps(unit, known)):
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
