"""The code on which an assertion's outcome depends."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import islice
from operator import attrgetter

from msgspec import Struct

from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import Code, last_name, once_per_node
from aigi_analyzers.semantic.scopes import binder_of
from aigi_analyzers.semantic.shapes import label

# Keeps a test of thousands of assertions on one object from costing their square.
_MOST_NODES = 600
_MOST_STATEMENTS = 30
_MOST_BINDINGS = 8
_OF_VARIABLES = frozenset({m.Assign, m.Parameter})


class _Actions(Struct, frozen=True):
    """Whatever the test has done before an assertion: all of it, or what mentions a name."""

    mention: tuple[type[m.Node], str] | None = None


_Lead = m.Node | _Actions


class Evidence(Struct, frozen=True):
    """What one piece of code tells. Many assertions of a test rest on the same pieces."""

    nodes: list[m.Node]
    leads: list[_Lead]
    """The code that made or changed the things that it reads."""
    subjects: set[str]
    inputs: list[str]
    has_calls: bool
    awaits_error: bool


def evidence_for(assertion: m.Node, code: Code) -> list[Evidence]:
    """The assertion, and all that its leads lead to."""
    found: list[Evidence] = []
    pending, seen, size = [assertion], {assertion}, 0
    for part in pending:
        found.append(evidence := _evidence_in(part, code))
        if (size := size + len(evidence.nodes)) > _MOST_NODES:
            break
        for lead in evidence.leads:
            for each in _done(lead, assertion, code) if isinstance(lead, _Actions) else (lead,):
                if each not in seen:
                    seen.add(each)
                    pending.append(each)
    return found


def subjects_in(evidence: list[Evidence], case: m.Function, code: Code) -> set[str]:
    """The names by which the evidence may have reached the code under test."""
    if case.parent is None and not any(each.has_calls for each in evidence):
        return set()
    subjects = set[str]().union(*[each.subjects for each in evidence])
    if any(each.awaits_error for each in evidence):
        nodes = (node for each in evidence for node in each.nodes)
        subjects.update(_own_name(each, code) for each in nodes if type(each) is m.Name)
    return subjects - {""}


@once_per_node
def _evidence_in(part: m.Node, code: Code) -> Evidence:
    nodes = code.module.subtree(part)[:_MOST_NODES]
    leads: list[_Lead] = []
    subjects, inputs, calls = set(), [], []
    for node in nodes:
        if type(node) is m.Name:
            leads += _of_name(node, code)
            if _is_supplied(node, code):
                subjects.add(_own_name(node, code))
        elif type(node) is m.Member:
            leads += _of_member(node, code)
            subjects.add(node.name)
        elif type(node) is m.Literal:
            inputs.append(label(node))
        elif type(node) is m.Call:
            calls.append(node)
            subjects.add(_own_name(node.callee, code))
    awaits_error = not code.fact(_awaiting_errors).isdisjoint(calls)
    return Evidence(nodes, list(dict.fromkeys(leads)), subjects, inputs, bool(calls), awaits_error)


def _awaiting_errors(code: Code) -> set[m.Call]:
    """Such an assertion may be handed the function that it calls."""
    idioms = code.knowledge.testing.idioms
    expecting = [names for idiom, names in idioms.items() if "error" in idiom]
    return {call for names in expecting for call in code.calls_to(names)}


def _is_supplied(name: m.Name, code: Code) -> bool:
    """A fixture, or a component in markup."""
    is_component = type(name.parent) is m.Opaque and name.parent.kind == "element"
    bindings = code.names.bindings(name)
    return is_component or (bool(bindings) and type(bindings[0].parent) is m.Parameter)


def _of_name(node: m.Name, code: Code) -> Sequence[_Lead]:
    holders = [binder_of(each) for each in islice(code.names.reaching(node), _MOST_BINDINGS)]
    if not holders:
        return () if code.knowledge.naming.linking == "modules" else _of_free_name(node, code)
    leads = [each for holder in holders for each in _of_binder(holder, code)]
    if not (_OF_VARIABLES.isdisjoint(map(type, holders)) or code.names.is_receiver(node)):
        leads += _earlier_uses(node, code)
    return leads


def _of_member(node: m.Member, code: Code) -> list[_Lead]:
    leads: list[_Lead] = [value] if type(value := code.names.value(node)) is m.Call else []
    if code.names.qualified(node) in code.knowledge.testing.observers:
        leads.append(_Actions())
    elif code.names.is_receiver(node.owner):
        leads.append(_Actions((m.Member, node.name)))
    return leads


def _of_free_name(node: m.Name, code: Code) -> list[_Actions]:
    """It may be what the runner captured, a fixture's field, or a variable of the subject."""
    if node.name in code.knowledge.testing.observers:
        return [_Actions()]
    return [] if node.is_callee else [_Actions((m.Name, node.name))]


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


def _earlier_uses(node: m.Name, code: Code) -> list[m.Node]:
    if code.names.type_of(node) in code.knowledge.testing.handles:
        return []
    uses = code.uses(node)[:200]
    earlier = [use for use in uses if use.unit is node.unit and use.order < node.order]
    statements = map(code.flow.statement_of, earlier[-_MOST_STATEMENTS:])
    return [each for each in statements if _is_action(each, code)]


def _watches(resource: m.Node, code: Code) -> bool:
    return code.is_call_to(resource, code.knowledge.testing.assertions)


@once_per_node
def _is_action(statement: m.Node, code: Code) -> bool:
    """A statement that may change what it is given."""
    if isinstance(statement, m.Assign):
        return isinstance(statement.value, (m.Call, m.Await)) or not isinstance(
            statement.targets[0], m.Name
        )
    return isinstance(statement, (m.Call, m.Await)) and not _watches(statement, code)


def _done(sought: _Actions, assertion: m.Node, code: Code) -> list[m.Node]:
    """An assertion on an effect may be about anything that the test has done so far."""
    actions = _actions(assertion.unit, code)
    end = bisect_left(actions, assertion.order, key=attrgetter("order"))
    before = actions[max(0, end - _MOST_STATEMENTS) : end]
    return [e for e in before if sought.mention is None or sought.mention in _mentions(e, code)]


@once_per_node
def _actions(unit: m.Function, code: Code) -> list[m.Node]:
    return [each for each in code.flow.statements(unit) if _is_action(each, code)]


@once_per_node
def _mentions(statement: m.Node, code: Code) -> set[tuple[type[m.Node], str]]:
    nodes = code.module.subtree(statement)[:_MOST_NODES]
    return {(type(e), e.name) for e in nodes if type(e) is m.Name or type(e) is m.Member}


def _own_name(callee: m.Node, code: Code) -> str:
    """The callee's own name, even where it was imported under another."""
    if type(callee) is m.Name:
        for binding in code.names.bindings(callee)[:1]:
            if type(binding) is m.Import and binding.members:
                return code.names.qualified(callee).rpartition(".")[2]
    return last_name(callee)
