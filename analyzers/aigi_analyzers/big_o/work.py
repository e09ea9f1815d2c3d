"""What one run of an operator or a library call costs, by the container that it works on."""

from collections.abc import Callable
from typing import Any, NamedTuple

from aigi_analyzers.big_o.arithmetic import distance, literal, logarithm
from aigi_analyzers.big_o.contests.cases import splits_input
from aigi_analyzers.big_o.inference import (
    ANYTHING,
    COLLECTIONS,
    Estimate,
    Inference,
    joined,
    multiplied,
)
from aigi_analyzers.big_o.library import Callees, LibraryCall
from aigi_analyzers.big_o.summary import CONSTANT, LINEAR, LOG, Growth
from aigi_analyzers.big_o.variables import is_spread
from aigi_analyzers.ir import model as m
from aigi_analyzers.knowledge.tables.operations import DataType
from aigi_analyzers.semantic.code import Code, last_name

_SEQUENCES = ("list", "text", "queue", "heap")
_ACCESSES = ("lookup", "has", "put", "add", "insert", "take", "remove", "search")
_HASHED = ("set", "map")
_OF_LISTS = ("append", "index", "sort", "count")
_NOUNS = {"list": "the list ", "text": "the string ", "queue": "the queue "}


class Work(NamedTuple):
    growth: Growth
    size: Estimate
    text: str
    allocates: bool = False


def work_of(node: m.Node, known: Inference) -> Work | None:
    use = known.callees.uses.get(node)
    if use is None:
        work = _BY_KIND.get(type(node))
        return work(node, known) if work else None
    if use.subject is None or is_unpacked(node, known):
        return None
    found = _descending(use.subject, known) if use.action in _ACCESSES else None
    return found or _of_library_call(node, use.subject, use, known)


def _of_library_call(
    call: m.Node, items: m.Node, use: LibraryCall, known: Inference
) -> Work | None:
    match use.action:
        case "copy" | "slice" | "window" | "join":
            work = _copying(call, f"pass over {known.named(items)}", known)
            is_lazy = last_name(call.children[0]) in known.library.lazy
            return work and work._replace(allocates=not is_lazy)
        case "extend" if use.rest:
            return _copying(use.rest[0], f"copy of {known.named(use.rest[0])}", known)
        case "allocate" if isinstance(items, m.Collection) and len(items.items) > 1:
            lengths = [known.value(each) for each in items.items[:6]]
            size = multiplied(each.size for each in lengths)
            return Work(size, joined(lengths)._replace(size=size), "allocation", allocates=True)
        case "allocate" | "repeat":
            return _copying(call, "allocation", known)
        case "sort":
            part = _extent(items, use, known)
            growth = part.size.times(LOG) if part.size >= LINEAR else part.size
            return Work(growth, part, f"sort of {known.named(items)}", allocates=True)
        case "pass" | "fill" | "least" | "most":
            return _pass(items, use, known)
        case "power" | "euclid" | "digits":
            return _by_digits(call, items, use, known)
        case "factorial":
            return _linear(known.value(items), "product of a range")
    return _for_one_item(call, items, use, known)


def _for_one_item(call: m.Node, items: m.Node, use: LibraryCall, known: Inference) -> Work | None:
    """Finding one item, or making room for it, may go over all the others."""
    match use.action:
        case "has" if _kind_of(items, known) in _SEQUENCES:
            return _searching(items, known, is_sure=True)
        case "remove" | "insert" if use.rest and _is_at_the_end(use.rest[0], known):
            return None
        case "search" | "remove":
            return _searching(items, known, is_sure=use.action == "search")
        case "insert" | "shift":
            return _moving(items, None, known)
        case "bisect":
            return _logarithmic(items, "binary search of", known)
        case "push" | "pull":
            return _logarithmic(items, "heap operation on", known)
        case "add" | "take" if _is_a_heap(items, known):
            return _logarithmic(items, "heap operation on", known)
        case "take" if use.rest and last_name(call.children[0]) == "pop":
            return _moving(items, use.rest[0], known) if known.value(items).kind == "list" else None
    return None


def _linear(size: Estimate, text: str, *, allocates: bool = False) -> Work:
    return Work(size.size, size, text, allocates)


def _logarithmic(items: m.Node, what: str, known: Inference) -> Work | None:
    size = known.value(items)
    return None if size.size == CONSTANT else Work(LOG, size, f"{what} {known.named(items)}")


