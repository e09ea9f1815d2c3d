"""What one run of a library call costs, by the container that it works on."""

from collections.abc import Callable

from aigi_analyzers.big_o.arithmetic import distance, logarithm
from aigi_analyzers.big_o.containers import is_at_the_end, kind_of
from aigi_analyzers.big_o.inference import Inference, Value, joined
from aigi_analyzers.big_o.library import Callees
from aigi_analyzers.big_o.parsing import is_unpacked
from aigi_analyzers.big_o.passes import Work, copying, descending, moving, searching
from aigi_analyzers.big_o.summary import CONSTANT, LINEAR, LOG
from aigi_analyzers.big_o.uses import Use
from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import Code, last_name

_SEQUENCES = ("list", "text", "queue", "heap")
_ACCESSES = ("lookup", "has", "put", "add", "insert", "take", "remove", "search")


def work_of_use(call: m.Node, use: Use, known: Inference) -> Work | None:
    work = _BY_ACTION.get(use.action)
    if use.subject is None or not (work or use.action in _ACCESSES) or is_unpacked(call, known):
        return None
    if use.action in _ACCESSES and (found := descending(use.subject, known)):
        return found
    return work(call, use.subject, use, known) if work else None


def _copy(call: m.Node, items: m.Node, _: Use, known: Inference) -> Work | None:
    work = copying(call, f"pass over {known.named(items)}", known)
    is_lazy = last_name(call.children[0]) in known.library.lazy
    return work._replace(allocates=False) if work and is_lazy else work


def _extension(_call: m.Node, _items: m.Node, use: Use, known: Inference) -> Work | None:
    return copying(use.rest[0], f"copy of {known.named(use.rest[0])}", known) if use.rest else None


def _sort(_: m.Node, items: m.Node, use: Use, known: Inference) -> Work:
    size = _extent(items, use, known)
    growth = size.size.times(LOG) if size.size >= LINEAR else size.size
    return Work(growth, size, f"sort of {known.named(items)}", allocates=True)


def _for_one_item(_: m.Node, items: m.Node, use: Use, known: Inference) -> Work | None:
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


def _allocation(call: m.Node, shape: m.Node, use: Use, known: Inference) -> Work | None:
    """An array of several dimensions has the product of their lengths."""
    lengths = shape.items if isinstance(shape, m.Collection) else []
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


def _pass(_: m.Node, items: m.Node, use: Use, known: Inference) -> Work | None:
    if use.rest and use.action in ("least", "most"):
        return None
    is_folded = isinstance(items, (m.Name, m.Lambda)) and use.rest and use.action == "pass"
    if is_folded and known.value(items).size == CONSTANT:
        items = use.rest[0]
    if isinstance(items, m.Collection):
        return None  # Its own loops are counted.
    size = _extent(items, use, known) if use.action == "fill" else known.value(items)
    return Work(size.size, size, f"pass over {known.named(items)}")


def _heap_step(_: m.Node, items: m.Node, use: Use, known: Inference) -> Work | None:
    subject = known.value(items)
    what = "binary search of" if use.action == "bisect" else "heap operation on"
    return None if subject.size == CONSTANT else Work(LOG, subject, f"{what} {known.named(items)}")


def _at_an_end(call: m.Node, items: m.Node, use: Use, known: Inference) -> Work | None:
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


def _by_digits(call: m.Node, subject: m.Node, use: Use, known: Inference) -> Work | None:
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


def _factorial(_call: m.Node, subject: m.Node, _use: Use, known: Inference) -> Work:
    return Work(known.value(subject).size, known.value(subject), "product of a range")


_BY_ACTION: dict[str, Callable[[m.Node, m.Node, Use, Inference], Work | None]] = {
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
