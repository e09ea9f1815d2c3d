"""Options that are given a fixed value: as keywords, in objects, or by assignment."""

from collections.abc import Iterator, Mapping, Sequence

from aigi_analyzers.ir import model as m
from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.tables.security import Setting
from aigi_analyzers.regexes import regex
from aigi_analyzers.semantic.code import Code, last_name

Option = tuple[m.Node, m.Node]
"""The entry, assignment or call, and the value as it is written."""

_MOST_CONVERSIONS = 4
_MOST_PARTS = 600
_WORD = regex(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


def options_in(code: Code) -> dict[str, list[Option]]:
    found: dict[str, list[Option]] = {}
    for entry in code.module.every(m.Entry):
        found.setdefault(last_name(entry.key), []).append((entry, entry.value))
    for assign in code.module.every(m.Assign):
        if assign.targets and assign.value and assign.operator == "=":
            found.setdefault(last_name(assign.targets[0]), []).append((assign, assign.value))
    if code.knowledge.security.protections.options_are_methods:
        for name, option in _set_by_methods(code):
            found.setdefault(name, []).append(option)
    return found


def _set_by_methods(code: Code) -> Iterator[tuple[str, Option]]:
    """`.secure(false)`, and `.csrf().disable()`, whose value is the next link of the chain."""
    for call in code.module.every(m.Call):
        match call:
            case m.Call(m.Member(_, name), [value]):
                yield name, (call, value)
            case m.Call(m.Member(_, name), parent=m.Member() as link):
                yield name, (call, link)


def matching(settings: Sequence[Setting], code: Code) -> Iterator[tuple[m.Node, str]]:
    """Where each is made, with the option's name."""
    options = code.fact(options_in)
    for setting in settings:
        for name in filter(options.__contains__, setting.names.split()):
            made = options[name]
            yield from ((node, name) for node, value in made if _is_so(setting, node, value, code))


def _is_so(setting: Setting, option: m.Node, value: m.Node, code: Code) -> bool:
    has_value = any(
        each == wanted and type(each) is type(wanted)
        for each in constants_in(value, code)
        for wanted in setting.values
    )
    return has_value and (setting.within is None or _receiver_of(option, code) in setting.within)


def constants_in(node: m.Node, code: Code) -> list[object]:
    """A literal, the items of a list, or the name of a library's constant. Else the node."""
    value = code.names.value(node)
    match value:
        # A callback that always gives the same answer, or only switches something off.
        case m.Function(body=[m.Return(m.Call(only, []) | (m.Literal() as only))]):
            value = only
    items = value.items if isinstance(value, m.Collection) else [value]
    return [
        each.value if isinstance(each, m.Literal) else last_name(each) or each for each in items
    ]


def _receiver_of(option: m.Node, code: Code) -> str:
    """The call that an option is given to, or the property that is set."""
    if isinstance(option, m.Assign):
        return code.names.qualified(option.targets[0])
    if isinstance(option, m.Call):
        return code.called(option)
    holder = option.parent
    while isinstance(holder, (m.Collection, m.Entry)):
        holder = holder.parent
    if isinstance(holder, m.Assign) and isinstance(target := holder.targets[0], m.Name):
        uses = (each.parent for each in code.uses(target))
        calls = (each.parent if isinstance(each, (m.Operator, m.Entry)) else each for each in uses)
        holder = next((each for each in calls if isinstance(each, m.Call)), None)
    return code.called(holder) if isinstance(holder, m.Call) else ""


def is_conditional(node: m.Node, code: Code) -> bool:
    """Under a test, it is an option that somebody has asked for. A script's guard is no test."""
    guard = code.knowledge.behaviour.script_guard
    around = (each for each in node.ancestors() if isinstance(each, (m.If, m.Conditional)))
    tests = (
        each.test if isinstance(each, m.Conditional) else each.branches[0].test for each in around
    )
    return any(
        not isinstance(test, m.Literal)
        and not any(code.names.qualified(part) in guard for part in test.children)
        for test in tests
    )


def argument(call: m.Call, position: int, keywords: str) -> m.Node | None:
    named = (each.value for each in call.keywords if last_name(each.key) in keywords.split())
    return next(named, None) or next(iter(call.arguments[position : position + 1]), None)


def arguments_to(
    by_position: Mapping[int, Patterns], keywords: str, code: Code
) -> Iterator[tuple[m.Call, m.Node]]:
    """Each call that a table lists, with the argument that the table is about."""
    for position, calls in by_position.items():
        for call in code.calls_to(calls):
            if given := argument(call, position, keywords):
                yield call, given


def fixed_text(node: m.Node, code: Code) -> str | None:
    """A constant, also where it is turned into bytes or repeated."""
    protections = code.knowledge.security.protections
    for _ in range(_MOST_CONVERSIONS):
        match value := code.names.value(node):
            case m.Operator("*", [inner, m.Literal()]):
                node = inner
            case m.Call(m.Member(inner, method)) if method in protections.encoders:
                node = inner
            case m.Call(_, [inner, *_]) if code.called(value) in protections.byte_makers:
                node = inner
            case m.Call() if code.called(value) in protections.zero_makers:
                return "\0"
            case _:
                break
    return code.names.text(node)


def is_for_tests(node: m.Node, code: Code) -> bool:
    """A setting beside `TESTING = True` is not deployed, nor is code that is marked for tests."""
    holders = (each for each in node.ancestors() if isinstance(each, (m.Function, m.Class)))
    marks = (mark.uncalled for each in holders for mark in each.decorators)
    if any(last_name(each) in ("test", "fixture") for each in marks):
        return True
    if any("test" in each.marks for each in node.enclosing(m.Assign)):
        return True
    return code.flow.statement_of(node).parent in code.fact(_blocks_for_tests)


def _blocks_for_tests(code: Code) -> set[m.Node | None]:
    testing = matching(code.knowledge.security.protections.testing_on, code)
    return {code.flow.statement_of(each).parent for each, _ in testing}


def words_in(node: m.Node, code: Code) -> set[str]:
    """The words that the names and short texts in some code are made of, in lower case."""
    parts = code.module.subtree(node)[:_MOST_PARTS]
    names = (e.name if isinstance(e, m.Function) else last_name(e)[:80] for e in parts)
    return {word for name in names for word in words_of(name)}


def words_of(name: str) -> set[str]:
    return {word.lower() for word in _WORD.findall(name)}
