"""The code on which an assertion's outcome depends."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice

from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import Code, last_name
from aigi_analyzers.semantic.scopes import binder_of

# Keeps a test of thousands of assertions on one object from costing their square.
_MOST_NODES = 600
_MOST_STATEMENTS = 30
_MOST_BINDINGS = 8


def evidence_for(statement: m.Node, code: Code) -> list[m.Node]:
    """The assertion, and the code that made or changed the things that it reads."""
    found: list[m.Node] = []
    pending, seen = [statement], {statement}
    for part in pending:
        if len(found) > _MOST_NODES:
            break
        for node in code.module.subtree(part)[:_MOST_NODES]:
            found.append(node)
            if isinstance(node, (m.Name, m.Member)):
                fresh = [each for each in _feeders(node, statement, code) if each not in seen]
                seen.update(fresh)
                pending += dict.fromkeys(fresh)
    return found


def subjects_in(evidence: list[m.Node], case: m.Function, code: Code) -> set[str]:
    """The names by which the evidence may have reached the code under test."""
    calls = [node for node in evidence if isinstance(node, m.Call)]
    if not calls and case.parent is None:
        return set()
    read = _names_read(evidence, code, every_name=_awaits_error(calls, code))
    return {*[_own_name(call.callee, code) for call in calls], *read} - {""}


def _names_read(evidence: list[m.Node], code: Code, *, every_name: bool) -> Iterator[str]:
    for node in evidence:
        if isinstance(node, m.Member):
            yield node.name
        elif isinstance(node, m.Name) and (every_name or _is_supplied(node, code)):
            yield _own_name(node, code)


def _awaits_error(calls: list[m.Call], code: Code) -> bool:
    """Such an assertion may be handed the function that it calls."""
    idioms = code.knowledge.testing.idioms
    expecting = [names for idiom, names in idioms.items() if "error" in idiom]
    return any(code.called(call) in names for call in calls for names in expecting)


def _is_supplied(name: m.Name, code: Code) -> bool:
    """A fixture, or a component in markup."""
    is_component = isinstance(name.parent, m.Opaque) and name.parent.kind == "element"
    bindings = code.names.bindings(name)[:1]
    return is_component or any(isinstance(each.parent, m.Parameter) for each in bindings)


def _feeders(node: m.Name | m.Member, assertion: m.Node, code: Code) -> Iterator[m.Node]:
    if isinstance(node, m.Member):
        yield from _of_member(node, assertion, code)
        return
    holders = [binder_of(each) for each in islice(code.names.reaching(node), _MOST_BINDINGS)]
    for holder in holders:
        yield from _of_binder(holder, code)
    if not holders and code.knowledge.naming.linking != "modules":
        yield from _of_free_name(node, assertion, code)
    is_variable = any(isinstance(each, (m.Assign, m.Parameter)) for each in holders)
    if is_variable and not code.names.is_receiver(node):
        yield from _earlier_uses(node, code)


def _of_member(node: m.Member, assertion: m.Node, code: Code) -> Iterator[m.Node]:
    if isinstance(value := code.names.value(node), m.Call):
        yield value
    if code.names.qualified(node) in code.knowledge.testing.observers:
        yield from _actions_before(assertion, code)
    elif code.names.is_receiver(node.owner):
        actions = _actions_before(assertion, code)
        yield from (each for each in actions if _mentions(each, node.name, code))


def _of_free_name(node: m.Name, assertion: m.Node, code: Code) -> list[m.Node]:
    """It may be what the runner captured, a fixture's field, or a variable of the subject."""
    is_called = isinstance(node.parent, m.Call) and node.parent.callee is node
    if node.name in code.knowledge.testing.observers:
        return _actions_before(assertion, code)
    actions = [] if is_called else _actions_before(assertion, code)
    return [each for each in actions if _mentions(each, node.name, code, m.Name)]


def _of_binder(holder: m.Node, code: Code) -> list[m.Node]:
    match holder:
        case m.Handler(parent=m.Try() as attempt):
            return attempt.body
        case m.Loop(iterable=m.Node() as given):
            return _as_evidence(given, holder)
        case m.Assign(value=m.Node() as given, parent=m.Scoped() as scope) if _watches(given, code):
            return [given, *scope.body]
        case m.Assign(value=m.Node() as given):
            return _as_evidence(given, holder)
    return []


def _as_evidence(given: m.Node, holder: m.Node) -> list[m.Node]:
    """An import or a top-level function only gives a name to the subject."""
    is_definition = isinstance(given, m.Function) and holder.unit.parent is None
    return [] if is_definition or isinstance(given, m.Import) else [given]


def _earlier_uses(node: m.Name, code: Code) -> Iterator[m.Node]:
    if code.names.type_of(node) in code.knowledge.testing.handles:
        return
    uses = code.uses(node)[:200]
    earlier = [use for use in uses if use.unit is node.unit and use.order < node.order]
    statements = map(code.flow.statement_of, earlier[-_MOST_STATEMENTS:])
    yield from (each for each in statements if _is_action(each, code))


def _watches(resource: m.Node, code: Code) -> bool:
    return (
        isinstance(resource, m.Call) and code.called(resource) in code.knowledge.testing.assertions
    )


def _is_action(statement: m.Node, code: Code) -> bool:
    """A statement that may change what it is given."""
    if isinstance(statement, m.Assign):
        return isinstance(statement.value, (m.Call, m.Await)) or not isinstance(
            statement.targets[0], m.Name
        )
    return isinstance(statement, (m.Call, m.Await)) and not _watches(statement, code)


def _actions_before(assertion: m.Node, code: Code) -> list[m.Node]:
    """An assertion on an effect may be about anything that the test has done so far."""
    statements = code.fact(_actions).get(assertion.unit, [])
    end = bisect_left(statements, assertion.order, key=lambda each: each.order)
    return statements[max(0, end - _MOST_STATEMENTS) : end]


def _actions(code: Code) -> dict[m.Function, list[m.Node]]:
    return {
        unit: [each for each in code.flow.statements(unit) if _is_action(each, code)]
        for unit in code.module.units
    }


def _mentions(
    statement: m.Node, name: str, code: Code, kind: type[m.Name | m.Member] = m.Member
) -> bool:
    nodes = code.module.subtree(statement)[:_MOST_NODES]
    return any(isinstance(node, kind) and node.name == name for node in nodes)


def _own_name(callee: m.Node, code: Code) -> str:
    """The callee's own name, even where it was imported under another."""
    if isinstance(callee, m.Name):
        for binding in code.names.bindings(callee)[:1]:
            if isinstance(binding, m.Import) and binding.members:
                return code.names.qualified(callee).rpartition(".")[2]
    return last_name(callee)
