"""A loop over cases that have nothing in common, so that their sizes add up to the input's."""

from itertools import islice

from aigi_analyzers.big_o.inference import Inference, Value
from aigi_analyzers.big_o.variables import is_declared_in
from aigi_analyzers.ir import model as m


def is_over_cases(loop: m.Loop, count: Value, known: Inference) -> bool:
    """Only its count is read before it, each round reads more, and none builds on another."""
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
    names = (n for each in loop.body for n in known.code.module.subtree(each) if type(n) is m.Name)
    return any(
        read in known.value(each).sources and isinstance(each.parent, (m.Compare, m.Index))
        for each in names
    )
