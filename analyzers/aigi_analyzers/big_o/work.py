"""What one run of a node costs: an operator here, and a library call in `operations`."""

from collections.abc import Callable
from typing import Any

from aigi_analyzers.big_o.inference import Inference, Value
from aigi_analyzers.big_o.operations import work_of_use
from aigi_analyzers.big_o.passes import Work, copying, descending, moving, searching
from aigi_analyzers.big_o.summary import CONSTANT, LINEAR
from aigi_analyzers.big_o.tallies import built_up
from aigi_analyzers.ir import model as m


def work_of(node: m.Node, known: Inference) -> Work | None:
    if use := known.callees.uses.get(node):
        return work_of_use(node, use, known)
    work = _BY_KIND.get(type(node))
    return work(node, known) if work else None


def _of_comparison(node: m.Compare, known: Inference) -> Work | None:
    if node.operators in (("in",), ("not in",)):
        return searching(node.operands[1], known)
    if node.operators not in (("==",), ("!=",)) or m.Literal in map(type, node.operands):
        return None
    if not all(known.value(each).kind in ("list", "set", "map") for each in node.operands):
        return None
    shorter = min(map(known.value, node.operands), key=lambda each: each.size)
    return Work(shorter.size, shorter, f"comparison of {known.named(node.operands[0])}")


def _of_index(node: m.Index, known: Inference) -> Work | None:
    if not isinstance(node.key, m.Slice):
        return descending(node.owner, known)
    if _is_only_viewed(node, known):
        return None
    return copying(node, f"slice of {known.named(node.owner)}", known)


def _is_only_viewed(part: m.Index, known: Inference) -> bool:
    """A view costs its length only where it is compared, hashed or joined."""
    if not known.library.slices_are_views:
        return False
    match part.parent:
        case m.Assign([m.Name() as name], _, "="):
            return not any(_goes_over(each) for each in known.code.uses(name)[:20])
    return not _goes_over(part)


def _goes_over(value: m.Node) -> bool:
    parent = value.parent
    is_key = isinstance(parent, m.Index) and parent.key is value
    return is_key or isinstance(parent, (m.Compare, m.Template, m.Operator))


def _of_operator(node: m.Operator, known: Inference) -> Work | None:
    match node:
        case m.Operator("spread", [items]) if getattr(items, "use", "read") == "read":
            return copying(items, f"copy of {known.named(items)}", known)
        case m.Operator("delete", [m.Index(owner, key)]):
            return moving(owner, key, known) if known.value(owner).kind == "list" else None
        case m.Operator("+" | "*" | "|" | "&" | "-" | "^" as operator, [left, _]):
            kind = known.value(node).kind
            if kind in ("list", "set", "map") or (kind == "text" and operator == "*"):
                text = "allocation" if operator == "*" else f"copy of {known.named(left)}"
                return copying(node, text, known)
    return None


def _of_assignment(node: m.Assign, known: Inference) -> Work | None:
    if node.operator == "=" and not isinstance(node.value, (m.Template, m.Operator)):
        return None
    match node:
        case m.Assign([target], m.Template([_, *_, last]) | m.Operator("+", [_, last]), "="):
            # Text grows in place at its end. At its front, all of it is copied.
            is_same = known.variables.of(target) == known.variables.of(last) is not None
            if is_same and known.value(last).kind == "text":
                size = built_up(target, node, known) or known.value(last)
                size = size if CONSTANT < size.size < LINEAR else Value()
                return Work(size.size, size, f"copy of the string {known.named(last)}", True)
        case m.Assign([_], m.Node() as added, "+" | "|"):
            if known.value(added).kind in ("list", "set"):
                return copying(added, f"copy of {known.named(added)}", known)
    return None


_BY_KIND: dict[type[m.Node], Callable[[Any, Inference], Work | None]] = {
    m.Compare: _of_comparison,
    m.Index: _of_index,
    m.Operator: _of_operator,
    m.Assign: _of_assignment,
}
