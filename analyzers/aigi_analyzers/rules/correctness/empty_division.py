"""A division by the length of a parameter that may be empty."""

from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.rules.rule import Fault, charged_if, rule
from aigi_analyzers.semantic.code import Code
from aigi_analyzers.semantic.guards import is_tested, measured, provision_for
from aigi_analyzers.semantic.scopes import binder_of


@rule(
    "correctness",
    "edge_case_handling",
    "medium",
    fix="Deal with the empty case before dividing.",
    presumes="the collection can be empty",
)
def empty_division(code: Code) -> Iterator[Fault]:
    """A division by the length of a parameter that may be empty.

    An empty input gives an exception or `NaN`. Only a test of that same value counts as a guard.
    It is only shown in a loop, which may not run then, and in a helper, whose caller may test.

    Bad (a.py):
        def mean(values):
            return sum(values) / len(values)
    Good (a.py):
        def mean(values):
            if not values:
                raise ValueError("no values")
            return sum(values) / len(values)
    Bad (a.js):
        export const share = (part, rows) => part / rows.length;
    Good (a.js):
        export const share = (part, rows) => (rows.length ? part / rows.length : 0);
    """
    errors = code.knowledge.behaviour.raised.zero_divisor
    for division in code.module.every(m.Operator):
        if division.operator not in ("/", "//") or len(division.operands) != 2:
            continue
        divisor = division.operands[1]
        items = measured(code.names.value(divisor), code)
        if not isinstance(items, m.Name) or is_handled(division, errors, code):
            continue
        is_given = any(isinstance(binder_of(b), m.Parameter) for b in code.names.reaching(items))
        if is_given and not is_tested(division, (items, divisor), code):
            message = f"`{items.name}` may be empty, and its length is the divisor"
            is_looped = division.is_within(m.Loop)
            is_open = not is_looped and takes_any_input(division.unit, code)
            yield Fault(division, message, confidence=charged_if(is_open))


def takes_any_input(unit: m.Function, code: Code) -> bool:
    """False for a helper: the other functions of its file decide what it is given."""
    entries = code.knowledge.testing.entry_points
    callers = (each.unit for each in code.callers.get(unit, ()) if each.unit is not unit)
    return not any(
        each.parent is not None and each.name not in entries and not each.name.startswith("test")
        for each in callers
    )


def is_handled(node: m.Node, errors: tuple[str, ...], code: Code) -> bool:
    return provision_for(node, errors, code) == "handled"
