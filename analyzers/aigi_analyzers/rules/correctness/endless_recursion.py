"""A function calls itself, and nothing stops it."""

from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from aigi_analyzers.ir import model as m
from aigi_analyzers.rules.correctness.endless_loop import may_leave
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code, is_call_named, last_name, written
from aigi_analyzers.semantic.guards import measured, provision_for
from aigi_analyzers.semantic.substance import is_foregone

_MOST_CALLS = 8
_REPEATS = "calls itself with the same arguments"
_ACCESSORS = frozenset({"get", "set"})
_REDEFINERS = frozenset({"source", ".", "eval", "unset", "unfunction"})
_STRAIGHT = (
    *(m.Return, m.Assign, m.Call, m.Operator, m.Template, m.Collection, m.Member, m.Index),
    *(m.Slice, m.Yield, m.Compare, m.Entry, m.Try, m.Scoped),
)
"""Nodes that always run what they hold."""


@rule(
    "correctness", "logic_consistency", "high", fix="Add a case that returns without calling again."
)
def endless_recursion(code: Code) -> Iterator[Fault]:
    """A function calls itself, and nothing stops it.

    Either every path makes the call, or the call repeats the one that is running. A getter that
    reads its own property, or a setter that writes it, calls itself too.

    Bad (a.py):
        def factorial(n):
            return n * factorial(n - 1)
    Good (a.py):
        def factorial(n):
            return n * factorial(n - 1) if n else 1
    """
    for unit, calls in code.callers.items():
        if unit.is_async or unit.decorators or code.flow.is_generator(unit):
            continue
        own = (call for call in calls if call.unit is unit and call not in code.flow.dead)
        own = (call for call in own if _is_to_itself(call, code))
        for call in islice(own, _MOST_CALLS):
            if why := why_unfounded(call, code):
                fault = Fault(call, f"`{unit.name}` {why}", will_fail=code.source.form == "whole")
                yield replace(fault, is_unproven=why == _REPEATS or _may_run_out(call, code))
                break
    for unit in code.module.units:
        if unit.kind == "method" and not _ACCESSORS.isdisjoint(unit.modifiers):
            uses = islice(
                (e for e in code.module.own(unit) if _is_own_access(e, code)), _MOST_CALLS
            )
            if use := next((each for each in uses if _always_runs(each, code)), None):
                message = f"the accessor of `{unit.name}` uses `{unit.name}`, and so calls itself"
                yield Fault(use, message, will_fail=code.source.form == "whole")


def _is_own_access(node: m.Node, code: Code) -> bool:
    """A read in a getter, or a write in a setter."""
    unit, holder = node.unit, node.parent
    if not (
        type(node) is m.Member and node.name == unit.name and code.names.is_receiver(node.owner)
    ):
        return False
    if "explicit" in unit.modifiers:
        return False
    if isinstance(holder, m.Assign) and node in holder.targets:
        return "set" in unit.modifiers
    return "get" in unit.modifiers and not _may_mean_another(node)


def _may_mean_another(node: m.Member) -> bool:
    """In `Color Color => Color.Red`, the name is the type's."""
    holder = node.parent
    is_removed = isinstance(holder, m.Operator) and holder.operator == "delete"
    is_type = isinstance(holder, m.Member) and not written(node.owner)
    is_named = is_call_named(holder, ("nameof", "typeof"))
    return is_removed or is_type or is_named


def _always_runs(use: m.Node, code: Code) -> bool:
    """A lazy getter may first put a plain value in its own place."""
    around = use.ancestors_below(use.unit)
    before = _before(use, code)
    members = (each for each in before if type(each) is m.Member)
    is_replaced = any(each.name in ("defineProperty", use.unit.name) for each in members)
    stops = is_replaced or any(_may_stop(each, code) for each in before)
    return not stops and all(map(_is_straight, around))


def _is_to_itself(call: m.Call, code: Code) -> bool:
    """An overload that has no body here, or is inherited, may fit the arguments better."""
    unit, owner = call.unit, call.unit.parent
    if last_name(call.callee) != unit.name:
        return False
    if not (code.knowledge.naming.overloads and isinstance(owner, m.Class)):
        return True
    if unit.name in owner.signatures:
        return False
    is_open = bool(owner.bases) or "partial" in owner.modifiers
    pairs = zip(call.arguments, unit.parameters, strict=False)
    is_alike = len(call.arguments) == len(unit.parameters) and all(_keeps_type(*e) for e in pairs)
    return is_alike or not is_open


