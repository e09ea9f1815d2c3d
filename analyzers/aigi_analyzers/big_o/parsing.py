"""Work that only takes a program's input in. It is free, as being given an argument is."""

from aigi_analyzers.big_o.inference import Inference
from aigi_analyzers.big_o.variables import is_spread
from aigi_analyzers.ir import model as m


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


def splits_input(node: m.Node, known: Inference) -> bool:
    """Whether input is read in this very expression, or its text is split outside any loop."""
    if any(each and node.contains(each) for each in known.value(node).sources):
        return True
    use = known.callees.uses.get(node)
    is_split = use and use.action in ("copy", "apply") and known.value(use.subject).kind != "list"
    return bool(is_split) and not known.repeats(node)


def is_parsing(loop: m.Loop, known: Inference) -> bool:
    items = loop.iterable
    return (
        loop.form == "comprehension"
        and items is not None
        and known.value(items).is_raw
        and (splits_input(items, known) or _only_converts(loop, known))
    )


def _only_converts(loop: m.Loop, known: Inference) -> bool:
    is_number = known.callees.action(loop.body[0]) == "number"
    return is_number and known.value(loop.iterable).kind == "list" and not known.repeats(loop)
