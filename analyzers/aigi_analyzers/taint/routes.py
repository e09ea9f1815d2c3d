"""A web application's routes: their handlers and their guards."""

import re
from collections.abc import Iterator
from itertools import chain

from msgspec import Struct

from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import descendants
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
_ADMINS = regex(r"admin|superuser|elevat|(?:manage|edit|write)\W?_?settings", re.IGNORECASE)
_DEVELOPMENT = regex(r"(?i)(?:is_?)?(?:dev|development|debug|test|testing)(?:_?(?:mode|env))?")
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
            handlers[unit] = Handler(calls[0], " ".join(_path(c, code) for c in calls), True)
    for call in registrations(code):
        last = code.option(call, "handler") or code.names.value(call.arguments[-1])
        if isinstance(last, m.Call) and last.arguments:
            last = code.names.value(last.arguments[-1])
        if isinstance(last, m.Function):
            handlers[last] = Handler(call, _path(call, code), False)
    return handlers


def handler_around(node: m.Node, code: Code) -> Handler | None:
    handlers = code.fact(handlers_in)
    units = (each for each in node.ancestors() if isinstance(each, m.Function))
    return next((handlers[each] for each in units if each in handlers), None)


def is_beyond_links(node: m.Node, code: Code) -> bool:
    """Neither a link nor a form can open its route."""
    handler = handler_around(node, code)
    return handler is not None and _BY_SCRIPT.issuperset(_method_of(handler.call, code).split("/"))


def administrators_handlers(code: Code) -> set[m.Function]:
    def guards_of(unit: m.Function, handler: Handler) -> Iterator[str]:
        if not handler.is_decorated:
            return _names_in(handler.call.arguments[1:-1], code)
        marks = [*_marks_that_apply(unit, handler, code), *handler.call.keywords]
        return chain(_names_in(marks, code), _dependencies(unit, code), _sole_roles(marks, code))

    handlers = code.fact(handlers_in).items()
    reserved = {unit for unit, each in handlers if any(map(_ADMINS.search, guards_of(unit, each)))}
    # A helper may read the request for itself.
    helpers = code.callers.items() if reserved else ()
    return reserved | {
        unit
        for unit, calls in helpers
        if unit not in code.fact(handlers_in) and all(each.unit in reserved for each in calls)
    }


def _sole_roles(marks: list[m.Node], code: Code) -> Iterator[str]:
    """The role or policy that a guard names, unless it lets others in too."""
    for mark in marks:
        if isinstance(mark, m.Call) and _is_guard(last_name(mark.callee)):
            given = (*mark.arguments, *(each.value for each in mark.keywords))
            roles = [code.names.text(each) or "" for each in given]
            if len(roles) == 1 and not re.search(r",|\bor\b|\|", roles[0]):
                yield roles[0]


def is_for_development(unit: m.Function, code: Code) -> bool:
    """It is defined or registered only under a setting for development or tests."""
    handler = code.fact(handlers_in).get(unit)
    place = handler.call if handler else unit
    # Within a handler, the test may be of what the request asks for.
    tests = (each for each in code.flow.conditions(place) if not _is_of_request(each[0], code))
    return any(_means_development(test, code, holds=holds) for test, holds in tests)


def _is_of_request(test: m.Node, code: Code) -> bool:
    names = code.knowledge.security.inputs.request_names
    is_given = any(last_name(each.target) in names for each in test.unit.parameters)
    return is_given or test.unit in code.fact(handlers_in)


def _means_development(test: m.Node, code: Code, *, holds: bool) -> bool:
    if isinstance(test, m.Compare) and test.operators[0] in ("==", "===", "!=", "!=="):
        mode = code.names.text(test.operands[-1]) or ""
        is_equal = holds != test.operators[0].startswith("!")
        return bool(_DEVELOPMENT.fullmatch(mode)) if is_equal else mode == "production"
    return holds and bool(_DEVELOPMENT.fullmatch(last_name(getattr(test, "callee", test))))


def routes_in(code: Code) -> dict[m.Function, list[Route]]:
    """By the unit that goes when the route does."""
    found: dict[m.Function, list[Route]] = {}
    for unit, route in (*_decorated_routes(code), *_registered_routes(code)):
        found.setdefault(unit, []).append(route)
    return found


