"""What a call runs: a function of this source, or a library operation."""

from collections import defaultdict

from msgspec import Struct

from aigi_analyzers.big_o.contests.readers import Readers, is_a_program
from aigi_analyzers.big_o.owners import Owners
from aigi_analyzers.grouping import grouped
from aigi_analyzers.ir import model as m
from aigi_analyzers.knowledge.tables.operations import Action, DataType
from aigi_analyzers.semantic.code import Code
from aigi_analyzers.semantic.cycles import cycles_in
from aigi_analyzers.semantic.types import container_of

_INSERTIONS: dict[str, Action] = {"map": "put", "list": "insert", "text": "insert"}


class LibraryCall(Struct, frozen=True):
    """A library operation as one call uses it."""

    action: Action
    gives: DataType | None
    subject: m.Node | None
    rest: list[m.Node]


class Callees:
    def __init__(self, code: Code) -> None:
        self._code = code
        self._methods = grouped(
            (unit.name, unit) for unit in code.module.units if unit.kind == "method"
        )
        self._fields = _classes_of_fields(code)
        self._parameters: dict[m.Function, list[m.Parameter]] = {}
        self.owners = Owners(code) if code.knowledge.naming.types_are_declared else None
        self.targets: dict[m.Call, m.Function] = {}
        self.uses: dict[m.Node, LibraryCall] = {}
        self.callers: dict[m.Function, list[m.Call]] = defaultdict(list)
        self.readers: set[m.Function] = set()
        self.calls: dict[m.Function, list[m.Call]] = defaultdict(list)
        """Those that each unit makes itself."""
        self._resolve_calls()
        self.cycles = _cycles_among(self.callers)
        """For a recursive function, all those that it is in a cycle with."""

    def action(self, node: m.Node | None) -> Action | None:
        return self.uses[node].action if node in self.uses else None

    def type_of(self, node: m.Node) -> str | None:
        return self.owners.type_of(node) if self.owners else None

    def parameters(self, unit: m.Function) -> list[m.Parameter]:
        if unit not in self._parameters:
            is_receiver = self._code.names.is_receiver
            self._parameters[unit] = [p for p in unit.parameters if not is_receiver(p.target)]
        return self._parameters[unit]

    def argument(self, call: m.Call, parameter: m.Parameter) -> m.Node | None:
        listed = self.parameters(parameter.unit)
        if any(getattr(each, "operator", "") == "spread" for each in call.arguments):
            return None
        if parameter in listed and listed.index(parameter) < len(call.arguments):
            return call.arguments[listed.index(parameter)]
        name = getattr(parameter.target, "name", None)
        return next((k.value for k in call.keywords if getattr(k.key, "value", "") == name), None)

    def _resolve_calls(self) -> None:
        for call in self._code.module.every(m.Call):
            self.calls[call.unit].append(call)
            if target := self._target(call):
                self.targets[call] = target
            elif use := _library_call(call, self._code):
                self.uses[call] = use
        if self._code.fact(is_a_program):
            self._fold_readers()
        for call, target in self.targets.items():
            self.callers[target].append(call)

    def _target(self, call: m.Call) -> m.Function | None:
        if self.owners and (found := self.owners.target(call)):
            return found
        callee = self._code.names.value(call.callee)
        if type(callee) is m.Member:
            return self._method(callee) if callee.name in self._methods else None
        if type(callee) is m.Class:
            methods = (each for each in callee.body if type(each) is m.Function)
            makers = self._code.knowledge.naming.constructors
            return next((each for each in methods if each.name in makers), None)
        return callee if type(callee) is m.Function else None

    def _method(self, callee: m.Member) -> m.Function | None:
        found, owner = self._methods[callee.name], self._code.names.value(callee.owner)
        made = self._code.names.value(owner.callee) if isinstance(owner, m.Call) else owner
        if isinstance(owner, m.Member):
            made = self._fields.get(owner.name, made)
        if isinstance(made, m.Class):
            return next((each for each in found if each.parent is made), None)
        # On an object of unknown class, only a name that nothing else has will do.
        if len(found) > 1 or callee.name in self._code.knowledge.costs.operations.methods:
            return None
        return found[0] if self._may_have(owner, found[0]) else None

    def _may_have(self, owner: m.Node, method: m.Function) -> bool:
        is_imported = not self._code.names.qualified(owner).startswith(("<", "this"))
        if self.owners and not self.type_of(owner):
            is_imported = isinstance(owner, m.Name) and is_imported
        # Within the method itself, a call is another class's unless it is on a part of its own.
        is_handed_on = method.contains(owner) and not isinstance(owner, (m.Name, m.Index))
        return not (is_imported or is_handed_on)

    def _fold_readers(self) -> None:
        """A call to a reader of the program's own is a read, like one of the library's."""
        readers = Readers(self._code, self.targets, self.action)
        self.readers = {each for each in self._code.module.units if readers.includes(each)}
        kinds = self._code.knowledge.costs.operations.annotations
        for call, target in list(self.targets.items()):
            if target in self.readers:
                gives = kinds.get(target.results[0], "number")
                self.uses[call] = LibraryCall("read", gives, None, [])
                del self.targets[call]


