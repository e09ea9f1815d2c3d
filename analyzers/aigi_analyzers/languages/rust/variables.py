"""What the code so far has shown of its variables, which decides what `clone` and `&mut` do."""

from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import children_of
from aigi_analyzers.languages.parsed import at
from aigi_analyzers.languages.treesitter.targets import name_of

LENT: m.OpaqueKind = "address"
BY_REFERENCE = "&mut"
_TYPES = frozenset(
    "Vec VecDeque String str array HashMap HashSet BTreeMap BTreeSet BinaryHeap".split()
)
_MAKERS = _TYPES | frozenset("collect to_vec to_string with_capacity clone".split())
_METHODS = frozenset("len push push_str insert pop contains extend chars sort".split())
_LARGEST_TEST = 40


class Variables:
    def __init__(self) -> None:
        self._collections: set[str] = set()
        self._fields: set[str] = set()
        self._scalars: set[str] = set()
        self._references: set[str] = set()
        self._awaited: set[str] = set()
        """Those that a loop waits for a change in."""

    def start_function(self) -> None:
        for names in (self._collections, self._scalars, self._references, self._awaited):
            names.clear()

    def start_loop(self, test: m.Node) -> None:
        parts = [test]
        for part in parts:
            parts += children_of(part) if len(parts) < _LARGEST_TEST else ()
        self._awaited.update(each.name for each in parts if isinstance(each, m.Name))

    def observe(self, node: m.Node) -> None:
        if isinstance(node, m.Parameter):
            self._declare(node.target, node.annotation, None)
            if any(name_of(each) == BY_REFERENCE for each in node.decorators):
                self._references.add(name_of(node.target))
        elif isinstance(node, m.Assign):
            self._declare(node.targets[0], node.annotation, node.value)
        elif isinstance(node, (m.Member, m.Index)) and _reads_collection(node):
            self._note_collection(node.owner)

    def is_collection(self, node: m.Node) -> bool:
        """A `clone` of anything else is taken to share it, or to copy a few fields."""
        if isinstance(node, m.Name):
            return node.name in self._collections
        return node.name in self._fields if isinstance(node, m.Member) else True

    def as_argument(self, node: m.Node) -> m.Node:
        """A number or a flag that a call may set is unknown from there on."""
        name = unlent(node)
        if not isinstance(name, m.Name) or self.is_collection(name):
            return name
        is_awaited = name.name in self._awaited
        if name is node and not (is_awaited and name.name in self._references):
            return name
        if not is_awaited and name.name not in self._scalars:
            return name
        return at(m.Opaque(LENT, [name, at(m.Name(name.name, "write"), name.line)]), name.line)

    def _declare(self, target: m.Node, annotation: str | None, value: m.Node | None) -> None:
        if annotation in _TYPES or _makes_collection(value):
            self._note_collection(target)
        elif isinstance(value, m.Literal):
            self._scalars.add(name_of(target))

    def _note_collection(self, node: m.Node) -> None:
        (self._collections if isinstance(node, m.Name) else self._fields).add(name_of(node))


def unlent(node: m.Node) -> m.Node:
    return node.parts[0] if isinstance(node, m.Opaque) and node.kind == LENT else node


def _reads_collection(node: m.Member | m.Index) -> bool:
    return node.name in _METHODS if isinstance(node, m.Member) else type(node.key) is not m.Literal


def _makes_collection(value: m.Node | None) -> bool:
    if isinstance(value, m.Operator) and value.operator == "*":
        value = value.operands[0]
    if isinstance(value, m.Call):
        return name_of(value.callee) in _MAKERS
    return isinstance(value, m.Collection) and value.kind == "list"
