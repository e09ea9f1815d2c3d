"""A route has a second handler."""

import re
from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code, last_name
from aigi_analyzers.semantic.routes import VERBS, Route, routes_in

_Firsts = dict[tuple[object, ...], Route]
# These tell apart two routes of one path.
_CONSTRAINTS = ("host", "subdomain", "constraints", "version", "defaults")


@rule(
    "correctness",
    "logic_consistency",
    "medium",
    fix="Keep one handler, or change its route.",
    presumes="both handlers are meant to be reached",
)
def duplicate_route(code: Code) -> Iterator[Fault]:
    """A route has a second handler.

    The first answers every request, so the second never runs. Fastify refuses to start, as Flask
    does when two handlers have one name.

    Bad (a.js):
        import express from "express";
        const app = express();
        app.get("/pets", (req, res) => res.json([]));
        app.get("/pets", (req, res) => res.json(["cat"]));
    Good (a.js):
        import express from "express";
        const app = express();
        app.get("/pets", (req, res) => res.json([]));
        app.post("/pets", (req, res) => res.json(["cat"]));
    """
    # An answer or a notebook may show a handler, and then a better one.
    if code.source.context is not None or (code.source.name or "").endswith(".ipynb"):
        return
    firsts: _Firsts = {}
    for route in code.fact(routes_in):
        if (place := _place_of(route, code)) is not None:
            named, routed = (
                _same_name(route, place, firsts, code),
                _same_route(route, place, firsts, code),
            )
            yield from filter(None, [named or routed])


def _same_name(route: Route, place: object, firsts: _Firsts, code: Code) -> Fault | None:
    name = _endpoint(route, code)
    if not name or (first := firsts.setdefault((place, name), route)).handler is route.handler:
        return None
    message = f"the handler on line {first.call.line} is called `{name}` too"
    return Fault(route.call, message, "high", will_fail=True)


def _same_route(route: Route, place: object, firsts: _Firsts, code: Code) -> Fault | None:
    shape = re.sub(route.framework.parameter, _unnamed, route.path)
    keys = [(place, verb, shape) for verb in _verbs(route, code)]
    first = firsts[keys[0]] if keys and all(each in firsts for each in keys) else None
    if _answers(route):
        firsts |= {each: route for each in keys if each not in firsts}
    if first is None or first.handler is route.handler:
        return None
    fails = route.framework.refuses_same_route
    message = f"`{route.path}` already has a handler, on line {first.call.line}"
    return Fault(route.call, message, "high" if fails else None, will_fail=fails)


def _place_of(route: Route, code: Code) -> object:
    """The router, and the block of statements that registers the route."""
    router, statement = route.method.owner, code.flow.statement_of(route.call)
    bindings = code.names.bindings(router)
    holder = statement.parent
    is_plain = isinstance(holder, (m.Function, m.Branch)) and len(bindings) == 1
    return (bindings[0], holder) if is_plain else None


def _endpoint(route: Route, code: Code) -> str | None:
    is_named = route.framework.refuses_same_name and not code.option(route.call, "endpoint")
    return route.handler.name if route.handler and is_named else None


def _unnamed(parameter: re.Match[str]) -> str:
    return "".join(parameter[0].rsplit(parameter[1], 1))


def _verbs(route: Route, code: Code) -> list[str]:
    if any(code.option(route.call, each) for each in _CONSTRAINTS):
        return []
    if route.method.name in VERBS:
        return [route.method.name]
    match code.option(route.call, "methods"):
        case None if route.framework.passes == "keywords":
            return ["get"]
        case m.Collection(_, items) if all(map(last_name, items)):
            return [last_name(each).lower() for each in items]
    return []


def _answers(route: Route) -> bool:
    """One that takes `next`, or that is not in sight, may hand the request on."""
    if route.framework.passes != "request" or route.framework.refuses_same_route:
        return True
    names = [last_name(each.target) for each in route.handler.parameters] if route.handler else []
    return 0 < len(names) <= 2 and "next" not in names
