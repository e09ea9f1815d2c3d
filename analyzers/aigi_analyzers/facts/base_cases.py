"""Proofs that a recursion has no case that ends it. Silent wherever there is doubt."""

from itertools import takewhile

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code
from aigi_analyzers.facts.guards import measured, provision_for
from aigi_analyzers.facts.progress import may_leave
from aigi_analyzers.facts.substance import is_foregone

_STRAIGHT = (
    *(m.Return, m.Assign, m.Call, m.Operator, m.Template, m.Collection, m.Member, m.Index),
    *(m.Compare, m.Entry, m.Try, m.Scoped),
)
"""Nodes that always run what they hold."""


def why_unfounded(call: m.Call, code: Code) -> str | None:
    """For a call of a function by itself."""
    unit, raised = call.unit, code.knowledge.behaviour.raised
    around = list(takewhile(lambda each: each is not unit, call.ancestors()))
    if any(map(_runs_apart, around)):
        return None
    if provision_for(call, raised.too_deep + raised.endings, code) == "handled":
        return None
    before = [n for n in code.module.own(unit) if n.order < call.order and not n.contains(call)]
    if all(map(_is_straight, around)) and not any(_may_stop(each, code) for each in before):
        return "calls itself on every path"
    is_same = _repeats(call) and not any(_has_effect(each, code) for each in before)
    return "calls itself with the same arguments" if is_same else None


def _runs_apart(node: m.Node) -> bool:
    """On demand, after a failure, or on a stack of its own."""
    is_lazy = getattr(node, "kind", "") == "stream" or getattr(node, "operator", "") == "go"
    return is_lazy or isinstance(node, (m.Lambda, m.Handler))


def _is_straight(node: m.Node) -> bool:
    return isinstance(node, _STRAIGHT) and not getattr(node, "optional", False)


def _may_stop(node: m.Node, code: Code) -> bool:
    is_idle = isinstance(node.parent, m.Branch) and is_foregone(node.parent.test)
    return may_leave(node, code) and not is_idle


def _has_effect(node: m.Node, code: Code) -> bool:
    if isinstance(node, m.Operator):
        return node.operator == "delete"
    is_act = isinstance(node, (m.Call, m.Assign, m.Loop))
    return is_act and not (measured(node, code) or code.is_log(node))


def _repeats(call: m.Call) -> bool:
    names = [getattr(each.target, "name", None) for each in call.unit.parameters]
    given = [each.name if isinstance(each, m.Name) else "" for each in call.arguments]
    return isinstance(call.callee, m.Name) and not call.keywords and bool(given) and given == names
