"""Values whose type ty is surer of than it should be."""

from collections.abc import Sequence

from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import Code, last_name
from aigi_analyzers.semantic.scopes import binder_of

_MOST_HOPS = 3
_MOST_PARTS = 40
_MOST_BINDINGS = 10


def reads_refilled(on_line: Sequence[m.Node], code: Code) -> bool:
    """After `row[i] = int(row[i])`, ty still takes the items for what they first were."""
    refilled, nodes = code.fact(_refilled), list(on_line)
    for _ in range(_MOST_HOPS if refilled else 0):
        if any(last_name(each) in refilled for each in nodes if not isinstance(each, m.Literal)):
            return True
        bindings = (
            binding
            for each in nodes
            if isinstance(each, m.Name)
            for binding in code.names.bindings(each)[:_MOST_BINDINGS]
        )
        holders = dict.fromkeys(map(binder_of, bindings))
        sources = (getattr(h, "iterable", None) or getattr(h, "value", None) for h in holders)
        nodes = [
            part for each in sources if each for part in code.module.subtree(each)[:_MOST_PARTS]
        ]
        del nodes[_MOST_PARTS * _MOST_BINDINGS :]
    return False


def _refilled(code: Code) -> set[str]:
    """The containers that have an item replaced."""
    found = set()
    for assign in code.module.every(m.Assign):
        for target in (part for each in assign.targets for part in (each, *each.children)):
            owner = target
            while isinstance(owner, m.Index):
                owner = owner.owner
            if owner is not target:
                found.add(last_name(owner))
    return found - {""}


def may_vary(on_line: Sequence[m.Node], code: Code) -> bool:
    """Whether all that the line indexes, walks or calls could hold values of several types."""
    held = [part for each in on_line for part in _taken_apart(each)]
    return not held or not all(_is_settled(each, code) for each in held)


def _taken_apart(node: m.Node) -> list[m.Node]:
    match node:
        case (
            m.Index(part)
            | m.Loop(iterable=m.Node() as part)
            | m.Assign([m.Collection()], m.Node() as part)
            | m.Call(m.Name() | m.Literal() | m.Index() as part)
        ):
            return [part]
    return []


def _is_settled(node: m.Node, code: Code) -> bool:
    if isinstance(node, m.Member):
        return False
    match value := code.names.value(node):
        case m.Name():
            holders = [binder_of(each) for each in code.names.bindings(value)]
            is_default = any(isinstance(h, m.Parameter) and h.optional for h in holders)
            is_sum = all(isinstance(h, m.Assign) and h.operator != "=" for h in holders[1:])
            return not is_default and is_sum and not any(isinstance(h, m.Loop) for h in holders)
        case m.Call(m.Member(_, "get" | "pop")):
            return False
    return not isinstance(value, (m.Index, m.Member, m.Conditional, m.Logical))


def starts_as_none(on_line: Sequence[m.Node], code: Code) -> bool:
    """A field, or a module's variable, that is `None` until some other code fills it in."""
    for node in on_line:
        is_shared = isinstance(node, m.Name) and any(
            each.unit is not node.unit and isinstance(each.parent, m.Assign)
            for each in code.names.bindings(node)[:_MOST_BINDINGS]
        )
        is_field = isinstance(node, m.Member) and (
            code.names.is_receiver(node.owner) or isinstance(node.parent, (m.Member, m.Index))
        )
        if is_shared or is_field:
            return True
    return False
