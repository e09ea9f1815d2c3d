"""A web application's routes: their handlers and their guards."""

import re
from collections.abc import Iterable, Iterator

from msgspec import Struct

from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import children_of, descendants
from aigi_analyzers.regexes import regex
from aigi_analyzers.semantic.code import Code, last_name, written
from aigi_analyzers.semantic.substance import statement_shape
from aigi_analyzers.taint.summary import Route

# Nothing but its name tells a guard from other middleware, such as a cache or a rate limit.
_GUARD = regex(
    r"auth(?!ors?(?:$|_|(?-i:[A-Z])))|login|logged|permission|admin|jwt|"
    r"super_?user|protect(?:ed)?$|guard|role"
    r"|staff|^secured$"
    r"|current_?(?:active_?)?user|require_?user|(?:verify|check|require|validate)_?(?:token|api_?key)"
    r"|(?:token|key)_required|passes_test",
    re.IGNORECASE,
)
_NOT_A_GUARD = regex(r"limit|throttl|csrf|schema|valid\w*(?:login|role)|controller", re.I)
_LOOKS_AT_USER = regex(
    r"current_?user|is_?authenticated|is_staff|is_?admin|authori[sz]ation|^session$|jwtVerify"
    r"|getServerSession|(?:verify|check|require|ensure)_?(?:token|auth|admin|login|user|jwt)",
    re.IGNORECASE,
)
CHECKS_ITSELF = ""
_OF_A_DATABASE = ("add", "commit", "delete", "query", "execute", "rollback", "refresh", "exec")
_BY_SCRIPT = frozenset({"PUT", "PATCH", "DELETE"})
_LONGEST_PATH = 200
_CONVERTED = regex(r"<(?:int|float|uuid|slug|any\([^)]*\)):(\w+)>|\{(\w+):(?:int|float|uuid)\}")


class Handler(Struct, frozen=True):
    call: m.Call
    """The decorator, or the call that registers it."""
    paths: str
    is_decorated: bool

    @property
    def schema(self) -> str:
        return f"route {self.call.order}"


def frameworks_in(code: Code) -> frozenset[str]:
    """The packages that the source uses, by its own imports or by those of other blocks."""
    modules = [each.module for each in code.module.every(m.Import)]
    if code.source.context is not None:
        modules += [code.called(call) for call in code.module.every(m.Call)]
    return frozenset(name.partition(".")[0] for name in modules)


def handlers_in(code: Code) -> dict[m.Function, Handler]:
    handlers = {}
    for unit in code.module.units:
        if calls := _route_decorators(unit, code):
            handlers[unit] = Handler(calls[0], " ".join(path_in(c, code) for c in calls), True)
    for call in registrations(code):
        last = code.option(call, "handler") or code.names.value(call.arguments[-1])
        if isinstance(last, m.Call) and last.arguments:
            last = code.names.value(last.arguments[-1])
        if isinstance(last, m.Function):
            handlers[last] = Handler(call, path_in(call, code), False)
    return handlers


def handler_around(node: m.Node, code: Code) -> Handler | None:
    handlers = code.fact(handlers_in)
    return next((handlers[each] for each in node.enclosing(m.Function) if each in handlers), None)


def is_beyond_links(node: m.Node, code: Code) -> bool:
    """Neither a link nor a form can open its route."""
    handler = handler_around(node, code)
    return handler is not None and _BY_SCRIPT.issuperset(_method_of(handler.call, code).split("/"))


def routes_in(code: Code) -> dict[m.Function, list[Route]]:
    """By the unit that goes when the route does."""
    found: dict[m.Function, list[Route]] = {}
    for unit, route in (*_decorated_routes(code), *_registered_routes(code)):
        found.setdefault(unit, []).append(route)
    return found


def _decorated_routes(code: Code) -> Iterator[tuple[m.Function, Route]]:
    for unit, handler in code.fact(handlers_in).items():
        if handler.is_decorated:
            others = marks_that_apply(unit, handler, code)
            guards = _guards([*others, *handler.call.keywords, *dependencies(unit, code)])
            guards |= {CHECKS_ITSELF} if checks_itself(unit, code) else set()
            yield unit, _route(handler.call, unit, guards, code)


def dependencies(unit: m.Function, code: Code) -> Iterator[m.Node]:
    """What a framework runs to supply the parameters."""
    routing = code.knowledge.security.routing
    for parameter in unit.parameters:
        if parameter.hint and last_name(parameter.hint) in routing.supplied_types:
            yield parameter.hint
        for node in declaration_of(parameter):
            match node:
                case m.Call(callee, [first, *_]) if last_name(callee) in routing.injected:
                    yield first


