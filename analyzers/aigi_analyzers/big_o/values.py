"""What kind of thing an expression is, and how its size grows with the input."""

from collections.abc import Callable
from typing import Any

from aigi_analyzers.big_o.arithmetic import calculated, logarithm
from aigi_analyzers.big_o.bindings import value_of_field, value_of_variable
from aigi_analyzers.big_o.inference import (
    ANYTHING,
    COLLECTIONS,
    FIXED,
    SMALL,
    Inference,
    Value,
    as_number,
    joined,
)
from aigi_analyzers.big_o.library import host_of
from aigi_analyzers.big_o.parts import field_of, looked_up
from aigi_analyzers.big_o.results import result_of
from aigi_analyzers.big_o.slices import sliced
from aigi_analyzers.big_o.summary import CONSTANT, LINEAR
from aigi_analyzers.big_o.variables import is_spread
from aigi_analyzers.ir import model as m

_TEXT = FIXED._replace(kind="text")


def _of_name(node: m.Name, known: Inference) -> Value:
    if known.alphabets and known.code.names.qualified(node) in known.alphabets:
        return _TEXT
    return value_of_variable(node, known)


def _of_literal(node: m.Literal, _: Inference) -> Value:
    return FIXED if node.value is None else _TEXT if isinstance(node.value, str) else SMALL


def _of_index(node: m.Index, known: Inference) -> Value:
    if isinstance(node.key, m.Slice):
        return sliced(known.value(node.owner), node.key, known)
    return looked_up(node.owner, node.key, known)


def _of_member(node: m.Member, known: Inference) -> Value:
    if known.alphabets and known.code.names.qualified(node) in known.alphabets:
        return _TEXT
    if node.name in known.library.lengths:
        return known.value(node.owner)._replace(kind="number", item=None, is_raw=False)
    owners = known.callees.owners
    if known.code.names.is_receiver(node.owner) or (owners and owners.declarer(node)):
        return _own_field(node, known)
    kind = known.library.annotations.get(known.callees.type_of(node) or "")
    value = field_of(known.value(node.owner))
    if kind is None:
        return value
    return as_number(value) if kind == "number" else value._replace(kind=kind)


def _of_template(node: m.Template, known: Inference) -> Value:
    every = map(known.value, node.parts[:8])
    texts = [logarithm(each) if each.kind == "number" else each for each in every]
    return joined((_TEXT, *texts))._replace(is_raw=False, item=None)


def _of_assignment(node: m.Assign, known: Inference) -> Value:
    match node:
        case m.Assign([target], _, "+" | "-") if not isinstance(target, m.Collection):
            return joined((known.value(target), ANYTHING._replace(kind="number")))
    return known.value(node.value)


def _of_operator(node: m.Operator, known: Inference) -> Value:
    if node.operator in ("not", "typeof") or not node.operands:
        return SMALL
    if len(node.operands) != 2:
        return known.value(node.operands[0])
    left, right = map(known.value, node.operands)
    items, other = (left, right) if left.kind in COLLECTIONS else (right, left)
    if items.kind not in COLLECTIONS or (items.is_raw and node.operator != "+"):
        return calculated(node.operator, node.operands[0], node.operands[1], known)
    both = joined((items, other))._replace(kind=items.kind)
    return _multiplied(both, items, other) if node.operator == "*" else both


def _multiplied(both: Value, items: Value, count: Value) -> Value:
    # The slots are there to be overwritten, so their first value says nothing of their size.
    item = items.item if items.item and items.item.kind == "list" else None
    return both._replace(size=items.size.times(count.size), item=item, is_raw=False)


def _of_collection(node: m.Collection, known: Inference) -> Value:
    kind = "list" if node.kind == "tuple" else node.kind
    match node.items:
        case [m.Entry(m.Literal("length"), length)] if kind == "map":
            return as_number(known.value(length))._replace(kind="list")
        case [m.Loop() as loop, *_]:
            return _comprehended(loop, node, known)._replace(kind=kind)
    if spread := [known.value(each) for each in node.items[:20] if is_spread(each)]:
        return joined(spread)._replace(kind=kind)
    item = joined(map(known.value, node.items[:4])) if node.items else None
    return Value(kind, CONSTANT, FIXED.sources, item, item.one_of if item else None)


def _comprehended(inner: m.Node, node: m.Collection, known: Inference) -> Value:
    whole = FIXED
    while isinstance(inner, m.Loop):
        items = known.value(inner.iterable)
        is_part = items.part_of is not None and node.contains(items.part_of)
        size = max(whole.size, items.size) if is_part else whole.size.times(items.size)
        whole, inner = joined((whole, items))._replace(size=size), inner.body[0]
    item = known.value(inner)
    if item.kind == "number" and item.size == CONSTANT:
        item = Value("number", LINEAR)
    return whole._replace(item=item, one_of=None)


def _own_field(field: m.Member, known: Inference) -> Value:
    """A method that calls itself on other objects sees other fields in each call."""
    value, unit = value_of_field(field, known), host_of(field)
    calls = known.callees.callers[unit][:20] if unit in known.callees.cycles else []
    receivers = [
        each.callee.children[0] for each in calls if unit.contains(each) and each.callee.children
    ]
    if receivers and not any(map(known.code.names.is_receiver, receivers)):
        return value._replace(one_of=unit, part_of=unit)
    return value


VALUE_OF: dict[type[m.Node], Callable[[Any, Inference], Value]] = {
    m.Name: _of_name,
    m.Literal: _of_literal,
    m.Call: result_of,
    m.Member: _of_member,
    m.Index: _of_index,
    m.Operator: _of_operator,
    m.Collection: _of_collection,
    m.Template: _of_template,
    m.Assign: _of_assignment,
    m.Conditional: lambda node, known: joined(map(known.value, (node.then, node.otherwise))),
    m.Logical: lambda node, known: joined(map(known.value, node.operands[:4])),
    **dict.fromkeys((m.Await, m.Entry), lambda node, known: known.value(node.value)),
    **dict.fromkeys((m.Compare, m.Function, m.Lambda), lambda _node, _known: FIXED),
}
