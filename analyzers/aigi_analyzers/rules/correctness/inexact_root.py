"""A root that was taken in floating point is treated as exact."""

from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code
from aigi_analyzers.semantic.endings import uses_of


@rule(
    "correctness",
    "edge_case_handling",
    "medium",
    fix="Round the root and check it in whole numbers.",
)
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
