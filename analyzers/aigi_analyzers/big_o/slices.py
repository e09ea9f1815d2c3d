"""How much of a sequence a slice holds."""

import re

from aigi_analyzers.big_o.arithmetic import distance, literal
from aigi_analyzers.big_o.inference import Inference, Value
from aigi_analyzers.big_o.summary import CONSTANT
from aigi_analyzers.ir import model as m


def sliced(whole: Value, ends: list[m.Node], known: Inference) -> Value:
    short = whole._replace(size=CONSTANT, sources=frozenset())
    if len(ends) == 1 and _keeps_one_end(ends[0], known):
        return short
    if len(ends) < 2 or (literal(ends[1], known) or 0) < 0:
        return whole
    length = distance(ends[0], ends[1], known)
    return (
        short
        if length.size == CONSTANT
        else whole._replace(part_of=length.part_of or whole.part_of)
    )


def _keeps_one_end(end: m.Node, known: Inference) -> bool:
    """`a[:3]` and `a[-3:]` are short, and `a[3:]` is not. Only the text tells them apart."""
    count = literal(end, known)
    if count is None or isinstance(end.parent, m.Call):
        return count is not None and count < 0
    mark = r"\[\s*-\s*\w+\s*:\s*\]" if count < 0 else r"\[\s*:\s*\w+\s*\]"
    return re.search(mark, known.code.text_of(end.line)[:500]) is not None