def _is_a_heap(items: m.Node, known: Inference) -> bool:
    # Few sources have heaps. But a worklist is best sized before the loop that drains it.
    is_asked = items.unit in known.repeating or known.code.fact(_may_have_heaps)
    return is_asked and _kind_of(items, known) == "heap"


def _of_comparison(node: m.Compare, known: Inference) -> Work | None:
    if node.operators in (("in",), ("not in",)):
        return _searching(node.operands[1], known)
    if node.operators not in (("==",), ("!=",)) or m.Literal in map(type, node.operands):
        return None
    if not all(known.value(each).kind in ("list", "set", "map") for each in node.operands):
        return None
    shorter = min(map(known.value, node.operands), key=lambda each: each.size)
    return _linear(shorter, f"comparison of {known.named(node.operands[0])}")


def _of_index(node: m.Index, known: Inference) -> Work | None:
    if not isinstance(node.key, m.Slice):
        return _descending(node.owner, known)
    if _is_only_viewed(node, known):
        return None
    return _copying(node, f"slice of {known.named(node.owner)}", known)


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
            return _copying(items, f"copy of {known.named(items)}", known)
        case m.Operator("delete", [m.Index(owner, key)]):
            return _moving(owner, key, known) if known.value(owner).kind == "list" else None
        case m.Operator("+" | "*" | "|" | "&" | "-" | "^" as operator, [left, _]):
            kind = known.value(node).kind
            if kind in ("list", "set", "map") or (kind == "text" and operator == "*"):
                text = "allocation" if operator == "*" else f"copy of {known.named(left)}"
                return _copying(node, text, known)
    return None


def _of_assignment(node: m.Assign, known: Inference) -> Work | None:
    if node.operator == "=" and not isinstance(node.value, (m.Template, m.Operator)):
        return None
    match node:
        case m.Assign([target], m.Template([_, *_, last]) | m.Operator("+", [_, last]), "="):
            # Text grows in place at its end. At its front, all of it is copied.
            is_same = known.variables.of(target) == known.variables.of(last) is not None
            if is_same and known.value(last).kind == "text":
                return _linear(ANYTHING, f"copy of the string {known.named(last)}", allocates=True)
        case m.Assign([_], m.Node() as added, "+" | "|"):
            if known.value(added).kind in ("list", "set"):
                return _copying(added, f"copy of {known.named(added)}", known)
    return None


def _extent(items: m.Node, use: LibraryCall, known: Inference) -> Estimate:
    """All of a collection, or the part between two positions that the call names."""
    ends = use.rest[:2]
    if len(ends) == 2 and all(known.value(each).kind == "number" for each in ends):
        return distance(ends[0], ends[1], known)
    return known.value(items)


def _pass(items: m.Node, use: LibraryCall, known: Inference) -> Work | None:
    if use.rest and use.action in ("least", "most"):
        return None
    is_folded = isinstance(items, (m.Name, m.Lambda)) and use.rest and use.action == "pass"
    if is_folded and known.value(items).size == CONSTANT:
        items = use.rest[0]
    if isinstance(items, m.Collection):
        return None  # Its own loops are counted.
    size = _extent(items, use, known) if use.action == "fill" else known.value(items)
    return _linear(size, f"pass over {known.named(items)}")


def _may_have_heaps(code: Code) -> bool:
    uses = code.fact(Callees).uses.values()
    is_declarable = "heap" in code.knowledge.costs.operations.annotations.values()
    return is_declarable or any(u.action in ("push", "pull") or u.gives == "heap" for u in uses)


def _by_digits(call: m.Node, subject: m.Node, use: LibraryCall, known: Inference) -> Work | None:
    """Repeated squaring, Euclid's algorithm and writing out bits take a step for each digit."""
    if use.action == "power" and len(use.rest) == 2:
        number, text = known.value(use.rest[0]), "power by repeated squaring"
    elif use.action == "euclid":
        numbers = map(known.value, (subject, *use.rest))
        number, text = min(numbers, key=lambda each: each.size), "Euclid's algorithm"
    elif use.action == "digits" and last_name(call.children[0]) in known.library.bit_writers:
        number, text = known.value(subject), "writing out the bits of a number"
    else:
        return None
    return Work(logarithm(number).size, number, text)


