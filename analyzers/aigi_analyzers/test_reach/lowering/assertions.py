"""Whether an assertion can fail."""

from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import Code, last_name
from aigi_analyzers.semantic.shapes import same_code


def can_fail(assertion: m.Node, code: Code) -> bool:
    if not is_heeded(assertion, code):
        return False
    if isinstance(assertion, m.Assert):
        return not _always_holds(assertion.test, code)
    return not isinstance(assertion, m.Call) or _call_can_fail(assertion, code)


def is_heeded(assertion: m.Node, code: Code) -> bool:
    """It may run, and nothing hides its failure."""
    is_hidden = _is_swallowed(assertion, code) or _is_suppressed(assertion, code)
    return assertion not in code.flow.dead and not is_hidden


def may_differ(test: m.Node, code: Code) -> bool:
    """Whether a condition can come out either way."""
    while isinstance(test, m.Operator) and test.operator == "not":
        test = test.operands[0]
    if isinstance(test, m.Logical) and test.operator == "and":
        return all(may_differ(each, code) for each in test.operands)
    if isinstance(test, m.Call) and len(test.arguments) == 2:
        return not _is_same(test.arguments[0], test.arguments[1], code)
    return not isinstance(test, m.Literal) and not _always_holds(test, code)


def _call_can_fail(call: m.Call, code: Code) -> bool:
    given = _compared(call, code)
    if len(given) > 1:
        return not _is_same(given[0], given[1], code)
    if not given:
        return True
    match call.callee:
        case m.Member(m.Call(_, [left])):
            return not _is_same(left, given[0], code)
        case m.Name("expect"):
            # Only the matcher that follows can fail, and it is judged in its own turn.
            return isinstance(call.parent, m.Member) and _is_property_check(call.parent)
    return not _always_holds(given[0], code) or isinstance(given[0], (m.Literal, m.Collection))


def _compared(call: m.Call, code: Code) -> list[m.Node]:
    """The arguments, less the runner's handle or a message in front."""
    given, handles = call.arguments, code.knowledge.testing.handles
    if given and handles and code.names.type_of(given[0]) in handles:
        return given[1:]
    return given[1:] if len(given) == 3 and _is_same(given[1], given[2], code) else given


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
            return any(_always_holds(each, code) for each in operands) or _has_opposites(operands)
        case m.Literal(value):
            return bool(value)
        case m.Collection(_, [m.Loop()]):
            return False
    return isinstance(test, (m.Collection, m.Lambda))


def _has_opposites(tests: list[m.Node]) -> bool:
    denied = [e.operands[0] for e in tests if isinstance(e, m.Operator) and e.operator == "not"]
    return any(same_code(one, other) for one in denied[:4] for other in tests)


def _is_same(left: m.Node, right: m.Node, code: Code) -> bool:
    return same_code(left, right) or code.names.value(left) is code.names.value(right)


def _is_swallowed(assertion: m.Node, code: Code) -> bool:
    return any(
        isinstance(attempt := node.parent, m.Try)
        and node in attempt.body
        and any(_swallows(each, code) for each in attempt.handlers)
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


def _swallows(handler: m.Handler, code: Code) -> bool:
    names = [last_name(each) for each in handler.errors]
    # With declared types, a failed assertion is no `Exception` of the kinds that tests await.
    is_typed = code.knowledge.naming.types_are_declared
    endings = ("AssertionError", "Throwable") if is_typed else ("Exception", "AssertionError")
    catches = not names or any(each.endswith(endings) for each in names)
    return catches and not any(isinstance(each, m.Throw) for each in handler.body)
