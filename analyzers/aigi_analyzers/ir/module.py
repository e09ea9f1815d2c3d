"""One source's tree, walked once and indexed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from operator import attrgetter
from typing import Literal, TypeVar

from msgspec import Struct

from aigi_analyzers.ir.model import Class, Function, Loop, Node

_N = TypeVar("_N", bound=Node)
_BLOCK_FIELDS = ("body", "otherwise", "final")


class Comment(Struct, frozen=True):
    line: int
    text: str


class TypeEscape(Struct, frozen=True):
    """A place where a typed language is told not to check."""

    kind: Literal["any", "untyped", "cast"]
    line: int
    text: str
    function: int
    """The `offset` of the outermost function around it."""


class Refusal(Struct, frozen=True):
    """Something that the grammar accepts, and the language's compiler does not."""

    line: int
    reason: str


class Export(Struct, frozen=True):
    name: str
    """`*` passes on all the names of `origin`, and the empty name is the module as a whole."""
    value: Node | str
    """An expression, or a name: of the top level, or else in `origin`. Empty for all of that."""
    origin: str | None = None
    line: int = 0


class Module:
    def __init__(self, root: Function, comments: Sequence[Comment]) -> None:
        self.root = root
        self.comments = comments
        self.escapes: Sequence[TypeEscape] = ()
        self.refusals: Sequence[Refusal] = ()
        self.exports: Sequence[Export] = ()
        self.lists_exports = False
        """It can export no name but those."""
        self.ambient: frozenset[str] = frozenset()
        """The names that it declares for every file of its project."""
        self.is_own_default = False
        """An import of its default gets the whole module."""
        self.type_packages: Mapping[str, set[str]] = {}
        """The packages, or an empty one, before each type's name. The tree drops them."""
        self.namespace = ""
        """The package that it declares, whose other files it sees without an import."""
        self.is_program = True
        """False for a list of commands to type, which only security bears on."""
        self.forced: Mapping[Node, str] = {}
        """Values that stop the program if they are missing or failed, each with its word."""
        self.early_exits: Mapping[Function, int] = {}
        """How many ways out of each unit no node shows, such as a `?` after a variable."""
        self.never_returning: frozenset[str] = frozenset()
        """The functions that a prototype says never return, in each of their overloads."""
        self.unquoted: Sequence[Node] = ()
        """The values that are split into words and matched against file names where they stand."""
        self.nodes: list[Node] = []
        self._by_kind: dict[type[Node], list[Node]] = defaultdict(list)
        self._by_unit: dict[Function, list[Node]] = defaultdict(list)
        self._index([root], None, root)
        del self._by_unit[root][0]
        self.units = self.every(Function)
        self._blocks = {unit: [unit.body] for unit in self.units}
        holders = chain.from_iterable(map(self.every, _BLOCKS_OF.keys() - {Function}))
        for holder in sorted(holders, key=attrgetter("order")):
            self._blocks[holder.unit] += blocks_in(holder)

    def every(self, kind: type[_N]) -> list[_N]:
        """All nodes of one kind, in source order."""
        return self._by_kind[kind]  # type: ignore[return-value]

    def own(self, unit: Function) -> list[Node]:
        """The nodes that a unit runs. A function inside it is there, but not that one's body."""
        return self._by_unit[unit]

    def subtree(self, node: Node) -> list[Node]:
        return self.nodes[node.order : node.order + node.size]

    def subtrees(self, roots: Iterable[Node], most: int | None = None) -> Iterator[Node]:
        """The nodes of each root's subtree in turn, or only the first `most` of each."""
        return (node for root in roots for node in self.subtree(root)[:most])

    def every_in(self, root: Node, kind: type[_N]) -> list[_N]:
        """The nodes of one kind in a subtree, in source order."""
        return [node for node in self.subtree(root) if type(node) is kind]

    def blocks(self, unit: Function) -> list[list[Node]]:
        """Every list of statements in a unit."""
        return self._blocks[unit]

    def _index(self, siblings: list[Node], parent: Node | None, unit: Function) -> None:
        nodes, by_kind, own = self.nodes, self._by_kind, self._by_unit[unit]
        for node in siblings:
            kind, order = type(node), len(nodes)
            node.parent = parent
            node.unit = unit
            node.order = order
            nodes.append(node)
            by_kind[kind].append(node)
            own.append(node)
            if kind not in _PARENTS:
                node.children, node.size = _NO_CHILDREN, 1
                continue
            node.children = children = children_of(node)
            if type(node) is Function:
                self._index([*node.decorators, *node.defaults], node, unit)
                self._index([*node.parameters, *node.body], node, node)
            else:
                self._index(children, node, unit)
            node.size = len(nodes) - order


def blocks_in(node: Node) -> Iterator[list[Node]]:
    """The lists of statements that a node holds directly."""
    if type(node) is Loop and node.form == "comprehension":
        return
    for name in _BLOCKS_OF.get(type(node), ()):
        if isinstance(block := getattr(node, name), list):
            yield block


def qualified_name(unit: Function) -> str:
    """`Users.find`: the unit's name after those of the classes and functions around it."""
    name, node = unit.name, unit.parent
    while node is not None and node.parent is not None:
        if (type(node) is Function or type(node) is Class) and node.name:
            name = f"{node.name}.{name}"
        node = node.parent
    return name


def children_of(node: Node) -> list[Node]:
    children: list[Node] = []
    for name in PARTS_OF[type(node)]:
        value = getattr(node, name)
        if type(value) is list:
            children += value
        elif value is not None:
            children.append(value)
    return children


def descendants(roots: Iterable[Node]) -> Iterator[Node]:
    """The roots and all below them, in no set order. It serves a tree that is not indexed."""
    pending = list(roots)
    while pending:
        yield (node := pending.pop())
        pending += children_of(node)


def _parts_of(kind: type[Node]) -> list[str]:
    """The fields that hold nodes, in source order."""
    hints = kind.__annotations__.items()
    return [name for name, hint in hints if hint.startswith(("list[", "Node"))]


PARTS_OF = {kind: _parts_of(kind) for kind in Node.__subclasses__()}
_PARENTS = {kind for kind, parts in PARTS_OF.items() if parts}
_NO_CHILDREN: list[Node] = []
_BLOCKS_OF = {
    kind: fields
    for kind, parts in PARTS_OF.items()
    if (fields := [name for name in _BLOCK_FIELDS if name in parts])
}
