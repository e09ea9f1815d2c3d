"""Recursion that solves the same cases again and again."""

from collections.abc import Iterator

from aigi_analyzers.big_o.inference import Inference
from aigi_analyzers.big_o.library import Callees
from aigi_analyzers.big_o.summary import EXPONENTIAL
from aigi_analyzers.ir import model as m
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code


@rule(
    "performance",
    "algorithm_efficiency scalability",
    "high",
    fix="Remember each result (a cache or a table), or work upward in a loop.",
    presumes="the input is large",
)
def exponential_recursion(code: Code) -> Iterator[Fault]:
    """A function calls itself more than once on nearly the same problem, and keeps no results.

    The work doubles with each step of the input: 50 steps take years. A search that lists every
    answer, or that backtracks, has no results to keep and is not charged.

    Bad (a.py):
        def ways(n):
            return 1 if n < 2 else ways(n - 1) + ways(n - 2)
    Good (a.py):
        from functools import cache
        @cache
        def ways(n):
            return 1 if n < 2 else ways(n - 1) + ways(n - 2)
    Bad (b.py):
        def fewest(coins, amount):
            if amount <= 0:
                return 0 if amount == 0 else 10**9
            return 1 + min(fewest(coins, amount - coin) for coin in coins)
    Good (b.py):
        def height(node):
            return 1 + max(height(node.left), height(node.right)) if node else 0
    Bad (a.js):
        export const ways = (n) => (n < 2 ? 1 : ways(n - 1) + ways(n - 2));
    Good (a.js):
        export const ways = (n, a = 1, b = 1) => (n < 2 ? b : ways(n - 1, b, a + b));
    """
    for unit in (unit for unit, members in code.fact(Callees).cycles.items() if len(members) == 1):
        from aigi_analyzers.big_o.recursion import recursion_of, recursive_calls

        known = code.fact(Inference)
        calls = recursive_calls(unit, known)
        # Calls made for their effect, as in the towers of Hanoi, have no result to keep.
        if any(map(code.flow.is_statement, calls)):
            continue
        found = recursion_of(unit, known)
        if found.calls != EXPONENTIAL or found.memo or found.is_cached:
            continue
        if _is_pure(unit, known) and all(_steps(each, known) for each in calls):
            yield Fault(calls[0], f"`{unit.name}` solves the same cases again and again")


def _is_pure(unit: m.Function, known: Inference) -> bool:
    """It changes only its own numbers, and returns no list of answers."""
    nodes = known.code.module.own(unit)
    for node in nodes:
        if isinstance(node, m.Return) and known.value(node.value).kind in ("list", "stream"):
            return False
        if isinstance(node, (m.Yield, m.Await)):
            return False
    return all(
        change.how == "set" and isinstance(variable, m.Node) and unit.contains(variable)
        for variable, change in known.variables.all_within(unit)
    )


def _steps(call: m.Call, known: Inference) -> bool:
    """Only numbers and suffixes change, so two paths can arrive at the same case."""
    if any(_is_another_object(each, call, known) for each in call.unit.parameters):
        return False
    changed = [each for each in call.arguments if not isinstance(each, (m.Name, m.Literal))]
    if any(
        known.value(each).kind in ("list", "text") and not _is_slice(each, known)
        for each in changed
    ):
        return False
    return any(getattr(e, "operator", "") in ("+", "-") or _is_slice(e, known) for e in changed)


def _is_another_object(parameter: m.Parameter, call: m.Call, known: Inference) -> bool:
    """A parameter of the program's own type is given what some call has made or fetched."""
    if not parameter.annotation or parameter.annotation in known.library.annotations:
        return False
    given = known.callees.argument(call, parameter)
    is_same = known.variables.of(given) == known.variables.of(parameter.target)
    return not is_same and given is not None and isinstance(known.code.names.value(given), m.Call)


def _is_slice(node: m.Node, known: Inference) -> bool:
    is_index = isinstance(node, m.Index) and isinstance(node.key, m.Slice)
    return is_index or known.callees.action(node) == "slice"