def _keeps_type(argument: m.Node, parameter: m.Parameter) -> bool:
    match argument:
        case m.Operator("+" | "-" | "*" | "/", [value, m.Literal(int())]):
            return _keeps_type(value, parameter)
    return isinstance(argument, m.Name) and argument.name == last_name(parameter.target)


def why_unfounded(call: m.Call, code: Code) -> str | None:
    """For a call of a function by itself."""
    unit, raised = call.unit, code.knowledge.behaviour.raised
    around = list(call.ancestors_below(unit))
    if any(map(_runs_apart, around)):
        return None
    if provision_for(call, raised.too_deep + raised.endings, code) == "handled":
        return None
    before = _before(call, code)
    if code.source.language == "shell" and _may_be_replaced(before, code):
        return None
    may_stop = any(_may_stop(each, code) for each in before) or _ends_by_error(call, code)
    if all(map(_is_straight, around)) and not may_stop:
        return "calls itself on every path"
    is_same = _repeats(call) and not any(_has_effect(each, code) for each in before)
    return _REPEATS if is_same else None


def _before(node: m.Node, code: Code) -> list[m.Node]:
    return [n for n in code.module.own(node.unit) if n.order < node.order and not n.contains(node)]


def _fallible_steps(call: m.Call, code: Code) -> list[m.Node]:
    given = (each for each in code.module.subtree(call)[1:] if not call.callee.contains(each))
    return [each for each in (*_before(call, code), *given) if _may_fail(each, code)]


def _ends_by_error(call: m.Call, code: Code) -> bool:
    """A look-up on the way to the call fails in the end, and it or a caller catches that."""
    tries = call.enclosing(m.Try)
    is_caught = any(
        e.unit is call.unit and e.handlers and call.order < e.handlers[0].order for e in tries
    )
    endings = code.knowledge.behaviour.raised.endings
    callers = code.callers.get(call.unit, ())
    is_caught = is_caught or any(provision_for(each, endings, code) for each in callers)
    return is_caught and bool(_fallible_steps(call, code))


def _may_run_out(call: m.Call, code: Code) -> bool:
    """It takes from what it is given, and a caller in another file may wait for that to fail."""
    parts = (part for each in _fallible_steps(call, code) for part in each.children)
    names = (each for each in parts if isinstance(each, m.Name))
    return any(code.names.is_parameter(e) and not code.names.is_receiver(e) for e in names)


def _may_fail(node: m.Node, code: Code) -> bool:
    if isinstance(node, m.Index):
        return not isinstance(node.key, m.Slice)
    return isinstance(node, (m.Call, m.Member)) and not (code.is_log(node) or measured(node, code))


def _may_be_replaced(before: list[m.Node], code: Code) -> bool:
    """A wrapper loads the real command, itself or through another function, and calls that."""
    called = {last_name(each.callee) for each in before if isinstance(each, m.Call)}
    delegates = any(each.name in called for each in code.module.units)
    return any(map(_redefines, code.module.nodes if delegates else before))


def _redefines(node: m.Node) -> bool:
    return is_call_named(node, _REDEFINERS) or isinstance(node, m.Import)


def _runs_apart(node: m.Node) -> bool:
    """On demand, after a failure, or on a stack of its own."""
    is_lazy = getattr(node, "kind", "") == "stream" or getattr(node, "operator", "") == "go"
    return is_lazy or isinstance(node, (m.Lambda, m.Handler))


def _is_straight(node: m.Node) -> bool:
    return isinstance(node, _STRAIGHT) and not getattr(node, "optional", False)


def _may_stop(node: m.Node, code: Code) -> bool:
    is_idle = isinstance(node.parent, m.Branch) and is_foregone(node.parent.test)
    return (may_leave(node, code) or _may_throw_out(node, code)) and not is_idle


def _may_throw_out(node: m.Node, code: Code) -> bool:
    """A call of another function that raises or ends the program, as a menu's last choice does."""
    helper = code.target(node) if isinstance(node, m.Call) else None
    if helper is None or helper is node.unit:
        return False
    return any(may_leave(e, code) and type(e) is not m.Return for e in code.module.own(helper))


def _has_effect(node: m.Node, code: Code) -> bool:
    if isinstance(node, m.Operator):
        return node.operator == "delete"
    is_act = isinstance(node, (m.Call, m.Assign, m.Loop))
    return is_act and not (measured(node, code) or code.is_log(node))


def _repeats(call: m.Call) -> bool:
    names = [getattr(each.target, "name", None) for each in call.unit.parameters]
    given = [each.name if isinstance(each, m.Name) else "" for each in call.arguments]
    # Under `new`, a function has another receiver.
    is_plain = isinstance(call.callee, m.Name) and not (call.keywords or call.constructs)
    return is_plain and bool(given) and given == names
