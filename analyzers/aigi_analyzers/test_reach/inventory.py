"""Summarise each test, so that two versions of it can be compared, and a result can find it."""

import re
from collections.abc import Iterable, Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import Code, last_name, once_per_node
from aigi_analyzers.semantic.shapes import label
from aigi_analyzers.test_reach.assertions import assertions_in
from aigi_analyzers.test_reach.runners import (
    is_case,
    is_conditional,
    is_skipped,
    marks_of,
    units_of_tests,
)
from aigi_analyzers.test_reach.summary import DeclaredTest, SpecialCase, key_of

_WORD = re.compile(r"[^\W\d]\w{2,}")
_PLACEHOLDER = re.compile(r"%[a-z#]|\$[\w{]")
_LARGEST_TABLE = 2_000
_LONGEST_TEXT = 200


def tests_in(code: Code) -> Iterator[DeclaredTest]:
    last: m.Node | None = None
    for unit in code.module.units[1:]:
        whole = _whole(unit, code)
        is_test = whole is not unit or (is_case(unit, code) and not _is_helper(unit, code))
        # A subtest is a part of its test.
        if not is_test or (last and last.contains(unit)):
            continue
        last = whole
        nodes = _with_tables(whole, code)
        calls = [each for each in nodes if type(each) is m.Call]
        live, disarmed = assertions_in(unit, code)
        name = (code.names.text(whole.arguments[0]) or "") if type(whole) is m.Call else unit.name
        yield DeclaredTest(
            name=name,
            suites=tuple(reversed([*filter(None, (_suite(e, code) for e in whole.ancestors()))])),
            line=whole.line,
            has_fixed_name=whole is unit or bool(name and not _PLACEHOLDER.search(name)),
            why_off=_why_off(unit, code),
            assertions=live,
            disarmed=disarmed,
            rows=_rows(unit, code),
            words=tuple(sorted(set(map(key_of, set(_words(nodes, whole)))))),
            values=_values(each for each in nodes if each.parent is not whole),
            calls=tuple(sorted({last_name(e.callee) for e in calls if not code.is_log(e)} - {""})),
            mocked=tuple(sorted(set(_mocked(unit, calls, code)))),
        )


def _is_helper(unit: m.Function, code: Code) -> bool:
    """Every function in a module of tests has that module's mark."""
    testing = code.knowledge.testing
    marks = [each for each in marks_of(unit, code) if each in testing.marks]
    return bool(marks) and all(each in testing.fixtures for each in marks)


def special_cases_in(code: Code) -> Iterator[SpecialCase]:
    """The constants that a function gives for one input, or for all of them."""
    tests = code.fact(units_of_tests)
    for unit in (each for each in code.module.units[1:] if each.parameters and each not in tests):
        for result in (each for each in code.module.own(unit) if type(each) is m.Return):
            for test, value in _outcomes(result, code):
                inputs = _values(code.module.subtree(test)) if test else ()
                if (inputs or not test) and (given := _constant(value, code)):
                    yield SpecialCase(unit.name, result.line, inputs, given)


def _outcomes(result: m.Return, code: Code) -> Iterator[tuple[m.Node | None, m.Node]]:
    value, holder = result.value, result.parent
    if isinstance(value, m.Conditional) and _picks_an_input(value.test, code):
        yield value.test, value.then
    elif value and isinstance(holder, m.Branch) and _picks_an_input(holder.test, code):
        yield holder.test, value
    elif value and result.unit.body[0] is result:
        yield None, value


def _picks_an_input(test: m.Node, code: Code) -> bool:
    match test:
        case m.Logical("and", operands):
            return all(_picks_an_input(each, code) for each in operands)
        case m.Compare(("==" | "===",), operands):
            return any(_constant(each, code) for each in operands)
        case m.Call(m.Member(_, "equals" | "Equals")):
            return True
    return False


def _constant(value: m.Node, code: Code) -> tuple[int, ...]:
    if not isinstance(value, (m.Literal, m.Collection, m.Operator)) or value.size > _LARGEST_TABLE:
        return ()
    nodes = code.module.subtree(value)
    return () if any(type(each) is m.Name for each in nodes) else _values(nodes)