def _registered_routes(code: Code) -> Iterator[tuple[m.Function, Route]]:
    mounts = code.calls_to(code.knowledge.security.routing.mounts)[::-1]
    guarded_from = {path_in(c, code): c.order for c in mounts if _guards(c.arguments)}
    for call in registrations(code):
        last = code.names.value(call.arguments[-1])
        guards = _guards(call.arguments[1:-1])
        if isinstance(last, m.Function) and checks_itself(last, code):
            guards.add(CHECKS_ITSELF)
        path = path_in(call, code)[:_LONGEST_PATH]
        prefixes = (path[:length] for length in range(len(path) + 1))
        if any(guarded_from.get(each, call.order) < call.order for each in prefixes):
            guards.add(CHECKS_ITSELF)
        owner = last if isinstance(last, m.Function) and call.contains(last) else call.unit
        yield owner, _route(call, call, guards, code)


def marks_that_apply(unit: m.Function, handler: Handler, code: Code) -> list[m.Node]:
    if code.knowledge.security.routing.decorators_are_marks:
        marks = (*unit.decorators, *getattr(unit.parent, "decorators", ()))
        return [each for each in marks if each is not handler.call]
    # A decorator above the route wraps a function that the router never calls.
    return [each for each in unit.decorators if each.order > handler.call.order]


def declaration_of(parameter: m.Parameter) -> Iterator[m.Node]:
    """Every node of its annotation and its default."""
    return descendants(filter(None, (parameter.hint, parameter.default)))


def _route_decorators(unit: m.Function, code: Code) -> list[m.Call]:
    # A mark's name leaves no doubt, and its path may go on from that of its class.
    routing = code.knowledge.security.routing
    return [
        each
        for each in unit.decorators
        if isinstance(each, m.Call)
        and code.called(each) in routing.decorators
        and "mock" not in code.called(each)
        and (routing.decorators_are_marks or path_in(each, code)[:1] in ("/", ""))
    ]


def registrations(code: Code) -> Iterator[m.Call]:
    for call in code.calls_to(code.knowledge.security.routing.registrars):
        if not call.arguments or not isinstance(call.callee, m.Member):
            continue
        last, router = code.names.value(call.arguments[-1]), written(call.callee.owner).lower()
        is_router = any(word in router for word in ("app", "route", "server", "fastify"))
        is_handled = isinstance(last, m.Function) or (is_router and len(call.arguments) > 1)
        if (is_handled and path_in(call, code)[:1] in ("/", "*")) or code.option(call, "handler"):
            yield call


def path_in(call: m.Call, code: Code) -> str:
    node = code.option(call, "url") or next(iter(call.arguments), None)
    return (code.names.text(node) or "") if node else ""


def _method_of(call: m.Call, code: Code) -> str:
    method = re.sub("^HTTP|^MAP|MAPPING$", "", last_name(call.callee).upper())
    if listed := code.option(call, "methods") or code.option(call, "method"):
        texts = (code.names.text(each) or "" for each in listed.children or [listed])
        method = "/".join(text.upper() for text in texts)
    return "GET" if method in ("ROUTE", "REQUEST") else method


def _route(call: m.Call, place: m.Node, guards: set[str], code: Code) -> Route:
    router = written(call.callee.owner) if isinstance(call.callee, m.Member) else ""
    statement = code.flow.statement_of(place)
    return Route(
        router,
        _method_of(call, code),
        path_in(call, code)[:_LONGEST_PATH],
        frozenset(guards),
        call.line,
        statement.order,
        statement_shape(statement, code),
    )


def _guards(nodes: Iterable[m.Node]) -> set[str]:
    parts = (part for node in nodes for part in parts_of(node))
    return set(filter(is_guard, (last_name(e) for e in parts if isinstance(e, (m.Name, m.Member)))))


def parts_of(node: m.Node) -> list[m.Node]:
    """Short of any function's body. An annotation is in no index of the module."""
    parts = [node]
    for part in parts:
        parts += () if isinstance(part, m.Function) else children_of(part)
    return parts


def is_guard(name: str) -> bool:
    return bool(_GUARD.search(name)) and not _NOT_A_GUARD.search(name)


def checks_itself(unit: m.Function, code: Code) -> bool:
    marks = (written(each.callee) for each in unit.decorators if isinstance(each, m.Call))
    if not code.knowledge.security.routing.open_marks.isdisjoint(marks):
        return True
    for node in code.module.subtrees(unit.body):
        is_data_session = isinstance(node.parent, m.Member) and node.parent.name in _OF_A_DATABASE
        if _LOOKS_AT_USER.search(last_name(node)[:80]) and not is_data_session:
            return True
        if isinstance(node, m.Literal) and node.value in (401, 403):
            return True
    return False


def typed_in_path(path: str) -> set[str]:
    return {first or second for first, second in _CONVERTED.findall(path)}


def has_own_converter(name: str, path: str) -> bool:
    """One that the application registers is there to narrow what the path may hold."""
    kind = r"(?!(?:string|str|path)\b)\w+"
    part = re.escape(name)
    return re.search(rf"<{kind}(?:\([^)]*\))?:{part}>|\{{{part}:{kind}\}}", path) is not None
