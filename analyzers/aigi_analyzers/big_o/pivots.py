"""An index at which a recursion cuts its input in two, as quicksort does."""

from aigi_analyzers.big_o.arithmetic import literal
from aigi_analyzers.big_o.inference import Inference
from aigi_analyzers.big_o.spans import loops_above
from aigi_analyzers.ir import model as m


def is_pivot(node: m.Node, known: Inference) -> bool:
    """It was looked up, searched for or counted out, and each side of it goes to a call."""
    if not isinstance(node, m.Name):
        return False
    value = known.code.names.value(node)
    is_found = known.callees.action(value) in ("search", "lookup") or value in known.callees.targets
    is_worked_out = is_found or isinstance(value, m.Index) or _is_counted_out(node, known)
    return is_worked_out and _is_passed_twice(node, known)


def cuts_at_pivot(part: m.Index, known: Inference) -> bool:
    """A slice, or a slice of one, ends at a pivot or at what another function has worked out."""
    ends = [*ends_of(part), *ends_of(known.code.names.value(part.owner))]
    names = (e.operands[0] if isinstance(e, m.Operator) and e.operands else e for e in ends)
    return any(
        is_pivot(each, known) or known.code.names.value(each) in known.callees.targets
        for each in names
    )


def ends_of(node: m.Node | None) -> list[m.Node]:
    match node:
        case m.Index(_, m.Slice(bounds=ends)):
            return ends
    return []


def _is_counted_out(name: m.Name, known: Inference) -> bool:
    """A partition's own counter: a loop has moved it, and is over."""
    settings = known.variables.settings(known.variables.of(name), name.unit)[:10]
    loops = [loop for each in settings if each.operator == "+" for loop in loops_above(each.node)]
    return bool(loops) and all(each.order + each.size <= name.order for each in loops)


def _is_passed_twice(index: m.Name, known: Inference) -> bool:
    """It ends one call's range, and the next position starts another's."""
    above = [use.parent for use in known.code.uses(index)[:20]]
    steps = [e for e in above if isinstance(e, m.Operator) and literal(e.operands[-1], known) == 1]
    holders = map(_past_slice, (*above, *(step.parent for step in steps)))
    passed = sum(each in known.callees.targets for each in holders)
    return passed > 1 and any(each.operator == "+" for each in steps)


def _past_slice(holder: m.Node | None) -> m.Node | None:
    part = holder.parent if holder else None
    return part.parent if part and ends_of(part) else holder