def _values(nodes: Iterable[m.Node]) -> tuple[int, ...]:
    return tuple(sorted({key_of(label(each)) for each in nodes if type(each) is m.Literal}))


def _whole(unit: m.Function, code: Code) -> m.Node:
    """The call that declares it, if one does. A wrapper such as `fakeAsync` may stand between."""
    call = unit.parent
    for each in (call, call.parent) if isinstance(call, m.Call) else ():
        if code.is_call_to(each, code.knowledge.testing.cases):
            return each if any(e.contains(unit) for e in each.arguments[1:]) else unit
    return unit


def _with_tables(whole: m.Node, code: Code) -> list[m.Node]:
    """Its nodes, and those of the constants outside it that it names."""
    nodes = code.module.subtree(whole)
    values = dict.fromkeys(code.names.value(each) for each in nodes if type(each) is m.Name)
    tables = (e for e in values if type(e) is m.Collection or type(e) is m.Literal)
    outer = (e for e in tables if not whole.contains(e) and e.size <= _LARGEST_TABLE)
    return [*nodes, *code.module.subtrees(outer)]


def _words(nodes: list[m.Node], whole: m.Node) -> Iterator[str]:
    """What it knows the code under test by: names that are not its own, and words in strings."""
    own = {each.name for each in nodes if type(each) is m.Name and each.use == "declare"}
    for node in nodes:
        if type(node) is m.Member or (type(node) is m.Name and node.name not in own):
            yield node.name
        elif type(node) is m.Literal and isinstance(node.value, str) and node.parent is not whole:
            yield from _WORD.findall(node.value[:_LONGEST_TEXT])


def _suite(node: m.Node, code: Code) -> str:
    if isinstance(node, m.Call) and node.arguments:
        is_suite = code.called(node) in code.knowledge.testing.suites
        return (code.names.text(node.arguments[0]) or "") if is_suite else ""
    return node.name if isinstance(node, m.Class) else ""


def _rows(unit: m.Function, code: Code) -> int:
    """How many sets of arguments are written out for it."""
    idioms = code.knowledge.testing.idioms
    marks = [each.removesuffix("()") for each in marks_of(unit, code)]
    sources = [unit.parent.callee] if isinstance(unit.parent, m.Call) else unit.decorators
    calls = (each for each in sources if isinstance(each, m.Call))
    given = (e for call in calls for e in (*call.arguments[-1:], *(k.value for k in call.keywords)))
    tables = (each for each in map(code.names.value, given) if isinstance(each, m.Collection))
    listed = sum(mark in idioms.get("row", ()) for mark in marks)
    return listed or max((len(each.items) for each in tables), default=0)


def _why_off(unit: m.Function, code: Code) -> str:
    around = [unit, *unit.ancestors()]
    if is_skipped(unit, code) or any(_is_always_skipped(each, code) for each in around):
        return "is skipped"
    if _whole(unit, code) in code.flow.dead:
        return "is never reached"
    if (focused := code.fact(_focused)) and focused.isdisjoint(around):
        return "is left out by `.only` on another test"
    if isinstance(unit.parent, m.Class) and not _is_collected(unit.parent, code):
        return "is in a class that the runner does not collect"
    if (marked := code.fact(_marked)) and unit not in marked:
        return "has no annotation that makes it a test"
    return ""


def _marked(code: Code) -> set[m.Function]:
    marks = code.knowledge.testing.marks
    return {unit for unit in code.module.units if any(e in marks for e in marks_of(unit, code))}


@once_per_node
def _is_always_skipped(node: m.Node, code: Code) -> bool:
    testing = code.knowledge.testing
    marks = node.decorators if isinstance(node, (m.Function, m.Class)) else []
    if isinstance(node, (m.Function, m.Class)):
        settings = (each for each in node.body if isinstance(each, m.Assign) and each.value)
        given = (e.value for e in settings if last_name(e.targets[0]) in testing.shared_marks)
        marks = [*marks, *(part for each in given if each for part in code.module.subtree(each))]
    elif isinstance(node, m.Call):
        marks = [node.callee]
        if code.called(node) in testing.cases or code.called(node) in testing.suites:
            return any(_is_true(code.option(node, word)) for word in testing.skip_options)
    return any(
        _is_true(each.arguments[0])
        if isinstance(each, m.Call) and is_conditional(each, code)
        else code.names.qualified(each) in testing.skips
        for each in marks
    )


