"""Assertions that are written as a decision: `if got != want { fail() }`."""

from collections.abc import Iterator
from typing import TypeVar

from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import Code
from aigi_analyzers.test_reach.lowering.assertions import is_heeded, may_differ
from aigi_analyzers.test_reach.lowering.runners import role_of

_Node = TypeVar("_Node", bound=m.Node)
_MOST_STATEMENTS = 30


def decided_failures(code: Code) -> Iterator[tuple[m.Node, list[m.Node]]]:
    """Each place where a test may fail, with the code whose outcome decides that."""
    for failure in code.calls_to(code.knowledge.testing.failures):
        if is_heeded(failure, code) and (deciding := _deciding(failure, code)):
            yield deciding[0], deciding
    if code.knowledge.testing.semantics.runs_commands:
        statuses = (each for each in code.module.every(m.Opaque) if each.kind == "status")
        for status in statuses:
            if status.unit.parent and _tests_status(status, code):
                yield status, [status]


def awaited_errors(units: set[m.Function], code: Code) -> Iterator[tuple[m.Node, list[m.Node]]]:
    """A test that must raise an error asserts that its last step does."""
    for unit in sorted(units, key=lambda each: each.order):
        if unit.decorators and unit.body and role_of(unit, code) == "failing case":
            yield unit.body[0], unit.body[-1:]


def _tests_status(status: m.Opaque, code: Code) -> bool:
    is_live = status not in code.flow.dead and role_of(status.unit, code) == "case"
    return is_live and all(may_differ(each, code) for each in status.parts)


def _deciding(failure: m.Node, code: Code) -> list[m.Node]:
    inner = failure
    for around in failure.ancestors():
        if isinstance(around, m.Function):
            break
        if found := _tests_in(around, inner):
            return [each for each in found if may_differ(each, code)]
        inner = around
    return []


def _tests_in(around: m.Node, inner: m.Node) -> list[m.Node]:
    match around:
        case m.If() if isinstance(inner, m.Branch):
            return [inner.test]
        case m.If():
            return [each.test for each in _before(inner, around.branches)]
        case m.Switch():
            return [around.subject, *filter(None, [getattr(inner, "test", None)])]
        case m.Try():
            # The test fails if these get through without an error, or if they raise one.
            return _before(inner, around.body)[-_MOST_STATEMENTS:]
        case m.Logical():
            return _before(inner, around.operands)
    return []


def _before(node: m.Node, others: list[_Node]) -> list[_Node]:
    return [each for each in others if each.order < node.order]
