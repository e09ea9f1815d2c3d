"""The collection that a loop is walking shrinks or grows."""

from collections.abc import Iterator
from itertools import pairwise

from aigi_analyzers.ir import model as m
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code, written
from aigi_analyzers.semantic.shapes import same_code
from aigi_analyzers.semantic.types import container_of

_KEYS = ("id", "_id", "uuid", "pk", "key", "name", "label", "slug")


@rule(
    "correctness", "logic_consistency", "medium", fix="Loop over a copy, or build a new collection."
)
def changed_while_iterating(code: Code) -> Iterator[Fault]:
    """The collection that a loop is walking shrinks or grows.

    The loop skips the item after each one that is removed, stops with an error, or never stops.

    Bad (a.py):
        def drop_blank(lines):
            for line in lines:
                if not line:
                    lines.remove(line)
    Good (a.py):
        def drop_blank(lines):
            lines[:] = [line for line in lines if line]
    """
    for node, items, change in _changes(code):
        loop = _loop_around(node)
        if not (loop and loop.iterable and same_code(_walked(loop.iterable), items)):
            continue
        if _is_made_for_it(items, code):
            continue
        # A list that grows on some rounds only is a queue of work.
        is_meant = change == "grows" and node.parent is not loop
        if not is_meant and not code.flow.leaves(code.flow.following(code.flow.statement_of(node))):
            # A cache's or a store's `keys()` may give a copy.
            is_view = isinstance(getattr(loop.iterable, "callee", None), m.Member)
            is_sure = not is_view or container_of(items, code) == "map"
            is_sure = is_sure and not (change == "shrinks" and _finds_one(node, loop, code))
            message = f"`{written(items)}` {change} while the loop walks it"
            yield Fault(node, message, confidence="high" if is_sure else "medium")


def _loop_around(node: m.Node) -> m.Loop | None:
    """A loop's `else` runs when the walk is over."""
    for inner, outer in pairwise((node, *node.ancestors())):
        if isinstance(outer, m.Loop) and inner not in (outer.otherwise or ()):
            return outer
    return None


def _finds_one(removal: m.Node, loop: m.Loop, code: Code) -> bool:
    """It removes the item that has some key, so the one that is skipped would not have matched."""
    if not (isinstance(removal, m.Call) and code.knowledge.behaviour.removal_only_skips):
        return False
    for outer in removal.ancestors_below(loop):
        match outer:
            case m.Branch(test=m.Compare(("==",), operands)) if any(map(_is_key, operands)):
                return True
    return False


def _is_key(node: m.Node) -> bool:
    match node:
        case m.Member(_, key) | m.Index(_, m.Literal(value=str(key))):
            return key in _KEYS
    return False


def _is_made_for_it(items: m.Node, code: Code) -> bool:
    made, steady = code.names.value(items), code.knowledge.behaviour.changed_safely
    return code.is_call_to(made, steady)


def _changes(code: Code) -> Iterator[tuple[m.Node, m.Node, str]]:
    behaviour = code.knowledge.behaviour
    for call, method in code.method_calls(behaviour.shrinks | behaviour.grows):
        yield call, method.owner, "shrinks" if method.name in behaviour.shrinks else "grows"
    for node in code.module.every(m.Operator) if behaviour.fragile_loops else ():
        match node.operator, node.operands:
            case "delete", [m.Index(items)]:
                yield node, items, "shrinks"


def _walked(iterable: m.Node) -> m.Node:
    match iterable:
        case m.Call(m.Name("enumerate"), [items]):
            return items
        case m.Call(m.Member(items, "items" | "keys" | "values"), []):
            return items
    return iterable
