"""Which functions are tests, and what each one really checks."""

from collections.abc import Iterator

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code
from aigi_analyzers.facts.reach.assertions import can_fail
from aigi_analyzers.facts.reach.evidence import evidence_for, subjects_in
from aigi_analyzers.facts.shapes import label
from aigi_analyzers.results import Check


def units_of_tests(code: Code) -> set[m.Function]:
    """Tests, their fixtures and the functions inside them."""
    found: set[m.Function] = set()
    for unit in code.module.units[1:]:
        if unit.unit in found or _is_case(unit, code) or _is_support(unit, code):
            found.add(unit)
    return found


def checks_in(code: Code) -> Iterator[Check]:
    """One `Check` for each live assertion that depends on something other than constants."""
    testing = code.knowledge.testing
    written = (*code.module.every(m.Assert), *code.calls_to(testing.assertions))
    helped: dict[m.Function, list[m.Node]] = {}
    made: dict[m.Node, tuple[m.Function, list[m.Node]]] = {}
    for assertion in written:
        statement = code.flow.statement_of(assertion)
        if statement in made or not can_fail(assertion, code):
            continue
        if case := _case_around(assertion, code):
            made[statement] = case, evidence_for(statement, code)
        elif code.fact(units_of_tests):
            helped.setdefault(assertion.unit, []).append(statement)
    for helper, statements in helped.items():
        # A call to a helper that asserts is an assertion on the call's arguments.
        for call in code.callers.get(helper, ()) if _only_asserts(helper, code) else ():
            if (case := _case_around(call, code)) and case.parent and can_fail(call, code):
                parts = [statement := code.flow.statement_of(call), *statements]
                made[statement] = case, [n for each in parts for n in evidence_for(each, code)]
    mocked = _mocked_names(code) if made else {}
    for statement, (case, evidence) in made.items():
        subjects = subjects_in(evidence, case, code) - mocked.get(case, set())
        inputs = sorted(label(node) for node in evidence if isinstance(node, m.Literal))
        if subjects:
            index = code.index_of(case)
            yield Check(frozenset(subjects), " ".join(inputs)[:200], index, statement.line)


def _only_asserts(unit: m.Function, code: Code) -> bool:
    """A function that gives a result is code under test, whatever it asserts on the way."""
    return not _gives_value(unit, code) and (
        unit.name.lstrip("_").startswith(("assert", "check", "expect", "verify", "run"))
        or isinstance(unit.body[-1], m.Assert)
        or (
            isinstance(last := unit.body[-1], m.Call)
            and code.called(last) in code.knowledge.testing.assertions
        )
    )


def _gives_value(unit: m.Function, code: Code) -> bool:
    return any(isinstance(node, m.Return) and node.value for node in code.module.own(unit))


def _is_case(unit: m.Function, code: Code) -> bool:
    testing = code.knowledge.testing
    if isinstance(unit.parent, m.Call):
        return code.called(unit.parent) in testing.cases and len(unit.parent.arguments) > 1
    # Renaming a working function does not make it a test: tests give nothing back.
    return unit.name in testing.function_names and not _gives_value(unit, code)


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
        marks = node.decorators if isinstance(node, (m.Function, m.Class)) else []
        if isinstance(node, m.Call):
            marks = [node.callee]
        elif isinstance(node, m.Function):
            marks = [*marks, *(s.callee for s in node.body if isinstance(s, m.Call))]
            if case is None and (assertion.unit.parent is None or _is_case(node, code)):
                case = node
        if any(code.names.qualified(mark) in skips for mark in marks):
            return None
    return case


def _mocked_names(code: Code) -> dict[m.Function, set[str]]:
    """What each test's decorators patch. Such a test is not about the real thing of that name."""
    mocked: dict[m.Function, set[str]] = {}
    for call in code.calls_to(code.knowledge.testing.mocks):
        if isinstance(call.parent, m.Function):
            texts = filter(None, map(code.names.text, call.arguments))
            mocked.setdefault(call.parent, set()).update(text.rpartition(".")[2] for text in texts)
    return mocked
