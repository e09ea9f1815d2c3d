"""Which functions a test runner calls, and why."""

from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import Code, last_name, once_per_node
from aigi_analyzers.test_reach import instructions as ir
from aigi_analyzers.test_reach.testability import effects_in

HELPERS = ("assert", "check", "expect", "verify", "run", "test")
"""How the names of functions that only assert begin."""
_MARKED = (m.Call, m.Class, m.Function)


@once_per_node
def is_case(unit: m.Function, code: Code) -> bool:
    testing = code.knowledge.testing
    if isinstance(unit.parent, m.Call):
        return code.called(unit.parent) in testing.cases and len(unit.parent.arguments) > 1
    if any(each in testing.marks for each in marks_of(unit, code)):
        return True
    if unit.name in code.fact(_registered):
        return not gives_value(unit, code)
    if unit.name in testing.entry_points:
        return unit in code.fact(_checking_entries)
    # Renaming a working function does not make it a test: tests give nothing back.
    is_named = unit.name in testing.function_names
    return is_named and not gives_value(unit, code) and _fits_runner(unit, code)


def is_support(unit: m.Function, code: Code) -> bool:
    testing = code.knowledge.testing
    if isinstance(unit.parent, m.Call):
        return code.called(unit.parent) in testing.suites
    if any(each in testing.fixtures for each in _labels_of(unit, code)):
        return True
    takes_handle = any(each.annotation in testing.handles for each in unit.parameters)
    return takes_handle and code.fact(_has_cases)


def _labels_of(unit: m.Function, code: Code) -> list[str]:
    """What a runner may know a function by."""
    marks = marks_of(unit, code)
    if not code.knowledge.naming.types_are_declared:
        return [unit.name, *marks]
    if isinstance(unit.parent, m.Class):
        marks += marks_of(unit.parent, code)
    # What it calls by name takes nothing and gives nothing.
    return marks if unit.parameters or unit.results else [unit.name, *marks]


@once_per_node
def role_of(unit: m.Function, code: Code) -> ir.Role:
    testing = code.knowledge.testing
    idioms = _idioms_of(unit, code)
    if unit.parent is not None and is_case(unit, code):
        if is_skipped(unit, code):
            return ""
        return "failing case" if "expect error" in idioms else "case"
    if "before" in idioms or unit.name in testing.before:
        return "before"
    return "after" if "after" in idioms or unit.name in testing.after else ""


def is_skipped(node: m.Node, code: Code) -> bool:
    """Whether something around a node tells the runner to pass over it."""
    around = (node, *node.ancestors()) if isinstance(node, m.Function) else node.ancestors()
    return any(_skips(each, code) for each in around if isinstance(each, _MARKED))


@once_per_node
def _skips(node: m.Call | m.Class | m.Function, code: Code) -> bool:
    skips = code.knowledge.testing.skips
    has_option = isinstance(node, m.Function) and "skip" in _options_of(node, code)
    return has_option or any(each in skips for each in _signs(node, code))


def is_conditional(mark: m.Node, code: Code) -> bool:
    """It turns its test off only where its first argument holds."""
    is_given = isinstance(mark, m.Call) and bool(mark.arguments)
    return is_given and code.names.qualified(mark) in code.knowledge.testing.conditional_skips


def marks_of(holder: m.Function | m.Class, code: Code) -> list[str]:
    return list(map(code.names.qualified, holder.decorators))


def gives_value(unit: m.Function, code: Code) -> bool:
    return any(type(node) is m.Return and node.value for node in code.module.own(unit))


def _signs(node: m.Call | m.Class | m.Function, code: Code) -> list[str]:
    if isinstance(node, m.Call):
        return [code.called(node)]
    marks = [code.names.qualified(e) for e in node.decorators if not is_conditional(e, code)]
    if isinstance(node, m.Class):
        return marks
    called = [code.called(each) for each in node.body if isinstance(each, m.Call)]
    return [*marks, *called, *(e.annotation or "" for e in node.parameters)]


def _idioms_of(unit: m.Function, code: Code) -> set[str]:
    marks = [each.removesuffix("()") for each in marks_of(unit, code)]
    idioms = code.knowledge.testing.idioms
    found = {idiom for mark in marks for idiom, names in idioms.items() if mark in names}
    return found | _options_of(unit, code)


def _options_of(unit: m.Function, code: Code) -> set[str]:
    given = (k for each in unit.decorators if isinstance(each, m.Call) for k in each.keywords)
    return {code.knowledge.testing.options.get(last_name(each.key), "") for each in given}


def _fits_runner(unit: m.Function, code: Code) -> bool:
    """Where types are declared, `testConnection(String url)` cannot be what a runner calls."""
    handles = code.knowledge.testing.handles
    if not code.knowledge.naming.types_are_declared:
        return True
    if unit.parameters:
        return all(e.annotation in handles or last_name(e.target) == "_" for e in unit.parameters)
    return unit.name.isupper() or unit in code.fact(_checking_units)


def _registered(code: Code) -> set[str]:
    """The functions that are handed to the runner by name."""
    calls = code.calls_to(code.knowledge.testing.registers)
    return {last_name(call.arguments[-1]) for call in calls if call.arguments}


def _has_cases(code: Code) -> bool:
    """A handle's bare name may also be a type parameter's."""
    modules = [each.module for each in code.module.every(m.Import)]
    is_imported = any(each in code.knowledge.testing.fixtures for each in modules)
    return is_imported or any(is_case(each, code) for each in code.module.units[1:])


def _checking_units(code: Code) -> set[m.Function]:
    testing = code.knowledge.testing
    calls = (*code.calls_to(testing.assertions), *code.calls_to(testing.failures))
    found = {each.unit for each in (*code.module.every(m.Assert), *calls)}
    return found | {
        call.unit
        for helper in found
        for call in code.callers.get(helper, ())
        if not gives_value(helper, code) and helper.name.lower().startswith(HELPERS)
    }


def _checking_entries(code: Code) -> set[m.Function]:
    """An entry point that checks results or starts tests, and takes nothing from outside."""
    names = code.knowledge.testing.entry_points
    entries = {each for each in code.module.units if each.name in names}
    if not entries:
        return set()
    checking = code.fact(_checking_units) | _starting_tests(entries, code)
    working = {call.unit for call, _ in effects_in(code)}
    return {each for each in (entries & checking) - working if not _reads_arguments(each, code)}


def _starting_tests(entries: set[m.Function], code: Code) -> set[m.Function]:
    tests = {each.name for each in code.module.units if each not in entries and is_case(each, code)}
    return {name.unit for name in code.module.every(m.Name) if name.name in tests}


def _reads_arguments(unit: m.Function, code: Code) -> bool:
    names = (each.target for each in unit.parameters if isinstance(each.target, m.Name))
    return any(code.uses(each) for each in names)


def units_of_tests(code: Code) -> set[m.Function]:
    """Tests, their fixtures and the functions inside them."""
    found: set[m.Function] = set()
    for unit in code.module.units[1:]:
        if unit.unit in found or is_case(unit, code) or is_support(unit, code):
            found.add(unit)
    return found
