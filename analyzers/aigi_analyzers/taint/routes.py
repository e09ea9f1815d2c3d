"""A web application's routes: their handlers, their guards, and the schemas of their input."""

import re
from collections.abc import Iterator

from msgspec import Struct

from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import descendants
from aigi_analyzers.semantic.code import Code, last_name, written
from aigi_analyzers.semantic.substance import statement_shape
from aigi_analyzers.taint.summary import Route
from aigi_analyzers.taint.texts import pattern_of, ruled_out_by_match

# Nothing but its name tells a guard from other middleware, such as a cache or a rate limit.
_GUARD = re.compile(
    r"auth(?!ors?(?:$|_|(?-i:[A-Z])))|login|logged|permission|admin|jwt|protect(?:ed)?$|guard|role"
    r"|staff|^secured$"
    r"|current_?(?:active_?)?user|require_?user|(?:verify|check|require|validate)_?(?:token|api_?key)"
    r"|(?:token|key)_required|passes_test",
    re.IGNORECASE,
)
_NOT_A_GUARD = re.compile(r"limit|throttl|csrf|schema|valid\w*(?:login|role)|controller", re.I)
_LOOKS_AT_USER = re.compile(
    r"current_?user|is_?authenticated|is_staff|is_?admin|authori[sz]ation|^session$|jwtVerify"
    r"|getServerSession|(?:verify|check|require|ensure)_?(?:token|auth|admin|login|user|jwt)",
    re.IGNORECASE,
)
CHECKS_ITSELF = ""
_OF_A_DATABASE = ("add", "commit", "delete", "query", "execute", "rollback", "refresh", "exec")
_LONGEST_PATH = 200
Schema = tuple[str, frozenset[str]]
_CONVERTED = re.compile(
    r"<(?:int|float|uuid|slug|any\([^)]*\)):(\w+)>|\{(\w+):(?:int|float|uuid)\}"
)
_BASICS = frozenset({"sql", "shell", "html", "path"})
_MAKES_OBJECT = ("object", "Object", "strictObject")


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
    for call in _registrations(code):
        last = code.option(call, "handler") or code.names.value(call.arguments[-1])
        if isinstance(last, m.Call) and last.arguments:
            last = code.names.value(last.arguments[-1])
        if isinstance(last, m.Function):
            handlers[last] = Handler(call, _path(call, code), False)
    return handlers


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
    for call in _registrations(code):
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


def _registrations(code: Code) -> Iterator[m.Call]:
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


def _route(call: m.Call, place: m.Node, guards: set[str], code: Code) -> Route:
    method = re.sub("^HTTP|^MAP|MAPPING$", "", last_name(call.callee).upper())
    if listed := code.option(call, "methods") or code.option(call, "method"):
        texts = (code.names.text(each) or "" for each in listed.children or [listed])
        method = "/".join(text.upper() for text in texts)
    router = written(call.callee.owner) if isinstance(call.callee, m.Member) else ""
    statement = code.flow.statement_of(place)
    return Route(
        router,
        "GET" if method in ("ROUTE", "REQUEST") else method,
        _path(call, code)[:_LONGEST_PATH],
        frozenset(guards),
        call.line,
        statement.order,
        statement_shape(statement, code),
    )


def _guards(nodes: list[m.Node] | list[m.Entry], code: Code) -> set[str]:
    parts = (part for node in nodes for part in code.module.subtree(node) if part.unit is node.unit)
    names = (last_name(part) for part in parts if isinstance(part, (m.Name, m.Member)))
    return {name for name in names if _is_guard(name)}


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


def schemas_in(code: Code) -> dict[m.Function, list[Schema]]:
    """By the unit that defines each. Names are in lower case, as annotations are."""
    found: dict[m.Function, list[Schema]] = {}
    for node, name, fields in (*_classes(code), *_objects(code), *_views(code), *_routes(code)):
        found.setdefault(node.unit, []).append((name.lower(), frozenset(fields)))
    return found


def _classes(code: Code) -> Iterator[tuple[m.Node, str, list[str]]]:
    classes = code.module.every(m.Class)
    enums = {c.name for c in classes if any("Enum" in last_name(b) for b in c.bases)}
    types = code.knowledge.security.checks.harmless_types | enums | set(map(str.lower, enums))
    for each in classes:
        if each.bases or code.knowledge.naming.types_are_declared:
            is_enum = each.name in enums
            yield each, each.name, ["*"] if is_enum else _harmless_fields(each, types, code)


