"""Send each tree-sitter node to the function that lowers its type."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m

_N = TypeVar("_N", bound=m.Node)
Table = dict[str, Callable[["Lowering", Raw], m.Node]]


class Lowering:
    def __init__(self, table: Table, inert: frozenset[str]) -> None:
        """`inert` lists comments and types: nothing of them runs."""
        self._table, self.inert = table, inert

    def node(self, raw: Raw, kind: str = "") -> m.Node:
        """`kind` is its type, if that is at hand: the parser spells it out anew each time."""
        lower = self._table.get(kind or raw.type)
        node = lower(self, raw) if lower else self._other(raw)
        # Brackets and casts hand back the node inside them, which keeps its own place.
        if not node.line:
            node.line, node.end_line = raw.start_point[0] + 1, raw.end_point[0] + 1
        return node

    def _other(self, raw: Raw) -> m.Node:
        parts = self.all(raw.named_children)
        return m.Opaque("ERROR", parts) if raw.is_error else m.Opaque("other", parts, raw.type)

    def all(self, raws: Iterable[Raw]) -> list[m.Node]:
        return [self.node(raw, kind) for raw in raws if (kind := raw.type) not in self.inert]

    def optional(self, raw: Raw, field: str) -> m.Node | None:
        child = raw.child_by_field_name(field)
        if child and child.is_named and (kind := child.type) not in self.inert:
            return self.node(child, kind)
        return None

    def field(self, raw: Raw, field: str) -> m.Node:
        return self.optional(raw, field) or placed(m.Opaque("missing"), raw)

    def first(self, raw: Raw) -> m.Node | None:
        for child in raw.named_children:
            if (kind := child.type) not in self.inert:
                return self.node(child, kind)
        return None

    def inner(self, raw: Raw) -> m.Node:
        return self.first(raw) or placed(m.Opaque("missing"), raw)

    def listed(self, raw: Raw, field: str) -> list[m.Node]:
        """The items of a field that is a list, as a call's arguments are."""
        holder = raw.child_by_field_name(field)
        return self.all(holder.named_children) if holder else []

    def statements(self, raws: Iterable[Raw]) -> list[m.Node]:
        block: list[m.Node] = []
        for raw in raws:
            if (kind := raw.type) not in self.inert:
                node = self.node(raw, kind)
                block += node.parts if type(node) is m.Opaque and node.kind == "group" else [node]
        return block

    def block(self, raw: Raw, field: str) -> list[m.Node]:
        return self.statements(raw.children_by_field_name(field))


def group(statements: list[m.Node]) -> m.Node:
    """Statements that take the place of one, in the block around them."""
    return m.Opaque("group", statements)


def placed(node: _N, raw: Raw) -> _N:
    # By position, which takes half the time that `.row` does.
    node.line, node.end_line = raw.start_point[0] + 1, raw.end_point[0] + 1
    return node


def has_token(raw: Raw, *types: str) -> bool:
    for each in raw.children:  # noqa: SIM110
        if each.type in types:
            return True
    return False


def text_of(raw: Raw | None) -> str:
    return (raw.text or b"").decode("utf-8", "replace") if raw else ""


def children(raw: Raw | None, *types: str) -> list[Raw]:
    return [each for each in raw.named_children if each.type in types] if raw else []


def child(raw: Raw | None, *types: str) -> Raw | None:
    return next(iter(children(raw, *types)), None)
