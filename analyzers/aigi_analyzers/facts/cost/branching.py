"""How many of some calls one run of a function can make."""

from collections.abc import Sequence

from aigi_analyzers import model as m
from aigi_analyzers.facts.cost.inference import Inference
from aigi_analyzers.facts.flow import leaves
from aigi_analyzers.summaries.cost import CONSTANT

MANY = 1000
"""As many as the input is long."""
_SEVERAL = 4


def most_on_one_path(unit: m.Function, calls: Sequence[m.Call], known: Inference) -> int:
    leading = {outer for call in calls for outer in (call, *call.ancestors())}

    def in_block(block: Sequence[m.Node]) -> int:
        most = 0
        for statement in reversed(block):
            if isinstance(statement, m.If):
                most = in_choice(statement, most)
            else:
                most = in_node(statement) + (0 if leaves([statement]) else most)
        return most

    def in_choice(choice: m.If, after: int) -> int:
        arms = [*(branch.body for branch in choice.branches), choice.otherwise or []]
        tests = sum(in_node(branch.test) for branch in choice.branches)
        return tests + max(in_block(arm) + (0 if leaves(arm) else after) for arm in arms)

    def in_node(node: m.Node) -> int:
        if node not in leading:
            return 0
        match node:
            case m.Conditional(test, then, otherwise):
                return in_node(test) + max(in_node(then), in_node(otherwise))
            case m.Switch(subject, cases):
                return in_node(subject) + max((in_block(each.body) for each in cases), default=0)
            case m.Loop(iterable=items, body=body):
                inside = in_block(body) + sum(map(in_node, node.filters))
                head = sum(in_node(each) for each in (items, node.test) if each)
                if all(_ends_the_loop(each, node) for each in calls if node.contains(each)):
                    return head + inside
                is_fixed = items is not None and known.value(items).size == CONSTANT
                return head + inside * (_SEVERAL if is_fixed else MANY)
            case m.Function():
                return in_block(node.body) * (MANY if node.parent in known.callees.uses else 1)
        return (node in calls) + sum(map(in_node, node.children))

    return in_block(unit.body)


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
