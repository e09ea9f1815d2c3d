"""A component or a request adds a listener to something that outlives it, and leaves it there."""

from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code, last_name, once_per_node, written
from aigi_analyzers.semantic.loops import varies_in
from aigi_analyzers.semantic.waits import handler_around, mount_around


@rule(
    "performance",
    "resource_usage",
    "medium",
    fix="Remove the listener when its owner goes away, or add it once.",
    presumes="the emitter outlives many owners",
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
        is_ended = ends_itself or _keeps_handle(call, code) or _stops_listening(scope, code)
        if _outlives(emitter, scope, code) and not is_ended:
            message = f"the listener added to `{written(emitter)}` is never removed"
            yield Fault(call, message, is_evident=written(emitter) in costs.lasting_emitters)


def _keeps_handle(call: m.Call, code: Code) -> bool:
    """What the call gives back can end the listening, and is handed on, or kept and used."""
    if code.flow.is_statement(call.with_await) or last_name(call.callee) == "addEventListener":
        return False
    holder = code.names.holder_of(call)
    return holder is None or bool(code.uses(holder))


def _outlives(emitter: m.Node, scope: m.Node, code: Code) -> bool:
    is_own = varies_in(emitter, scope, code) or code.names.is_receiver(emitter)
    return isinstance(emitter, m.Name) and not is_own


@once_per_node
def _stops_listening(scope: m.Node, code: Code) -> bool:
    stops = code.knowledge.costs.listener_stops
    return any(each.name in stops for each in code.module.every_in(scope, m.Member))