def _classes_of_fields(code: Code) -> dict[str, m.Class]:
    return {
        field.name: made
        for assign in code.module.every(m.Assign)
        if isinstance(field := assign.targets[0], m.Member) and isinstance(assign.value, m.Call)
        if isinstance(made := code.names.value(assign.value.callee), m.Class)
    }


def _cycles_among(callers: dict[m.Function, list[m.Call]]) -> dict[m.Function, list[m.Function]]:
    edges = {unit: [host_of(call) for call in calls] for unit, calls in callers.items()}
    cycles = (sorted(each, key=lambda unit: unit.order) for each in cycles_in(edges))
    return {unit: members for members in cycles for unit in members}


def is_inline(unit: m.Function) -> bool:
    """A callback written where it is passed. Its work is part of the function around it."""
    return type(unit.parent) is m.Call and unit is not unit.parent.callee


def host_of(node: m.Node) -> m.Function:
    unit = node.unit
    while is_inline(unit):
        unit = unit.unit
    return unit


def _library_call(call: m.Call, code: Code) -> LibraryCall | None:
    table, arguments, callee = code.knowledge.costs.operations, call.arguments, call.callee
    name = code.called(call)
    if type(callee) is m.Name and name not in table.functions:
        name = _behind_alias(callee, name, code)
    if found := table.filters.get(name):
        return LibraryCall(*found, _filtered_by(call), [])
    if found := table.functions.get(name):
        return LibraryCall(*found, arguments[0] if arguments else None, arguments[1:])
    method = callee if type(callee) is m.Member else code.names.value(callee)
    return _of_method(method, arguments, code) if type(method) is m.Member else None


def _of_method(method: m.Member, arguments: list[m.Node], code: Code) -> LibraryCall | None:
    table = code.knowledge.costs.operations
    if method.name == "get" and not arguments and "get" in table.methods:
        return LibraryCall("take", None, method.owner, [])
    found = table.methods.get(f"{method.name}/{len(arguments)}") or table.methods.get(method.name)
    if found is None or (found.action == "add" and _is_a_number(method.owner, code)):
        return None
    action = found.action
    if len(arguments) == 2 and "insert" in (action, method.name):
        # To insert is to put on a map, and to move the later items on a list.
        action = _INSERTIONS.get(container_of(method.owner, code) or "", action)
    return LibraryCall(action, found.gives, method.owner, arguments)


def _is_a_number(node: m.Node, code: Code) -> bool:
    """`add` is arithmetic too."""
    kind = code.names.qualified(node).partition("(")[0].partition(".")[0]
    return code.knowledge.costs.operations.annotations.get(kind) == "number"


def _behind_alias(callee: m.Name, name: str, code: Code) -> str:
    """A bare name may lack its import, or stand in for the standard reader."""
    table = code.knowledge.costs.operations
    if callee.name in table.functions and table.functions[callee.name].action == "read":
        return callee.name
    return table.by_last_name.get(name, name)


def _filtered_by(call: m.Call) -> m.Node:
    """A file of fixed name may have any size, as may the callee, which stands in for it."""
    piped = [each.value for each in call.keywords if getattr(each.key, "value", "") == "stdin"]
    named = [each for each in call.arguments[-1:] if isinstance(each, m.Name)]
    return (piped or named or [call.callee])[0]
