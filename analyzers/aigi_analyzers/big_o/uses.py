"""The library operation that a call is."""

from typing import NamedTuple

from aigi_analyzers.ir import model as m
from aigi_analyzers.knowledge.tables.operations import Action, Kind
from aigi_analyzers.semantic.code import Code

_INSERTIONS: dict[str, Action] = {"map": "put", "list": "insert", "text": "insert"}


class Use(NamedTuple):
    """A library operation as one call uses it."""

    action: Action
    gives: Kind | None
    subject: m.Node | None
    rest: list[m.Node]


def use_of(call: m.Call, code: Code) -> Use | None:
    table, arguments, callee = code.knowledge.costs.operations, call.arguments, call.callee
    name = code.called(call)
    if isinstance(callee, m.Name) and name not in table.functions:
        name = _behind_alias(callee, name, code)
    if _opens_input(call, name):
        return Use("read", "text", None, [])
    if found := table.filters.get(name):
        return Use(*found, _filtered_by(call), [])
    if found := table.functions.get(name):
        return Use(*found, arguments[0] if arguments else None, arguments[1:])
    method = callee if isinstance(callee, m.Member) else code.names.value(callee)
    return _of_method(method, arguments, code) if isinstance(method, m.Member) else None


def _of_method(method: m.Member, arguments: list[m.Node], code: Code) -> Use | None:
    table = code.knowledge.costs.operations
    if method.name == "get" and not arguments and "get" in table.methods:
        return Use("take", None, method.owner, [])
    found = table.methods.get(f"{method.name}/{len(arguments)}") or table.methods.get(method.name)
    if found is None or (method.name in table.operators and _is_a_number(method.owner, code)):
        return None
    action = _action_of(found.action, method, code) if len(arguments) == 2 else found.action
    return Use(action, found.gives, method.owner, arguments)


def _action_of(listed: Action, method: m.Member, code: Code) -> Action:
    """To insert is to put on a map, and to move the later items on a list."""
    if "insert" not in (listed, method.name):
        return listed
    return _INSERTIONS.get(code.container(method.owner) or "", listed)


def _is_a_number(node: m.Node, code: Code) -> bool:
    """`add` is arithmetic too."""
    kind = code.names.qualified(node).partition("(")[0].partition(".")[0]
    return code.knowledge.costs.operations.annotations.get(kind) == "number"


def _behind_alias(callee: m.Name, name: str, code: Code) -> str:
    """A bare name may lack its import, or stand in for the standard reader."""
    table = code.knowledge.costs.operations
    if callee.name in table.functions and table.functions[callee.name].action == "read":
        return callee.name
    return table.by_last_name.get(name, name)


def _filtered_by(call: m.Call) -> m.Node:
    """A file of fixed name may have any size, as may the callee, which stands in for it."""
    piped = [each.value for each in call.keywords if getattr(each.key, "value", "") == "stdin"]
    named = [each for each in call.arguments[-1:] if isinstance(each, m.Name)]
    return (piped or named or [call.callee])[0]


def _opens_input(call: m.Call, name: str) -> bool:
    """File descriptor 0 is standard input."""
    if name != "open":
        opener = call.callee.owner if isinstance(call.callee, m.Member) else None
        if not isinstance(opener, m.Call) or getattr(opener.callee, "name", "") != "open":
            return False
        call = opener
    return any(isinstance(each, m.Literal) and each.value == 0 for each in call.arguments[:1])
