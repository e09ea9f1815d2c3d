"""How many of some calls one run of a function can make."""

from collections.abc import Sequence

from aigi_analyzers.big_o.inference import Inference
from aigi_analyzers.big_o.summary import CONSTANT
from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.control_flow import leaves

MANY = 1000
"""As many as the input is long."""
_SEVERAL = 4


def most_on_one_path(unit: m.Function, calls: Sequence[m.Call], known: Inference) -> int:
    return _Paths(calls, known).in_block(unit.body)


class _Paths:
    def __init__(self, calls: Sequence[m.Call], known: Inference) -> None:
        self._calls, self._known = calls, known
        self._leading = {outer for call in calls for outer in (call, *call.ancestors())}

    def in_block(self, block: Sequence[m.Node]) -> int:
        most = 0
        for statement in reversed(block):
            if isinstance(statement, m.If):
                most = self._in_choice(statement, most)
            else:
                most = self._in(statement) + (0 if leaves([statement]) else most)
        return most

    def _in_choice(self, choice: m.If, after: int) -> int:
        arms = [*(branch.body for branch in choice.branches), choice.otherwise or []]
        tests = sum(self._in(branch.test) for branch in choice.branches)
        return tests + max(self.in_block(arm) + (0 if leaves(arm) else after) for arm in arms)

    def _in(self, node: m.Node) -> int:
        if node not in self._leading:
            return 0
        match node:
            case m.Conditional(test, then, otherwise):
                return self._in(test) + max(self._in(then), self._in(otherwise))
            case m.Switch(subject, cases):
                return self._in(subject) + max((self.in_block(e.body) for e in cases), default=0)
            case m.Loop():
                return self._in_loop(node)
            case m.Function():
                is_per_item = node.parent in self._known.callees.uses
                return self.in_block(node.body) * (MANY if is_per_item else 1)
        return (node in self._calls) + sum(map(self._in, node.children))

    def _in_loop(self, loop: m.Loop) -> int:
        inside = self.in_block(loop.body) + sum(map(self._in, loop.filters))
        head = sum(self._in(each) for each in (loop.iterable, loop.test) if each)
        if all(_ends_the_loop(each, loop) for each in self._calls if loop.contains(each)):
            return head + inside
        is_fixed = loop.iterable is not None and self._known.value(loop.iterable).size == CONSTANT
        return head + inside * (_SEVERAL if is_fixed else MANY)


def _ends_the_loop(call: m.Call, loop: m.Loop) -> bool:
    for outer in call.ancestors():
        if outer is loop:
            break
        if isinstance(outer, m.Return):
            return True
        if isinstance(outer, m.Branch) and not outer.test.contains(call):
            last = outer.body[-1]
            if isinstance(last, m.Return) or (isinstance(last, m.Jump) and last.kind == "break"):
                return True
    return False
