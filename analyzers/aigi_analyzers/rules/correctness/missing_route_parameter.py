"""A handler and its route's path disagree on a parameter."""

import re
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher

from aigi_analyzers.ir import model as m
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code, last_name
from aigi_analyzers.semantic.routes import (
    VERBS,
    Route,
    file_routes_in,
    packages_imported,
    routes_in,
)

_Reads = Iterator[tuple[str, m.Node]]
_SCALARS = ("int", "str", "float", "UUID")
_ALIKE = 0.8


@rule(
    "correctness",
    "api_contract",
    "high",
    fix="Give the parameter the same name in the path and in the handler.",
)
def missing_route_parameter(code: Code) -> Iterator[Fault]:
    """A handler and its route's path disagree on a parameter.

    In Express, Fastify, Hono, Koa, Nest and Next.js the value is always undefined. Flask and Django
    fail on every request, and FastAPI asks for a query parameter instead. Where a router may be
    mounted under more parameters, the path must also have one that the handler leaves unused.

    Bad (a.js):
        import express from "express";
        const app = express();
        app.get("/pets/:id", (req, res) => res.json({ id: req.params.petId }));
    Good (a.js):
        import express from "express";
        const app = express();
        app.get("/pets/:id", (req, res) => res.json({ id: req.params.id }));
    """
    by_handler: dict[m.Function, list[Route]] = {}
    for route in code.fact(routes_in):
        if route.handler:
            by_handler.setdefault(route.handler, []).append(route)
    for handler, routes in by_handler.items():
        if routes[0].framework.passes == "request":
            yield from _in_request(handler, routes, code)
        else:
            yield from _in_signature(handler, routes, code)
    for page in file_routes_in(code):
        reads = dict(_params_read(page.handler, page.position, code))
        # A page with no parameter may share a component with one that has, and hand on nothing.
        is_needed = bool(page.parameters or page.position)
        yield from _lacking(reads, page.parameters, "the file's path", code, is_whole=is_needed)
    if "@nestjs/common" in code.fact(packages_imported):
        for owner, marks in _decorated(code.module.root.body):
            yield from _in_controller(owner, marks, code) if isinstance(owner, m.Class) else ()


def _in_request(handler: m.Function, routes: list[Route], code: Code) -> Iterator[Fault]:
    # One that others call too may get their parameters.
    if handler.parent is routes[0].call or not _is_shared(handler, routes, code):
        given = [name for route in routes for name in route.parameters]
        reads, is_whole = dict(_params_read(handler, 0, code)), all(e.is_whole for e in routes)
        yield from _lacking(reads, given, f"`{routes[0].path}`", code, is_whole=is_whole)


def _is_shared(handler: m.Function, routes: list[Route], code: Code) -> bool:
    is_exported = any(each.name == handler.name for each in code.module.exports)
    return is_exported or code.fact(_times_read)[handler.name] > len(routes)


def _times_read(code: Code) -> Counter[str]:
    return Counter(each.name for each in code.module.every(m.Name) if each.use == "read")


def _lacking(
    reads: dict[str, m.Node], given: list[str], path: str, code: Code, *, is_whole: bool
) -> Iterator[Fault]:
    unused = [each for each in given if each not in reads]
    for name in sorted(reads.keys() - given):
        node = reads[name]
        if not name.isidentifier() or _is_optional(node):
            continue
        is_misnamed = any(is_alike(name, each) for each in unused)
        if name in code.fact(_set_by_hand) or not (is_whole or is_misnamed):
            continue
        advice = f"; it has `{unused[0]}`" if unused else ""
        message = f"{path} has no parameter `{name}`{advice}"
        yield Fault(node, message, None if is_whole else "medium", will_fail=is_whole)


def params_needed(handler: m.Function, code: Code) -> dict[str, m.Node]:
    """Those that it reads of its request, with nothing to fall back on."""
    reads = dict(_params_read(handler, 0, code)).items()
    own = code.fact(_set_by_hand)
    return {name: node for name, node in reads if name not in own and not _is_optional(node)}


def _set_by_hand(code: Code) -> set[str]:
    targets = (each for assign in code.module.every(m.Assign) for each in assign.targets)
    return {e.name for e in targets if type(e) is m.Member and last_name(e.owner) == "params"}


def _is_optional(read: m.Node) -> bool:
    has_default = isinstance(read, m.Entry) and isinstance(read.value, m.Default)
    return has_default or isinstance(read.parent, (m.Logical, m.Conditional))


def is_alike(one: str, other: str) -> bool:
    one, other = (each.lower().replace("_", "") for each in (one, other))
    is_part = len(one) > 1 < len(other) and (one in other or other in one)
    return is_part or SequenceMatcher(None, one, other).ratio() >= _ALIKE


def _params_read(handler: m.Function, position: int, code: Code) -> _Reads:
    for parameter in handler.parameters[position : position + 1]:
        for key, held in _keys_taken(parameter.target, code):
            if key == "params":
                yield from _keys_taken(held, code)
            elif key == "req":
                yield from _asked_for(held, code)


def _asked_for(request: m.Node, code: Code) -> _Reads:
    """Hono's `c.req.param("id")`."""
    for key, method in _keys_taken(request, code):
        if key == "param" and isinstance(call := method.parent, m.Call):
            names = filter(None, map(code.names.text, call.arguments))
            yield from ((e, call) for e in names) if call.arguments else _keys_taken(call, code)


