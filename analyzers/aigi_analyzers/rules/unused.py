"""Parameters and variables that are never read."""

from collections.abc import Iterator

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code
from aigi_analyzers.facts.endings import results_of
from aigi_analyzers.facts.stubs import hollow_body
from aigi_analyzers.rules.rule import Fault, rule

_LOGIC = "logic_consistency"
# A framework hands these to every handler, wanted or not.
_HANDED_IN = frozenset("self cls request req res next event context ctx props state args".split())


@rule("correctness", _LOGIC, "low", fix="Use it, or take it out of the signature.")
def unused_parameter(code: Code) -> Iterator[Fault]:
    """A function's result does not depend on one of its inputs.

    Part of the task has probably been forgotten. Methods, callbacks, decorated functions and names
    that start with `_` are left alone, since something else dictates their parameters.

    Bad (a.py):
        def price(amount, discount):
            return round(amount * 1.2, 2)
    Good (a.py):
        def price(amount, discount):
            return round(amount * (1 - discount) * 1.2, 2)
    """
    for unit in filter(lambda each: _chooses_its_signature(each, code), code.module.units[1:]):
        unread = _unread_parameters(unit, code)
        if not unread or not results_of(unit, code) or hollow_body(unit, code):
            continue
        if unit.name not in code.fact(_callbacks) and not _reads_unnamed(unit, code):
            yield from (Fault(n, f"`{n.name}` is never read", subject=n.name) for n in unread)


def _chooses_its_signature(unit: m.Function, code: Code) -> bool:
    """Where types are declared, a function that is put in a variable must fit that one's type."""
    is_stored = isinstance(unit.parent, m.Assign) and not code.knowledge.naming.types_are_declared
    return (unit.kind == "function" or is_stored) and not (unit.unit.parent or unit.decorators)


def _unread_parameters(unit: m.Function, code: Code) -> list[m.Name]:
    needed = (p for p in unit.parameters if not p.optional and p.passing in ("position", "either"))
    names = (each.target for each in needed if isinstance(each.target, m.Name))
    wanted = (each for each in names if each.name not in _HANDED_IN and each.name[:1] != "_")
    return [each for each in wanted if not code.uses(each) and len(code.names.bindings(each)) == 1]


def _reads_unnamed(unit: m.Function, code: Code) -> bool:
    """Whether it can get at its parameters without their names."""
    naming = code.knowledge.naming
    seen = {getattr(each, "name", "") for each in code.module.subtree(unit)}
    return naming.all_arguments in seen or not naming.opens_module.isdisjoint(seen)


def _callbacks(code: Code) -> set[str]:
    return {n.name for n in code.module.every(m.Name) if n.use == "read" and _is_handed_on(n)}


def _is_handed_on(name: m.Name) -> bool:
    """As a callback. Exporting a function hands it to nobody in particular."""
    holder = name.parent.parent if isinstance(name.parent, m.Entry) else name.parent
    return isinstance(holder, m.Call) and holder.callee is not name


@rule("correctness", _LOGIC, "low", fix="Use the value, or delete the line.", remedy="removal")
def unused_value(code: Code) -> Iterator[Fault]:
    """A function works a value out, and never reads it.

    Often the wrong variable is used further on.

    Bad (a.py):
        def total(prices, rate):
            net = sum(prices)
            gross = net * (1 + rate)
            return net
    Good (a.py):
        def total(prices, rate):
            return sum(prices) * (1 + rate)
    """
    for assign in code.module.every(m.Assign):
        match assign:
            case m.Assign([m.Name(name, "declare") as target], m.Node() as value):
                if _is_computed(value, code) and _is_never_read(target, assign, code):
                    yield Fault(assign, f"`{name}` is worked out and never read", subject=name)


def _is_never_read(target: m.Name, assign: m.Assign, code: Code) -> bool:
    is_own = assign.unit.parent is not None and not isinstance(assign.parent, m.Class)
    if not is_own or target.name.startswith("_") or code.uses(target):
        return False
    bindings = code.names.bindings(target)
    is_local = bool(bindings) and bindings[0] is target and target.unit is bindings[-1].unit
    return is_local and assign.unit not in code.fact(_dynamic_units)


def _dynamic_units(code: Code) -> set[m.Function]:
    opens = code.knowledge.naming.opens_module
    return {each.unit for each in code.module.every(m.Name) if each.name in opens}


def _is_computed(value: m.Node, code: Code) -> bool:
    """Any other call may be there for its effect."""
    if isinstance(value, m.Call):
        return code.called(value) in code.knowledge.behaviour.values.pure
    is_built = isinstance(value, m.Collection) and any(isinstance(n, m.Loop) for n in value.items)
    return is_built or (isinstance(value, m.Operator) and len(value.operands) == 2)
