"""Options that are given a fixed value: as keywords, in objects, or by assignment."""

from collections.abc import Iterator, Sequence

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code, last_name
from aigi_analyzers.knowledge.tables.security import Setting

Option = tuple[m.Node, m.Node]
"""The entry, assignment or call, and the value as it is written."""


def options_in(code: Code) -> dict[str, list[Option]]:
    found: dict[str, list[Option]] = {}
    for node in (*code.module.every(m.Entry), *code.module.every(m.Assign)):
        match node:
            case m.Entry(key, value) | m.Assign([key, *_], m.Node() as value, "="):
                found.setdefault(last_name(key), []).append((node, value))
    # With no keywords to go by, an option is set by a method of its own: `.secure(false)`.
    for call in code.module.every(m.Call) if code.knowledge.naming.types_are_declared else ():
        if isinstance(call.callee, m.Member) and len(call.arguments) == 1:
            found.setdefault(call.callee.name, []).append((call, call.arguments[0]))
        elif isinstance(call.callee, m.Member) and isinstance(call.parent, m.Member):
            found.setdefault(call.callee.name, []).append((call, call.parent))
    return found


def matching(settings: Sequence[Setting], code: Code) -> Iterator[tuple[m.Node, str]]:
    """Where each is made, with the option's name."""
    options = code.fact(options_in)
    for setting in settings:
        for name in setting.names.split():
            for node, value in options.get(name, ()):
                is_weak = any(
                    each == wanted and type(each) is type(wanted)
                    for each in constants_in(value, code)
                    for wanted in setting.values
                )
                if is_weak and (
                    setting.within is None or receiver_of(node, code) in setting.within
                ):
                    yield node, name


def constants_in(node: m.Node, code: Code) -> list[object]:
    """A literal, the items of a list, or the name of a library's constant."""
    value = code.names.value(node)
    match value:
        # A callback that always gives the same answer, or only switches something off.
        case m.Function(body=[m.Return(m.Call(only, []) | (m.Literal() as only))]):
            value = only
    items = value.items if isinstance(value, m.Collection) else [value]
    return [
        each.value if isinstance(each, m.Literal) else last_name(each) or None for each in items
    ]


def receiver_of(option: m.Node, code: Code) -> str:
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


def fixed_text(node: m.Node, code: Code) -> str | None:
    """A constant, also where it is turned into bytes or repeated."""
    for _ in range(4):
        match code.names.value(node):
            case m.Call(m.Member(inner, "encode" | "getBytes" | "toCharArray")) | m.Operator(
                "*", [inner, m.Literal()]
            ):
                node = inner
            case m.Call(
                m.Member(_, "from" | "fromhex" | "GetBytes") | m.Name("bytes"), [inner, *_]
            ):
                node = inner
            case m.Call(m.Member(m.Name("Buffer"), "alloc")):
                return "\0"
            case _:
                break
    return code.names.text(node)
