"""Whether an assertion can fail."""

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code, last_name
from aigi_analyzers.facts.shapes import same_code


def can_fail(assertion: m.Node, code: Code) -> bool:
    if assertion in code.flow.dead or _is_swallowed(assertion) or _is_suppressed(assertion, code):
        return False
    match assertion:
        case m.Assert(test):
            return not _always_holds(test, code)
        case m.Call(_, [left, right, *_]) | m.Call(m.Member(m.Call(_, [left])), [right]):
            return not _is_same(left, right, code)
        case m.Call(m.Name() as callee, [_], parent=parent) if last_name(callee) == "expect":
            # Only the matcher that follows can fail, and it is judged in its own turn.
            return isinstance(parent, m.Member) and _is_property_check(parent)
        case m.Call(_, [test]):
            return not _always_holds(test, code) or isinstance(test, (m.Literal, m.Collection))
    return True


def _is_property_check(link: m.Node) -> bool:
    """Chai's `expect(x).to.be.true` ends in no call."""
    while isinstance(link.parent, m.Member):
        link = link.parent
    return (
        not isinstance(link.parent, m.Call)
        and isinstance(link, m.Member)
        and isinstance(link.owner, m.Member)
    )


def _always_holds(test: m.Node, code: Code) -> bool:
    match test:
        case m.Compare(_, [left, right]):
            return _is_same(left, right, code)
        case m.Logical("or", operands):
            denied = [
                e.operands[0] for e in operands if isinstance(e, m.Operator) and e.operator == "not"
            ]
            return any(_always_holds(each, code) for each in operands) or any(
                same_code(one, other) for one in denied[:4] for other in operands
            )
        case m.Literal(value):
            return bool(value)
        case m.Collection(_, [m.Loop()]):
            return False
    return isinstance(test, (m.Collection, m.Lambda))


def _is_same(left: m.Node, right: m.Node, code: Code) -> bool:
    return same_code(left, right) or code.names.value(left) is code.names.value(right)


def _is_swallowed(assertion: m.Node) -> bool:
    return any(
        isinstance(attempt := node.parent, m.Try)
        and node in attempt.body
        and any(_swallows(each) for each in attempt.handlers)
        for node in (assertion, *assertion.ancestors())
    )


def _is_suppressed(assertion: m.Node, code: Code) -> bool:
    suppressors = code.knowledge.behaviour.error_suppressors
    return any(
        isinstance(resource, m.Call) and code.called(resource) in suppressors
        for scope in assertion.ancestors()
        if isinstance(scope, m.Scoped)
        for resource in scope.resources
    )


def _swallows(handler: m.Handler) -> bool:
    names = [last_name(each) for each in handler.errors]
    catches = not names or any(n.endswith(("Exception", "AssertionError")) for n in names)
    return catches and not any(isinstance(each, m.Throw) for each in handler.body)
