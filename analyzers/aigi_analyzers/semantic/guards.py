"""Whether the code around a place shows that its author allowed for it to fail."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from aigi_analyzers.ir import model as m
from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.regexes import regex
from aigi_analyzers.semantic.code import Code, last_name
from aigi_analyzers.semantic.shapes import same_code

Provision = Literal["handled", "silenced"] | None

# Or a switch of thousands of cases would take quadratic time.
_MOST_CASES = 100
_OF_THE_HOST = regex(
    r"""(?ix)_*(?:(?:is|on|running_on)_?)?(?:py(?:thon)?_?[23]\w*|pypy|jython|ironpython
    |win(?:dows|32)|mswindows|cygwin|mac_?os\w?|osx|darwin|linux|posix|unix|android|nt|frozen
    |platform|version_info|hexversion|py(?:thon)?_?(?:ver|version|major)\w*)|(?:is|on)_?(?:win|mac)"""
)
_HOST_MEMBERS = Patterns("sys.{version,implementation,api_version} os.{name,uname} platform.*")
_PLATFORMS = Patterns("{sys,process,os}.platform sys.implementation os.name platform.*")
_OTHER_HOST = regex(r"(?i)win(?:32|dows)?|nt|cygwin|darwin|java|jython|pypy|cli")
_OF_OTHER_PYTHONS = regex(r"(?:javax?|com\.sun|org\.python|__pypy__|micropython)\b")
_OF_PYTHON_2 = frozenset({"__unicode__", "__cmp__", "__nonzero__", "__getslice__", "__long__"})
ABSENCES = ("ImportError", "ModuleNotFoundError", "AttributeError", "NameError")


def provision_for(node: m.Node, errors: tuple[str, ...], code: Code) -> Provision:
    """Only a handler that names the error counts, or catching everything would clear faults."""
    around = node.enclosing(m.Try, m.Scoped, m.Call)
    found = {each for outer in around for each in _made_by(outer, node, errors, code)}
    return "handled" if "handled" in found else "silenced" if found else None


def _made_by(around: m.Node, node: m.Node, errors: tuple[str, ...], code: Code) -> Iterator[str]:
    if type(around) is m.Try and around.body and _spans(around.body, node):
        for handler in (each for each in around.handlers if _names_any(each.errors, errors)):
            yield "silenced" if all(is_filler(each, code) for each in handler.body) else "handled"
    for call in _scopes_opened(around):
        if code.called(call) in code.knowledge.behaviour.expects_error:
            yield "handled"
        elif _names_any(call.arguments, errors):
            yield "silenced"


def is_fallback(node: m.Node, errors: tuple[str, ...], code: Code) -> bool:
    """Whether it runs only once a `try` has shown which version of something is there."""
    return any(
        block and _spans(block, node)
        for attempt in node.enclosing(m.Try)
        for handler in attempt.handlers
        if _names_any(handler.errors, errors)
        or (_catches_all(handler) and _is_trial(attempt, code))
        for block in (handler.body, attempt.otherwise if _is_trial(attempt, code) else None)
    )


def is_attempted(node: m.Node) -> bool:
    """Whether a `try` in its own function catches anything that it may raise."""
    return any(
        attempt.body and _spans(attempt.body, node) and any(map(_catches_all, attempt.handlers))
        for attempt in node.enclosing(m.Try)
        if attempt.unit is node.unit
    )


def is_on_trial(statement: m.Node, code: Code) -> bool:
    """Whether it stands in a `try` that is only there to find out if something can be had."""
    attempt = statement.parent
    return type(attempt) is m.Try and is_attempted(statement) and _is_trial(attempt, code)


def _catches_all(handler: m.Handler) -> bool:
    return not handler.errors or _names_any(handler.errors, ("Exception",))


def _is_trial(attempt: m.Try, code: Code) -> bool:
    """It only imports or looks up, and calls nothing."""
    return not any(type(e) is m.Call for e in code.module.subtrees(attempt.body))


def _spans(block: list[m.Node], node: m.Node) -> bool:
    return block[0].order <= node.order < block[-1].order + block[-1].size


def _names_any(nodes: list[m.Node], errors: tuple[str, ...]) -> bool:
    return any(last_name(each) in errors for each in nodes)


def is_filler(statement: m.Node, code: Code) -> bool:
    """A statement that changes nothing that the program goes on to use."""
    match statement:
        case m.Assign([m.Name() as name], m.Name() | m.Literal()):
            return not code.uses(name)
        case m.Operator("void" | "delete", [m.Name() | m.Literal()]):
            return True
    return isinstance(statement, (m.Placeholder, m.Name, m.Literal)) or code.is_log(statement)


def is_tested(place: m.Node, values: tuple[m.Node, ...], code: Code) -> bool:
    """Whether `place` runs only after a test of one of the values, or in a loop over one."""
    tests = list(code.flow.tests_before(place))
    tests += (each for around in place.ancestors() for each in _heads_of(around, place))
    return any(
        same_code(form, value)
        for part in code.module.subtrees(tests)
        for form in (part, measured(code.names.value(part), code) or part)
        for value in values
    )


def _heads_of(around: m.Node, place: m.Node) -> list[m.Node]:
    """What a loop, a switch or the taker of a callback has looked at before it gets to `place`."""
    match around:
        case m.Loop(iterable=m.Node() as items) if not items.contains(place):
            return [items]
        case m.Switch(subject, cases) if not subject.contains(place):
            end = bisect_left(cases, place.order, key=lambda each: each.order)
            heads = (each.test for each in cases[max(0, end - _MOST_CASES) : end])
            return [subject, *(each for each in heads if each and not each.contains(place))]
        case m.Function(parent=m.Call(callee)):
            return [callee]
    return []


def is_under(guard: Patterns, node: m.Node, code: Code) -> bool:
    """Whether a node is in a branch whose test reads one of the `guard` names."""
    for branch in node.ancestors() if guard else ():
        if type(branch) is m.Branch:
            parts = (branch.test, *branch.test.children)
            if any(code.names.qualified(each) in guard for each in parts):
                return True
    return False


def is_for_some_hosts(node: m.Node, code: Code) -> bool:
    """Whether it runs only after a test of the language's version, or of the platform."""
    if node.unit.name in _OF_PYTHON_2 or _follows_test_of_host(node, code):
        return True
    return any(each.contains(node) for each in code.fact(_for_other_interpreters))


