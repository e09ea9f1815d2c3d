"""Name what an expression stands for, in a way that outlives the tree."""

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code
from aigi_analyzers.facts.names import class_of
from aigi_analyzers.module import qualified_name
from aigi_analyzers.summaries.contract import INSTANCE, Reference

_MOST_STEPS = 8


def reference_to(node: m.Node, code: Code, steps: int = _MOST_STEPS) -> Reference | None:
    if not steps:
        return None
    match node:
        case m.Name() if code.names.is_receiver(node):
            return _own_object(node, code)
        case m.Name():
            return _variable(node, code, steps - 1)
        case m.Member(owner, name, False):
            value = code.names.value(node)
            if isinstance(value, m.Call):
                return reference_to(value, code, steps - 1)
            base = reference_to(owner, code, steps - 1)
            return base and base.then(name)
        case m.Call(callee):
            base = reference_to(callee, code, steps - 1)
            return base and base.then(INSTANCE)
        case m.Import(module, deferred=False):
            return Reference(module, ())
    return None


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
    bindings = code.names.bindings(name)
    if not bindings:
        return Reference(None, (name.name,)) if code.source.context else None
    match bindings:
        case [m.Import() as statement]:
            return imported_as(name.name, statement)
        case [m.Function() as unit] | [m.Name(parent=m.Assign([m.Name()], m.Function() as unit))]:
            return Reference(None, (qualified_name(unit),))
        case [m.Class(own) as definition] if definition.unit.parent is None:
            return Reference(None, (own,))
        case [m.Name(parent=m.Assign([m.Name()], m.Node() as value, "="))]:
            return reference_to(value, code, steps)
        case [binding]:
            return destructured(binding, code)
    return None


def _own_object(receiver: m.Name, code: Code) -> Reference | None:
    """In a function within a method, or in a class's own method, the receiver is something else."""
    unit, home = receiver.unit, class_of(receiver)
    is_plain = unit.parent is home and not unit.decorators and "static" not in unit.modifiers
    if home and home.name and is_plain and home.unit.parent is None and receiver.name != "cls":
        return Reference(None, (home.name, INSTANCE))
    return None
