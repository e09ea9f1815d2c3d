"""Statements can never run."""

from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.rules.rule import Fault, charged_if, rule
from aigi_analyzers.semantic.code import Code, is_call_named


@rule(
    "correctness",
    "logic_consistency",
    "medium",
    fix="Delete it, or move it before the statement that leaves.",
    presumes="the code was meant to run",
    remedy="removal",
)
def unreachable_code(code: Code) -> Iterator[Fault]:
    """Statements can never run.

    Either they are needed and the program is wrong, or they mislead the reader. A `return` or
    a `raise` that only backs up an exit call or an endless loop is left alone, and a clean-up
    after an endless loop is only shown.

    Bad (a.py):
        def pop(stack):
            return stack[-1]
            del stack[-1]
    Good (a.py):
        def pop(stack):
            return stack.pop()
    """
    for run in code.flow.dead_runs:
        yield Fault(run[0], "this can never run", confidence=charged_if(not _tidies(run, code)))


def _tidies(run: list[m.Node], code: Code) -> bool:
    """It only releases what a server's loop would have had no more use for."""
    before = code.module.nodes[run[0].order - 1]
    if not any(each.parent is run[0].parent for each in before.enclosing(m.Loop)):
        return False
    releases = code.knowledge.costs.releases | {"free"}
    calls = (each for each in run if not isinstance(each, m.Return))
    return all(is_call_named(each, releases) for each in calls)
