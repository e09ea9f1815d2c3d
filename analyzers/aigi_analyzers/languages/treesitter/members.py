"""Tie members to their class. Where the object is left unsaid, `count` becomes `this.count`."""

from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import PARTS_OF, children_of
from aigi_analyzers.languages.parsed import at

RECEIVER = "this"


def with_receivers(statements: list[m.Node]) -> list[m.Node]:
    """A class's fields are assignments to `this.name`, in its body or in an initialiser there."""
    holder = m.Opaque("group", statements)
    pending: list[tuple[m.Node, frozenset[str]]] = [(holder, frozenset())]
    while pending:
        node, members = pending.pop()
        if isinstance(node, m.Class):
            # Broken code can declare a member by that name, which would be spelled out for ever.
            members = members.union(_members_of(node)) - {RECEIVER}
        elif isinstance(node, m.Function) and members:
            members = members.difference(_locals_of(node))
        if members:
            _rewrite_children(node, members)
        pending += ((child, members) for child in children_of(node) if not _is_spelled(child))
    return statements


def member_of_receiver(name: str, line: int, receiver: str = RECEIVER) -> m.Member:
    return at(m.Member(at(m.Name(receiver, spelling=""), line), name), line)


def with_classes_merged(statements: list[m.Node]) -> list[m.Node]:
    """A type and the methods that are declared apart from it become one class, at the first."""
    classes: dict[str, m.Class] = {}
    kept: list[m.Node] = []
    for each in statements:
        if isinstance(each, m.Class) and (first := classes.setdefault(each.name, each)) is not each:
            first.bases += each.bases
            first.body += each.body
            at(first, first.line, each.end_line)
        else:
            kept.append(each)
    return kept


def _is_spelled(node: m.Node) -> bool:
    return isinstance(node, (m.Name, m.Literal))


def _members_of(owner: m.Class) -> Iterator[str]:
    for each in owner.body:
        is_initialiser = isinstance(each, m.Function) and each.kind == "initialiser"
        for statement in each.body if isinstance(each, m.Function) and is_initialiser else [each]:
            match statement:
                case m.Function(name, kind="method") if name != owner.name:
                    yield name
                case m.Assign([m.Member(m.Name("this"), name)]):
                    yield name


def _locals_of(function: m.Function) -> Iterator[str]:
    pending = [*function.parameters, *function.body]
    while pending:
        node = pending.pop()
        if isinstance(node, m.Name) and node.use == "declare":
            yield node.name
        elif not isinstance(node, (m.Function, m.Class)):
            pending += children_of(node)


def _rewrite_children(node: m.Node, members: frozenset[str]) -> None:
    def spelled(child: m.Node) -> m.Node:
        if isinstance(child, m.Name) and child.name in members and child.use != "declare":
            return member_of_receiver(child.name, child.line)
        return child

    for field in PARTS_OF[type(node)]:
        value = getattr(node, field)
        if isinstance(value, m.Name):
            setattr(node, field, spelled(value))
        elif type(value) is list:
            value[:] = map(spelled, value)
