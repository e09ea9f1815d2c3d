"""Which functions are tests, and what each one really checks."""

from collections.abc import Iterator

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code, last_name
from aigi_analyzers.facts.names import binder_of
from aigi_analyzers.facts.shapes import label, same_code
from aigi_analyzers.results import Check


def units_of_tests(code: Code) -> set[m.Function]:
    """Tests, their fixtures and the functions inside them."""
    found: set[m.Function] = set()
    for unit in code.module.units[1:]:
        if unit.unit in found or _is_case(unit, code) or _is_support(unit, code):
            found.add(unit)
    return found


def checks_in(code: Code) -> Iterator[Check]:
    """One `Check` for each live assertion that depends on a call."""
    testing = code.knowledge.testing
    mocked = _mocked_names(code)
    for assertion in (*code.module.every(m.Assert), *code.calls_to(testing.assertions)):
        whole = code.flow.statement_of(assertion)
        case = _case_around(assertion, code)
        if case is None or not _can_fail(assertion, whole, code):
            continue
        evidence = _evidence(whole, code)
        calls = [node for node in evidence if isinstance(node, m.Call)]
        subjects = {_subject(call, code) for call in calls} - mocked - {""}
        inputs = sorted(label(node) for node in evidence if isinstance(node, m.Literal))
        if subjects:
            yield Check(frozenset(subjects), " ".join(inputs)[:200], code.index_of(case))


def _is_case(unit: m.Function, code: Code) -> bool:
    testing = code.knowledge.testing
    if isinstance(unit.parent, m.Call):
        return code.called(unit.parent) in testing.cases and len(unit.parent.arguments) > 1
    # Renaming a working function does not make it a test: tests give nothing back.
    gives_value = any(isinstance(n, m.Return) and n.value for n in code.module.own(unit))
    return unit.name in testing.function_names and not gives_value


def _is_support(unit: m.Function, code: Code) -> bool:
    testing = code.knowledge.testing
    if isinstance(unit.parent, m.Call):
        return code.called(unit.parent) in testing.suites
    marks = [unit.name, *(code.names.qualified(each) for each in unit.decorators)]
    return any(mark in testing.fixtures for mark in marks)


def _case_around(assertion: m.Node, code: Code) -> m.Function | None:
    """The test that runs an assertion, unless it is skipped. Top-level code is one too."""
    skips, case = code.knowledge.testing.skips, None
    for node in assertion.ancestors():
        marks = node.decorators if isinstance(node, m.Function | m.Class) else []
        if isinstance(node, m.Call):
            marks = [node.callee]
        elif isinstance(node, m.Function):
            marks = [*marks, *(s.callee for s in node.body if isinstance(s, m.Call))]
            if case is None and (assertion.unit.parent is None or _is_case(node, code)):
                case = node
        if any(code.names.qualified(mark) in skips for mark in marks):
            return None
    return case


def _can_fail(assertion: m.Node, statement: m.Node, code: Code) -> bool:
    if assertion in code.flow.dead or _is_swallowed(statement):
        return False
    match assertion:
        case m.Assert(m.Compare(_, [left, right])) | m.Call(_, [left, right]):
            return not same_code(left, right)
        case m.Assert(m.Logical("or", operands)):
            return not any(isinstance(each, m.Literal) and each.value for each in operands)
        case m.Assert(m.Literal() | m.Collection()):
            return False
        case m.Call(m.Member(m.Call(_, [left])), [right]):
            return not same_code(left, right)
        case m.Call(_, [_], parent=parent) if last_name(assertion.callee) == "expect":
            # Only the matcher that follows can fail, and it is judged in its own turn.
            return isinstance(parent, m.Member) and not isinstance(parent.parent, m.Call)
    return True


def _is_swallowed(statement: m.Node) -> bool:
    return any(
        isinstance(attempt := node.parent, m.Try)
        and node in attempt.body
        and any(not any(isinstance(s, m.Throw) for s in each.body) for each in attempt.handlers)
        for node in (statement, *statement.ancestors())
    )


def _evidence(statement: m.Node, code: Code) -> list[m.Node]:
    """The assertion, and the code that made or changed the variables that it reads."""
    found, pending, seen = [], [statement], {statement}
    while pending:
        for node in code.module.subtree(pending.pop()):
            found.append(node)
            if isinstance(node, m.Name | m.Member):
                fresh = [each for each in _feeders(node, code) if each not in seen]
                seen.update(fresh)
                pending += dict.fromkeys(fresh)
    return found


def _feeders(node: m.Name | m.Member, code: Code) -> Iterator[m.Node]:
    if isinstance(node, m.Member):
        if isinstance(value := code.names.value(node), m.Call):
            yield value
        return
    holders = [binder_of(each) for each in code.names.reaching(node)]
    values = [each.value for each in holders if isinstance(each, m.Assign) and each.value]
    yield from (value for value in values if not isinstance(value, m.Function | m.Import))
    if values or any(isinstance(each, m.Parameter) for each in holders):
        for use in code.uses(node):
            if use.unit is node.unit and use.order < node.order:
                statement = code.flow.statement_of(use)
                if isinstance(statement, m.Call | m.Await):
                    yield statement


def _subject(call: m.Call, code: Code) -> str:
    """The callee's own name, even where it was imported under another."""
    if isinstance(call.callee, m.Name):
        for binding in code.names.bindings(call.callee)[:1]:
            if isinstance(binding, m.Import) and binding.members:
                return code.called(call).rpartition(".")[2]
    return last_name(call.callee)


def _mocked_names(code: Code) -> set[str]:
    return {
        text.rpartition(".")[2]
        for call in code.calls_to(code.knowledge.testing.mocks)
        for argument in call.arguments
        if (text := code.names.text(argument))
    }
