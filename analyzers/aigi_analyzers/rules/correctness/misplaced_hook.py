"""A React hook is called where React refuses it."""

from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.regexes import regex
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code, is_call_named, last_name, once_per_node
from aigi_analyzers.semantic.routes import packages_imported
from aigi_analyzers.semantic.scopes import binder_of

_HOOK = regex(r"use[A-Z]\w*")
_RENDERS = regex(r"use[A-Z]|[A-Z]|default$")
_EVENT = regex(r"on[A-Z]\w*")
_RENDERS_AGAIN = regex(r"use(?:State|Reducer|SWR\w*|Fetch\w*|(?!Suspense|Media)\w*Query)")
_PROGRESS = regex(r"(?i)load(?:ing|ed)|ready|pending|fetching|mounted|hydrated")
_OWN_HOOKS = regex(r"(?i)^[.@~].*(?:hook|context|provider|/use)")


@rule(
    "correctness",
    "api_contract",
    "high",
    fix="Call it at the top of a function component or of a hook, before any return.",
)
def misplaced_hook(code: Code) -> Iterator[Fault]:
    """A React hook is called where React refuses it.

    Outside the rendering of a function component it throws: at the top of a module, in a class
    component, in an effect or in an event's handler. Under a condition, in a loop or after an early
    return, it throws once two renders differ. That blocks if the condition is sure to change while
    the component is mounted: it reads the component's own state, or whether something has loaded.
    Preact keeps no count of hooks, so there it never blocks.

    Bad (a.jsx):
        import { useState } from "react";
        const [count] = useState(0);
        export const Counter = () => <b>{count}</b>;
    Good (a.jsx):
        import { useState } from "react";
        export function Counter() {
          const [count] = useState(0);
          return <b>{count}</b>;
        }
    """
    seen: set[m.Function] = set()
    for call in code.fact(_hook_calls):
        if call.unit not in seen and (fault := _outside(call, code) or _out_of_order(call, code)):
            seen.add(call.unit)
            yield fault


def _hook_calls(code: Code) -> dict[m.Call, bool]:
    """In order, each with whether it is known to be a hook, and not only named as one."""
    hooks, unordered = code.knowledge.web.hooks, code.knowledge.web.unordered_hooks
    if not hooks:
        return {}
    named = [each for each in code.module.every(m.Call) if _HOOK.fullmatch(last_name(each.callee))]
    known = {each for each in named if code.called(each) in hooks}
    users = {each.unit for each in known if code.called(each) not in unordered}
    known |= {each for each in named if code.target(each) in users}
    is_react = "react" in code.fact(packages_imported)
    return {
        each: each in known
        for each in named
        if each in known or (is_react and _is_own_hook(each, code))
    }


def _is_own_hook(call: m.Call, code: Code) -> bool:
    return isinstance(call.callee, m.Name) and _OWN_HOOKS.search(code.called(call)) is not None


def _outside(call: m.Call, code: Code) -> Fault | None:
    if not (place := _outside_rendering(call.unit, code)):
        return None
    is_known = code.fact(_hook_calls)[call]
    message = f"the hook `{last_name(call.callee)}` is called {place}"
    return Fault(call, message, None if is_known else "medium", will_fail=is_known)


@once_per_node
def _outside_rendering(unit: m.Function, code: Code) -> str | None:
    web, holder = code.knowledge.web, unit.parent
    if holder is None:
        # An excerpt shows the inside of a component.
        is_file = code.source.context is None and code.source.form == "whole"
        return "outside any component" if is_file else None
    if isinstance(holder, m.Class):
        is_component = any(code.names.qualified(e) in web.component_bases for e in holder.bases)
        return "in a class component" if is_component else None
    names = holder.targets if isinstance(holder, m.Assign) else []
    uses = [use for name in names if isinstance(name, m.Name) for use in code.uses(name)]
    if unit.kind == "function":
        uses = code.fact(_function_uses).get(unit, [])
    is_deferred = any(_is_deferred(each, code) for each in (unit, *uses))
    return "in a callback, after rendering" if is_deferred else None


def _function_uses(code: Code) -> dict[m.Node, list[m.Name]]:
    found: dict[m.Node, list[m.Name]] = {}
    for name in code.module.every(m.Name):
        if name.use == "read" and isinstance(value := code.names.value(name), m.Function):
            found.setdefault(value, []).append(name)
    return found


def _is_deferred(function: m.Node, code: Code) -> bool:
    match function.parent:
        case m.Call(_, [first, *_]) as call if first is function:
            return code.called(call) in code.knowledge.web.deferring
        case m.Entry(key, parent=m.Opaque("element")):
            return _EVENT.fullmatch(last_name(key)) is not None
    return False


def _out_of_order(call: m.Call, code: Code) -> Fault | None:
    unit, name = call.unit, last_name(call.callee)
    if code.called(call) in code.knowledge.web.unordered_hooks or not code.fact(_hook_calls)[call]:
        return None
    around = list(call.ancestors_below(unit))
    loops = (e for e in around if isinstance(e, m.Loop))
    if any(any(part.contains(call) for part in each.body) for each in loops) or _is_mapped(unit):
        return Fault(call, f"the hook `{name}` is called in a loop", "medium")
    tests = [test for test in code.flow.tests_before(call) if test.unit is unit]
    tests = [each for each in tests if not _only_throws(each, call, code)]
    if not tests or not _RENDERS.match(unit.name):
        return None
    is_inside = any(each.contains(test) for each in around for test in tests)
    place = "under a condition" if is_inside else "after an early return"
    is_counted = not any(each.startswith("preact") for each in code.fact(packages_imported))
    throws = is_counted and any(_changes(e, code) for e in code.module.subtrees(tests))
    return Fault(call, f"the hook `{name}` is called {place}", None if throws else "medium")


def _is_mapped(unit: m.Function) -> bool:
    call = unit.parent
    return is_call_named(call, ("map", "forEach"))


def _only_throws(test: m.Node, call: m.Call, code: Code) -> bool:
    """A render that throws is abandoned, whatever hooks it has called."""
    guard = code.flow.statement_of(test)
    returns = (e for e in code.module.every_in(guard, m.Return) if e.unit is call.unit)
    return not guard.contains(call) and not any(returns)


def _changes(node: m.Node, code: Code) -> bool:
    """A context or a store often changes only as a parent takes the component away."""
    bindings = code.names.bindings(node)
    values = (getattr(binder_of(each), "value", None) for each in bindings)
    hooks = [last_name(each.callee) for each in values if isinstance(each, m.Call)]
    read = node.parent if isinstance(node.parent, m.Member) else node
    wanted = _HOOK if _PROGRESS.search(last_name(read)) else _RENDERS_AGAIN
    return any(map(wanted.fullmatch, hooks))