def _decorated_routes(code: Code) -> Iterator[tuple[m.Function, Route]]:
    for unit, handler in code.fact(handlers_in).items():
        if handler.is_decorated:
            others = _marks_that_apply(unit, handler, code)
            guards = _guards([*others, *handler.call.keywords], code)
            guards |= set(filter(_is_guard, _dependencies(unit, code))) | _own_checks(unit, code)
            yield unit, _route(handler.call, unit, guards, code)


def _dependencies(unit: m.Function, code: Code) -> Iterator[str]:
    """What a framework runs to supply the parameters."""
    routing = code.knowledge.security.routing
    for parameter in unit.parameters:
        if parameter.hint and last_name(parameter.hint) in routing.supplied_types:
            yield last_name(parameter.hint)
        for node in declaration_of(parameter):
            match node:
                case m.Call(callee, [first, *_]) if last_name(callee) in routing.injected:
                    yield written(first.callee if isinstance(first, m.Call) else first)


def _registered_routes(code: Code) -> Iterator[tuple[m.Function, Route]]:
    mounts = code.calls_to(code.knowledge.security.routing.mounts)[::-1]
    guarded_from = {_path(c, code): c.order for c in mounts if _guards(c.arguments, code)}
    for call in registrations(code):
        last = code.names.value(call.arguments[-1])
        guards = _guards(call.arguments[1:-1], code)
        if isinstance(last, m.Function):
            guards |= _own_checks(last, code)
        path = _path(call, code)[:_LONGEST_PATH]
        prefixes = (path[:length] for length in range(len(path) + 1))
        if any(guarded_from.get(each, call.order) < call.order for each in prefixes):
            guards.add(CHECKS_ITSELF)
        owner = last if isinstance(last, m.Function) and call.contains(last) else call.unit
        yield owner, _route(call, call, guards, code)


def _marks_that_apply(unit: m.Function, handler: Handler, code: Code) -> list[m.Node]:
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
        and (routing.decorators_are_marks or _path(each, code)[:1] in ("/", ""))
    ]


def registrations(code: Code) -> Iterator[m.Call]:
    for call in code.calls_to(code.knowledge.security.routing.registrars):
        if not call.arguments or not isinstance(call.callee, m.Member):
            continue
        last, router = code.names.value(call.arguments[-1]), written(call.callee.owner).lower()
        is_router = any(word in router for word in ("app", "route", "server", "fastify"))
        is_handled = isinstance(last, m.Function) or (is_router and len(call.arguments) > 1)
        if (is_handled and _path(call, code)[:1] in ("/", "*")) or code.option(call, "handler"):
            yield call


def _path(call: m.Call, code: Code) -> str:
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
        _path(call, code)[:_LONGEST_PATH],
        frozenset(guards),
        call.line,
        statement.order,
        statement_shape(statement, code),
    )


def _guards(nodes: list[m.Node] | list[m.Entry], code: Code) -> set[str]:
    return set(filter(_is_guard, _names_in(nodes, code)))


def _names_in(nodes: list[m.Node] | list[m.Entry], code: Code) -> Iterator[str]:
    parts = (part for node in nodes for part in code.module.subtree(node) if part.unit is node.unit)
    return (last_name(part) for part in parts if isinstance(part, (m.Name, m.Member)))


def _is_guard(name: str) -> bool:
    return bool(_GUARD.search(name)) and not _NOT_A_GUARD.search(name)


def _own_checks(unit: m.Function, code: Code) -> set[str]:
    marks = (written(each.callee) for each in unit.decorators if isinstance(each, m.Call))
    if not code.knowledge.security.routing.open_marks.isdisjoint(marks):
        return {CHECKS_ITSELF}
    for node in (part for each in unit.body for part in code.module.subtree(each)):
        is_data_session = isinstance(node.parent, m.Member) and node.parent.name in _OF_A_DATABASE
        if _LOOKS_AT_USER.search(last_name(node)[:80]) and not is_data_session:
            return {CHECKS_ITSELF}
        if isinstance(node, m.Literal) and node.value in (401, 403):
            return {CHECKS_ITSELF}
    return set()


def typed_in_path(path: str) -> set[str]:
    return {first or second for first, second in _CONVERTED.findall(path)}


def has_own_converter(name: str, path: str) -> bool:
    """One that the application registers is there to narrow what the path may hold."""
    kind = r"(?!(?:string|str|path)\b)\w+"
    part = re.escape(name)
    return re.search(rf"<{kind}(?:\([^)]*\))?:{part}>|\{{{part}:{kind}\}}", path) is not None
