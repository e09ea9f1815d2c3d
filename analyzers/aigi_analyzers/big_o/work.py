"""What one run of an operator or a library call costs, by the container that it works on."""

from collections.abc import Callable
from typing import Any, NamedTuple

from aigi_analyzers.big_o.arithmetic import distance, literal, logarithm
from aigi_analyzers.big_o.contests.cases import is_unpacked, splits_input
from aigi_analyzers.big_o.inference import COLLECTIONS, Estimate, Inference, joined
from aigi_analyzers.big_o.library import Callees, LibraryCall
from aigi_analyzers.big_o.summary import CONSTANT, LINEAR, LOG, Growth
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
                return Work(LINEAR, Estimate(), f"copy of the string {known.named(last)}", True)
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


def work_of_use(call: m.Node, use: LibraryCall, known: Inference) -> Work | None:
    work = _BY_ACTION.get(use.action)
    if use.subject is None or not (work or use.action in _ACCESSES) or is_unpacked(call, known):
        return None
    if use.action in _ACCESSES and (found := descending(use.subject, known)):
        return found
    return work(call, use.subject, use, known) if work else None


def _copy(call: m.Node, items: m.Node, _: LibraryCall, known: Inference) -> Work | None:
    work = copying(call, f"pass over {known.named(items)}", known)
    is_lazy = last_name(call.children[0]) in known.library.lazy
    return work._replace(allocates=False) if work and is_lazy else work


def _extension(_call: m.Node, _items: m.Node, use: LibraryCall, known: Inference) -> Work | None:
    return copying(use.rest[0], f"copy of {known.named(use.rest[0])}", known) if use.rest else None


def _sort(_: m.Node, items: m.Node, use: LibraryCall, known: Inference) -> Work:
    size = _extent(items, use, known)
    growth = size.size.times(LOG) if size.size >= LINEAR else size.size
    return Work(growth, size, f"sort of {known.named(items)}", allocates=True)


def _for_one_item(_: m.Node, items: m.Node, use: LibraryCall, known: Inference) -> Work | None:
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


def _allocation(call: m.Node, shape: m.Node, use: LibraryCall, known: Inference) -> Work | None:
    """An array of several dimensions has the product of their lengths."""
    lengths = shape.items if isinstance(shape, m.Collection) else []
    if use.action != "allocate" or len(lengths) < 2:
        return copying(call, "allocation", known)
    values, size = [known.value(each) for each in lengths[:6]], CONSTANT
    for each in values:
        size = size.times(each.size)
    return Work(size, joined(values)._replace(size=size), "allocation", allocates=True)


def _extent(items: m.Node, use: LibraryCall, known: Inference) -> Estimate:
    """All of a collection, or the part between two positions that the call names."""
    ends = use.rest[:2]
    if len(ends) == 2 and all(known.value(each).kind == "number" for each in ends):
        return distance(ends[0], ends[1], known)
    return known.value(items)


def _pass(_: m.Node, items: m.Node, use: LibraryCall, known: Inference) -> Work | None:
    if use.rest and use.action in ("least", "most"):
        return None
    is_folded = isinstance(items, (m.Name, m.Lambda)) and use.rest and use.action == "pass"
    if is_folded and known.value(items).size == CONSTANT:
        items = use.rest[0]
    if isinstance(items, m.Collection):
        return None  # Its own loops are counted.
    size = _extent(items, use, known) if use.action == "fill" else known.value(items)
    return Work(size.size, size, f"pass over {known.named(items)}")


def _heap_step(_: m.Node, items: m.Node, use: LibraryCall, known: Inference) -> Work | None:
    subject = known.value(items)
    what = "binary search of" if use.action == "bisect" else "heap operation on"
    return None if subject.size == CONSTANT else Work(LOG, subject, f"{what} {known.named(items)}")