def _follows_test_of_host(node: m.Node, code: Code) -> bool:
    tests = map(code.names.value, code.flow.tests_before(node))
    return any(
        _OF_THE_HOST.fullmatch(last_name(part)) or code.names.qualified(part) in _HOST_MEMBERS
        for part in code.module.subtrees(tests)
        if isinstance(part, (m.Name, m.Member))
    )


def _for_other_interpreters(code: Code) -> list[m.Function]:
    """The functions, or the module, that cannot do without what only another interpreter has."""
    imports = code.module.every(m.Import) if code.knowledge.naming.exports_every_name else ()
    return [e.unit for e in imports if e.parent is e.unit and _OF_OTHER_PYTHONS.match(e.module)]


def branches_for_other_hosts(code: Code) -> Iterator[m.Branch]:
    """Those that are entered only on a named platform or interpreter other than Linux's CPython."""
    texts = (each.value for each in code.module.every(m.Literal) if type(each.value) is str)
    for branch in code.module.every(m.Branch) if any(map(_OTHER_HOST.fullmatch, texts)) else ():
        for first in branch.body[:1]:
            tests = (e for e, is_true in code.flow.conditions(first) if is_true)
            own = (each for each in tests if branch.test.contains(each))
            if any(_names_other_host(each, code) for each in own):
                yield branch


def _names_other_host(test: m.Node, code: Code) -> bool:
    match test:
        case m.Call(m.Member(asked, "startswith" | "startsWith"), [m.Literal(str(name))]):
            pass
        case m.Compare(["==" | "==="], [asked, m.Literal(str(name))]):
            pass
        case _:
            return False
    parts = code.module.subtree(code.names.value(asked)) if _OTHER_HOST.fullmatch(name) else ()
    return any(code.names.qualified(each) in _PLATFORMS for each in parts)


def measured(node: m.Node, code: Code) -> m.Node | None:
    """What `node` is the length of."""
    length, method = code.knowledge.behaviour.length, node
    if type(node) is m.Call:
        if node.arguments:
            is_length = len(node.arguments) == 1 and code.called(node) in length
            return node.arguments[0] if is_length else None
        method = node.callee
    return method.owner if type(method) is m.Member and f".{method.name}" in length else None


@lru_cache(maxsize=8192)
def expects_error(callee: str) -> bool:
    return callee.lower().endswith(("raises", "throws"))


def _scopes_opened(node: m.Node) -> Iterator[m.Call]:
    if type(node) is m.Call and expects_error(last_name(node.callee)):
        yield node
    for resource in node.resources if type(node) is m.Scoped else ():
        opened = resource.value if isinstance(resource, m.Assign) else resource
        if isinstance(opened, m.Call):
            yield opened
