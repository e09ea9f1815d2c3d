"""Where each name is bound, and which of its bindings a use may see."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from operator import attrgetter
from typing import TypeGuard

from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import Module
from aigi_analyzers.knowledge.tables.naming import Naming
from aigi_analyzers.semantic.control_flow import ControlFlow

_ORDER = attrgetter("order")
_PATTERN_PARTS = frozenset({m.Name, m.Collection, m.Entry, m.Default, m.Operator})


class Bindings:
    """A binding is the `Name` that is stored to, or an `Import`, `Function` or `Class`."""

    def __init__(self, module: Module, flow: ControlFlow, naming: Naming) -> None:
        self.outer = _outer_names(module)
        """The names that each unit declares to be those of the code around it."""
        self._flow, self._naming = flow, naming
        self._scopes: dict[tuple[m.Function, str], list[m.Node]] = defaultdict(list)
        self._attributes: dict[tuple[m.Class | None, str], list[m.Node]] = defaultdict(list)
        self._field_types: dict[tuple[m.Class | None, str], str] = {}
        self._variables: dict[m.Name, list[m.Node]] = {}
        self._declared: dict[m.Node, list[m.Node]] = {}
        self._functions: dict[m.Node, list[m.Function]] = {}
        self._bind(module)

    def bindings(self, name: m.Node) -> list[m.Node]:
        """Everything that binds the variable, in source order. Nothing binds any other node."""
        if type(name) is not m.Name:
            return []
        found = self._variables.get(name)
        if found is None:
            found = self._scopes.get((name.unit, name.name))
            if found is None:
                found = self._scopes.get((self._scope_of(name.name, name.unit), name.name), [])
            self._variables[name] = found
        return found

    def is_free(self, node: m.Node) -> TypeGuard[m.Name]:
        """It is a name that nothing in this source binds."""
        return type(node) is m.Name and not self.bindings(node)

    def declared_in(self, unit: m.Function) -> set[str]:
        return {name for scope, name in self._scopes if scope is unit}

    def is_declared_around(self, name: str, unit: m.Function) -> bool:
        """Whether a function around `unit` has a variable of that name too."""
        return unit.parent is not None and (self._scope_of(name, unit.unit), name) in self._scopes

    def reaching(self, name: m.Name) -> Iterator[m.Node]:
        """The bindings whose value a use may see, latest first."""
        bindings = self.bindings(name)
        if bindings and not bindings[0].unit is bindings[-1].unit is name.unit:
            yield from reversed(bindings)
            return
        position = bisect_left(bindings, name.order, key=_ORDER)
        for index in range(position - 1, -1, -1):
            holder = binder_of(binding := bindings[index])
            if type(holder) is m.Assign and holder.contains(name):
                continue
            yield binding
            replaces = type(holder) is not m.Assign or holder.operator == "="
            if replaces and self._flow.dominates(binding, name):
                return
        yield from bindings[position:]

    def type_of(self, node: m.Node) -> str | None:
        """The type that a variable or a field is declared with."""
        found: list[m.Node] = []
        if type(node) is m.Name:
            declared = self._declarations(self.bindings(node))
            position = max(0, bisect_left(declared, node.order + 1, key=_ORDER) - 1)
            found = declared[position : position + 1]
        elif type(node) is m.Member and self.is_receiver(node.owner):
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
        found = self.bindings(callee)
        if isinstance(callee, m.Member) and self.is_receiver(callee.owner):
            found = self._attributes.get((class_of(callee), callee.name), [])
        if found and found[0] not in self._functions:
            self._functions[found[0]] = [each for each in found if isinstance(each, m.Function)]
        return self._functions[found[0]] if found else []

    def is_parameter(self, node: m.Node) -> bool:
        """Whether it is a variable that is a whole parameter, and not a part of a pattern."""
        return any(isinstance(each.parent, m.Parameter) for each in self.bindings(node))

    def is_receiver(self, node: m.Node) -> bool:
        return type(node) is m.Name and node.name in self._naming.receivers

    def _only_binding(self, node: m.Node) -> m.Node | None:
        if type(node) is m.Name and node.use == "read":
            found = self.bindings(node)
            if len(found) > 1 or (found and binder_of(found[0]).contains(node)):
                found = list(islice(self.reaching(node), 2))
        elif type(node) is m.Member and self.is_receiver(node.owner):
            found = self._attributes.get((class_of(node), node.name), [])
        else:
            return None
        return found[0] if len(found) == 1 and found[0] is not node else None

    def _scope_of(self, name: str, unit: m.Function) -> m.Function:
        while (unit, name) not in self._scopes and unit.parent is not None:
            unit = unit.unit
        return unit

    def _bind(self, module: Module) -> None:
        writes = self._declare_variables(module)
        self._declare_definitions(module)
        # Only now is it known which scope each of these belongs to.
        for name in writes:
            self._scopes[self._scope_of(name.name, name.unit), name.name].append(name)
        for assign in module.every(m.Assign):
            for target in assign.targets:
                if type(target) is m.Member and self.is_receiver(target.owner):
                    self._bind_field(target, assign)
        for bindings in self._scopes.values():
            bindings.sort(key=_ORDER)

    def _declare_variables(self, module: Module) -> list[m.Name]:
        """Gives the names that set a variable which is declared elsewhere."""
        outer = {(u, name) for u, names in self.outer.items() if u.parent for name in names}
        writes = []
        for name in [each for each in module.every(m.Name) if each.use != "read"]:
            if name.use == "write" or (name.unit, name.name) in outer:
                writes.append(name)
            else:
                self._declare(name.name, name)
        return writes

    def _declare_definitions(self, module: Module) -> None:
        for unit in module.units:
            if unit.kind in ("function", "method"):
                self._declare(unit.name, unit)
        for definition in module.every(m.Class):
            self._declare(definition.name, definition)
        for statement in module.every(m.Import):
            for local in statement.aliases:
                self._declare(local, statement)

    def _bind_field(self, field: m.Member, assign: m.Assign) -> None:
        key = class_of(field), field.name
        if assign.value:
            self._attributes[key].append(field)
        if assign.annotation:
            self._field_types.setdefault(key, assign.annotation)

    def _declare(self, name: str, binding: m.Node) -> None:
        owner = self._flow.statement_of(binding).parent
        if type(owner) is m.Class and owner.unit is binding.unit:
            self._attributes[owner, name].append(binding)
        elif not (type(binding) is m.Function and _is_member(binding)):
            self._scopes[binding.unit, name].append(binding)


def _is_member(unit: m.Function) -> bool:
    """A method, or a function that Python defines under an `if` or a `try` of a class's body."""
    holders = (e for e in unit.ancestors() if type(e) not in (m.If, m.Branch, m.Try, m.Handler))
    return unit.kind == "method" or type(next(holders, None)) is m.Class


def _outer_names(module: Module) -> dict[m.Function, set[str]]:
    found: dict[m.Function, set[str]] = {}
    for node in module.every(m.Opaque):
        if node.kind == "outer":
            names = (part.name for part in node.parts if isinstance(part, m.Name))
            found.setdefault(node.unit, set()).update(names)
    return found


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
