"""Evidence that a loop or a list is short, though the source does not fix its length."""

from aigi_analyzers.big_o.library import Callees, host_of
from aigi_analyzers.big_o.supply import is_data
from aigi_analyzers.ir import model as m
from aigi_analyzers.scales import Confidence
from aigi_analyzers.semantic.code import Code, last_name
from aigi_analyzers.semantic.loops import is_fixed_collection, items_of
from aigi_analyzers.semantic.memo import once_per_node

_DRAINS = ("len", "length", "next", "pop", "popleft", "shift", "readline")


def confidence_in(loop: m.Node | None, code: Code, items: m.Node | None = None) -> Confidence:
    """Repeated work is shown and not charged where there is probably little of it."""
    is_short = (loop and _has_few_rounds(loop, code)) or (items and is_short_list(items, code))
    return "low" if is_short else "high"


@once_per_node
def _has_few_rounds(loop: m.Node, code: Code) -> bool:
    """It goes over something that is not data, or along a chain such as of parents or redirects."""
    items = items_of(loop, code) if isinstance(loop, (m.Loop, m.Call)) else None
    if items is None:
        nodes = code.module.subtree(loop)
        return _is_capped(loop, code) or not any(
            _drains(last_name(each), code)
            or (
                isinstance(each, m.Assign)
                and isinstance(each.value, m.Literal)
                and each.operator != "="
            )
            for each in nodes
        )
    match code.names.value(items):
        case m.Conditional(_, then, otherwise):
            return is_fixed_collection(then, code) or is_fixed_collection(otherwise, code)
    return not is_data(items, code)


def _drains(name: str, code: Code) -> bool:
    table = code.knowledge.costs.operations
    found = table.methods.get(name)
    is_listed = found is not None and found.action in ("length", "take", "remove")
    return is_listed or name in _DRAINS or name in table.lengths


def _is_capped(loop: m.Node, code: Code) -> bool:
    """It gives up with an error once a list is longer than some limit."""
    for statement in loop.children:
        match statement:
            case m.If([m.Branch(m.Compare((">" | ">=",), [length, _]), [*_, m.Throw()])]):
                return any(last_name(e) in ("len", "length") for e in code.module.subtree(length))
    return False


def is_short_list(items: m.Node, code: Code) -> bool:
    """It is not made from data, or it is a stack that a recursion unwinds and so holds one path."""
    if not is_data(items, code):
        return True
    if not isinstance(items, m.Name):
        return False
    calls = (use.parent.parent for use in code.uses(items)[:40] if use.parent)
    return any(
        isinstance(each, m.Call)
        and last_name(each.callee) == "pop"
        and not each.arguments
        and host_of(each) in code.fact(Callees).cycles
        for each in calls
    )
