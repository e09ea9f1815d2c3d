"""The assertions of each test that run and can fail, and what each one checks."""

from collections.abc import Iterator
from typing import TypeVar

from aigi_analyzers.ir import model as m
from aigi_analyzers.results import Check
from aigi_analyzers.semantic.code import Code, last_name
from aigi_analyzers.semantic.shapes import same_code
from aigi_analyzers.test_reach.evidence import evidence_for, subjects_in
from aigi_analyzers.test_reach.runners import (
    HELPERS,
    gives_value,
    is_case,
    is_skipped,
    role_of,
    units_of_tests,
)

_MOST_STATEMENTS = 30
_Node = TypeVar("_Node", bound=m.Node)


def checks_in(code: Code) -> Iterator[Check]:
    """One `Check` for each live assertion that depends on something other than constants."""
    made = _assertions_by_case(code)
    mocked = _mocked_names(code) if made else {}
    for place, (case, parts) in made.items():
        evidence = [each for part in parts for each in evidence_for(part, code)]
        subjects = subjects_in(evidence, case, code) - mocked.get(case, set())
        inputs = sorted([text for each in evidence for text in each.inputs])
        if subjects:
            index = code.index_of(case)
            yield Check(frozenset(subjects), " ".join(inputs)[:200], index, place.line)


def _assertions_by_case(code: Code) -> dict[m.Node, tuple[m.Function, list[m.Node]]]:
    """For the place of each, its test and the code that decides its outcome."""
    helped: dict[m.Function, list[m.Node]] = {}
    made: dict[m.Node, tuple[m.Function, list[m.Node]]] = {}
    for assertion, place, parts in code.fact(assertions_of):
        if place in made:
            continue
        if case := _case_around(assertion, code):
            made[place] = case, parts
        elif code.fact(units_of_tests):
            helped.setdefault(assertion.unit, []).extend(parts)
    for helper, parts in helped.items():
        # A call to a helper that asserts is an assertion on the call's arguments.
        for call in code.callers.get(helper, ()) if _only_asserts(helper, code) else ():
            if (case := _case_around(call, code)) and case.parent and _can_fail(call, code):
                statement = code.flow.statement_of(call)
                made[statement] = case, [statement, *parts]
    return made


def assertions_of(code: Code) -> list[tuple[m.Node, m.Node, list[m.Node]]]:
    found: list[tuple[m.Node, m.Node, list[m.Node]]] = []
    for each in (*code.module.every(m.Assert), *code.calls_to(code.knowledge.testing.assertions)):
        if _can_fail(each, code):
            statement = code.flow.statement_of(each)
            found.append((each, statement, [statement]))
    if tests := code.fact(units_of_tests):
        decided = (*_decided_failures(code), *_awaited_errors(tests, code))
        found += ((place, place, parts) for place, parts in decided)
    return found


def _only_asserts(unit: m.Function, code: Code) -> bool:
    """A function that gives a result is code under test, whatever it asserts on the way."""
    last, testing = unit.body[-1], code.knowledge.testing
    return not gives_value(unit, code) and (
        unit.name.lstrip("_").startswith(HELPERS)
        or isinstance(last, m.Assert)
        or code.is_call_to(last, testing.assertions)
        or any(each.annotation in testing.handles for each in unit.parameters)
    )


def _case_around(assertion: m.Node, code: Code) -> m.Function | None:
    """The test that runs an assertion, unless it is skipped. Top-level code is one too."""
    units = assertion.enclosing(m.Function)
    is_top = assertion.unit.parent is None
    case = next((each for each in units if is_top or is_case(each, code)), None)
    return None if case is None or is_skipped(assertion, code) else case


def _mocked_names(code: Code) -> dict[m.Function, set[str]]:
    """What each test's decorators patch. Such a test is not about the real thing of that name."""
    mocked: dict[m.Function, set[str]] = {}
    for call in code.calls_to(code.knowledge.testing.mocks):
        if isinstance(call.parent, m.Function):
            texts = filter(None, map(code.names.text, call.arguments))
            mocked.setdefault(call.parent, set()).update(text.rpartition(".")[2] for text in texts)
    return mocked


def _decided_failures(code: Code) -> Iterator[tuple[m.Node, list[m.Node]]]:
    """Each place where a test may fail, with the code whose outcome decides that."""
    for failure in code.calls_to(code.knowledge.testing.failures):
        if is_heeded(failure, code) and (deciding := _deciding(failure, code)):
            yield deciding[0], deciding
    if code.knowledge.testing.semantics.runs_commands:
        statuses = (each for each in code.module.every(m.Opaque) if each.kind == "status")
        for status in statuses:
            if status.unit.parent and _tests_status(status, code):
                yield status, [status]


def _awaited_errors(units: set[m.Function], code: Code) -> Iterator[tuple[m.Node, list[m.Node]]]:
    """A test that must raise an error asserts that its last step does."""
    for unit in sorted(units, key=lambda each: each.order):
        if unit.decorators and unit.body and role_of(unit, code) == "failing case":
            yield unit.body[0], unit.body[-1:]


def _tests_status(status: m.Opaque, code: Code) -> bool:
    is_live = status not in code.flow.dead and role_of(status.unit, code) == "case"
    return is_live and all(_may_differ(each, code) for each in status.parts)


def _deciding(failure: m.Node, code: Code) -> list[m.Node]:
    inner = failure
    for around in failure.ancestors():
        if isinstance(around, m.Function):
            break
        if found := _tests_in(around, inner):
            return [each for each in found if _may_differ(each, code)]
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


def _can_fail(assertion: m.Node, code: Code) -> bool:
    if not is_heeded(assertion, code):
        return False
    if isinstance(assertion, m.Assert):
        return not _always_holds(assertion.test, code)
    return not isinstance(assertion, m.Call) or _call_can_fail(assertion, code)


def is_heeded(assertion: m.Node, code: Code) -> bool:
    """It may run, and nothing hides its failure."""
    is_hidden = _is_swallowed(assertion, code) or _is_suppressed(assertion, code)
    return assertion not in code.flow.dead and not is_hidden


def _may_differ(test: m.Node, code: Code) -> bool:
    """Whether a condition can come out either way."""
    while isinstance(test, m.Operator) and test.operator == "not":
        test = test.operands[0]
    if isinstance(test, m.Logical) and test.operator == "and":
        return all(_may_differ(each, code) for each in test.operands)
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
        type(attempt := node.parent) is m.Try
        and node in attempt.body
        and any(_swallows(each, code) for each in attempt.handlers)
        for node in (assertion, *assertion.ancestors())
    )


def _is_suppressed(assertion: m.Node, code: Code) -> bool:
    suppressors = code.knowledge.behaviour.error_suppressors
    return any(
        code.is_call_to(resource, suppressors)
        for scope in assertion.enclosing(m.Scoped)
        for resource in scope.resources
    )


def _swallows(handler: m.Handler, code: Code) -> bool:
    names = [last_name(each) for each in handler.errors]
    # With declared types, a failed assertion is no `Exception` of the kinds that tests await.
    is_typed = code.knowledge.naming.types_are_declared
    endings = ("AssertionError", "Throwable") if is_typed else ("Exception", "AssertionError")
    catches = not names or any(each.endswith(endings) for each in names)
    return catches and not any(isinstance(each, m.Throw) for each in handler.body)
