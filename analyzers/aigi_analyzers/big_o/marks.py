"""Tables that keep a search from doing anything twice: visited sets and memos."""

from collections.abc import Iterator
from typing import NamedTuple

from aigi_analyzers.big_o.arithmetic import literal, spelling
from aigi_analyzers.big_o.inference import Inference
from aigi_analyzers.big_o.keys import key_parts
from aigi_analyzers.big_o.variables import Change, Variable
from aigi_analyzers.ir import model as m

_ATTEMPTS = frozenset({m.Switch, m.Try, m.Assign, m.Logical})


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
            is_flag = written[-1].how == "add" or isinstance(written[-1].value, m.Literal)
            is_undone = _is_undone(changes, steps, known)
            found[variable] = Marks(
                variable, table, key_parts(written[0], known), is_undone, is_flag
            )
    return list(found.values())


def _is_remade(variable: Variable, scope: m.Node, known: Inference) -> bool:
    """A table made afresh in the scope remembers nothing, unless that only fills in a default."""
    return any(
        each.operator == "="
        and not isinstance(each.node.parent, m.Branch)
        and variable not in known.variables.read_in(each.value)
        for each in known.variables.settings(variable, scope)
    )


def _tested(scope: m.Node, known: Inference) -> Iterator[m.Node]:
    for node in known.code.module.subtree(scope)[:3000]:
        if isinstance(node, (m.Branch, m.Conditional)):
            yield from _looked_into(node.test, known, hops=1)
        elif isinstance(node, m.Loop):
            for test in node.filters:
                yield from _looked_into(test, known, hops=1)
        elif type(node) in _ATTEMPTS and (attempt := _attempted_by(node)):
            yield from _looked_into(attempt, known, hops=0)


def _attempted_by(node: m.Node) -> m.Node | None:
    """A look-up that is tried, with something else to do if it finds nothing."""
    match node:
        case (
            m.Switch(m.Call() as attempt)
            | m.Try([m.Return() as attempt, *_], [_, *_])
            | m.Assign([attempt, *_], _, "??" | "or")
            | m.Logical("??" | "or", [attempt, *_])
        ):
            return attempt
    return None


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


def _is_undone(changes: list[Change], steps: list[m.Node], known: Inference) -> bool:
    if not steps:
        return False
    before = [each for each in changes if each.node.order + each.node.size <= steps[-1].order]
    after = (each for each in changes if each.node.order >= steps[0].order)
    return any(each.how == "take" or _undoes(each, before, known) for each in after)


def _undoes(change: Change, earlier: list[Change], known: Inference) -> bool:
    if change.how != "store" or not _restores(change, known):
        return False
    keys = [spelling(key, known) for key in change.keys]
    others = (each for each in earlier if each is not change)
    return any([spelling(key, known) for key in each.keys] == keys for each in others)


def _restores(change: Change, known: Inference) -> bool:
    """Whether a store may put back what was there, and is no result or later state."""
    if change.operator != "=":
        return change.operator in ("-", "^") or literal(change.value, known) == 1
    value = known.code.names.value(change.value) if change.value else None
    if isinstance(value, m.Literal):
        return (not value.value or isinstance(value.value, str)) and not _is_result(change, known)
    return isinstance(value, m.Index) or (literal(value, known) or 0) < 0


def _is_result(store: Change, known: Inference) -> bool:
    match known.code.flow.following(store.node)[:1]:
        case [m.Return(m.Index())]:
            return True
    return False
