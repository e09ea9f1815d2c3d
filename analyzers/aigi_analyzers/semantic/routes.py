"""The routes that a source registers, with their paths and handlers."""

import re
from collections.abc import Iterator

from msgspec import Struct

from aigi_analyzers.ir import model as m
from aigi_analyzers.knowledge.tables.web import Framework
from aigi_analyzers.regexes import regex
from aigi_analyzers.semantic.code import Code

VERBS = ("get", "post", "put", "patch", "delete", "head", "options")
_FILE_ROUTE = regex(r"(?:^|/)app/((?:.*/)?)(route|page|layout)\.[jt]sx?$")
_FOLDER_PARAMETER = regex(r"\[(?:\.\.\.)?([^][/]+)\]")


class Route(Struct, frozen=True, eq=False):
    call: m.Call
    method: m.Member
    """The router, and the name of the method that registers the route."""
    framework: Framework
    path: str
    handler: m.Function | None
    """None if it is defined elsewhere."""
    is_whole: bool
    """No path that the router is mounted at can add a parameter."""

    @property
    def parameters(self) -> list[str]:
        return re.findall(self.framework.parameter, self.path)


class FileRoute(Struct, frozen=True):
    """A handler or a page that Next.js finds by its file's path."""

    handler: m.Function
    position: int
    """Of the argument that holds `params`."""
    parameters: list[str]


def routes_in(code: Code) -> list[Route]:
    names = (*VERBS, "route", "all", "api_route", "websocket")
    calls = code.method_calls(names) if code.knowledge.web.frameworks else ()
    return [route for call, method in calls if (route := _route(call, method, code))]


def _route(call: m.Call, method: m.Member, code: Code) -> Route | None:
    router, given = method.owner, call.arguments
    # `router.route("/a").get(show).put(change)`
    while isinstance(router, m.Call) and isinstance(link := router.callee, m.Member):
        if link.name == "route":
            given = [*router.arguments[:1], *given]
        elif link.name not in VERBS:
            break
        router = link.owner
    path = code.names.text(given[0]) if given else None
    if path is None or path[:1] not in ("", "/") or not (framework := _framework(router, code)):
        return None
    decorated = call.parent
    if isinstance(decorated, m.Function) and call in decorated.decorators:
        handler: m.Node = decorated
    elif framework.passes == "request" and len(given) > 1:
        handler = _unwrapped(code.names.value(given[-1]))
    else:
        return None
    function = handler if isinstance(handler, m.Function) else None
    return Route(call, method, framework, path, function, _is_root(router, framework, code))


def _unwrapped(handler: m.Node) -> m.Node:
    """`asyncHandler(async (req, res) => ...)`"""
    match handler:
        case m.Call(_, [m.Function() as inner]):
            return inner
    return handler


def _framework(router: m.Node, code: Code) -> Framework | None:
    frameworks, name = code.knowledge.web.frameworks, code.names.qualified(router)
    made = (each for each in frameworks if name in each.roots or name in each.routers)
    if isinstance(code.names.value(router), m.Call):
        return next(made, None)
    packages = code.fact(packages_imported)
    return next((each for each in frameworks if not packages.isdisjoint(each.packages)), None)


def packages_imported(code: Code) -> set[str]:
    return {each.module.partition(".")[0] for each in code.module.every(m.Import)}


def _is_root(router: m.Node, framework: Framework, code: Code) -> bool:
    made = code.names.value(router)
    if isinstance(made, m.Call) and framework.passes == "request":
        # The options may ask for the parameters of the router above.
        is_plain = not made.arguments or framework.refuses_same_route
        return is_plain and code.names.qualified(router) in framework.roots
    is_declared = code.names.type_of(router) in framework.root_types
    return is_declared or code.names.qualified(router) in framework.roots


def file_routes_in(code: Code) -> Iterator[FileRoute]:
    if not (found := _FILE_ROUTE.search(code.source.name or "")):
        return
    parameters, is_handler = _FOLDER_PARAMETER.findall(found[1]), found[2] == "route"
    functions = {each.name: each for each in code.module.units if each.unit is code.module.root}
    for export in code.module.exports:
        value = export.value
        handler = functions.get(value) if isinstance(value, str) else code.names.value(value)
        is_entry = export.name in (
            map(str.upper, VERBS) if is_handler else ("default", "generateMetadata")
        )
        if is_entry and isinstance(handler, m.Function):
            yield FileRoute(handler, int(is_handler), parameters)
