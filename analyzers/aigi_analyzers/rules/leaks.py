"""What a long-lived process keeps for ever."""

from collections.abc import Iterator

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code, last_name, written
from aigi_analyzers.facts.cost import inference
from aigi_analyzers.facts.cost.inference import Inference
from aigi_analyzers.facts.cost.variables import Change, Variable
from aigi_analyzers.facts.endings import results_of
from aigi_analyzers.facts.handlers import handler_around, mount_around
from aigi_analyzers.facts.loops import varies_in
from aigi_analyzers.facts.memo import once_per_node
from aigi_analyzers.rules.rule import Fault, rule


@rule(
    "performance",
    "resource_usage",
    "medium",
    fix="Keep the timer's handle, and clear it when its owner goes away.",
)
def uncleared_timer(code: Code) -> Iterator[Fault]:
    """A component or a request starts a repeating timer that nothing stops.

    Each mount or request adds one more, and each keeps alive all that it refers to.

    Bad (a.js):
        import { useEffect } from "react";
        export const usePoll = (poll) => useEffect(() => { setInterval(poll, 1000); }, [poll]);
    Good (a.js):
        import { useEffect } from "react";
        export const usePoll = (poll) => useEffect(() => {
          const timer = setInterval(poll, 1000);
          return () => clearInterval(timer);
        }, [poll]);
    """
    costs = code.knowledge.costs
    stops = code.calls_to(costs.timer_stops)
    for call in code.calls_to(costs.timers):
        scope = mount_around(call, code) or handler_around(call, code)
        is_lost = code.flow.is_statement(call) and call.unit.kind == "method"
        if is_lost or (scope and not stops):
            yield Fault(call, f"the timer that `{written(call)}` starts is never cleared")
        elif scope and code.flow.is_statement(call):
            yield Fault(call, f"the handle of the timer that `{written(call)}` starts is dropped")


@rule(
    "performance",
    "resource_usage",
    "medium",
    fix="Remove the listener when its owner goes away, or add it once.",
)
def unremoved_listener(code: Code) -> Iterator[Fault]:
    """A component or a request adds a listener to something that outlives it, and leaves it there.

    The listeners pile up: each still runs, and keeps alive all that it refers to.

    Bad (a.js):
        import { useEffect } from "react";
        export const useResize = (draw) => useEffect(() => {
          window.addEventListener("resize", draw);
        }, [draw]);
    Good (a.js):
        import { useEffect } from "react";
        export const useResize = (draw) => useEffect(() => {
          window.addEventListener("resize", draw);
          return () => window.removeEventListener("resize", draw);
        }, [draw]);
    """
    costs = code.knowledge.costs
    for call in code.calls_to(costs.listens):
        scope = mount_around(call, code) or handler_around(call, code)
        if scope is None or len(call.arguments) < 2 or not isinstance(call.callee, m.Member):
            continue
        emitter = call.callee.owner
        ends_itself = any(code.option(call, each) for each in costs.listener_limits)
        if _outlives(emitter, scope, code) and not (ends_itself or _stops_listening(scope, code)):
            yield Fault(call, f"the listener added to `{written(emitter)}` is never removed")


def _outlives(emitter: m.Node, scope: m.Node, code: Code) -> bool:
    is_own = varies_in(emitter, scope, code) or code.names.is_receiver(emitter)
    return isinstance(emitter, m.Name) and not is_own


@once_per_node
def _stops_listening(scope: m.Node, code: Code) -> bool:
    stops = code.knowledge.costs.listener_stops
    return any(isinstance(n, m.Member) and n.name in stops for n in code.module.subtree(scope))


