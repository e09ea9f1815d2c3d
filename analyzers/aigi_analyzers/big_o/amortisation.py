"""Inner loops whose iterations are bounded in all, over every iteration of an outer one."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec import Struct

from aigi_analyzers.big_o.contests.idioms import turns_aside
from aigi_analyzers.big_o.induction import Move, Moves, move_of, runs_every_time, ways_of
from aigi_analyzers.big_o.inference import Estimate, Inference, multiplied
from aigi_analyzers.big_o.memos import Memo, memos_in
from aigi_analyzers.big_o.summary import CONSTANT, LINEAR, LOG, Growth
from aigi_analyzers.big_o.variables import Change, Variable, is_declared_in, parameter_of
from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import written


class Iterations(Struct, frozen=True):
    total: Estimate
    text: str
    is_total_over: Callable[[m.Node], bool] | None = None
    """Whether the count holds for all the iterations of an outer loop together."""
    memo: Memo | None = None


def keeps_table(variable: Variable | None, outer: m.Node, known: Inference) -> bool:
    """Whether one collection lasts through all the iterations of a loop or calls of a function."""
    if is_declared_in(variable, outer):
        return isinstance(outer, m.Function) and parameter_of(variable) is not None
    return not any(each.operator == "=" for each in known.variables.settings(variable, outer))


def remembers(memo: Variable | None, outer: m.Node, known: Inference) -> bool:
    """Whether a visited set or a memo lasts, and is not cleared either."""
    return keeps_table(memo, outer, known) and not known.variables.is_wiped(memo, outer)


def drains(loop: m.Loop, outer: m.Node, known: Inference) -> bool:
    """Each iteration takes an item out of a lasting collection, and none is taken twice."""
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
    """The next level is made of items of this one, so each may be met in every iteration."""
    of, item = known.variables.of, known.variables.of(loop.target)
    following = [each.value for each in known.variables.settings(level, outer) if each.value]
    if loop.form == "comprehension":
        return of(loop.body[0]) == item is not None and any(e.contains(loop) for e in following)
    added = (c for each in following for c in known.variables.changes(of(each), loop))
    return any(each.how == "add" and of(each.value) == item is not None for each in added)


def keeps_moving(loop: m.Loop, moves: Moves, outer: m.Node, known: Inference) -> bool:
    """Whether the outer loop never sets back what moves the inner one on."""
    if loop.form == "counted" and drains(loop, outer, known):
        return True
    cursors = [_Cursor(each, ways_of(moves[each]), loop, outer, known) for each in moves]
    kept = [each for each in cursors if each.is_kept()]
    return len(kept) == len(cursors) or any(each.bounds_the_loop() for each in kept)


class _Cursor(NamedTuple):
    """A variable that moves an inner loop on."""

    variable: Variable
    ways: set[Move]
    loop: m.Loop
    outer: m.Node
    known: Inference

    def is_kept(self) -> bool:
        """Whether each run of the inner loop goes on from where the last one stopped."""
        variable, ways, loop, outer, known = self
        if isinstance(outer, m.Function):
            return not is_declared_in(variable, outer)
        target, starts = (outer.target, outer.start) if isinstance(outer, m.Loop) else (None, [])
        is_item = variable in known.variables.read_in(target)
        if is_item or is_declared_in(parameter_of(variable), outer):
            return False
        if "take" in ways:
            return keeps_table(variable, outer, known)
        return all(
            self._carries_on(change)
            for change in known.variables.settings(variable, outer)
            if not loop.contains(change.node) or change.node in loop.start
            if not any(each.contains(change.node) for each in starts)
        )

    def bounds_the_loop(self) -> bool:
        """It moves in every iteration, and is not just one side of a comparison."""
        changes = self.known.variables.changes(self.variable, self.loop)
        is_a_side = isinstance(self.loop.test, m.Compare) and self.ways != {"take"}
        return not is_a_side and any(runs_every_time(each.node, self.loop) for each in changes)

    def _carries_on(self, change: Change) -> bool:
        variable, ways, loop, outer, known = self
        move, read = move_of(change, variable, known), known.variables.read_in(change.value)
        if move in ("up", "down") and (change.operator != "=" or variable in read):
            # A step back by one can be made up only once for each outer iteration.
            return True
        if move == "follow" and (variable in read or turns_aside(change, variable, loop, known)):
            return True
        if change.node.order < loop.order + loop.size or not read:
            return any(map(self._is_fed_back_to, read))
        # `j = i` before the inner loop and `i = j` after it: the outer loop skips what was covered.
        head = (outer.target or outer.test) if isinstance(outer, m.Loop) else None
        return "follow" in ways or any(each in read for each in known.variables.read_in(head))

    def _is_fed_back_to(self, source: Variable) -> bool:
        """What it is set from is later set from it."""
        variables, outer = self.known.variables, self.outer
        if isinstance(outer, m.Loop) and outer.iterable and source == variables.of(outer.target):
            return False
        later = (e for e in variables.settings(source, outer) if e.node.order > self.loop.order)
        values = (each.value for each in later if not isinstance(each.value, m.Index))
        return any(self.variable in variables.read_in(each) for each in values)


def harmonic(step: m.Node, count: Estimate, loop: m.Loop, known: Inference) -> Iterations | None:
    """With an outer counter as its step, a loop runs n/1 + n/2 + n/3 + ... = n log n times."""
    stride = known.value(step)
    if stride.one_of is None or loop.contains(stride.one_of) or stride.size == CONSTANT:
        return None
    if not isinstance(stride.one_of, m.Loop) or count.size != LINEAR:
        return None
    total = Estimate(size=LINEAR.times(LOG), sources=count.sources, part_of=stride.one_of)
    return Iterations(total, "steps that lengthen with the outer loop")


def worklist(loop: m.Loop, emptied: Sequence[Variable], known: Inference) -> Iterations | None:
    """A loop that refills what it empties makes an iteration for each state that it can reach."""
    changes = ((each, c) for each in emptied for c in known.variables.changes(each, loop))
    queue = next((each for each, c in changes if c.how in ("add", "extend") and not c.keys), None)
    if queue is None:
        return None
    memos = [each for each in memos_in(loop, [], known) if each.variable != queue]
    memo = max(memos, key=lambda each: _states(each, known), default=None)
    what = f"entry of `{written(memo.table)}`" if memo else "item"
    return Iterations(
        Estimate(size=_states(memo, known) if memo else LINEAR),
        f"search that visits each {what}",
        lambda outer: remembers(memo.variable if memo else queue, outer, known),
        memo,
    )


def _states(memo: Memo, known: Inference) -> Growth:
    sizes = (known.value(key).size for key in memo.keys)
    return max(LINEAR, multiplied(e if e.tier else LINEAR for e in sizes if e != CONSTANT))
