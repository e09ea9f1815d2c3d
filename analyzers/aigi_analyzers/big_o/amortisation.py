"""Inner loops whose iterations are bounded in all, over every iteration of an outer one."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from aigi_analyzers.big_o.arithmetic import is_in_every_round
from aigi_analyzers.big_o.contests.idioms import turns_aside
from aigi_analyzers.big_o.induction import Move, Moves, move_of
from aigi_analyzers.big_o.inference import Estimate, Inference
from aigi_analyzers.big_o.memos import Memo, memos_in
from aigi_analyzers.big_o.summary import CONSTANT, LINEAR, LOG, Growth
from aigi_analyzers.big_o.variables import Change, Variable, is_declared_in, parameter_of
from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import written


class Iterations(NamedTuple):
    total: Estimate
    text: str
    is_total_over: Callable[[m.Node], bool] | None = None
    """Whether the count holds for all the rounds of an outer loop together."""
    marks: Memo | None = None


def keeps_table(variable: Variable | None, outer: m.Node, known: Inference) -> bool:
    """Whether one collection lasts through all the rounds of a loop or calls of a function."""
    if is_declared_in(variable, outer):
        return isinstance(outer, m.Function) and parameter_of(variable) is not None
    return not any(each.operator == "=" for each in known.variables.settings(variable, outer))


def remembers(marks: Variable | None, outer: m.Node, known: Inference) -> bool:
    """Whether a table of marks keeps them too."""
    return keeps_table(marks, outer, known) and not known.variables.is_wiped(marks, outer)


def drains(loop: m.Loop, outer: m.Node, known: Inference) -> bool:
    """Each round takes an item out of a lasting collection, and none is taken twice."""
    return any(
        change.how == "take"
        and known.code.flow.statement_of(change.node).parent is loop
        and keeps_table(variable, outer, known)
        for variable, change in known.variables.all_within(loop)
    )


def takes_a_level(loop: m.Loop, outer: m.Node, known: Inference) -> bool:
    """`while level: for node in level: ...; level = following`: each node is in one level."""
    variable = known.variables.of(loop.iterable)
    return (
        isinstance(outer, m.Loop)
        and variable in known.variables.read_in(outer.test)
        and bool(known.variables.settings(variable, outer))
        and not _filters(loop, variable, outer, known)
    )


def _filters(loop: m.Loop, level: Variable | None, outer: m.Node, known: Inference) -> bool:
    """The next level is made of items of this one, so each may be met in every round."""
    of, item = known.variables.of, known.variables.of(loop.target)
    following = [each.value for each in known.variables.settings(level, outer) if each.value]
    if loop.form == "comprehension":
        return of(loop.body[0]) == item is not None and any(e.contains(loop) for e in following)
    added = (c for each in following for c in known.variables.changes(of(each), loop))
    return any(each.how == "add" and of(each.value) == item is not None for each in added)


def keeps_moving(loop: m.Loop, found: Moves, outer: m.Node, known: Inference) -> bool:
    """Whether the outer loop never sets back what moves the inner one on."""
    if loop.form == "counted" and drains(loop, outer, known):
        return True
    moving = {variable: {move for _, move in each} for variable, each in found.items()}
    verdicts = [_is_kept(each, moves, loop, outer, known) for each, moves in moving.items()]
    if all(verdicts):
        return True
    # One variable that moves in every round is enough, unless it is only one side of a comparison.
    return any(
        is_kept
        and any(is_in_every_round(c.node, loop) for c in known.variables.changes(variable, loop))
        for variable, is_kept in zip(moving, verdicts, strict=True)
        if not isinstance(loop.test, m.Compare) or moving[variable] == {"take"}
    )


def _is_kept(
    variable: Variable, moves: set[Move], loop: m.Loop, outer: m.Node, known: Inference
) -> bool:
    if isinstance(outer, m.Function):
        return not is_declared_in(variable, outer)
    if _is_given_by(outer, variable, known):
        return False
    if "take" in moves:
        return keeps_table(variable, outer, known)
    between = _set_between(variable, loop, outer, known)
    return all(_carries_on(each, variable, moves, loop, outer, known) for each in between)


def _is_given_by(outer: m.Node, variable: Variable, known: Inference) -> bool:
    """It is the item of the outer loop, or of its callback."""
    target = outer.target if isinstance(outer, m.Loop) else None
    is_parameter = is_declared_in(parameter_of(variable), outer)
    return is_parameter or variable in known.variables.read_in(target)


def _set_between(variable: Variable, loop: m.Loop, outer: m.Node, known: Inference) -> list[Change]:
    """What sets a variable from one run of the inner loop to the next."""
    starts = outer.start if isinstance(outer, m.Loop) else []
    return [
        change
        for change in known.variables.settings(variable, outer)
        if not loop.contains(change.node) or change.node in loop.start
        if not any(each.contains(change.node) for each in starts)
    ]


def _carries_on(
    change: Change,
    variable: Variable,
    moves: set[Move],
    loop: m.Loop,
    outer: m.Node,
    known: Inference,
) -> bool:
    move = move_of(change, variable, known)
    read = known.variables.read_in(change.value)
    if move in ("up", "down") and (change.operator != "=" or variable in read):
        # A step back by one can be made up only once for each round of the outer loop.
        return True
    if move == "follow" and _goes_further(change.value, variable, loop, outer, known):
        return True
    # `j = i` before the inner loop and `i = j` after it: the outer loop skips what was covered.
    if change.node.order > loop.order + loop.size - 1 and read:
        return any(_is_kept_counter(each, outer, known) for each in read) or "follow" in moves
    return _is_fed_back(variable, read, loop, outer, known)


def _is_fed_back(
    variable: Variable, read: list[Variable], loop: m.Loop, outer: m.Node, known: Inference
) -> bool:
    """What the variable is set from is later set from the variable."""
    return any(
        later.value and later.node.order > loop.order and _leads_to(variable, later.value, known)
        for each in read
        if not isinstance(outer, m.Loop)
        or outer.iterable is None
        or each != known.variables.of(outer.target)
        for later in known.variables.settings(each, outer)
    )


def _goes_further(
    link: m.Node | None, variable: Variable, loop: m.Loop, outer: m.Node, known: Inference
) -> bool:
    return link is not None and (
        variable in known.variables.read_in(link)
        or _comes_from_a_stack(link, outer, known)
        or turns_aside(link, variable, loop, known)
    )


def _leads_to(variable: Variable, value: m.Node, known: Inference) -> bool:
    return variable in known.variables.read_in(value) and not isinstance(value, m.Index)


def _is_kept_counter(variable: Variable, outer: m.Node, known: Inference) -> bool:
    if not isinstance(outer, m.Loop):
        return False
    return variable in known.variables.read_in(outer.target or outer.test)


def _comes_from_a_stack(value: m.Node, outer: m.Node, known: Inference) -> bool:
    while isinstance(value, m.Member):
        value = value.owner
    settings = known.variables.settings(known.variables.of(value), outer)
    taken = [value, *(each.value for each in settings)]
    return any(known.callees.action(each) in ("take", "shift") for each in taken)


def harmonic(step: m.Node, count: Estimate, loop: m.Loop, known: Inference) -> Iterations | None:
    """With an outer counter as its step, a loop makes n/1 + n/2 + n/3 + ... = n log n rounds."""
    stride = known.value(step)
    if stride.one_of is None or loop.contains(stride.one_of) or stride.size == CONSTANT:
        return None
    if not isinstance(stride.one_of, m.Loop) or count.size != LINEAR:
        return None
    total = Estimate(size=LINEAR.times(LOG), sources=count.sources, part_of=stride.one_of)
    return Iterations(total, "steps that lengthen with the outer loop")


def worklist(loop: m.Loop, emptied: Sequence[Variable], known: Inference) -> Iterations | None:
    queue = next((each for each in emptied if _is_refilled(each, loop, known)), None)
    if queue is None:
        return None
    tables = [each for each in memos_in(loop, [], known) if each.variable != queue]
    marks = max(tables, key=lambda each: _states(each, known), default=None)
    lasting = marks.variable if marks else queue
    what = f"entry of `{written(marks.table)}`" if marks else "item"
    return Iterations(
        Estimate(size=_states(marks, known) if marks else LINEAR),
        f"search that visits each {what}",
        lambda outer: remembers(lasting, outer, known),
        marks,
    )


def _is_refilled(queue: Variable, loop: m.Loop, known: Inference) -> bool:
    changes = known.variables.changes(queue, loop)
    return any(each.how in ("add", "extend") and not each.keys for each in changes)


def _states(marks: Memo, known: Inference) -> Growth:
    count = CONSTANT
    for size in (known.value(key).size for key in marks.keys):
        count = count.times(size if size.tier or size == CONSTANT else LINEAR)
    return max(LINEAR, count)
