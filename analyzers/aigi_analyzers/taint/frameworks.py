"""What a function is given, by a web framework or its callers, and where its result goes."""

from collections.abc import Sequence

from msgspec.structs import replace

from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import children_of
from aigi_analyzers.knowledge.tables.security import Routing
from aigi_analyzers.regexes import regex
from aigi_analyzers.semantic.code import Code, last_name
from aigi_analyzers.semantic.options import words_in
from aigi_analyzers.taint.access import access_to
from aigi_analyzers.taint.assignments import bind
from aigi_analyzers.taint.labels import (
    ATTACKS,
    FIXED,
    HANDLED,
    NEED_OBJECTS,
    POSTED,
    SEGMENT,
    UNKNOWN,
    UNREAD_CHECK,
    UPLOAD,
    either,
    names_secret,
    stored,
)
from aigi_analyzers.taint.library import entering
from aigi_analyzers.taint.roles import operator
from aigi_analyzers.taint.routes import (
    Handler,
    declaration_of,
    frameworks_in,
    handlers_in,
    has_own_converter,
    typed_in_path,
)
from aigi_analyzers.taint.summary import HANDLER, VIEW, Formal, TaintLabel, Value
from aigi_analyzers.taint.walk import Walk

_STRUCTURES = ("dict", "list", "any")
_OF_THE_WEB = regex(r"^(?:i?req(?:uest)?|any|unknown|object)$|http|express|auth|incoming|[aw]sgi")
_OF_A_HANDLER = frozenset(
    """res response reply next headers cookies params user session json formData form file files
    GET POST FILES META query_params""".split()
)
_OF_SIGNING_IN = frozenset("login logout signin signup sign register password".split())
_REST = ("rest", "other keywords")


def sends_markup(unit: m.Function, code: Code) -> bool | None:
    """Whether a string that a route returns is sent as a page. None if it is no route."""
    handler = code.fact(handlers_in).get(unit)
    if not handler or not handler.is_decorated:
        return None
    routing = code.knowledge.security.routing
    kind = code.option(handler.call, routing.response_option)
    if kind is not None:
        return "HTML" in last_name(kind).upper()
    frameworks = routing.markup_frameworks
    return last_name(handler.call.callee) == "route" or bool(frameworks & code.fact(frameworks_in))


def _from_framework(
    walk: Walk, listed: list[m.Parameter], number: int, name: str, handler: Handler | None
) -> Value | None:
    parameter, routing = listed[number], walk.security.routing
    unit = parameter.unit
    if parameter.annotation and walk.code.knowledge.naming.types_are_declared:
        return _by_type(walk, parameter, name, handler)
    if handler and handler.is_decorated:
        return _of_decorated(walk, parameter, name, handler)
    if handler or unit.name in routing.handlers:
        return _by_position(walk, parameter, number, name, handler)
    if unit.decorators and _is_command(unit, walk.code):
        return entering(walk, parameter.target, operator())
    is_view = number and last_name(listed[0].target) == "request" and _is_view(walk, unit)
    return _of_view(walk, parameter, name) if is_view else None


def _is_command(unit: m.Function, code: Code) -> bool:
    marks = (code.names.qualified(each.uncalled) for each in unit.decorators)
    return any(each in code.knowledge.security.inputs.commands for each in marks)


def _by_position(
    walk: Walk, parameter: m.Parameter, number: int, name: str, handler: Handler | None
) -> Value:
    """The request comes first, and the response second."""
    if number == 1 and name:
        walk.responses.add(name)
    is_request = number == 0 or (number == 1 and not handler)
    schema = handler.schema if handler else ""
    return _request(walk, parameter, name, schema) if is_request else UNKNOWN


def _is_view(walk: Walk, unit: m.Function) -> bool:
    routing = walk.security.routing
    is_public = unit.name[:1] != "_" and unit.unit.parent is None
    if not is_public or (unit.kind == "method" and unit.name not in routing.view_methods):
        return False
    is_served = not routing.view_frameworks.isdisjoint(walk.code.fact(frameworks_in))
    return is_served and unit not in walk.code.callers


