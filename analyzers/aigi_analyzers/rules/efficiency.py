"""Work that grows faster than it needs to."""

from collections.abc import Iterator

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code, written
from aigi_analyzers.facts.loops import items_of, loops_around, varies_in
from aigi_analyzers.facts.repetition import searches
from aigi_analyzers.rules.rule import Fault, rule

_EFFICIENCY = "algorithm_efficiency"


@rule(
    "performance",
    f"{_EFFICIENCY} scalability",
    "medium",
    fix="Keep the items in a set or a map, built once before the loop.",
    remedy="fewer loops",
)
def quadratic_search(code: Code) -> Iterator[Fault]:
    """A list is searched from its start in every round of a loop.

    Ten times the input takes a hundred times as long.

    Bad (a.py):
        def unique(rows):
            seen = []
            for row in rows:
                if row not in seen:
                    seen.append(row)
            return seen
    Good (a.py):
        def unique(rows):
            return list(dict.fromkeys(rows))
    Bad (a.js):
        export const owners = (pets, people) => pets.map((p) => people.find((o) => o.id === p.by));
    Good (a.js):
        export const owners = (pets, peopleById) => pets.map((p) => peopleById.get(p.by));
    """
    for place, items in searches(code):
        loop = next(loops_around(place, code), None)
        if loop and not varies_in(items, loop, code):
            yield Fault(place, f"the list `{written(items)}` is searched in every round of a loop")


@rule(
    "performance",
    _EFFICIENCY,
    "medium",
    fix="Sort once, outside the loop, or keep the items in a heap.",
    remedy="fewer loops",
)
def sort_in_loop(code: Code) -> Iterator[Fault]:
    """The same collection is sorted in every round of a loop.

    Each round pays for the whole collection again.

    Bad (a.py):
        def merge(rows, kept):
            for row in rows:
                kept.append(row)
                kept.sort()
    Good (a.py):
        def merge(rows, kept):
            kept.extend(rows)
            kept.sort()
    """
    for call in code.calls_to(code.knowledge.costs.sorts):
        method = call.callee
        items = method.owner if isinstance(method, m.Member) else next(iter(call.arguments), None)
        loop = next(loops_around(call, code), None)
        if items and loop and not varies_in(items, loop, code):
            is_rare = any(loop.contains(test) for test, _ in code.flow.conditions(call))
            if not (is_rare and items_of(loop, code)):
                yield Fault(call, f"`{written(items)}` is sorted in every round of a loop")


@rule(
    "performance",
    f"{_EFFICIENCY} scalability",
    "high",
    fix="Remember each result (a cache or a table), or work upward in a loop.",
)
def exponential_recursion(code: Code) -> Iterator[Fault]:
    """A function calls itself more than once on nearly the same problem, and keeps no results.

    The work doubles with each step of the input: 50 steps take years.

    Bad (a.py):
        def ways(n):
            return 1 if n < 2 else ways(n - 1) + ways(n - 2)
    Good (a.py):
        from functools import cache
        @cache
        def ways(n):
            return 1 if n < 2 else ways(n - 1) + ways(n - 2)
    Bad (a.js):
        export const ways = (n) => (n < 2 ? 1 : ways(n - 1) + ways(n - 2));
    Good (a.js):
        export const ways = (n, a = 1, b = 1) => (n < 2 ? b : ways(n - 1, b, a + b));
    """
    for unit, calls in code.callers.items():
        own = [call for call in calls if call.unit is unit and _steps_by_one(call)]
        if len(own) < 2 or _remembers(unit, code):
            continue
        # Calls made for their effect, as in the towers of Hanoi, have no result to keep.
        valued = [call for call in own if not code.flow.is_statement(call)]
        paths = [[(t.order, way) for t, way in code.flow.conditions(call)] for call in valued]
        if any(path in paths[:index] for index, path in enumerate(paths)):
            yield Fault(valued[0], f"`{unit.name}` solves the same cases again and again")


def _steps_by_one(call: m.Call) -> bool:
    """Only numbers change, and by a constant: a subtree or a half is another problem."""
    steps = [each for each in call.arguments if not isinstance(each, m.Name | m.Literal)]
    return bool(steps) and all(
        isinstance(step, m.Operator)
        and step.operator in ("+", "-")
        and isinstance(step.operands[0], m.Name)
        and _is_parameter(step.operands[0], call.unit)
        for step in steps
    )


def _is_parameter(name: m.Name, unit: m.Function) -> bool:
    return any(getattr(each.target, "name", None) == name.name for each in unit.parameters)


def _remembers(unit: m.Function, code: Code) -> bool:
    if any(code.names.qualified(d) in code.knowledge.costs.memoisers for d in unit.decorators):
        return True
    for node in code.module.own(unit):
        match node:
            case m.Assign([*_, m.Index()]) | m.Call(m.Member(_, "set" | "add" | "setdefault")):
                return True
    return False