def _copying(result: m.Node, text: str, known: Inference) -> Work | None:
    is_free = splits_input(result, known)
    return None if is_free else _linear(known.value(result), text, allocates=True)


def _searching(items: m.Node, known: Inference, *, is_sure: bool = False) -> Work | None:
    size = known.value(items)
    if _kind_of(items, known) in (*_HASHED, "stream"):
        return None
    if not (size.kind in COLLECTIONS or is_sure or _is_sequence(items, known)):
        return None
    if size.kind == "text":
        # Searching each of several strings once goes over their total length.
        size = size._replace(part_of=size.one_of or size.part_of)
    return _linear(size, f"search of {_NOUNS.get(size.kind or '', '')}{known.named(items)}")


def _is_sequence(items: m.Node, known: Inference) -> bool:
    """A collection of unknown type counts as a list unless it is used as a map or a set."""
    if not isinstance(items, m.Name) or not known.code.names.bindings(items):
        return False
    for use in known.code.uses(items)[:40]:
        match use.parent:
            case m.Member(_, name) if name not in _OF_LISTS:
                return False
            case m.Index(owner, key) if owner is use and known.value(key).kind != "number":
                return False
    return all(each.how != "store" for each in known.variables.changes(known.variables.of(items)))


def _moving(items: m.Node, position: m.Node | None, known: Inference) -> Work | None:
    size = known.value(items)
    if _kind_of(items, known) in (*_HASHED, "queue") or _is_at_the_end(position, known):
        return None
    return _linear(size, f"moving the items of {known.named(items)}")


def _descending(items: m.Node, known: Inference) -> Work | None:
    return _logarithmic(items, "descent of the tree", known) if _is_ordered(items, known) else None


def _kind_of(items: m.Node, known: Inference) -> DataType | None:
    """A declared container holds one type, so one within it is of the kind that was put there."""
    kind = known.value(items).kind
    if kind or not known.code.knowledge.naming.types_are_declared:
        return kind
    return next(filter(None, (known.value(each).kind for each in _put_at(items, known))), None)


def _is_ordered(items: m.Node, known: Inference) -> bool:
    """Whether it is a tree that keeps its keys sorted."""
    ordered = known.library.ordered
    if not ordered:
        return False
    made = (each.value for each in known.variables.settings(known.variables.of(items))[:4])
    every = (items, *filter(None, made), *_put_at(items, known))
    return any(known.callees.type_of(each) in ordered for each in every)


def _put_at(items: m.Node, known: Inference) -> list[m.Node]:
    root, keys = known.variables.path(known.code.names.value(items))
    changes = known.variables.changes(known.variables.of(root)) if keys else []
    put = [e.value for e in changes if e.value and len(e.keys) + (e.how == "add") == len(keys)]
    return [_made_by(each) for each in put[:4]]


def _made_by(value: m.Node) -> m.Node:
    """What `key -> new List()` stands for."""
    last = value.body[-1] if isinstance(value, m.Function) and value.body else None
    return last.value if isinstance(last, m.Return) and last.value else value


def _is_at_the_end(position: m.Node | None, known: Inference) -> bool:
    """`-1`, or a length less a constant."""
    if position is None:
        return False
    if (number := literal(position, known)) is not None:
        return number < 0
    end = known.code.names.value(position)
    if isinstance(end, m.Operator) and end.operator == "-" and literal(end.operands[-1], known):
        end = known.code.names.value(end.operands[0])
    lengths = known.library.lengths
    return known.callees.action(end) == "length" or (type(end) is m.Member and end.name in lengths)


def is_unpacked(node: m.Node, known: Inference) -> bool:
    """`a, b = sorted(...)` handles two items, or fails."""
    while node.parent is not None:
        parent = node.parent
        if isinstance(parent, m.Assign):
            target = parent.targets[0]
            is_pattern = isinstance(target, m.Collection) and target.kind == "tuple"
            return is_pattern and not any(map(is_spread, target.children)) and node is parent.value
        if known.callees.action(parent) not in ("apply", "copy", "sort", "view"):
            return False
        node = parent
    return False


_BY_KIND: dict[type[m.Node], Callable[[Any, Inference], Work | None]] = {
    m.Compare: _of_comparison,
    m.Index: _of_index,
    m.Operator: _of_operator,
    m.Assign: _of_assignment,
}
