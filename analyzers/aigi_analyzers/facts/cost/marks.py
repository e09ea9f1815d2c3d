"""Tables that keep a search from doing anything twice: visited sets and memos."""

from collections.abc import Iterator
from typing import NamedTuple

from aigi_analyzers import model as m
from aigi_analyzers.facts.cost.arithmetic import literal, spelling
from aigi_analyzers.facts.cost.growing import key_parts
from aigi_analyzers.facts.cost.inference import Inference
from aigi_analyzers.facts.cost.variables import Change, Variable


class Marks(NamedTuple):
    variable: Variable
    table: m.Node
    keys: list[m.Node]
    is_undone: bool
    """Each mark is taken back afterwards, as in backtracking."""
    is_flag: bool
    """It says that a state was seen, and holds no result for it."""


def marks_in(scope: m.Node, steps: list[m.Node], known: Inference) -> list[Marks]:
    """The tables that a scope both tests and writes. `steps` are where its search goes on."""
    found: dict[Variable, Marks] = {}
    for table in _tested(scope, known):
        variable = known.variables.of(table)
        changes = known.variables.changes(variable, scope)
        if variable in found or _is_remade(variable, scope, known):
            continue
        written = [each for each in changes if each.how in ("store", "add")]
        if written:
            keys = written[0].keys or tuple(filter(None, [written[0].value]))
            is_flag = written[-1].how == "add" or isinstance(written[-1].value, m.Literal)
            is_undone = _is_undone(changes, steps, scope, known)
            found[variable] = Marks(variable, table, key_parts(keys, known), is_undone, is_flag)
    return list(found.values())


def _is_remade(variable: Variable, scope: m.Node, known: Inference) -> bool:
    """A table made afresh in the scope remembers nothing, unless that only fills in a default."""
    return any(
        each.operator == "="
        and not isinstance(each.node.parent, m.Branch)
        and variable not in (known.variables.read_in(each.value) if each.value else ())
        for each in known.variables.settings(variable, scope)
    )


def _tested(scope: m.Node, known: Inference) -> Iterator[m.Node]:
    for node in known.code.module.subtree(scope)[:3000]:
        if isinstance(node, (m.Branch, m.Conditional)):
            yield from _looked_into(node.test, known, hops=1)
        elif isinstance(node, m.Switch) and isinstance(node.subject, m.Call):
            yield from _looked_into(node.subject, known, hops=0)
        elif isinstance(node, m.Loop):
            for test in node.filters:
                yield from _looked_into(test, known, hops=1)
        elif isinstance(node, m.Try) and node.handlers:
            for first in node.body[:1]:
                yield from _looked_into(first, known, 0) if isinstance(first, m.Return) else ()
        elif isinstance(node, m.Assign) and node.operator in ("??", "or"):
            yield from _looked_into(node.targets[0], known, hops=0)
        elif isinstance(node, m.Logical) and node.operator != "and":
            yield from _looked_into(node.operands[0], known, hops=0)


def _looked_into(test: m.Node, known: Inference, hops: int) -> Iterator[m.Node]:
    for node in known.code.module.subtree(test)[:200]:
        match node:
            case m.Compare(("in" | "not in",), [_, table]) | m.Operator("in", [_, table]):
                yield known.variables.path(table)[0]
            case m.Index() | m.Call():
                table, keys = known.variables.path(node)
                if keys:
                    yield table
                elif (use := known.callees.uses.get(node)) and use.action in ("search", "add"):
                    yield from filter(None, [use.subject])
            case m.Name() if hops and (value := known.code.names.value(node)) is not node:
                if isinstance(value, (m.Index, m.Call, m.Compare)):
                    yield from _looked_into(value, known, hops - 1)


def _is_undone(changes: list[Change], steps: list[m.Node], scope: m.Node, known: Inference) -> bool:
    if not steps:
        return False
    before = [each for each in changes if each.node.order + each.node.size <= steps[-1].order]
    for change in changes:
        if change.node.order < steps[0].order:
            continue
        if change.how == "take":
            return True
        if change.how != "store" or not _restores(change, scope, known):
            continue
        keys = [spelling(key, known) for key in change.keys]
        if any(
            [spelling(key, known) for key in each.keys] == keys and each is not change
            for each in before
        ):
            return True
    return False


def _restores(change: Change, scope: m.Node, known: Inference) -> bool:
    """Whether a store may put back what was there, and is no result or later state."""
    if change.operator != "=":
        return change.operator in ("-", "^") or literal(change.value, known) == 1
    value = known.code.names.value(change.value) if change.value else None
    if isinstance(value, m.Literal):
        following = known.code.flow.following(change.node)[:1]
        is_result = any(
            isinstance(each, m.Return) and isinstance(each.value, m.Index) for each in following
        )
        return (not value.value or isinstance(value.value, str)) and not is_result
    return isinstance(value, m.Index) or (literal(value, known) or 0) < 0
