"""Which functions are tests, and what each one really checks."""

from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.results import Check
from aigi_analyzers.semantic.code import Code
from aigi_analyzers.semantic.shapes import label
from aigi_analyzers.test_reach.lowering.assertions import can_fail
from aigi_analyzers.test_reach.lowering.evidence import evidence_for, subjects_in
from aigi_analyzers.test_reach.lowering.failures import awaited_errors, decided_failures
from aigi_analyzers.test_reach.lowering.runners import (
    HELPERS,
    gives_value,
    is_case,
    is_skipped,
    is_support,
)


def units_of_tests(code: Code) -> set[m.Function]:
    """Tests, their fixtures and the functions inside them."""
    found: set[m.Function] = set()
    for unit in code.module.units[1:]:
        if unit.unit in found or is_case(unit, code) or is_support(unit, code):
            found.add(unit)
    return found


def checks_in(code: Code) -> Iterator[Check]:
    """One `Check` for each live assertion that depends on something other than constants."""
    made = _assertions_by_case(code)
    mocked = _mocked_names(code) if made else {}
    for place, (case, parts) in made.items():
        evidence = [node for each in parts for node in evidence_for(each, code)]
        subjects = subjects_in(evidence, case, code) - mocked.get(case, set())
        inputs = sorted(label(node) for node in evidence if isinstance(node, m.Literal))
        if subjects:
            index = code.index_of(case)
            yield Check(frozenset(subjects), " ".join(inputs)[:200], index, place.line)


def _assertions_by_case(code: Code) -> dict[m.Node, tuple[m.Function, list[m.Node]]]:
    """For the place of each, its test and the code that decides its outcome."""
    helped: dict[m.Function, list[m.Node]] = {}
    made: dict[m.Node, tuple[m.Function, list[m.Node]]] = {}
    for assertion, place, parts in _assertions(code):
        if place in made:
            continue
        if case := _case_around(assertion, code):
            made[place] = case, parts
        elif code.fact(units_of_tests):
            helped.setdefault(assertion.unit, []).extend(parts)
    for helper, parts in helped.items():
        # A call to a helper that asserts is an assertion on the call's arguments.
        for call in code.callers.get(helper, ()) if _only_asserts(helper, code) else ():
            if (case := _case_around(call, code)) and case.parent and can_fail(call, code):
                statement = code.flow.statement_of(call)
                made[statement] = case, [statement, *parts]
    return made


def _assertions(code: Code) -> Iterator[tuple[m.Node, m.Node, list[m.Node]]]:
    for each in (*code.module.every(m.Assert), *code.calls_to(code.knowledge.testing.assertions)):
        if can_fail(each, code):
            statement = code.flow.statement_of(each)
            yield each, statement, [statement]
    if tests := code.fact(units_of_tests):
        decided = (*decided_failures(code), *awaited_errors(tests, code))
        yield from ((place, place, parts) for place, parts in decided)


def _only_asserts(unit: m.Function, code: Code) -> bool:
    """A function that gives a result is code under test, whatever it asserts on the way."""
    last, testing = unit.body[-1], code.knowledge.testing
    return not gives_value(unit, code) and (
        unit.name.lstrip("_").startswith(HELPERS)
        or isinstance(last, m.Assert)
        or (isinstance(last, m.Call) and code.called(last) in testing.assertions)
        or any(each.annotation in testing.handles for each in unit.parameters)
    )


def _case_around(assertion: m.Node, code: Code) -> m.Function | None:
    """The test that runs an assertion, unless it is skipped. Top-level code is one too."""
    units = (each for each in assertion.ancestors() if isinstance(each, m.Function))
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
