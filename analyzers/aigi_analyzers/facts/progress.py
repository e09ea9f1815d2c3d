"""Proofs that a loop or a recursion gets no nearer to its end. Silent wherever there is doubt."""

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code
from aigi_analyzers.facts.endings import is_unconditional, jumps_from
from aigi_analyzers.facts.guards import measured, provision_for
from aigi_analyzers.facts.substance import is_foregone

_ORDERS = {"<": "-", "<=": "-", ">": "+", ">=": "+"}
"""For `counter < bound`, the step that never gets there."""
_STRAIGHT = (
    *(m.Return, m.Assign, m.Call, m.Operator, m.Template, m.Collection, m.Member, m.Index),
    *(m.Compare, m.Entry, m.Try, m.Scoped),
)
"""Nodes that always run what they hold."""
_MOST_USES = 50
_ENDING_ERRORS = ("IndexError", "StopIteration", "KeyError", "EOFError", "KeyboardInterrupt")


def why_endless(loop: m.Loop, code: Code) -> str | None:
    inside = [n for n in code.module.subtree(loop) if not any(s.contains(n) for s in loop.start)]
    if any(_waits(each) for each in inside) or _ends_by_error(loop, inside, code):
        return None
    if any(_may_leave(each, code) for each in inside) or any(
        jump.kind == "break" or jump.label for jump in jumps_from(loop, code)
    ):
        return None
    if loop.test is None or is_unconditional(loop):
        is_idle = not any(isinstance(each, (m.Call, m.Index, m.Member)) for each in inside)
        return (
            "nothing leaves this loop"
            if is_idle and any(isinstance(n, m.Assign) for n in inside)
            else None
        )
    tested = _tested_variables(loop.test, code)
    if not tested or any(_may_change_unseen(each, inside, code) for each in tested):
        return None
    writes = [
        b
        for name in tested
        for b in code.names.bindings(name)
        if loop.contains(b) and not any(s.contains(b) for s in loop.start)
    ]
    if not writes:
        return f"`{tested[0].name}` never changes in the loop"
    return _wrong_way(loop.test, writes) or _skipped_step(loop, inside, code)


def _ends_by_error(loop: m.Loop, inside: list[m.Node], code: Code) -> bool:
    can_raise = any(isinstance(each, (m.Call, m.Index)) for each in inside)
    return can_raise and provision_for(loop, _ENDING_ERRORS, code) is not None


def _waits(node: m.Node) -> bool:
    return isinstance(node, m.Await) or getattr(node, "operator", "") in (
        "yield",
        "send",
        "receive",
    )


def _may_leave(node: m.Node, code: Code) -> bool:
    is_exit = isinstance(node, m.Call) and code.called(node) in code.knowledge.behaviour.exits
    return is_exit or isinstance(node, (m.Return, m.Throw, m.Assert))


def _tested_variables(test: m.Node, code: Code) -> list[m.Name]:
    """Empty unless the test reads nothing but its function's own variables, and their lengths."""
    found = []
    for part in code.module.subtree(test):
        if isinstance(part, m.Name) and getattr(part.parent, "callee", None) is not part:
            bindings = code.names.bindings(part)
            if not 0 < len(bindings) <= _MOST_USES or any(
                each.unit is not test.unit or _is_lent(each) for each in bindings
            ):
                return []
            found.append(part)
        elif isinstance(part, (m.Call, m.Member, m.Assign, m.Opaque)) and not measured(part, code):
            return []
    return found


def _is_lent(binding: m.Node) -> bool:
    """Taking a variable's address sets it within an expression. The taker may do so again."""
    holder = binding.parent
    return isinstance(holder, m.Assign) and isinstance(holder.parent, (m.Call, m.Assign, m.Entry))


