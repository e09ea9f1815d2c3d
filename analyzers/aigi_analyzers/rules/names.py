"""Variables that are read before they are set, or set and never read."""

from collections.abc import Iterator

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code
from aigi_analyzers.facts.endings import results_of
from aigi_analyzers.facts.names import binder_of
from aigi_analyzers.facts.stubs import hollow_body
from aigi_analyzers.rules.rule import Fault, rule

_LOGIC = "logic_consistency"
# A framework hands these to every handler, wanted or not.
_HANDED_IN = frozenset("self cls request req res next event context ctx props state args".split())
_MOST_BINDINGS = 20


@rule("correctness", _LOGIC, "medium", fix="Set it on every path, before the first use.")
def unbound_name(code: Code) -> Iterator[Fault]:
    """A variable is read where it may not have been set.

    The path that skips the assignment fails. So does a `let` or `const` that is read before its
    declaration, or outside its block.

    Bad (a.py):
        def label(score):
            if score > 50:
                word = "pass"
            return word
    Good (a.py):
        def label(score):
            return "pass" if score > 50 else "fail"
    Bad (a.js):
        export function label(score) {
          if (score > 50) { const word = "pass"; }
          return word;
        }
    Good (a.js):
        export const label = (score) => (score > 50 ? "pass" : "fail");
    """
    builtins = code.knowledge.naming.builtins or ()
    for assign in code.module.every(m.Assign):
        name = assign.targets[0]
        if not (assign.block_scoped and isinstance(name, m.Name)) or name.name in builtins:
            continue
        bindings = code.names.bindings(name)
        if sum(getattr(each, "use", "") != "write" for each in bindings[:_MOST_BINDINGS]) > 1:
            continue
        for use in code.uses(name)[: 10 * _MOST_BINDINGS]:
            if why := _out_of_reach(use, assign, code):
                is_sure = code.source.form == "whole" and code.source.context is None
                message = f"`{name.name}` is read {why}"
                yield Fault(use, message, "high", will_fail=is_sure, subject=name.name)
                break


def _out_of_reach(use: m.Name, declaration: m.Assign, code: Code) -> str | None:
    block = declaration.parent
    if isinstance(use.parent, m.Opaque) or getattr(use.parent, "operator", "") == "typeof":
        return None
    if block and not (
        block.parent if isinstance(block, m.Case) and block.parent else block
    ).contains(use):
        return (
            None
            if code.names.is_declared_around(use.name, declaration.unit)
            else "outside the block that declares it"
        )
    is_early = use.unit is declaration.unit and use.order < declaration.order + declaration.size
    # A field's value is worked out when the object is made.
    is_field = any(isinstance(each, m.Class) for each in use.ancestors() if each.unit is use.unit)
    is_shadow = code.names.is_declared_around(use.name, declaration.unit)
    return "before it is declared" if is_early and not (is_field or is_shadow) else None


def may_be_unset(use: m.Name, code: Code) -> bool:
    """For a use that an engine doubts: whether its reasons hold, as far as the tree shows."""
    bindings = code.names.bindings(use)
    if not 0 < len(bindings) <= _MOST_BINDINGS or any(b.unit is not use.unit for b in bindings):
        return False
    guarding = _tested_names(use, code)
    for binding in bindings:
        around = [each for each in binding.ancestors() if not each.contains(use)]
        if not isinstance(binder_of(binding), m.Assign) or any(map(_may_always_set, around)):
            return False
        # Two tests of one value may well agree.
        if guarding & (
            _tested_names(binding, code) - _tested_names(around[-1] if around else use, code)
        ):
            return False
    return any(
        not each.contains(use) and isinstance(each, (m.If, m.Try))
        for each in bindings[0].ancestors()
    )


def _may_always_set(node: m.Node) -> bool:
    """A loop that is known to run, cases that cover all, or a call that never comes back."""
    match node:
        case m.If(branches, otherwise):
            return any(
                isinstance(b[-1], m.Call)
                for b in (otherwise, *(e.body for e in branches[1:]))
                if b and not any(isinstance(s, m.Assign) for s in b)
            )
    return isinstance(node, (m.Loop, m.Switch, m.Scoped))


def _tested_names(place: m.Node, code: Code) -> set[str]:
    parts = (part for test, _ in code.flow.conditions(place) for part in code.module.subtree(test))
    return {part.name for part in parts if isinstance(part, m.Name)}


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
    naming = code.knowledge.naming
    passed = {n.name for n in code.module.every(m.Name) if n.use == "read" and _is_handed_on(n)}
    for unit in code.module.units[1:]:
        is_stored = isinstance(unit.parent, m.Assign) and not naming.types_are_declared
        is_free = unit.kind == "function" or is_stored
        if not is_free or unit.unit.parent or unit.decorators or unit.name in passed:
            continue
        names = [
            p.target
            for p in unit.parameters
            if not p.optional and p.passing in ("position", "either")
        ]
        unread = [n for n in names if isinstance(n, m.Name) and not code.uses(n)]
        unread = [n for n in unread if n.name not in _HANDED_IN and not n.name.startswith("_")]
        if not unread or not results_of(unit, code) or hollow_body(unit, code):
            continue
        seen = {getattr(each, "name", "") for each in code.module.subtree(unit)}
        if naming.all_arguments not in seen and naming.opens_module.isdisjoint(seen):
            for name in (each for each in unread if len(code.names.bindings(each)) == 1):
                yield Fault(name, f"`{name.name}` is never read", subject=name.name)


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
    opens = code.knowledge.naming.opens_module
    dynamic = {each.unit for each in code.module.every(m.Name) if each.name in opens}
    for assign in code.module.every(m.Assign):
        match assign:
            case m.Assign([m.Name(name, "declare") as target], m.Node() as value):
                if assign.unit.parent is None or name.startswith("_") or code.uses(target):
                    continue
                bindings = code.names.bindings(target)
                is_local = bindings and bindings[0] is target and target.unit is bindings[-1].unit
                is_plain = assign.unit not in dynamic and not isinstance(assign.parent, m.Class)
                if is_local and is_plain and _is_computed(value, code):
                    yield Fault(assign, f"`{name}` is worked out and never read", subject=name)


def _is_computed(value: m.Node, code: Code) -> bool:
    """Any other call may be there for its effect."""
    if isinstance(value, m.Call):
        return code.called(value) in code.knowledge.behaviour.values.pure
    is_built = isinstance(value, m.Collection) and any(isinstance(n, m.Loop) for n in value.items)
    return is_built or (isinstance(value, m.Operator) and len(value.operands) == 2)
