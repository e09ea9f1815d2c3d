"""What each name stands for: its one value, its constant text, and its library name."""

from collections.abc import Mapping

from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import Module
from aigi_analyzers.knowledge.tables.naming import Naming
from aigi_analyzers.semantic.control_flow import ControlFlow
from aigi_analyzers.semantic.scopes import Bindings

_UNKNOWN = "<>"
# Doubling a string on each of forty lines must not fill the memory.
_LONGEST_TEXT = 100_000
_LONGEST_NAME = 300
_MOST_HOPS = 200
_FOLLOWED = frozenset({m.Name, m.Member, m.Await})


class Names(Bindings):
    def __init__(
        self,
        module: Module,
        flow: ControlFlow,
        naming: Naming,
        imported: Mapping[str, str],
        *,
        is_block: bool = False,
    ) -> None:
        """`imported` holds the aliases that other excerpts of the same document import."""
        super().__init__(module, flow, naming)
        self._imported, self._is_block = imported, is_block
        self._values: dict[m.Node, m.Node] = {}
        self._qualified: dict[m.Node, str] = {}
        self._texts: dict[m.Node, str | None] = {}
        self._hops = 0

    def is_from_another_block(self, node: m.Node) -> bool:
        """A name that a whole block of an answer does not bind is one of the answer's globals."""
        return self._is_block and self.is_free(node)

    def value(self, node: m.Node) -> m.Node:
        """Follow a variable that can hold only one thing to that thing."""
        if type(node) not in _FOLLOWED:
            return node
        found = self._values.get(node)
        if found is None:
            found = self._values[node] = self._follow(node)
        return found

    def _follow(self, node: m.Node) -> m.Node:
        for _ in range(_MOST_HOPS):
            if type(node) is m.Await:
                node = node.value
            elif (binding := self._only_binding(node)) is None:
                break
            elif type(binding) is m.Function or type(binding) is m.Class:
                return binding
            elif (given := self._given_to(binding)) is None:
                break
            else:
                node = given
        return node

    def _given_to(self, binding: m.Node) -> m.Node | None:
        holder = binding.parent
        if type(holder) is m.Assign:
            return holder.value if holder.operator == "=" and binding in holder.targets else None
        if type(holder) is m.Collection and type(holder.parent) is m.Assign:
            call = holder.parent.value
            return call if type(call) is m.Call and self.holder_of(call) is binding else None
        return None

    def holder_of(self, call: m.Node) -> m.Name | None:
        """The variable that a call's result is put in."""
        match call.with_await.parent:
            case m.Assign([m.Name() as name]):
                return name
            case m.Assign([m.Collection("tuple", [m.Name() as name, *_])]):
                return name if self._naming.result_comes_first else None
        return None

    def text(self, node: m.Node) -> str | None:
        """The string that a node always is, with joined pieces folded."""
        node = self.value(node)
        if type(node) is m.Literal:
            return node.value if isinstance(node.value, str) else None
        if not (type(node) is m.Template or (type(node) is m.Operator and node.operator == "+")):
            return None
        if node not in self._texts and self._hops < _MOST_HOPS:
            self._texts[node] = None
            self._hops += 1
            pieces = [self.text(part) for part in node.children]
            self._hops -= 1
            if None not in pieces:
                self._texts[node] = "".join(filter(None, pieces))[:_LONGEST_TEXT]
        return self._texts.get(node)

    def qualified(self, node: m.Node) -> str:
        """The name in the form that `Patterns` matches, through imports and aliases."""
        found = self._qualified.get(node)
        if found is None:
            found = self._qualified[node] = _UNKNOWN
            if self._hops < _MOST_HOPS:
                self._hops += 1
                found = self._qualified[node] = self._qualify(node)[-_LONGEST_NAME:]
                self._hops -= 1
        return found

    def _qualify(self, node: m.Node) -> str:
        if type(node) is m.Member and not self.is_receiver(node.owner):
            return self._member(node.owner, node.name)
        value = self.value(node)
        is_declared = self._naming.types_are_declared and not _is_made_here(value)
        if is_declared and (kind := self.type_of(node)):
            return f"{kind}()"
        if value is not node and (resolved := self.qualified(value)) != _UNKNOWN:
            return resolved
        return self._as_written(node)

    def _as_written(self, node: m.Node) -> str:
        if type(node) is m.Name:
            return self._qualify_name(node)
        if type(node) is m.Member:
            return self._member(node.owner, node.name)
        if type(node) is m.Call:
            return self._qualify_call(node)
        if type(node) is m.Index:
            return self._member(node.owner, self.text(node.key) or "[]")
        return node.module if type(node) is m.Import else _UNKNOWN

    def _qualify_call(self, call: m.Call) -> str:
        called, arguments = self.qualified(call.callee), call.arguments
        if called in self._naming.attribute_getters and len(arguments) > 1:
            return self._member(arguments[0], self.text(arguments[1]) or "[]")
        if called in self._naming.importers and arguments:
            return self.text(arguments[0]) or _UNKNOWN
        return f"{called}()"

    def _qualify_name(self, name: m.Name) -> str:
        bindings = self.bindings(name)
        if not bindings:
            return self._imported.get(name.name, name.name)
        first = bindings[0]
        if type(first) is m.Import:
            return first.aliases[name.name]
        # `const {exec} = require("child_process")`
        match first.parent:
            case m.Entry(m.Literal(str(key)), parent=m.Node(parent=m.Assign(_, m.Node() as whole))):
                if len(bindings) == 1 and type(first) is m.Name:
                    return self._member(whole, key)
        return f"<{name.name}>"

    def _member(self, owner: m.Node, name: str) -> str:
        prefix = self.qualified(owner)
        return name if prefix in self._naming.global_objects else f"{prefix}.{name}"


def _is_made_here(value: m.Node) -> bool:
    """Then more is known of it than its declared type says."""
    return isinstance(value, m.Function) or (isinstance(value, m.Call) and value.constructs)