def _keys_taken(node: m.Node, code: Code) -> _Reads:
    """The keys read of an object, given as an expression or as the target that it is put in."""
    match node:
        case m.Entry(_, target):
            yield from _keys_taken(target, code)
        case m.Collection("map", items):
            yield from ((last_name(each.key), each) for each in items if type(each) is m.Entry)
        case m.Name(use="declare"):
            is_only = len(code.names.bindings(node)) == 1
            yield from (e for use in code.uses(node) if is_only for e in _keys_taken(use, code))
        case m.Node(parent=m.Member() | m.Index() as part) if part.owner is node:
            yield last_name(part), part
        case m.Node(parent=m.Await() | m.Call(m.Name("use") | m.Member(_, "use")) as awaited):
            yield from _keys_taken(awaited, code)
        case m.Node(parent=m.Assign([m.Name(use="declare") | m.Collection() as target], value)):
            yield from _keys_taken(target, code) if value is node else ()


def _decorated(block: list[m.Node]) -> Iterator[tuple[m.Function | m.Class, list[m.Node]]]:
    """The decorators of a method, and of an exported class, are statements before it."""
    marks: list[m.Node] = []
    for each in block:
        if isinstance(each, (m.Function, m.Class)):
            yield each, [*marks, *each.decorators]
            marks = []
        else:
            marks.append(each)


def _in_controller(owner: m.Class, marks: list[m.Node], code: Code) -> Iterator[Fault]:
    prefixes = _paths_in(marks, ("controller",), code)
    for member, own in _decorated(owner.body if prefixes else []):
        paths = _paths_in(own, VERBS, code)
        asked = (each for one in getattr(member, "parameters", ()) for each in one.decorators)
        reads: dict[str, m.Node] = {
            code.names.text(each.arguments[0]) or "": each
            for each in asked
            if isinstance(each, m.Call) and last_name(each.callee) == "Param" and each.arguments
        }
        if paths:
            path = "/".join(filter(None, (*prefixes, *paths)))
            given = re.findall(r"[:*](\w+)", path)
            yield from _lacking(reads, given, f"`{path}`", code, is_whole=False)


def _paths_in(marks: list[m.Node], names: tuple[str, ...], code: Code) -> list[str]:
    """Empty if one is not written out."""
    calls = (e for e in marks if isinstance(e, m.Call) and last_name(e.callee).lower() in names)
    paths = [code.names.text(each.arguments[0]) if each.arguments else "" for each in calls]
    return [] if None in paths else [each or "" for each in paths]


def _in_signature(handler: m.Function, routes: list[Route], code: Code) -> Iterator[Fault]:
    transparent, calls = code.knowledge.web.transparent_decorators, {e.call for e in routes}
    others = (each.uncalled for each in handler.decorators if each not in calls)
    is_open = any(each.passing in ("rest", "other keywords") for each in handler.parameters)
    if is_open or not transparent.issuperset(map(last_name, others)):
        return
    taken = {last_name(each.target): each for each in handler.parameters}
    for route in routes:
        stray = [each for each in route.parameters if each not in taken]
        wanting = {name: each for name, each in taken.items() if name not in route.parameters}
        judge = _passed_all if route.framework.passes == "keywords" else _passed_if_wanted
        if message := judge(route, stray, wanting, code):
            yield Fault(route.call, message, will_fail=True)


def _passed_all(
    route: Route, stray: list[str], wanting: dict[str, m.Parameter], code: Code
) -> str | None:
    if code.fact(_takes_values_first) or code.option(route.call, "defaults"):
        return None
    if stray:
        return f"`{route.path}` passes `{stray[0]}`, which its handler does not take"
    # One that has a class of its own may be injected.
    needed = [name for name, each in wanting.items() if _is_needed(each) and name != "self"]
    return f"`{route.path}` has no parameter `{needed[0]}`" if needed and route.is_whole else None


def _takes_values_first(code: Code) -> bool:
    """Flask's hook, called or as a decorator, may take parameters away before any handler."""
    return any(each.name == "url_value_preprocessor" for each in code.module.every(m.Member))


def _passed_if_wanted(
    route: Route, stray: list[str], wanting: dict[str, m.Parameter], code: Code
) -> str | None:
    """A dependency may take the path's parameter, and the handler's be meant for the query."""
    is_alone = route.is_whole and len(route.call.keywords) == 0 and len(wanting) == 1
    for name, parameter in wanting.items():
        default = parameter.default
        is_of_path = isinstance(default, m.Call) and code.called(default) == "fastapi.Path"
        if isinstance(default, m.Call) and code.option(default, "alias"):
            continue
        meant = [each for each in stray if is_alone or is_of_path or is_alike(name, each)]
        if meant and (is_of_path or _is_needed(parameter)):
            return f"`{route.path}` has no parameter `{name}`; it has `{meant[0]}`"
        if is_of_path and route.is_whole:
            return f"`{route.path}` has no parameter `{name}`"
    return None


def _is_needed(parameter: m.Parameter) -> bool:
    hint = parameter.hint
    return not parameter.optional and (hint is None or last_name(hint) in _SCALARS)
