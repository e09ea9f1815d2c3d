"""What one run of a library call or an operator costs, by the container that it works on."""

from collections.abc import Callable
from typing import Any

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import last_name
from aigi_analyzers.facts.cost.arithmetic import distance, logarithm
from aigi_analyzers.facts.cost.containers import is_at_the_end, kind_of
from aigi_analyzers.facts.cost.inference import Inference, Value, joined
from aigi_analyzers.facts.cost.parsing import is_unpacked
from aigi_analyzers.facts.cost.passes import Work, copying, descending, moving, searching
from aigi_analyzers.facts.cost.tallies import built_up
from aigi_analyzers.facts.cost.uses import Use
from aigi_analyzers.summaries.cost import CONSTANT, LINEAR, LOG

_SEQUENCES = ("list", "text", "queue", "heap")
_ACCESSES = ("lookup", "has", "put", "add", "insert", "take", "remove", "search")
_FREE = frozenset(
    "read scan length number small root logarithm range view pairs apply exit".split()
)


def work_of(node: m.Node, known: Inference) -> Work | None:
    if use := known.callees.uses.get(node):
        return (
            None if use.action in _FREE or is_unpacked(node, known) else _of_call(node, use, known)
        )
    work = _BY_KIND.get(type(node))
    return work(node, known) if work else None


def _of_comparison(node: m.Compare, known: Inference) -> Work | None:
    if node.operators in (("in",), ("not in",)):
        return searching(node.operands[1], known)
    if node.operators not in (("==",), ("!=",)) or m.Literal in map(type, node.operands):
        return None
    sides = [known.value(each) for each in node.operands]
    if not all(each.kind in ("list", "set", "map") for each in sides):
        return None
    shorter = min(sides, key=lambda each: each.size)
    return Work(shorter.size, shorter, f"comparison of {known.named(node.operands[0])}")


def _of_index(node: m.Index, known: Inference) -> Work | None:
    if not (isinstance(node.key, m.Operator) and node.key.operator == "slice"):
        return descending(node.owner, known)
    if _is_only_viewed(node, known):
        return None
    return copying(node, f"slice of {known.named(node.owner)}", known)


def _is_only_viewed(part: m.Index, known: Inference) -> bool:
    """A view costs its length only where it is compared, hashed or joined."""
    if not known.code.knowledge.costs.operations.slices_are_views:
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


def _of_call(call: m.Node, use: Use, known: Inference) -> Work | None:
    if use.subject is None:
        return None
    name = known.named(use.subject)
    if found := _by_digits(call, use, known):
        return found
    if use.action in _ACCESSES and (found := descending(use.subject, known)):
        return found
    match use.action:
        case "copy" | "slice" | "window" | "join":
            work = copying(call, f"pass over {name}", known)
            is_lazy = last_name(call.children[0]) in known.code.knowledge.costs.operations.lazy
            return work._replace(allocates=False) if work and is_lazy else work
        case "allocate" | "repeat":
            return _allocation(call, use, known)
        case "pass" | "fill" | "least" | "most" if use.action in ("pass", "fill") or not use.rest:
            return _pass(use.subject, use, known)
        case "sort":
            size = _extent(use.subject, use, known)
            growth = size.size.times(LOG) if size.size >= LINEAR else size.size
            return Work(growth, size, f"sort of {name}", allocates=True)
        case "extend" if use.rest:
            return copying(use.rest[0], f"copy of {known.named(use.rest[0])}", known)
    return _for_one_item(use.subject, use, known) or _on_one_item(call, use.subject, use, known)


def _for_one_item(items: m.Node, use: Use, known: Inference) -> Work | None:
    """Finding one item, or making room for it, may go over all the others."""
    match use.action:
        case "has" if kind_of(items, known) in _SEQUENCES:
            return searching(items, known, is_sure=True)
        case "remove" | "insert" if use.rest and is_at_the_end(use.rest[0], known):
            return None
        case "search" | "remove":
            return searching(items, known, is_sure=use.action == "search")
        case "insert" | "shift":
            return moving(items, None, known)
    return None


def _allocation(call: m.Node, use: Use, known: Inference) -> Work | None:
    """An array of several dimensions has the product of their lengths."""
    lengths = use.subject.items if isinstance(use.subject, m.Collection) else []
    if use.action != "allocate" or len(lengths) < 2:
        return copying(call, "allocation", known)
    values, size = [known.value(each) for each in lengths[:6]], CONSTANT
    for each in values:
        size = size.times(each.size)
    return Work(size, joined(values)._replace(size=size), "allocation", allocates=True)


def _extent(items: m.Node, use: Use, known: Inference) -> Value:
    """All of a collection, or the part between two positions that the call names."""
    ends = use.rest[:2]
    if len(ends) == 2 and all(known.value(each).kind == "number" for each in ends):
        return distance(ends[0], ends[1], known)
    return known.value(items)


def _pass(items: m.Node, use: Use, known: Inference) -> Work | None:
    is_folded = isinstance(items, (m.Name, m.Lambda)) and use.rest and use.action == "pass"
    if is_folded and known.value(items).size == CONSTANT:
        items = use.rest[0]
    if isinstance(items, m.Collection):
        return None  # Its own loops are counted.
    size = _extent(items, use, known) if use.action == "fill" else known.value(items)
    return Work(size.size, size, f"pass over {known.named(items)}")


def _on_one_item(call: m.Node, items: m.Node, use: Use, known: Inference) -> Work | None:
    if use.action not in ("add", "take", "push", "pull", "bisect"):
        return None
    subject = known.value(items)
    is_heap = use.action in ("add", "take") and kind_of(items, known) == "heap"
    if (is_heap or use.action in ("push", "pull", "bisect")) and subject.size != CONSTANT:
        what = "binary search of" if use.action == "bisect" else "heap operation on"
        return Work(LOG, subject, f"{what} {known.named(items)}")
    is_pop = use.action == "take" and last_name(call.children[0]) == "pop"
    if is_pop and use.rest and subject.kind == "list":
        return moving(items, use.rest[0], known)
    return None


def _by_digits(call: m.Node, use: Use, known: Inference) -> Work | None:
    """Repeated squaring, Euclid's algorithm and writing out bits take a step for each digit."""
    if use.action == "power" and len(use.rest) == 2:
        number, text = known.value(use.rest[0]), "power by repeated squaring"
    elif use.action == "factorial":
        return Work(known.value(use.subject).size, known.value(use.subject), "product of a range")
    elif use.action == "euclid":
        numbers = map(known.value, (use.subject, *use.rest))
        number, text = min(numbers, key=lambda each: each.size), "Euclid's algorithm"
    elif use.action == "digits" and last_name(call.children[0]) in ("bin", "toBinaryString"):
        number, text = known.value(use.subject), "writing out the bits of a number"
    else:
        return None
    return Work(logarithm(number).size, number, text)


_BY_KIND: dict[type[m.Node], Callable[[Any, Inference], Work | None]] = {
    m.Compare: _of_comparison,
    m.Index: _of_index,
    m.Operator: _of_operator,
    m.Assign: _of_assignment,
}