def _harmless_fields(model: m.Class, types: frozenset[str], code: Code) -> list[str]:
    """Each by its own name, and by that of its getter."""
    fields = [
        last_name(field.targets[0])
        for field in model.body
        if isinstance(field, m.Assign)
        if field.annotation in types or (field.value and _is_harmless(field.value, code))
    ]
    prefix = code.knowledge.security.inputs.getter_prefix
    return fields + [f"{prefix}{name[:1].upper()}{name[1:]}" for name in fields if prefix]


def _objects(code: Code) -> Iterator[tuple[m.Node, str, list[str]]]:
    for node in code.module.every(m.Assign):
        if isinstance(node.targets[0], m.Name) and isinstance(node.value, m.Call):
            links = list(_chain(node.value))
            if maker := next((c for c in links if last_name(c.callee) in _MAKES_OBJECT), None):
                yield node, node.targets[0].name, list(_harmless_entries(maker, code))
            elif code.called(node.value) in code.knowledge.security.checks.schema_makers:
                yield node, node.targets[0].name, ["*"] * _is_harmless(node.value, code)


def _views(code: Code) -> Iterator[tuple[m.Node, str, list[str]]]:
    for call in code.calls_to(code.knowledge.security.routing.tables):
        if len(call.arguments) > 1:
            view = call.arguments[1]
            if isinstance(view, m.Call) and isinstance(view.callee, m.Member):
                view = view.callee.owner
            path = code.names.text(call.arguments[0]) or ""
            for name in re.findall(r"(\w+)>", path):
                yield call, f"{last_name(view)}:{name}", ["*"] * (name in typed_in_path(path))


def _routes(code: Code) -> Iterator[tuple[m.Node, str, list[str]]]:
    for unit, handler in code.fact(handlers_in).items():
        if handler.is_decorated:
            continue
        given = (code.names.value(each) for each in handler.call.arguments if each is not unit)
        fields = [name for each in given for name in _fields_held_by(each, code)]
        if fields or code.option(handler.call, "schema"):
            yield unit.body[0] if unit.body else unit, handler.schema, fields


def _fields_held_by(middleware: m.Node, code: Code) -> Iterator[str]:
    if not isinstance(middleware, m.Function):
        yield from _harmless_entries(middleware, code)
        yield from _checked_fields(middleware, code) if code.fact(_asks_for_verdicts) else ()


def _asks_for_verdicts(code: Code) -> bool:
    """Chains of checks only record their errors, and the handler must ask for them."""
    asking = code.knowledge.security.checks.field_verdicts
    return any(each.name == asking for each in code.module.every(m.Name))


def _checked_fields(middleware: m.Node, code: Code) -> Iterator[str]:
    for node in middleware.items if isinstance(middleware, m.Collection) else [middleware]:
        if isinstance(node, m.Call) and _is_harmless(node, code):
            *_, start = _chain(node)
            if (
                start.arguments
                and code.called(start) in code.knowledge.security.checks.field_checkers
            ):
                yield code.names.text(start.arguments[0]) or ""


def _harmless_entries(schema: m.Node, code: Code) -> Iterator[str]:
    for node in code.module.subtree(schema):
        if isinstance(node, m.Entry):
            value = code.names.value(node.value)
            if value is not node.value and isinstance(value, m.Collection):
                inner = (each for each in code.module.subtree(value) if isinstance(each, m.Entry))
                yield from (last_name(e.key) for e in inner if _is_harmless(e.value, code))
            elif _is_harmless(value, code):
                yield last_name(node.key)


def _is_harmless(field: m.Node, code: Code) -> bool:
    checks = code.knowledge.security.checks
    options: list[m.Node] = list(field.items) if isinstance(field, m.Collection) else []
    for call in _chain(field):
        if last_name(call.callee) in checks.harmless_fields:
            return True
        if last_name(call.callee) in ("regex", "pattern", "matches") and call.arguments:
            return _is_strict(call.arguments[0], code)
        options += call.keywords
    return any(_narrows(each, code) for each in options if isinstance(each, m.Entry))


def _narrows(option: m.Entry, code: Code) -> bool:
    match last_name(option.key):
        case "type":
            return code.names.text(option.value) in code.knowledge.security.checks.harmless_types
        case "pattern" | "regex":
            return _is_strict(option.value, code)
        case key:
            return key == "enum"


def _is_strict(given: m.Node, code: Code) -> bool:
    found = pattern_of(given, code)
    return (
        found is not None
        and ruled_out_by_match(found[0], from_start=False, to_end=False) >= _BASICS
    )


def _chain(node: m.Node) -> Iterator[m.Call]:
    """The calls of `a().b().c()`, last first."""
    while isinstance(node, m.Call):
        yield node
        node = node.callee.owner if isinstance(node.callee, m.Member) else node.callee
