"""Name what an expression stands for, in a way that outlives the tree."""

from collections.abc import Callable
from typing import Any

from aigi_analyzers.contracts.summary import INSTANCE, Reference
from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import qualified_name
from aigi_analyzers.semantic.code import Code
from aigi_analyzers.semantic.scopes import class_of

_MOST_STEPS = 8


def reference_to(node: m.Node, code: Code, steps: int = _MOST_STEPS) -> Reference | None:
    follow = _BY_KIND.get(type(node)) if steps else None
    return follow(node, code, steps - 1) if follow else None


def _member(node: m.Member, code: Code, steps: int) -> Reference | None:
    if node.optional:
        return None
    if type(value := code.names.value(node)) is m.Call:
        return reference_to(value, code, steps)
    base = reference_to(node.owner, code, steps)
    return base and base.then(node.name)


def _result(call: m.Call, code: Code, steps: int) -> Reference | None:
    base = reference_to(call.callee, code, steps)
    return base and base.then(INSTANCE)


def imported_as(local: str, statement: m.Import) -> Reference:
    dotted, module = statement.aliases[local], statement.module
    if local == statement.default or (dotted == module and "default" in statement.members):
        return Reference(module, ("default",))
    if statement.members and dotted != module:
        return Reference(module, (dotted.removeprefix(module).lstrip("."),))
    return Reference(dotted, ())


def destructured(binding: m.Node, code: Code) -> Reference | None:
    """`b` in `const {a: b} = require("./c")`."""
    match binding.parent:
        case m.Entry(m.Literal(str(key)), parent=m.Node(parent=m.Assign(_, m.Import() as source))):
            base = reference_to(source, code)
            return base and base.then(key)
    return None


def _variable(name: m.Name, code: Code, steps: int) -> Reference | None:
    if code.names.is_receiver(name):
        return _own_object(name, code)
    bindings = code.names.bindings(name)
    if not bindings:
        return Reference(None, (name.name,)) if code.source.context else None
    return _bound(name.name, bindings[0], code, steps) if len(bindings) == 1 else None


def _bound(name: str, binding: m.Node, code: Code, steps: int) -> Reference | None:
    holder = binding.parent
    if type(binding) is m.Import:
        return imported_as(name, binding)
    if type(binding) is m.Function:
        return Reference(None, (qualified_name(binding),))
    if type(binding) is m.Class:
        return Reference(None, (binding.name,)) if binding.unit.parent is None else None
    if type(holder) is m.Assign and holder.targets == [binding] and holder.value:
        if type(holder.value) is m.Function:
            return Reference(None, (qualified_name(holder.value),))
        return reference_to(holder.value, code, steps) if holder.operator == "=" else None
    return destructured(binding, code)


def _own_object(receiver: m.Name, code: Code) -> Reference | None:
    """In a function within a method, or in a class's own method, the receiver is something else."""
    unit, home = receiver.unit, class_of(receiver)
    is_plain = unit.parent is home and not unit.decorators and "static" not in unit.modifiers
    is_object = receiver.name != code.knowledge.naming.own_type
    if home and home.name and is_plain and home.unit.parent is None and is_object:
        return Reference(None, (home.name, INSTANCE))
    return None


_BY_KIND: dict[type[m.Node], Callable[[Any, Code, int], Reference | None]] = {
    m.Name: _variable,
    m.Member: _member,
    m.Call: _result,
    m.Import: lambda node, *_: None if node.deferred else Reference(node.module, ()),
}
