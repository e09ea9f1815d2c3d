"""The documentation shows a negative number, and the code cannot take one."""

from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code
from aigi_analyzers.semantic.examples import examples_in
from aigi_analyzers.semantic.guards import is_tested
from aigi_analyzers.semantic.types import example_values


@rule(
    "correctness",
    "edge_case_handling",
    "medium",
    fix="Take the absolute value first, or refuse the input.",
)
def negative_input(code: Code) -> Iterator[Fault]:
    """The documentation shows a negative number, and the code cannot take one.

    Its minus sign is read as a digit, its root is not real, or a loop over its digits never starts.

    Bad (a.py):
        def digit_sum(number):
            '''digit_sum(-12) == 3'''
            return sum(int(digit) for digit in str(number))
    Good (a.py):
        def digit_sum(number):
            '''digit_sum(-12) == 3'''
            return sum(int(digit) for digit in str(abs(number)))
    """
    for unit in code.fact(examples_in):
        for name in _signed_parameters(unit, code):
            # Only the first use is sure to see the value as it was given.
            yield from filter(None, (_refusal(use, code) for use in code.uses(name)[:1]))


def _signed_parameters(unit: m.Function, code: Code) -> Iterator[m.Name]:
    for parameter in unit.parameters:
        is_signed = any(type(each) is int and each < 0 for each in example_values(parameter, code))
        if is_signed and isinstance(parameter.target, m.Name):
            yield parameter.target


def _refusal(use: m.Name, code: Code) -> Fault | None:
    match use.parent:
        case m.Call(m.Name("str"), parent=m.Loop(target=m.Name() as digit) as loop):
            if conversion := _bare_conversion(digit, loop, code):
                message = f"the minus sign of `{use.name}` is read as a digit"
                return Fault(conversion, message, "high", will_fail=True)
        case m.Operator("**", [base, m.Operator("/") | m.Literal(0.5)]) if base is use:
            return Fault(use, f"a negative `{use.name}` has no real root here")
        case m.Compare((">" | "!=",), [_, m.Literal(0)], parent=m.Loop(form="while") as loop):
            steps = (n for n in code.module.subtree(loop) if getattr(n, "operator", "") == "//")
            if any(getattr(each.children[0], "name", "") == use.name for each in steps):
                return Fault(use, f"this loop cannot take a negative `{use.name}` apart")
    return None


def _bare_conversion(digit: m.Name, loop: m.Loop, code: Code) -> m.Call | None:
    """The call that makes a number of each character, if nothing looks at that first."""
    holder = next((each.parent for each in code.uses(digit) if loop.contains(each)), None)
    if not isinstance(holder, m.Call) or code.called(holder) != "int" or loop.filters:
        return None
    is_tried = any(isinstance(each, m.Try) for each in holder.ancestors())
    return None if is_tried or is_tested(holder, (digit,), code) else holder