@rule("performance", "resource_usage", "low", fix="Bound the cache by size or by age.")
def unbounded_cache(code: Code) -> Iterator[Fault]:
    """A cache that lasts as long as the process gains an entry for each new key, and loses none.

    Its memory grows with everything that the process has ever been asked. The memo of a recursion
    is not charged, nor is a table keyed by types or functions.

    Bad (a.py):
        pages = {}
        def page(url, download):
            if url not in pages:
                pages[url] = download(url)
            return pages[url]
    Good (a.py):
        from functools import lru_cache
        @lru_cache(maxsize=256)
        def page(url, download):
            return download(url)
    Bad (a.js):
        const pages = new Map();
        export function page(url, download) {
          if (!pages.has(url)) pages.set(url, download(url));
          return pages.get(url);
        }
    Good (a.js):
        const pages = new Map();
        export function page(url, download) {
          if (pages.size > 256) pages.clear();
          if (!pages.has(url)) pages.set(url, download(url));
          return pages.get(url);
        }
    """
    known = code.fact(inference)
    for unit in code.module.units:
        is_cached = unit.kind == "method" and unit.decorators and _keeps_all(unit, code)
        if is_cached and unit not in known.callees.cycles:
            yield Fault(unit, f"the cache on `{unit.name}` keeps every object that it was used on")
    for statement in code.module.root.body:
        match statement:
            case m.Assign([m.Name() as name], m.Node() as value) if _is_empty_map(value, code):
                variable = known.variables.of(name)
                filling = (c for c in known.variables.changes(variable) if _fills(c, name, known))
                if (change := next(filling, None)) and not _is_trimmed(name, variable, known):
                    yield Fault(change.node, f"the cache `{name.name}` only ever grows")


def _is_empty_map(value: m.Node, code: Code) -> bool:
    is_empty = not (value.arguments if isinstance(value, m.Call) else value.children)
    return (
        is_empty
        and code.container(value) == "map"
        and code.names.qualified(value) not in code.knowledge.costs.weak_maps
    )


def _fills(change: Change, name: m.Name, known: Inference) -> bool:
    """A function stores what it worked out under a key that it was given, and looks there first."""
    code, unit = known.code, change.node.unit
    if change.how != "store" or unit.parent is None or unit in known.callees.cycles:
        return False
    if not (change.value and isinstance(code.names.value(change.value), m.Call)):
        return False
    key = code.names.value(change.keys[0])
    if not varies_in(key, unit, code) or _is_definition(key, unit):
        return False
    uses = {each for each in code.uses(name) if each.unit is unit}
    is_looked_up = any(each.order < change.node.order for each in uses)
    kept = {*uses, code.names.value(change.value)}
    return is_looked_up and not kept.isdisjoint(_returned_by(unit, code))


def _returned_by(unit: m.Function, code: Code) -> Iterator[m.Node]:
    for result in results_of(unit, code):
        for part in code.module.subtree(result):
            yield from (part, *code.module.subtree(code.names.value(part))[:5])


def _is_definition(key: m.Node, unit: m.Function) -> bool:
    """A program has only so many classes."""
    annotations = {p.annotation for p in unit.parameters if written(p.target) == written(key)}
    name = last_name(key.callee if isinstance(key, m.Call) else key)
    return "type" in annotations or name in ("type", "__class__", "constructor")


def _is_trimmed(name: m.Name, variable: Variable, known: Inference) -> bool:
    changes = known.variables.changes(variable)
    return (
        any(each.how == "take" for each in changes)
        or sum(each.how == "set" for each in changes) > 1
        or any(getattr(use.parent, "name", "") == "clear" for use in known.code.uses(name))
    )


def _keeps_all(method: m.Function, code: Code) -> bool:
    names = [code.names.qualified(each) for each in method.decorators]
    costs = code.knowledge.costs
    if not costs.unbound_marks.isdisjoint(names):
        return False
    for each, name in zip(method.decorators, names, strict=True):
        size = code.option(each, costs.memoiser_size) if isinstance(each, m.Call) else None
        if name in costs.endless_memoisers or getattr(size, "value", 0) is None:
            return True
    return False
