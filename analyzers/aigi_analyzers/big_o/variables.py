"""Every change to a variable or to the collection in it, by variable."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from aigi_analyzers.big_o.library import Callees
from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import Code
from aigi_analyzers.semantic.scopes import binder_of, class_of

Variable = Hashable
How = Literal["set", "store", "add", "extend", "take"]
_HOW: dict[str, How] = {
    **dict.fromkeys(("add", "push", "insert"), "add"),
    **dict.fromkeys(("take", "pull", "shift", "remove"), "take"),
    "put": "store",
    "extend": "extend",
}
# No question needs more, and a generated file may change one variable thousands of times.
_MOST_CHANGES = 40


class Change(Struct, frozen=True):
    node: m.Node
    how: How
    keys: tuple[m.Node, ...]
    """The indexes that lead from the variable to what is changed."""
    value: m.Node | None
    operator: str = "="


_Changes = Iterator[tuple[m.Node, Change]]
"""Each with the expression that it changes."""


class Variables:
    def __init__(self, code: Code) -> None:
        self._code, self._callees = code, code.fact(Callees)
        self._changes: dict[Variable, list[Change]] = defaultdict(list)
        self._known: dict[m.Node | None, Variable | None] = {}
        self._all: list[tuple[Variable, Change]] = []
        found = [*_assignments(code), *_by_library(self._callees), *_deletions(code)]
        for target, change in sorted(found, key=lambda each: each[1].node.order):
            self._add(target, change)
        self._orders = [change.node.order for _, change in self._all]

    def _add(self, target: m.Node, change: Change) -> None:
        root, keys = self.path(target)
        if (variable := self.of(root)) is None:
            return
        if keys:
            how = "store" if change.how == "set" else change.how
            change = replace(change, how=how, keys=keys + change.keys)
        self._changes[variable].append(change)
        self._all.append((variable, change))

    @cached_property
    def shared_fields(self) -> set[str]:
        """The names of fields that are changed from outside their object."""
        fields = (key for key in self._changes if isinstance(key, tuple))
        return {name for owner, name in fields if type(owner) is not m.Class}

    @cached_property
    def tables(self) -> set[Variable | None]:
        """The variables that are indexed twice over."""
        return {
            self.of(node.owner.owner)
            for node in self._code.module.every(m.Index)
            if isinstance(node.owner, m.Index) and not isinstance(node.key, m.Literal)
        }

    def of(self, node: m.Node | None) -> Variable | None:
        if node not in self._known:
            self._known[node] = self._resolved(node)
        return self._known[node]

    def _resolved(self, node: m.Node | None) -> Variable | None:
        if isinstance(node, m.Name):
            if self._code.names.is_receiver(node):
                return class_of(node) or node.name
            bindings = self._code.names.bindings(node)
            return bindings[0] if bindings else node.name
        if isinstance(node, m.Member):
            owners = self._callees.owners
            if (owner := (owners and owners.declarer(node)) or self.of(node.owner)) is not None:
                return owner, node.name
        return None

    def path(self, node: m.Node) -> tuple[m.Node, tuple[m.Node, ...]]:
        """`a` and `(i, j)` for `a[i][j]`, or for `a.get(i)[j]`."""
        keys: tuple[m.Node, ...] = ()
        while True:
            use = self._callees.uses.get(node)
            if isinstance(node, m.Index):
                keys, node = (node.key, *keys), node.owner
            elif use and use.action in ("lookup", "put", "has") and use.subject and use.rest:
                node, keys = use.subject, (use.rest[0], *keys)
            else:
                return node, keys

    def changes(self, variable: Variable | None, within: m.Node | None = None) -> list[Change]:
        found = self._changes.get(variable, [])
        if within is None or not found:
            return found[:_MOST_CHANGES]
        start = bisect_left(found, within.order, key=lambda each: each.node.order)
        return [each for each in found[start : start + _MOST_CHANGES] if within.contains(each.node)]

    def settings(self, variable: Variable | None, within: m.Node | None = None) -> list[Change]:
        return [each for each in self.changes(variable, within) if each.how == "set"]

    def is_wiped(self, variable: Variable | None, within: m.Node) -> bool:
        """Whether all its items are cleared or overwritten somewhere inside a scope."""
        wipes = self._wipes.get(variable, ())[:_MOST_CHANGES]
        return any(within.contains(each) and each is not within for each in wipes)

    @cached_property
    def _wipes(self) -> dict[Variable | None, list[m.Node]]:
        found: dict[Variable | None, list[m.Node]] = defaultdict(list)
        for call in self._code.module.every(m.Call):
            use = self._callees.uses.get(call)
            if use and use.action == "fill" and use.rest:
                found[self.of(use.subject)].append(call)
            elif isinstance(call.callee, m.Member) and call.callee.name.lower() == "clear":
                found[self.of(call.callee.owner)].append(call)
        for variable, change in self._all:
            loop = change.node.parent
            if change.how == "store" and type(loop) is m.Loop and _only_blanks(loop):
                found[variable].append(loop)
        return dict(found)

    def all_within(self, scope: m.Node) -> list[tuple[Variable, Change]]:
        start = bisect_left(self._orders, scope.order)
        end = bisect_left(self._orders, scope.order + scope.size, start)
        return self._all[start : min(end, start + 5 * _MOST_CHANGES)]

    def read_in(self, node: m.Node | None) -> list[Variable]:
        found = dict.fromkeys(map(self.of, self._code.module.subtree(node)[:200] if node else ()))
        return [each for each in found if each is not None]

    def read_in_any(self, nodes: Iterable[m.Node]) -> list[Variable]:
        return [each for node in nodes for each in self.read_in(node)]


def _assignments(code: Code) -> _Changes:
    for assign in code.module.every(m.Assign):
        for whole in assign.targets:
            for target, value in paired(whole, assign.value):
                yield target, Change(assign, "set", (), value, assign.operator)


def _by_library(callees: Callees) -> _Changes:
    for call, use in callees.uses.items():
        if use.action in _HOW and use.subject:
            keys = tuple(use.rest[:1]) if use.action == "put" else ()
            value = use.rest[-1] if use.rest else None
            yield use.subject, Change(call, _HOW[use.action], keys, value)


def _deletions(code: Code) -> _Changes:
    for node in code.module.every(m.Operator):
        for each in node.operands if node.operator == "delete" else ():
            if isinstance(each, m.Index):
                yield each.owner, Change(node, "take", (), each.key)


def parameter_of(variable: Variable | None) -> m.Parameter | None:
    binder = binder_of(variable) if isinstance(variable, m.Node) else None
    return binder if isinstance(binder, m.Parameter) else None


def is_declared_in(variable: Variable | None, scope: m.Node) -> bool:
    return isinstance(variable, m.Node) and scope.contains(variable)


def _only_blanks(loop: m.Loop) -> bool:
    """`for (...) seen[i] = false`."""
    return loop.form in ("counted", "each") and all(
        isinstance(each, m.Assign) and each.operator == "=" and type(each.value) is m.Literal
        for each in loop.body[:8]
    )


def paired(target: m.Node, value: m.Node | None) -> Iterator[tuple[m.Node, m.Node | None]]:
    """Each name of a pattern with its own value, or with the whole where that is not spelled."""
    if not isinstance(target, m.Collection):
        yield target, value
    elif isinstance(value, m.Collection) and _is_spelled(value, len(target.items)):
        for pair in zip(target.items, value.items, strict=True):
            yield from paired(*pair)
    else:
        for each in target.items:
            yield from paired(each.value if isinstance(each, m.Entry) else each, value)


def _is_spelled(value: m.Collection, count: int) -> bool:
    return len(value.items) == count and not any(
        isinstance(each, (m.Loop, m.Entry)) or is_spread(each) for each in value.items
    )


def is_spread(node: m.Node | None) -> bool:
    return isinstance(node, m.Operator) and node.operator == "spread"