def _may_change_unseen(name: m.Name, inside: list[m.Node], code: Code) -> bool:
    """A number changes only by assignment. A collection changes through any alias."""
    match name.parent:
        case m.Compare(operators) if all(each in _ORDERS for each in operators):
            return False
        case m.Compare(("==" | "!=",), [_, m.Literal()]) | m.Operator("%" | "+" | "-" | "*" | "&"):
            return False
    if len(code.uses(name)) > _MOST_USES:
        return True
    first, last = inside[0].order, inside[-1].order
    for use in code.uses(name):
        holder = use.parent
        outer = holder and holder.parent
        is_changed = isinstance(outer, m.Assign) or getattr(outer, "operator", "") == "delete"
        is_read = isinstance(holder, m.Index) and not is_changed
        if use is name or is_read or (holder and measured(holder, code)):
            continue
        if first <= use.order <= last or any(
            isinstance(each, (m.Call, m.Index)) and not measured(each, code) for each in inside
        ):
            return True
    is_given = any(isinstance(b.parent, m.Parameter) for b in code.names.bindings(name))
    return is_given and any(
        isinstance(n, m.Call) and not code.is_log(n) and not measured(n, code) for n in inside
    )


def _wrong_way(test: m.Node, writes: list[m.Node]) -> str | None:
    match test:
        case m.Compare((order,), [m.Name(counter), _]) if order in _ORDERS:
            for each in writes:
                match each:
                    case m.Name(name, parent=m.Assign(_, m.Literal(int(step)), sign)):
                        if name == counter and step > 0 and sign == _ORDERS[order]:
                            continue
                return None
            return f"`{counter}` moves away from its bound"
    return None


def _skipped_step(loop: m.Loop, inside: list[m.Node], code: Code) -> str | None:
    """A `continue` that nothing precedes but tests starts the very same round again."""
    first = next((each for each in jumps_from(loop, code) if each.kind == "continue"), None)
    if first is None or loop.step:
        return None
    before = (each for each in inside if each.order < first.order)
    if any(
        isinstance(n, (m.Assign, m.Call, m.Try, m.Member)) and not measured(n, code) for n in before
    ):
        return None
    is_held = any(isinstance(each, m.Try) and loop.contains(each) for each in first.ancestors())
    return None if is_held else "`continue` skips the step, so the same round repeats"


def why_unfounded(call: m.Call, code: Code) -> str | None:
    """For a call of a function by itself."""
    unit = call.unit
    around = [each for each in call.ancestors() if unit.contains(each) and each is not unit]
    is_lazy = any(map(_runs_apart, around))
    if is_lazy or any(isinstance(each, (m.Lambda, m.Handler)) for each in around):
        return None
    if provision_for(call, ("RecursionError", *_ENDING_ERRORS), code) == "handled":
        return None
    before = [n for n in code.module.own(unit) if n.order < call.order and not n.contains(call)]
    stops = (n for n in before if _may_leave(n, code) and not _is_idle_guard(n))
    is_chosen = any(not isinstance(n, _STRAIGHT) or getattr(n, "optional", False) for n in around)
    if not is_chosen and not any(stops):
        return "calls itself on every path"
    acts = any(
        isinstance(n, (m.Call, m.Assign, m.Loop, m.Operator)) and _has_effect(n, code)
        for n in before
    )
    return None if acts or not _repeats(call) else "calls itself with the same arguments"


def _runs_apart(node: m.Node) -> bool:
    """On demand, or on a stack of its own."""
    return getattr(node, "kind", "") == "stream" or getattr(node, "operator", "") == "go"


def _is_idle_guard(stop: m.Node) -> bool:
    return isinstance(stop.parent, m.Branch) and is_foregone(stop.parent.test)


def _has_effect(node: m.Node, code: Code) -> bool:
    if isinstance(node, m.Operator):
        return node.operator == "delete"
    return not (measured(node, code) or code.is_log(node))


def _repeats(call: m.Call) -> bool:
    names = [getattr(each.target, "name", None) for each in call.unit.parameters]
    given = [each.name if isinstance(each, m.Name) else "" for each in call.arguments]
    return isinstance(call.callee, m.Name) and not call.keywords and bool(given) and given == names