def _at_an_end(call: m.Node, items: m.Node, use: LibraryCall, known: Inference) -> Work | None:
    """Adding or taking an item is free, except on a heap or at a given position."""
    # Few sources have heaps. But a worklist is best sized before the loop that drains it.
    is_asked = call.unit in known.repeating or known.code.fact(_may_have_heaps)
    if is_asked and kind_of(items, known) == "heap":
        return _heap_step(call, items, use, known)
    is_pop = use.action == "take" and last_name(call.children[0]) == "pop"
    if is_pop and use.rest and known.value(items).kind == "list":
        return moving(items, use.rest[0], known)
    return None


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


def _factorial(_call: m.Node, subject: m.Node, _use: LibraryCall, known: Inference) -> Work:
    return Work(known.value(subject).size, known.value(subject), "product of a range")


_BY_ACTION: dict[str, Callable[[m.Node, m.Node, LibraryCall, Inference], Work | None]] = {
    **dict.fromkeys(("copy", "slice", "window", "join"), _copy),
    **dict.fromkeys(("allocate", "repeat"), _allocation),
    **dict.fromkeys(("pass", "fill", "least", "most"), _pass),
    **dict.fromkeys(("has", "search", "remove", "insert", "shift"), _for_one_item),
    **dict.fromkeys(("push", "pull", "bisect"), _heap_step),
    **dict.fromkeys(("add", "take"), _at_an_end),
    **dict.fromkeys(("power", "euclid", "digits"), _by_digits),
    "factorial": _factorial,
    "sort": _sort,
    "extend": _extension,
}


def copying(result: m.Node, text: str, known: Inference) -> Work | None:
    size = known.value(result)
    # Splitting and converting a line of input is how a program is given its arguments.
    return (
        None if size.is_raw and splits_input(result, known) else Work(size.size, size, text, True)
    )


def searching(items: m.Node, known: Inference, *, is_sure: bool = False) -> Work | None:
    size = known.value(items)
    if kind_of(items, known) in (*_HASHED, "stream"):
        return None
    if not (size.kind in COLLECTIONS or is_sure or _is_sequence(items, known)):
        return None
    if size.kind == "text":
        # Searching each of several strings once goes over their total length.
        size = size._replace(part_of=size.one_of or size.part_of)
    return Work(size.size, size, f"search of {_NOUNS.get(size.kind or '', '')}{known.named(items)}")


def _is_sequence(items: m.Node, known: Inference) -> bool:
    """A collection of unknown kind counts as a list unless it is used as a map or a set."""
    variable = known.variables.of(items)
    if not isinstance(items, m.Name) or not known.code.names.bindings(items):
        return False
    for use in known.code.uses(items)[:40]:
        if isinstance(use.parent, m.Member) and use.parent.name not in _OF_LISTS:
            return False
        if (
            isinstance(use.parent, m.Index)
            and use.parent.owner is use
            and known.value(use.parent.key).kind != "number"
        ):
            return False
    return not any(each.how == "store" for each in known.variables.changes(variable))


def moving(items: m.Node, position: m.Node | None, known: Inference) -> Work | None:
    size = known.value(items)
    if kind_of(items, known) in (*_HASHED, "queue") or is_at_the_end(position, known):
        return None
    return Work(size.size, size, f"moving the items of {known.named(items)}")


def descending(items: m.Node, known: Inference) -> Work | None:
    if not is_ordered(items, known) or known.value(items).size == CONSTANT:
        return None
    return Work(LOG, known.value(items), f"descent of the tree {known.named(items)}")


def kind_of(items: m.Node, known: Inference) -> DataType | None:
    """A declared container holds one type, so one within it is of the kind that was put there."""
    kind = known.value(items).kind
    if kind or not known.code.knowledge.naming.types_are_declared:
        return kind
    return next(filter(None, (known.value(each).kind for each in _put_at(items, known))), None)


def is_ordered(items: m.Node, known: Inference) -> bool:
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
    put = [
        each.value
        for each in changes
        if each.value and len(each.keys) + (each.how == "add") == len(keys)
    ]
    return [_made_by(each) for each in put[:4]]


def _made_by(value: m.Node) -> m.Node:
    """What `key -> new List()` stands for."""
    last = value.body[-1] if isinstance(value, m.Function) and value.body else None
    return last.value if isinstance(last, m.Return) and last.value else value


def is_at_the_end(position: m.Node | None, known: Inference) -> bool:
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
