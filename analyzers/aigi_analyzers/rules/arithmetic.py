"""Arithmetic that is only nearly right, or right only above zero."""

from collections.abc import Iterator

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code
from aigi_analyzers.facts.endings import uses_of
from aigi_analyzers.facts.examples import examples_in
from aigi_analyzers.facts.guards import is_tested
from aigi_analyzers.facts.kinds import example_values
from aigi_analyzers.rules.rule import Fault, rule

_EDGES = "edge_case_handling"


@rule("correctness", _EDGES, "medium", fix="Round the root and check it in whole numbers.")
def inexact_root(code: Code) -> Iterator[Fault]:
    """A root that was taken in floating point is treated as exact.

    A third has no exact binary form, so `64 ** (1 / 3)` is 3.9999999999999996. Truncating it, or
    testing it for equality, gives the wrong answer for most cubes.

    Bad (a.py):
        def is_cube(number):
            return int(number ** (1 / 3)) ** 3 == number
    Good (a.py):
        def is_cube(number):
            return round(abs(number) ** (1 / 3)) ** 3 == abs(number)
    """
    powers = [each for each in code.module.every(m.Operator) if each.operator == "**"]
    for root in (*powers, *code.calls_to(code.knowledge.behaviour.values.roots)):
        if _is_odd_root(root) and any(_is_taken_as_exact(use, code) for use in uses_of(root, code)):
            yield Fault(root, "this root is not exact, and is truncated or compared")


def _is_odd_root(power: m.Node) -> bool:
    """Floating point holds a half, a quarter and an eighth exactly."""
    match power.children[-1]:
        case m.Operator("/", [m.Literal(1), m.Literal(int(degree) | float(degree))]):
            return degree not in (1, 2, 4, 8)
    return False


def _is_taken_as_exact(node: m.Node, code: Code) -> bool:
    match holder := node.parent:
        case m.Compare(("==" | "!=",)) | m.Member(_, "is_integer") | m.Operator("%"):
            return True
        case m.Operator("**" | "*"):
            return _is_taken_as_exact(holder, code)
        case m.Call():
            called = code.called(holder).rpartition(".")[2]
            is_passed_on = called in ("abs", "pow") and _is_taken_as_exact(holder, code)
            return is_passed_on or called in ("int", "floor", "trunc", "isInteger")
    return False


@rule("correctness", _EDGES, "medium", fix="Take the absolute value first, or refuse the input.")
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
