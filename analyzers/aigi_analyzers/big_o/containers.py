"""Which container an expression is, where its size and its declared type do not say."""

from aigi_analyzers.big_o.arithmetic import literal
from aigi_analyzers.big_o.inference import Inference
from aigi_analyzers.ir import model as m
from aigi_analyzers.knowledge.tables.operations import Kind


def kind_of(items: m.Node, known: Inference) -> Kind | None:
    """A declared container holds one type, so one within it is of the kind that was put there."""
    kind = known.value(items).kind
    if kind or not known.code.knowledge.naming.types_are_declared:
        return kind
    return next(filter(None, (known.value(each).kind for each in _put_at(items, known))), None)


def is_ordered(items: m.Node, known: Inference) -> bool:
    """Whether it is a tree that keeps its keys sorted."""
    ordered = known.library.ordered
    if not ordered:
        return False
    made = (each.value for each in known.variables.settings(known.variables.of(items))[:4])
    every = (items, *filter(None, made), *_put_at(items, known))
    return any(known.callees.type_of(each) in ordered for each in every)


def _put_at(items: m.Node, known: Inference) -> list[m.Node]:
    root, keys = known.variables.path(known.code.names.value(items))
    changes = known.variables.changes(known.variables.of(root)) if keys else []
    put = [
        each.value
        for each in changes
        if each.value and len(each.keys) + (each.how == "add") == len(keys)
    ]
    return [_made_by(each) for each in put[:4]]


def _made_by(value: m.Node) -> m.Node:
    """What `key -> new List()` stands for."""
    last = value.body[-1] if isinstance(value, m.Function) and value.body else None
    return last.value if isinstance(last, m.Return) and last.value else value


def is_at_the_end(position: m.Node | None, known: Inference) -> bool:
    """`-1`, or a length less a constant."""
    if position is None:
        return False
    if (number := literal(position, known)) is not None:
        return number < 0
    end = known.code.names.value(position)
    if isinstance(end, m.Operator) and end.operator == "-" and literal(end.operands[-1], known):
        end = known.code.names.value(end.operands[0])
    lengths = known.library.lengths
    return known.callees.action(end) == "length" or (type(end) is m.Member and end.name in lengths)