def _of_view(walk: Walk, parameter: m.Parameter, name: str) -> Value | None:
    security, unit = walk.security, parameter.unit
    if (
        name in security.routing.view_options
        or parameter.annotation in security.checks.harmless_types
    ):
        return None
    view = unit.parent.name if isinstance(unit.parent, m.Class) else unit.name
    # A view that takes an id nearly always has it converted by its path.
    is_unsure = name in ("pk", "id") or name.endswith("_id")
    schema = f"{view.lower()}{VIEW}{name}"
    part = TaintLabel("remote", cleared=NEED_OBJECTS, is_unsure=is_unsure, schema=schema)
    return entering(walk, parameter.target, part)


def _by_type(
    walk: Walk, parameter: m.Parameter, name: str, handler: Handler | None
) -> Value | None:
    """Where types are enforced, a framework goes by them and by marks, not by position."""
    security, kind = walk.security, parameter.annotation or ""
    inputs, routing = security.inputs, security.routing
    marks = [each.uncalled for each in parameter.decorators]
    marked = [walk.code.names.qualified(each) for each in marks]
    is_harmless = kind in security.checks.harmless_types
    if kind not in inputs.remote_types and not any(each in inputs.remote_marks for each in marked):
        if handler is None and parameter.unit.name not in routing.handlers:
            return None
        if kind in inputs.request_types:
            return _request(walk, parameter, name, "")
        is_text = walk.code.knowledge.costs.container_types.get(kind) == "text"
        if any(each in routing.injected for each in marked) or not (is_text or is_harmless):
            return UNKNOWN
    safe = ATTACKS if is_harmless else NEED_OBJECTS
    is_segment = handler and f"{{{name}}}" in handler.paths
    return _remote(walk, parameter, name, kind.lower(), safe | {HANDLED} if is_segment else safe)


def _of_decorated(walk: Walk, parameter: m.Parameter, name: str, handler: Handler) -> Value:
    security, routing = walk.security, walk.security.routing
    kind = _annotated_type(parameter.hint) or parameter.annotation or ""
    if kind in security.inputs.request_types or (not kind and name == "request"):
        return _request(walk, parameter, name, "")
    # A plain route passes only the parts of its path. A decorator has put any other in.
    is_outside_path = f"{name}>" not in handler.paths
    is_added = is_outside_path and last_name(handler.call.callee) == "route"
    if is_added or _is_injected(parameter, kind, routing):
        return UNKNOWN
    is_typed = is_outside_path and kind in security.checks.harmless_types
    if is_typed or name in typed_in_path(handler.paths):
        return FIXED
    safe = frozenset() if kind in _STRUCTURES else NEED_OBJECTS
    safe |= {UPLOAD} if kind in security.inputs.upload_types else set()
    safe |= {UNREAD_CHECK} if has_own_converter(name, handler.paths) else set()
    is_segment = any(e in handler.paths for e in (f"{{{name}}}", f"<{name}>", f"<string:{name}>"))
    return _remote(walk, parameter, name, kind, safe | ({SEGMENT} if is_segment else set()))


def _annotated_type(hint: m.Node | None) -> str:
    """`int` for `Annotated[int | None, Query()]`, and for `list[int]`."""
    match hint:
        case m.Index(owner, m.Name() | m.Member() as item) if last_name(owner).lower() == "list":
            return last_name(item).lower()
        case m.Index(owner, m.Collection(_, [first, *_])) if last_name(owner) == "Annotated":
            if isinstance(first, m.Index) and last_name(first.owner) == "Optional":
                first = first.key
            while isinstance(first, (m.Index, m.Operator)):
                first = children_of(first)[0]
            return last_name(first).lower()
    return ""


def _is_injected(parameter: m.Parameter, kind: str, routing: Routing) -> bool:
    is_marked = any(last_name(each) in routing.injected for each in declaration_of(parameter))
    return is_marked or kind in routing.injected_types or kind.endswith("dep")


def _remote(
    walk: Walk, parameter: m.Parameter, name: str, schema: str, safe: frozenset[str]
) -> Value:
    secret = name if names_secret(name) else ""
    safe |= _declared_part(parameter, walk.code)
    label = TaintLabel("remote", cleared=safe, schema=schema, secret=secret)
    return entering(walk, parameter.target, label)


def _declared_part(parameter: m.Parameter, code: Code) -> frozenset[str]:
    """Of the request. A form that signs a user in hands on what its address holds."""
    marks = (e.uncalled for e in (*parameter.decorators, *declaration_of(parameter)))
    parts = code.knowledge.security.inputs.marks_of(
        parameter.annotation or "", *map(last_name, marks)
    )
    is_onward = POSTED in parts and not _OF_SIGNING_IN.isdisjoint(words_in(parameter.unit, code))
    return parts - {POSTED} if is_onward else parts


