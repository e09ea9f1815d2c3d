"""Whether a value is a child or a neighbour of the node that a recursion stands at."""

from aigi_analyzers import model as m
from aigi_analyzers.facts.cost.inference import Inference
from aigi_analyzers.facts.names import binder_of


def is_item(node: m.Node, known: Inference) -> bool:
    """Whether a name runs over the children or the neighbours of something."""
    items = _run_over_by(node, known) if isinstance(node, m.Name) else None
    if items is None or known.callees.action(items) == "range":
        return False
    value = known.value(items)
    is_field = known.code.names.is_receiver(_root_of(items)) and isinstance(node.parent, m.Member)
    return is_field or bool(value.one_of or value.part_of) or isinstance(items, m.Index)


def _run_over_by(name: m.Name, known: Inference) -> m.Node | None:
    match binder_of(next(known.code.names.reaching(name), name.unit)):
        case m.Parameter(unit=m.Function(parent=m.Call() as call)) if call in known.callees.uses:
            return known.callees.uses[call].subject
        case m.Loop(iterable=items):
            return items
    return None


def _root_of(node: m.Node) -> m.Node:
    while isinstance(node, (m.Call, m.Member)):
        node = node.children[0]
    return node