def _is_true(node: m.Node | None) -> bool:
    return isinstance(node, m.Literal) and bool(node.value)


def _focused(code: Code) -> set[m.Node]:
    return set(code.calls_to(code.knowledge.testing.focuses))


@once_per_node
def _is_collected(holder: m.Class, code: Code) -> bool:
    names = code.knowledge.testing.class_names
    if names is None or holder.bases or holder.name in names:
        return True
    bases = (base for each in code.module.every(m.Class) for base in each.bases)
    return holder.name in map(last_name, bases)


def _mocked(unit: m.Function, calls: list[m.Call], code: Code) -> Iterator[str]:
    """The functions that it calls itself, although it has replaced them."""
    stubs = {each for each in calls if _is_stub(each, code)}
    whens = (e for e in stubs if code.called(e) in code.knowledge.testing.idioms.get("stub", ()))
    arranged = {each for when in whens for each in when.arguments if isinstance(each, m.Call)}
    replaced = {_target_of(each, code) for each in stubs} | {_parts(e.callee) for e in arranged}
    for node in code.module.own(unit):
        if type(node) is m.Assign and node.value and _is_stand_in(node.value, code):
            replaced.update(map(_parts, node.targets))
    modules = code.fact(_mocked_modules)
    if not (replaced or modules):
        return
    for call in (each for each in calls if each not in arranged and each not in stubs):
        (owner, name), called = _parts(call.callee), code.called(call)
        # `client.get` is not the `requests.get` that was patched.
        holders = {owner.lower(), *_WORD.findall(called.lower())}
        is_replaced = any(name == stub and of.lower() in holders for of, stub in replaced)
        if name and (is_replaced or called.startswith(modules)):
            yield name


def _parts(target: m.Node) -> tuple[str, str]:
    return last_name(target.owner) if isinstance(target, m.Member) else "", last_name(target)


def _target_of(stub: m.Call, code: Code) -> tuple[str, str]:
    """The owner and the name, from `patch("fees.fee")` or `spyOn(fees, "fee")`."""
    given = stub.arguments
    if given and (path := code.names.text(given[0])):
        owner, _, name = path.rpartition(".")
        return owner.rpartition(".")[2], name
    return (last_name(given[0]), code.names.text(given[1]) or "") if given[1:] else ("", "")


def _is_stub(call: m.Call, code: Code) -> bool:
    """A spy that is told nothing still runs the real function."""
    testing, called = code.knowledge.testing, code.called(call)
    if called in testing.idioms.get("spy", ()):
        return isinstance(call.parent, m.Member) and call.parent.name in testing.mock_members
    is_stub = called in testing.mocks or called in testing.idioms.get("stub", ())
    return is_stub and code.option(call, "wraps") is None


def _is_stand_in(value: m.Node, code: Code) -> bool:
    if isinstance(value, m.Lambda):
        return isinstance(value.value, m.Literal)
    while isinstance(value, m.Call):
        idioms = code.knowledge.testing.idioms
        if any(code.called(value) in idioms.get(each, ()) for each in ("mock", "mock with")):
            return True
        value = value.callee.owner if isinstance(value.callee, m.Member) else value.callee
    return False


def _mocked_modules(code: Code) -> tuple[str, ...]:
    testing = code.knowledge.testing
    if "mock module" not in testing.idioms:
        return ()
    return tuple(
        f"{module}."
        for call in code.calls_to(testing.idioms["mock module"])
        if call.arguments and (module := code.names.text(call.arguments[0]))
        if not any(
            w in label(e) for e in code.module.subtree(call) for w in testing.unmocking_words
        )
    )
