"""Taking input in: parsing it is free, and the sizes of separate test cases add up."""

from itertools import islice

from aigi_analyzers.big_o.inference import Estimate, Inference
from aigi_analyzers.big_o.variables import is_declared_in
from aigi_analyzers.ir import model as m


def is_over_cases(loop: m.Loop, count: Estimate, known: Inference) -> bool:
    """Only its count is read before it, each iteration reads more, and none builds on another."""
    counts = [each for each in count.sources if each is not None]
    if len(counts) != 1 or known.repeats(loop):
        return False
    return (
        known.callees.action(counts[0]) == "read"
        and _reads_after(counts[0], loop, known)
        and not _keeps_items(loop, known)
        and not _is_sized_by(counts[0], loop, known)
    )


def _reads_after(first: m.Node, loop: m.Loop, known: Inference) -> bool:
    """Whether a read is its function's first, and the next one is in the loop's body."""
    calls = known.callees.calls[loop.unit]
    reads = list(islice((each for each in calls if _reads(each, known)), 2))
    return len(reads) == 2 and reads[0] is first and any(e.contains(reads[1]) for e in loop.body)


def _reads(call: m.Call, known: Inference) -> bool:
    target = known.callees.targets.get(call)
    return known.ask(_has_a_read, target, False) if target else known.callees.action(call) == "read"


def _has_a_read(unit: m.Function, known: Inference) -> bool:
    return any(_reads(each, known) for each in known.callees.calls[unit])


def _keeps_items(loop: m.Loop, known: Inference) -> bool:
    """Text that is gathered for printing is never looked at again."""
    for variable, change in known.variables.all_within(loop):
        is_own = is_declared_in(variable, loop)
        is_remade = any(each.operator == "=" for each in known.variables.settings(variable, loop))
        use = known.callees.uses.get(change.node)
        is_output = use is not None and known.value(use.subject).kind == "text"
        if change.how != "set" and not (is_own or is_remade or is_output):
            return True
    return False


def _is_sized_by(read: m.Node, loop: m.Loop, known: Inference) -> bool:
    """Whether the body uses the count, or a counter, for more than a label."""
    names = (n for n in known.code.module.subtrees(loop.body) if type(n) is m.Name)
    return any(
        read in known.value(each).sources and isinstance(each.parent, (m.Compare, m.Index))
        for each in names
    )


def splits_input(node: m.Node, known: Inference) -> bool:
    """Whether input is read in this very expression, or its text is split outside any loop."""
    if not known.value(node).is_raw:
        return False
    if any(each and node.contains(each) for each in known.value(node).sources):
        return True
    use = known.callees.uses.get(node)
    is_split = use and use.action in ("copy", "apply") and known.value(use.subject).kind != "list"
    return bool(is_split) and not known.repeats(node)


def is_parsing(loop: m.Loop, known: Inference) -> bool:
    items = loop.iterable if loop.form == "comprehension" else None
    return items is not None and splits_input(items, known)


def is_record(item: Estimate, loop: m.Node, known: Inference) -> bool:
    """Lines of fields, kept as they were read, add up to the input. A grid is looped over."""
    if not (item.is_raw and item.kind == "list"):
        return False
    return not any(isinstance(each, m.Loop) for each in known.code.module.subtree(loop)[1:200])
