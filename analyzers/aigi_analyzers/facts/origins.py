"""Where a value may come from, followed backwards from the place that uses it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import IntEnum

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code, last_name
from aigi_analyzers.facts.names import binder_of
from aigi_analyzers.facts.shapes import same_code
from aigi_analyzers.knowledge.tables.security import Hazard

_MOST_HOPS = 150
_TEXT_KEPT = 400
_MEMBERSHIP = ("includes", "has")
_ADDERS = ("append", "push", "extend", "add")


class Trust(IntEnum):
    FIXED = 0
    UNKNOWN = 1
    PARAMETER = 2
    OUTSIDE = 3


@dataclass(frozen=True, slots=True)
class Origin:
    trust: Trust = Trust.FIXED
    """Of the least trusted part."""
    entry: m.Node | None = None
    """Where that part comes in."""
    spliced: bool = False
    """A part that is not fixed was joined into a string."""
    text: str = ""
    """The start of the fixed text in the value."""
    parameters: frozenset[m.Parameter] = frozenset()
    is_typed_in: bool = False
    """It comes from the program's own user, who may open any file or address anyway."""


class Origins:
    """Sanitisers differ by hazard, so each hazard has its own `Origins`."""

    def __init__(self, code: Code, hazard: Hazard) -> None:
        self._code, self._security = code, code.knowledge.security
        self._sanitisers = self._security.sanitisers.get(hazard, ())
        self._known: dict[m.Node, Origin] = {}
        self._hops = 0

    def of(self, node: m.Node) -> Origin:
        """The origin of a value, with what this source's own callers pass in."""
        origin = self._local(node)
        followed: set[m.Parameter] = set()
        while unfollowed := sorted(origin.parameters - followed, key=lambda each: each.order):
            followed.update(unfollowed)
            passed = [
                self._local(argument)
                for parameter in unfollowed
                for call in self._code.callers.get(parameter.unit, ())
                for argument in self._arguments_for(parameter, call)
            ]
            origin = _joined([origin, *passed])
        return origin

    def _local(self, node: m.Node) -> Origin:
        if node not in self._known:
            if self._hops >= _MOST_HOPS:
                return Origin(Trust.UNKNOWN, node)
            self._known[node] = Origin()
            self._hops += 1
            origin = self._trace(node)
            self._hops -= 1
            if origin.trust and isinstance(node, m.Name | m.Member) and self._is_checked(node):
                origin = Origin()
            self._known[node] = origin
        return self._known[node]

    def _all(self, nodes: Iterable[m.Node]) -> Origin:
        return _joined([self._local(node) for node in nodes])

    def _trace(self, node: m.Node) -> Origin:
        names = self._code.names
        if isinstance(node, m.Name | m.Member | m.Call):
            if names.qualified(node) in self._security.sources:
                return Origin(Trust.OUTSIDE, node)
            if names.qualified(node) in self._security.keyboard:
                return Origin(Trust.OUTSIDE, node, is_typed_in=True)
            if names.qualified(node) in self._code.knowledge.behaviour.length:
                return Origin()
        match node:
            case m.Literal(value):
                return Origin(text=value[:_TEXT_KEPT] if isinstance(value, str) else "")
            case m.Compare() | m.Operator("not" | "typeof" | "-" | "/" | "//") | m.Function():
                return Origin()
            case m.Template(parts) | m.Operator("+" | "%", parts):
                return _spliced(self._all(parts))
            case m.Name():
                return self._variable(node)
            case m.Member(owner) | m.Index(owner):
                held = names.value(node)
                if held is node and names.is_receiver(owner):
                    return Origin(Trust.UNKNOWN, node)
                return self._local(owner if held is node else held)
            case m.Call():
                return self._result(node)
            case m.Conditional(_, then, otherwise):
                return self._all((then, otherwise))
            case m.Loop():
                return self._all(node.body)
        return self._all(node.children)

    def _variable(self, name: m.Name) -> Origin:
        bindings = list(self._code.names.reaching(name))
        if not bindings or self._code.names.is_receiver(name):
            return Origin(Trust.UNKNOWN, name)
        added = [
            argument
            for use in self._code.uses(name)
            if isinstance(method := use.parent, m.Member) and method.name in _ADDERS
            if isinstance(method.parent, m.Call)
            for argument in method.parent.arguments
        ]
        return _joined([*(self._bound(each, name) for each in bindings), self._all(added)])

    def _bound(self, binding: m.Node, use: m.Name) -> Origin:
        match holder := binder_of(binding):
            case m.Assign(_, m.Node() as value, operator):
                origin = self._local(value)
                return _spliced(origin) if operator == "+" else origin
            case m.Assign():
                return Origin()
            case m.Loop(iterable=m.Node() as iterable):
                return self._local(iterable)
            case m.Parameter(_, annotation):
                if annotation in self._security.harmless_types:
                    return Origin()
                if self._is_route(holder.unit):
                    return Origin(Trust.OUTSIDE, binding)
                return Origin(Trust.PARAMETER, binding, parameters=frozenset({holder}))
        return Origin(Trust.UNKNOWN, use)

    def _is_route(self, unit: m.Function) -> bool:
        qualified = self._code.names.qualified
        return any(
            qualified(each) in self._security.routes and "mock" not in qualified(each)
            for each in unit.decorators
        )

    def _result(self, call: m.Call) -> Origin:
        if target := self._code.target(call):
            return self._returned(target, call)
        called = self._code.called(call)
        if called in self._security.conversions or called in self._sanitisers:
            return Origin()
        arguments = self._all([*call.arguments, *(entry.value for entry in call.keywords)])
        if not isinstance(call.callee, m.Member):
            return _joined([arguments, Origin(Trust.UNKNOWN, call)])
        owner = self._local(call.callee)
        if call.callee.name == "get" and self._code.container(call.callee.owner) == "map":
            return _joined([owner, self._all(call.arguments[1:])])
        origin = _joined([owner, arguments])
        return _spliced(origin) if call.callee.name in ("format", "join", "concat") else origin

    def _returned(self, target: m.Function, call: m.Call) -> Origin:
        returns = [n for n in self._code.module.own(target) if isinstance(n, m.Return)]
        summary = self._all(returns)
        own = sorted((p for p in summary.parameters if p.unit is target), key=lambda p: p.order)
        if not own or summary.trust is Trust.OUTSIDE:
            return summary
        passed = self._all(a for parameter in own for a in self._arguments_for(parameter, call))
        origin = _joined([Origin(text=summary.text), passed])
        return _spliced(origin) if summary.spliced else origin

    def _arguments_for(self, parameter: m.Parameter, call: m.Call) -> Iterator[m.Node]:
        listed = [
            p for p in parameter.unit.parameters if not self._code.names.is_receiver(p.target)
        ]
        if parameter in listed:
            yield from call.arguments[listed.index(parameter) :][:1]
            name = last_name(parameter.target)
            yield from (entry.value for entry in call.keywords if last_name(entry.key) == name)

    def _is_checked(self, value: m.Node) -> bool:
        for test, outcome in self._code.flow.conditions(value):
            match test:
                case m.Compare(("in" | "not in" as operator,), [subject, allowed]):
                    holds = outcome == (operator == "in") and same_code(subject, value)
                    if holds and self._local(allowed).trust <= Trust.UNKNOWN:
                        return True
                case m.Call(m.Member(owner, method), arguments) if outcome:
                    is_argument = any(same_code(each, value) for each in arguments)
                    if method in _MEMBERSHIP and is_argument:
                        if self._local(owner).trust <= Trust.UNKNOWN:
                            return True
                    elif self._code.called(test) in self._security.validators and (
                        is_argument or same_code(owner, value)
                    ):
                        return True
        return False


def _spliced(origin: Origin) -> Origin:
    return replace(origin, spliced=True) if origin.trust else origin


def _joined(origins: list[Origin]) -> Origin:
    worst = max(origins, key=lambda each: (each.trust, not each.is_typed_in), default=Origin())
    return Origin(
        worst.trust,
        worst.entry,
        any(origin.spliced for origin in origins),
        " ".join(origin.text for origin in origins if origin.text)[:_TEXT_KEPT],
        frozenset().union(*(origin.parameters for origin in origins)),
        worst.is_typed_in,
    )
