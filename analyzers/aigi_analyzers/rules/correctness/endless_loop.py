"""A loop cannot end once it has begun."""

from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code
from aigi_analyzers.semantic.control_flow import is_unconditional
from aigi_analyzers.semantic.guards import measured, provision_for
from aigi_analyzers.semantic.types import kind_of

_ORDERS = {"<": "-", "<=": "-", ">": "+", ">=": "+"}
"""For `counter < bound`, the step that never gets there."""
_WAITS = ("send", "receive")
_MOST_USES = 50


@rule(
    "correctness",
    "logic_consistency",
    "high",
    fix="Make every round bring the test nearer to failing.",
)
def endless_loop(code: Code) -> Iterator[Fault]:
    """A loop cannot end once it has begun.

    Nothing in it changes what it tests, or the change goes the wrong way. A loop with no test that
    calls something is taken for a server's, and left alone.

    Bad (a.py):
        def digits(number):
            count = 0
            while number > 0:
                count += 1
            return count
    Good (a.py):
        def digits(number):
            count = 0
            while number > 0:
                count, number = count + 1, number // 10
            return count
    Bad (a.js):
        export function countDown(from, out) {
          for (let i = from; i > 0; i++) out.write(i);
        }
    Good (a.js):
        export function countDown(from, out) {
          for (let i = from; i > 0; i--) out.write(i);
        }
    """
    for loop in code.module.every(m.Loop):
        if (
            loop.iterable is None
            and loop not in code.flow.dead
            and (why := why_endless(loop, code))
        ):
            # Only of a number is it sure that nothing else can change it.
            tested = _tested_variables(loop.test, code) if loop.test else []
            is_unproven = not all(map(_is_used_as_number, tested))
            yield Fault(loop, why, will_fail=code.source.form == "whole", is_unproven=is_unproven)


def why_endless(loop: m.Loop, code: Code) -> str | None:
    inside = [each for each in code.module.subtree(loop) if _repeats_in(loop, each)]
    if _has_way_out(loop, inside, code):
        return None
    if loop.test is not None and not is_unconditional(loop):
        return _why_always_true(loop.test, loop, inside, code)
    kinds = set(map(type, inside))
    is_idle = m.Assign in kinds and kinds.isdisjoint((m.Call, m.Index, m.Member))
    return "nothing leaves this loop" if is_idle else None


def _repeats_in(loop: m.Loop, node: m.Node) -> bool:
    return loop.contains(node) and not any(each.contains(node) for each in loop.start)


def _has_way_out(loop: m.Loop, inside: list[m.Node], code: Code) -> bool:
    return (
        any(jump.kind == "break" or jump.label for jump in code.flow.jumps_from(loop))
        or any(_waits(each) or may_leave(each, code) for each in inside)
        or _ends_by_error(loop, inside, code)
    )


def _why_always_true(test: m.Node, loop: m.Loop, inside: list[m.Node], code: Code) -> str | None:
    tested = _tested_variables(test, code)
    if not tested or any(_may_change_unseen(each, inside, code) for each in tested):
        return None
    writes = [
        each for name in tested for each in code.names.bindings(name) if _repeats_in(loop, each)
    ]
    if not writes:
        return f"`{tested[0].name}` never changes in the loop"
    return _wrong_way(test, writes) or _skipped_step(loop, inside, code)


def _ends_by_error(loop: m.Loop, inside: list[m.Node], code: Code) -> bool:
    can_raise = any(isinstance(each, (m.Call, m.Index)) for each in inside)
    return can_raise and bool(provision_for(loop, code.knowledge.behaviour.raised.endings, code))


def _waits(node: m.Node) -> bool:
    return isinstance(node, (m.Await, m.Yield)) or getattr(node, "operator", "") in _WAITS


def may_leave(node: m.Node, code: Code) -> bool:
    return code.flow.is_exit(node) or isinstance(node, m.Assert)


def _tested_variables(test: m.Node, code: Code) -> list[m.Name]:
    """Empty unless the test reads nothing but its function's own variables, and their lengths."""
    found = []
    for part in code.module.subtree(test):
        if isinstance(part, m.Name) and not part.is_callee:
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
    if _is_used_as_number(name) and not _is_ordered_object(name, inside, code):
        return False
    if len(code.uses(name)) > _MOST_USES:
        return True
    acts = [n for n in inside if isinstance(n, (m.Call, m.Index)) and not measured(n, code)]
    shared = [use for use in code.uses(name) if use is not name and not _only_looks(use, code)]
    if any(acts or inside[0].order <= use.order <= inside[-1].order for use in shared):
        return True
    # What was not made here has other holders, as the page holds a live list of its elements.
    is_held = code.names.is_parameter(name) or kind_of(name, code) is None
    return is_held and any(_reaches_out(each, code) for each in inside)


def _reaches_out(node: m.Node, code: Code) -> bool:
    if isinstance(node, m.Assign):
        return any(isinstance(each, (m.Member, m.Index)) for each in node.targets)
    return isinstance(node, m.Call) and not (measured(node, code) or code.is_log(node))


def _is_used_as_number(name: m.Name) -> bool:
    match name.parent:
        case m.Compare(("==" | "!=",), [_, m.Literal()]) | m.Operator("%" | "+" | "-" | "*" | "&"):
            return True
        case m.Compare(operators):
            return all(each in _ORDERS for each in operators)
    return False


def _is_ordered_object(name: m.Name, inside: list[m.Node], code: Code) -> bool:
    """Dates, versions and cursors have an order too, and change in place."""
    if any(isinstance(each, m.Literal) for each in getattr(name.parent, "operands", ())):
        return False
    is_made = getattr(code.names.value(name), "constructs", False)
    owners = (each.owner for each in inside if isinstance(each, m.Member))
    return is_made or any(isinstance(each, m.Name) and each.name == name.name for each in owners)


def _only_looks(use: m.Name, code: Code) -> bool:
    match holder := use.parent:
        case m.Index(parent=m.Assign() | m.Operator("delete")):
            return False
    return isinstance(holder, m.Index) or bool(holder and measured(holder, code))


def _wrong_way(test: m.Node, writes: list[m.Node]) -> str | None:
    match test:
        case m.Compare((order,), [m.Name(counter), _]) if order in _ORDERS:
            if all(_steps(each, counter, _ORDERS[order]) for each in writes):
                return f"`{counter}` moves away from its bound"
    return None


def _steps(write: m.Node, counter: str, direction: str) -> bool:
    match write:
        case m.Name(name, parent=m.Assign(_, m.Literal(int(step)), sign)):
            return name == counter and step > 0 and sign == direction
    return False


def _skipped_step(loop: m.Loop, inside: list[m.Node], code: Code) -> str | None:
    """A `continue` that nothing precedes but tests starts the very same round again."""
    first = next((each for each in code.flow.jumps_from(loop) if each.kind == "continue"), None)
    if first is None or loop.step:
        return None
    before = (each for each in inside if each.order < first.order)
    if any(
        isinstance(n, (m.Assign, m.Call, m.Try, m.Member)) and not measured(n, code) for n in before
    ):
        return None
    is_held = any(map(loop.contains, first.enclosing(m.Try)))
    return None if is_held else "`continue` skips the step, so the same round repeats"
