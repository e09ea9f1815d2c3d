"""Statements can never run."""

from collections.abc import Iterator

from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code


@rule(
    "correctness",
    "logic_consistency",
    "medium",
    fix="Delete it, or move it before the statement that leaves.",
    remedy="removal",
)
def unreachable_code(code: Code) -> Iterator[Fault]:
    """Statements can never run.

    Either they are needed and the program is wrong, or they mislead the reader. A `return` or
    a `raise` that only backs up an exit call or an endless loop is left alone.

    Bad (a.py):
        def pop(stack):
            return stack[-1]
            del stack[-1]
    Good (a.py):
        def pop(stack):
            return stack.pop()
    """
    for run in code.flow.dead_runs:
        yield Fault(run[0], "this can never run")
