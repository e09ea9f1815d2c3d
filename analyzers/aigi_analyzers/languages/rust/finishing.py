"""What only the whole file shows: which blocks make one type, and which names are its own."""

from aigi_analyzers import model as m
from aigi_analyzers.languages.rust.control import as_value

_BLOCKS = ("body", "otherwise")
_FORCING = {"unwrap": 0, "expect": 1}


class Finishing:
    def __init__(self) -> None:
        self.forced: dict[m.Node, str] = {}
        self._modules: set[str] = set()

    def finished(self, items: list[m.Node]) -> list[m.Node]:
        marks = [each for each in items if isinstance(each, m.Opaque) and each.kind == "module"]
        self._modules = {str(getattr(each.parts[0], "value", "")) for each in marks}
        items = [each for each in items if not self._is_within_file(each)]
        return self._block(items, "")

    def _is_within_file(self, item: m.Node) -> bool:
        """The mark of a module that is written out here, or an import from one."""
        if isinstance(item, m.Import):
            return item.module.partition(".")[0] in self._modules
        return isinstance(item, m.Opaque) and item.kind == "module"

    def _block(self, statements: list[m.Node], owner: str) -> list[m.Node]:
        return [self._node(each, owner) for each in _merged(statements)]

    def _node(self, node: m.Node, owner: str) -> m.Node:
        """`owner` names the type whose methods stand around the node."""
        if type(node) is m.Name or type(node) is m.Literal:
            return node
        owner = node.name if isinstance(node, m.Class) else owner
        for field in node.__match_args__:  # type: ignore[attr-defined]
            held = getattr(node, field)
            if isinstance(held, m.Node):
                setattr(node, field, self._node(as_value(held), owner))
            elif type(held) is list and field in _BLOCKS:
                held[:] = self._block(held, owner)
            elif type(held) is list:
                held[:] = [self._node(as_value(each), owner) for each in held]
        return self._simplified(node, owner)

    def _simplified(self, node: m.Node, owner: str) -> m.Node:
        if isinstance(node, m.Member) and isinstance(home := node.owner, m.Name):
            if home.name == owner:
                home.name = "Self"
            elif home.name in self._modules and node.name != "test":
                home.name = node.name
                return home
        elif isinstance(node, m.Call):
            return self._unforced(node, owner)
        return node

    def _unforced(self, call: m.Call, owner: str) -> m.Node:
        """`a.unwrap()` is `a`, and the module keeps a note of it."""
        callee = call.callee
        if isinstance(callee, m.Name) and callee.name == "Self" and owner:
            callee.name = owner
        if not isinstance(callee, m.Member) or call.optional:
            return call
        is_own = isinstance(callee.owner, m.Name) and callee.owner.name == "self"
        is_plain = all(isinstance(each, (m.Literal, m.Template)) for each in call.arguments)
        if _FORCING.get(callee.name) != len(call.arguments) or is_own or not is_plain:
            return call
        self.forced[callee.owner] = callee.name
        return callee.owner


def _merged(statements: list[m.Node]) -> list[m.Node]:
    """A type and its `impl` blocks are one class, which stands where the first of them does."""
    classes: dict[str, m.Class] = {}
    kept: list[m.Node] = []
    for each in statements:
        if isinstance(each, m.Class) and (first := classes.setdefault(each.name, each)) is not each:
            first.bases += each.bases
            first.body += each.body
            first.end_line = each.end_line
        else:
            kept.append(each)
    return kept
