"""What stands between a unit test and a statement."""

from collections.abc import Iterator

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code
from aigi_analyzers.knowledge.patterns import Patterns


def effects_in(code: Code) -> list[tuple[m.Call, str]]:
    """Each hard-wired call to the outside world, and what it reaches, in source order."""
    effects = [
        (call, what)
        for what, calls in code.knowledge.testing.effects.items()
        for call in code.calls_to(calls)
        if call not in code.flow.dead
    ]
    return sorted(effects, key=lambda effect: effect[0].order)


def out_of_reach(unit: m.Function, effect: m.Call | None, code: Code) -> Iterator[m.Node]:
    """The statements that no test can run without a real server, process or keyboard."""
    stop = code.flow.statement_of(effect) if effect else None
    for statement in code.flow.statements(unit):
        behind_effect = (
            stop is not None
            and statement.order >= stop.order
            and code.flow.always_precedes(stop, statement)
        )
        if behind_effect or statement in code.flow.dead or is_script_only(statement, code):
            yield statement


def is_script_only(node: m.Node, code: Code) -> bool:
    return node.unit.parent is None and is_under(code.knowledge.behaviour.script_guard, node, code)


def is_under(guard: Patterns, node: m.Node, code: Code) -> bool:
    """Whether a node is in a branch whose test reads one of the `guard` names."""
    return any(
        code.names.qualified(part) in guard
        for branch in node.ancestors()
        if isinstance(branch, m.Branch)
        for part in (branch.test, *branch.test.children)
    )
