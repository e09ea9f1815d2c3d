"""A component or a request starts a repeating timer that nothing stops."""

from collections.abc import Iterator

from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code, written
from aigi_analyzers.semantic.waits import handler_around, mount_around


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
            message = f"the timer that `{written(call)}` starts is never cleared"
            # Any other method may run once, for a timer that is to last as long as the program.
            yield Fault(call, message, confidence="high" if scope else "medium")
        elif scope and code.flow.is_statement(call):
            yield Fault(call, f"the handle of the timer that `{written(call)}` starts is dropped")
