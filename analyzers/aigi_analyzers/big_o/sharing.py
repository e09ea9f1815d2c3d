"""Collections that outlast an outer loop, so that an inner one meets each item once in all."""

from aigi_analyzers.big_o.inference import Inference
from aigi_analyzers.big_o.variables import Variable, is_declared_in, parameter_of
from aigi_analyzers.ir import model as m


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
