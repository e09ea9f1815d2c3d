"""How much of a sequence a slice holds."""

from aigi_analyzers.big_o.arithmetic import distance, literal
from aigi_analyzers.big_o.inference import Inference, Value
from aigi_analyzers.big_o.summary import CONSTANT
from aigi_analyzers.ir import model as m


def sliced(whole: Value, cut: m.Slice, known: Inference) -> Value:
    short = whole._replace(size=CONSTANT, sources=frozenset())
    if cut.step is None and _keeps_one_end(cut, known):
        return short
    if cut.lower is None or cut.upper is None or (literal(cut.upper, known) or 0) < 0:
        return whole
    length = distance(cut.lower, cut.upper, known)
    return (
        short
        if length.size == CONSTANT
        else whole._replace(part_of=length.part_of or whole.part_of)
    )


def _keeps_one_end(cut: m.Slice, known: Inference) -> bool:
    """`a[:3]` and `a[-3:]` are short, and `a[3:]` is not."""
    match cut:
        case m.Slice(None, m.Node() as end):
            count = literal(end, known)
            return count is not None and count >= 0
        case m.Slice(m.Node() as start, None):
            return (literal(start, known) or 0) < 0
    return False
