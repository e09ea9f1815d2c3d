"""Loops that refill what they empty: a round for each state that they can reach."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from aigi_analyzers.big_o.inference import Inference, Value
from aigi_analyzers.big_o.marks import Marks, marks_in
from aigi_analyzers.big_o.sharing import remembers
from aigi_analyzers.big_o.summary import CONSTANT, LINEAR, LOG, Growth
from aigi_analyzers.big_o.variables import Variable
from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import written


class Rounds(NamedTuple):
    total: Value
    text: str
    is_total_over: Callable[[m.Node], bool] | None = None
    """Whether the count holds for all the rounds of an outer loop together."""
    marks: Marks | None = None


def harmonic(step: m.Node, count: Value, loop: m.Loop, known: Inference) -> Rounds | None:
    """With an outer counter as its step, a loop makes n/1 + n/2 + n/3 + ... = n log n rounds."""
    stride = known.value(step)
    if stride.one_of is None or loop.contains(stride.one_of) or stride.size == CONSTANT:
        return None
    if not isinstance(stride.one_of, m.Loop) or count.size != LINEAR:
        return None
    total = Value(size=LINEAR.times(LOG), sources=count.sources, part_of=stride.one_of)
    return Rounds(total, "steps that lengthen with the outer loop")


def worklist(loop: m.Loop, emptied: Sequence[Variable], known: Inference) -> Rounds | None:
    queue = next((each for each in emptied if _is_refilled(each, loop, known)), None)
    if queue is None:
        return None
    tables = [each for each in marks_in(loop, [], known) if each.variable != queue]
    marks = max(tables, key=lambda each: _states(each, known), default=None)
    lasting = marks.variable if marks else queue
    what = f"entry of `{written(marks.table)}`" if marks else "item"
    return Rounds(
        Value(size=_states(marks, known) if marks else LINEAR),
        f"search that visits each {what}",
        lambda outer: remembers(lasting, outer, known),
        marks,
    )


def _is_refilled(queue: Variable, loop: m.Loop, known: Inference) -> bool:
    changes = known.variables.changes(queue, loop)
    return any(each.how in ("add", "extend") and not each.keys for each in changes)


def _states(marks: Marks, known: Inference) -> Growth:
    count = CONSTANT
    for size in (known.value(key).size for key in marks.keys):
        count = count.times(size if size.tier or size == CONSTANT else LINEAR)
    return max(LINEAR, count)
