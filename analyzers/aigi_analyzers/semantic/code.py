"""One source with its facts: what a metric or a rule is given."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Mapping
from functools import cached_property, wraps
from operator import attrgetter
from typing import Any, TypeGuard, TypeVar

from aigi_analyzers.grouping import grouped
from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import Comment, Module
from aigi_analyzers.knowledge.patterns import NameIndex, Patterns
from aigi_analyzers.knowledge.tables import Knowledge
from aigi_analyzers.semantic.control_flow import ControlFlow
from aigi_analyzers.semantic.cycles import cycles_in
from aigi_analyzers.semantic.def_use import Names
from aigi_analyzers.semantic.shapes import digest, shapes_of
from aigi_analyzers.source import Source

T = TypeVar("T")
_N = TypeVar("_N", bound=m.Node)
_ORDER = attrgetter("order")


class Code:
    def __init__(
        self, source: Source, module: Module, knowledge: Knowledge, imported: Mapping[str, str]
    ) -> None:
        self.source, self.module, self.knowledge = source, module, knowledge
        self.imported = imported
        """The names that other blocks of the same answer import."""
        self.flow = ControlFlow(self)
        is_block = source.context is not None and source.form == "whole"
        self.names = Names(module, self.flow, knowledge.naming, imported, is_block=is_block)
        self.shapes = shapes_of(module)
        self._facts: dict[object, Any] = {}
        self._fitting: dict[tuple[m.Function, int], list[m.Function]] = {}

    def fact(self, work_out: Callable[["Code"], T]) -> T:
        """A fact that several rules need, worked out once."""
        if work_out not in self._facts:
            self._facts[work_out] = work_out(self)
        return self._facts[work_out]  # type: ignore[no-any-return]

    def release(self) -> None:
        """Undo the cycles, after the last use. The collector takes five times as long over them."""
        for node in self.module.nodes:
            node.parent = node.unit = None  # type: ignore[assignment]
        mine = [each for each in self._facts.values() if getattr(each, "code", None) is self]
        for holder in (*mine, self.flow, self):
            vars(holder).clear()

    def called(self, call: m.Call) -> str:
        return self.names.qualified(call.callee)

    def is_call_to(self, node: m.Node | None, functions: Patterns) -> TypeGuard[m.Call]:
        return type(node) is m.Call and self.called(node) in functions

    def calls_to(self, patterns: Patterns) -> list[m.Call]:
        """The calls to any of some library functions, in source order."""
        names = patterns.among(self._called)
        if not names:
            return []
        return sorted([call for name in names for call in self._calls[name]], key=_ORDER)

    def method_calls(self, names: Iterable[str]) -> list[tuple[m.Call, m.Member]]:
        """The calls of methods by any of some names, each with its callee, in source order."""
        calls = self._method_calls
        found = [each for name in calls.keys() & names for each in calls[name]]
        return sorted(found, key=lambda each: each[0].order)

    def target(self, call: m.Call) -> m.Function | None:
        """The function of this source that a call runs."""
        if self.knowledge.naming.types_are_declared and (
            overloads := self.names.overloads(call.callee)
        ):
            key = overloads[0], len(call.passed)
            if key not in self._fitting:
                self._fitting[key] = [each for each in overloads if takes(each, key[1])]
            return self._fitting[key][0] if len(self._fitting[key]) == 1 else None
        value = self.names.value(call.callee)
        return value if type(value) is m.Function else None

    def option(self, call: m.Call, name: str) -> m.Node | None:
        """A keyword argument, or the entry of that name in an options object."""
        entries: list[m.Node] = list(call.keywords)
        for argument in call.arguments:
            if isinstance(options := self.names.value(argument), m.Collection):
                entries += options.items
        for entry in entries:
            if isinstance(entry, m.Entry) and self.names.text(entry.key) == name:
                return self.names.value(entry.value)
        return None

    def index_of(self, node: m.Node) -> int:
        """Of a unit, or of the first one that starts after another node does."""
        return bisect_left(self.module.units, node.order, key=_ORDER)

    def is_log(self, statement: m.Node) -> bool:
        return statement in self._logs

    def uses(self, binding: m.Name) -> list[m.Name]:
        """Where the variable that `binding` sets is read."""
        return self._reads.get(id(self.names.bindings(binding)), [])

    def nodes_within(self, holders: Iterable[m.Node]) -> set[m.Node]:
        """The holders and all below them: asking this set is quicker than climbing the tree."""
        found: set[m.Node] = set()
        for holder in holders:
            if holder not in found:
                found.update(self.module.subtree(holder))
        return found

    def comments_in(self, first_line: int, last_line: int) -> list[Comment]:
        by_line = self._comments
        return [each for line in range(first_line, last_line + 1) for each in by_line.get(line, ())]

    @cached_property
    def digest(self) -> int:
        return digest(self.module, self.shapes)

    @cached_property
    def callers(self) -> dict[m.Function, list[m.Call]]:
        callers = grouped(
            (target, call) for call in self.module.every(m.Call) if (target := self.target(call))
        )
        return dict(callers)

    @cached_property
    def recursive(self) -> set[m.Function]:
        edges = {unit: [call.unit for call in calls] for unit, calls in self.callers.items()}
        return {unit for cycle in cycles_in(edges) for unit in cycle}

    @cached_property
    def _calls(self) -> dict[str, list[m.Call]]:
        return grouped((self.called(call), call) for call in self.module.every(m.Call))

    @cached_property
    def _logs(self) -> set[m.Call]:
        return set(self.calls_to(self.knowledge.behaviour.logs))

    @cached_property
    def _method_calls(self) -> dict[str, list[tuple[m.Call, m.Member]]]:
        calls = defaultdict(list)
        for call in self.module.every(m.Call):
            if type(call.callee) is m.Member:
                calls[call.callee.name].append((call, call.callee))
        return calls

    @cached_property
    def _called(self) -> NameIndex:
        return NameIndex(self._calls)

    @cached_property
    def _reads(self) -> dict[int, list[m.Name]]:
        reads = defaultdict(list)
        for name in self.module.every(m.Name):
            if name.use == "read" and (bindings := self.names.bindings(name)):
                reads[id(bindings)].append(name)
        return reads

    @cached_property
    def _comments(self) -> dict[int, list[Comment]]:
        return grouped((comment.line, comment) for comment in self.module.comments)


def takes(function: m.Function, count: int) -> bool:
    parameters = function.parameters
    needed = sum(not each.optional and each.passing != "rest" for each in parameters)
    takes_more = any(each.passing == "rest" for each in parameters)
    return needed <= count and (count <= len(parameters) or takes_more)


def written(node: m.Node) -> str:
    """A short form of an expression, for a message."""
    if type(node) is m.Name:
        return node.name if node.spelling is None else node.spelling
    if type(node) is m.Member:
        before = written(node.owner)
        return f"{before}{node.joint}{node.name}"[-60:] if before else node.name
    match node:
        case m.Call(callee, spelling=spelling):
            return spelling or f"{written(callee)}()"
        case m.Index(owner):
            return f"{written(owner)}[...]"
        case m.Await(value):
            return written(value)
    return "..."


def last_name(node: m.Node) -> str:
    """`b` for `a.b`, `a["b"]` and `b`."""
    if type(node) is m.Name or type(node) is m.Member:
        return node.name
    key = node.key if type(node) is m.Index else node
    return key.value if type(key) is m.Literal and isinstance(key.value, str) else ""


def is_call_named(node: m.Node | None, names: Container[str]) -> TypeGuard[m.Call]:
    """By the callee's last name alone, whoever owns it."""
    return type(node) is m.Call and last_name(node.callee) in names


def once_per_node(question: Callable[[_N, Code], T]) -> Callable[[_N, Code], T]:
    """Without this, a long loop would be walked once for each statement in it."""

    def no_answers(_: Code) -> dict[m.Node, T]:
        return {}

    @wraps(question)
    def remembering(node: _N, code: Code) -> T:
        answers = code.fact(no_answers)
        if node not in answers:
            answers[node] = question(node, code)
        return answers[node]

    return remembering