def _by_convention(
    walk: Walk, parameter: m.Parameter, name: str, handler: Handler | None
) -> list[Value]:
    """A parameter that is called or typed as a request is one, whoever passes it."""
    inputs, routing = walk.security.inputs, walk.security.routing
    if handler or parameter.unit.name in routing.handlers:
        return []
    is_named = name in inputs.request_names and not _is_programs_own(parameter, walk.code)
    if is_named or parameter.annotation in inputs.request_types:
        return [_request(walk, parameter, name, HANDLER + _handler_name(parameter.unit))]
    if not isinstance(parameter.target, m.Collection) or not parameter.unit.name[:1].isupper():
        return []
    keys = [last_name(each.key) for each in parameter.target.items if isinstance(each, m.Entry)]
    remote = TaintLabel(
        "remote", cleared=NEED_OBJECTS, trace=(walk.step(parameter, "it comes in"),)
    )
    return [
        Value(stored((replace(remote, name=key),), key))
        for key in keys
        if key in routing.page_properties and (key != "params" or "Page" in parameter.unit.name)
    ]


def _is_programs_own(parameter: m.Parameter, code: Code) -> bool:
    """It has a type of the program's, and nothing in its function is of HTTP."""
    kind, target = parameter.annotation, parameter.target
    if not kind or parameter.decorators or _OF_THE_WEB.search(kind) or type(target) is not m.Name:
        return False
    names = {last_name(each.target) for each in parameter.unit.parameters}
    fields = (each.parent for each in code.uses(target))
    names.update(each.name for each in fields if isinstance(each, m.Member))
    return names.isdisjoint(_OF_A_HANDLER)


def _handler_name(unit: m.Function) -> str:
    """What a route would call it, past a wrapper such as `const list = catchAsync(...)`."""
    holder = unit.parent.parent if isinstance(unit.parent, m.Call) else unit.parent
    return (last_name(holder.targets[0]) if isinstance(holder, m.Assign) else unit.name).lower()


def _request(walk: Walk, parameter: m.Parameter, name: str, schema: str) -> Value:
    step = walk.step(parameter, f"`{name or 'request'}` comes in")
    access = access_to(parameter.unit, walk.code)
    label = TaintLabel("request", name or "request", cleared=access, schema=schema, trace=(step,))
    return Value((label,))


def bind_parameters(
    walk: Walk, unit: m.Function, handed: Sequence[Value] | None
) -> tuple[Formal, ...]:
    code, formals = walk.code, []
    handler = code.fact(handlers_in).get(unit)
    listed = [each for each in unit.parameters if not code.names.is_receiver(each.target)]
    for number, parameter in enumerate(listed):
        formals.append(formal := _formal(walk, parameter))
        given = _from_framework(walk, listed, number, formal.name, handler)
        if given is None and handed is not None:
            given = handed[number] if number < len(handed) else UNKNOWN
        value = given or _from_callers(walk, parameter, number, formal.name)
        if others := _by_convention(walk, parameter, formal.name, handler):
            value = either([value, *others])
        if isinstance(parameter.target, m.Name):
            walk.scopes.assign(formal.name, value)
        else:
            bind(walk, parameter.target, value)
    return tuple(formals)


def _formal(walk: Walk, parameter: m.Parameter) -> Formal:
    plain = _without_default(parameter)
    name = last_name(plain.operands[0] if isinstance(plain, m.Operator) else plain)
    is_harmless = parameter.annotation in walk.security.checks.harmless_types
    return Formal(name, is_harmless, isinstance(plain, m.Operator) or parameter.passing in _REST)


def _without_default(parameter: m.Parameter) -> m.Node:
    return parameter.target.target if isinstance(parameter.target, m.Default) else parameter.target


def _from_callers(walk: Walk, parameter: m.Parameter, number: int, name: str) -> Value:
    shown = f"`{name}`" if name else "an object"
    step = walk.step(parameter, f"{shown} is a parameter of `{parameter.unit.name}`")
    secret = name if names_secret(name) else ""
    label = TaintLabel("parameter", name, walk.current.key, number, secret=secret, trace=(step,))
    if type(_without_default(parameter)) is m.Name:
        walk.current.watched[name] = label
    return Value((label,))
