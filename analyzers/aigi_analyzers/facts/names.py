"""What each name stands for: its bindings, its constant value, and its library name."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import islice

from aigi_analyzers import model as m
from aigi_analyzers.facts.flow import Flow
from aigi_analyzers.knowledge.tables.naming import Naming
from aigi_analyzers.module import Module

UNKNOWN = "<>"
# Doubling a string on each of forty lines must not fill the memory.
_LONGEST_TEXT = 100_000
_LONGEST_NAME = 300
_MOST_HOPS = 200
_PATTERN_PARTS = frozenset({m.Name, m.Collection, m.Entry, m.Default, m.Operator})
_FOLLOWED = frozenset({m.Name, m.Member, m.Await})


class Names:
    """A binding is the `Name` that is stored to, or an `Import`, `Function` or `Class`."""

    def __init__(
        self,
        module: Module,
        flow: Flow,
        naming: Naming,
        imported: Mapping[str, str],
        *,
        is_block: bool = False,
    ) -> None:
        """`imported` holds the aliases that other excerpts of the same document import."""
        self._is_block = is_block
        self.outer: dict[m.Function, set[str]] = {}
        """The names that each unit declares to be those of the code around it."""
        self._flow, self._naming, self._imported = flow, naming, imported
        self._scopes: dict[tuple[m.Function, str], list[m.Node]] = defaultdict(list)
        self._attributes: dict[tuple[m.Class | None, str], list[m.Node]] = defaultdict(list)
        self._field_types: dict[tuple[m.Class | None, str], str] = {}
        self._variables: dict[m.Name, list[m.Node]] = {}
        self._declared: dict[m.Node, list[m.Node]] = {}
        self._values: dict[m.Node, m.Node] = {}
        self._qualified: dict[m.Node, str] = {}
        self._texts: dict[m.Node, str | None] = {}
        self._hops = 0
        self._bind(module)

    def bindings(self, name: m.Name) -> list[m.Node]:
        """Everything that binds the variable, in source order."""
        found = self._variables.get(name)
        if found is None:
            scope = self._scope_of(name.name, name.unit)
            found = self._variables[name] = self._scopes.get((scope, name.name), [])
        return found

    def is_from_another_block(self, node: m.Node) -> bool:
        """A name that a whole block of an answer does not bind is one of the answer's globals."""
        return self._is_block and isinstance(node, m.Name) and not self.bindings(node)

    def declared_in(self, unit: m.Function) -> set[str]:
        return {name for scope, name in self._scopes if scope is unit}

    def is_declared_around(self, name: str, unit: m.Function) -> bool:
        """Whether a function around `unit` has a variable of that name too."""
        return unit.parent is not None and (self._scope_of(name, unit.unit), name) in self._scopes

    def reaching(self, name: m.Name) -> Iterator[m.Node]:
        """The bindings whose value a use may see, latest first."""
        bindings = self.bindings(name)
        if any(each.unit is not name.unit for each in bindings[:1] + bindings[-1:]):
            yield from reversed(bindings)
            return
        position = bisect_left(bindings, name.order, key=lambda each: each.order)
        for binding in (bindings[i] for i in range(position - 1, -1, -1)):
            holder = binder_of(binding)
            if isinstance(holder, m.Assign) and holder.contains(name):
                continue
            yield binding
            replaces = not isinstance(holder, m.Assign) or holder.operator == "="
            if replaces and self._flow.always_precedes(binding, name):
                return
        yield from bindings[position:]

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
            if isinstance(node, m.Await):
                node = node.value
                continue
            binding = self._only_binding(node)
            if binding is None:
                break
            if isinstance(binding, (m.Function, m.Class)):
                return binding
            match binding.parent:
                case m.Assign(targets, m.Node() as value, "=") if binding in targets:
                    node = value
                case m.Collection(parent=m.Assign(_, m.Call() as call)) if (
                    self.holder_of(call) is binding
                ):
                    node = call
                case _:
                    break
        return node

    def holder_of(self, call: m.Node) -> m.Name | None:
        """The variable that a call's result is put in."""
        match call.parent.parent if isinstance(call.parent, m.Await) else call.parent:
            case m.Assign([m.Name() as name]):
                return name
            case m.Assign([m.Collection("tuple", [m.Name() as name, *_])]):
                return name if self._naming.result_comes_first else None
        return None

    def text(self, node: m.Node) -> str | None:
        """The string that a node always is, with joined pieces folded."""
        node = self.value(node)
        if isinstance(node, m.Literal):
            return node.value if isinstance(node.value, str) else None
        if node not in self._texts and self._hops < _MOST_HOPS:
            self._texts[node] = None
            match node:
                case m.Template(parts) | m.Operator("+", parts):
                    self._hops += 1
                    pieces = [self.text(part) for part in parts]
                    self._hops -= 1
                    if None not in pieces:
                        self._texts[node] = "".join(filter(None, pieces))[:_LONGEST_TEXT]
        return self._texts.get(node)

    def qualified(self, node: m.Node) -> str:
        """The name in the form that `Patterns` matches, through imports and aliases."""
        if node not in self._qualified:
            self._qualified[node] = UNKNOWN
            if self._hops < _MOST_HOPS:
                self._hops += 1
                self._qualified[node] = self._qualify(node)[-_LONGEST_NAME:]
                self._hops -= 1
        return self._qualified[node]

    def type_of(self, node: m.Node) -> str | None:
        """The type that a variable or a field is declared with."""
        found: list[m.Node] = []
        if isinstance(node, m.Name):
            declared = self._declarations(self.bindings(node))
            position = max(0, bisect_left(declared, node.order + 1, key=lambda d: d.order) - 1)
            found = declared[position : position + 1]
        elif isinstance(node, m.Member) and self.is_receiver(node.owner):
            return self._field_types.get((class_of(node), node.name))
        holder = found[0].parent if found else None
        return holder.annotation if isinstance(holder, (m.Parameter, m.Assign)) else None

    def _declarations(self, bindings: list[m.Node]) -> list[m.Node]:
        if bindings and bindings[0] not in self._declared:
            names = (each for each in bindings if isinstance(each, m.Name))
            self._declared[bindings[0]] = [each for each in names if each.use == "declare"]
        return self._declared[bindings[0]] if bindings else []

    def overloads(self, callee: m.Node) -> list[m.Function]:
        """Every function of this source that goes by the callee's name."""
        found: list[m.Node] = []
        if isinstance(callee, m.Name):
            found = self.bindings(callee)
        elif isinstance(callee, m.Member) and self.is_receiver(callee.owner):
            found = self._attributes.get((class_of(callee), callee.name), [])
        return [each for each in found if isinstance(each, m.Function)]

    def is_receiver(self, node: m.Node) -> bool:
        return isinstance(node, m.Name) and node.name in self._naming.receivers

    def _only_binding(self, node: m.Node) -> m.Node | None:
        found: list[m.Node] = []
        if isinstance(node, m.Name) and node.use == "read":
            found = self.bindings(node)
            if len(found) > 1 or (found and _is_being_set(found[0], node)):
                found = list(islice(self.reaching(node), 2))
        elif isinstance(node, m.Member) and self.is_receiver(node.owner):
            found = self._attributes.get((class_of(node), node.name), [])
        return found[0] if len(found) == 1 and found[0] is not node else None

    def _qualify(self, node: m.Node) -> str:
        value = self.value(node)
        is_made_here = isinstance(value, m.Function) or (
            isinstance(value, m.Call) and value.constructs
        )
        if self._naming.types_are_declared and not is_made_here and (kind := self.type_of(node)):
            return f"{kind}()"
        if value is not node and (resolved := self.qualified(value)) != UNKNOWN:
            return resolved
        match node:
            case m.Name():
                return self._qualify_name(node)
            case m.Member(owner, name):
                return self._member(owner, name)
            case m.Index(owner, key):
                return self._member(owner, self.text(key) or "[]")
            case m.Call(callee, arguments):
                called = self.qualified(callee)
                if called in self._naming.attribute_getters and len(arguments) > 1:
                    return self._member(arguments[0], self.text(arguments[1]) or "[]")
                if called in self._naming.importers and arguments:
                    return self.text(arguments[0]) or UNKNOWN
                return f"{called}()"
            case m.Import(module):
                return module
        return UNKNOWN

    def _qualify_name(self, name: m.Name) -> str:
        bindings = self.bindings(name)
        if not bindings:
            return self._imported.get(name.name, name.name)
        match bindings[0]:
            case m.Import(_, aliases):
                return aliases[name.name]
            case m.Name(parent=m.Entry(m.Literal(str(key)), parent=m.Node(parent=holder))):
                # `const {exec} = require("child_process")`
                if isinstance(holder, m.Assign) and holder.value and len(bindings) == 1:
                    return self._member(holder.value, key)
        return f"<{name.name}>"

    def _member(self, owner: m.Node, name: str) -> str:
        prefix = self.qualified(owner)
        return name if prefix in self._naming.global_objects else f"{prefix}.{name}"

    def _scope_of(self, name: str, unit: m.Function) -> m.Function:
        while (unit, name) not in self._scopes and unit.parent is not None:
            unit = unit.unit
        return unit

    def _bind(self, module: Module) -> None:
        for node in module.every(m.Opaque):
            if node.kind == "outer":
                names = (part.name for part in node.parts if isinstance(part, m.Name))
                self.outer.setdefault(node.unit, set()).update(names)
        outer = {(u, name) for u, names in self.outer.items() if u.parent for name in names}
        writes = []
        for name in module.every(m.Name):
            if name.use == "write" or (name.use == "declare" and (name.unit, name.name) in outer):
                writes.append(name)
            elif name.use == "declare":
                self._declare(name.name, name)
        for unit in module.units:
            if unit.kind in ("function", "method"):
                self._declare(unit.name, unit)
        for definition in module.every(m.Class):
            self._declare(definition.name, definition)
        for statement in module.every(m.Import):
            for local in statement.aliases:
                self._declare(local, statement)
        for name in writes:
            self._scopes[self._scope_of(name.name, name.unit), name.name].append(name)
        for assign in module.every(m.Assign):
            for target in assign.targets:
                if isinstance(target, m.Member) and self.is_receiver(target.owner):
                    self._bind_field(target, assign)
        for bindings in self._scopes.values():
            bindings.sort(key=lambda each: each.order)

    def _bind_field(self, field: m.Member, assign: m.Assign) -> None:
        key = class_of(field), field.name
        if assign.value:
            self._attributes[key].append(field)
        if assign.annotation:
            self._field_types.setdefault(key, assign.annotation)

    def _declare(self, name: str, binding: m.Node) -> None:
        owner = self._flow.statement_of(binding).parent
        if isinstance(owner, m.Class) and owner.unit is binding.unit:
            self._attributes[owner, name].append(binding)
        elif not (isinstance(binding, m.Function) and binding.kind == "method"):
            self._scopes[binding.unit, name].append(binding)


def _is_being_set(binding: m.Node, use: m.Name) -> bool:
    return binder_of(binding).contains(use)


def binder_of(binding: m.Node) -> m.Node:
    """The assignment, parameter, loop or handler that gives a bound name its value."""
    while type(binding) in _PATTERN_PARTS:
        if binding.parent is None:
            break
        binding = binding.parent
    return binding


def class_of(node: m.Node) -> m.Class | None:
    owner = node.parent
    while owner is not None and type(owner) is not m.Class:
        owner = owner.parent
    return owner
