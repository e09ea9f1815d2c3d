"""What a schema, or the middleware that applies one, proves of a request's fields."""

import re
from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.regexes import regex
from aigi_analyzers.semantic.code import Code, last_name, written
from aigi_analyzers.taint.access import access_by
from aigi_analyzers.taint.labels import ATTACKS, HANDLED, SEGMENT
from aigi_analyzers.taint.routes import handlers_in, registrations, typed_in_path
from aigi_analyzers.taint.summary import (
    EVERY_REQUEST,
    HANDLER,
    IS_CHECKED,
    VIEW,
    reached_as,
    textual,
    unread,
)
from aigi_analyzers.taint.texts import pattern_of, ruled_out_by_match

Schema = tuple[str, frozenset[str]]
_Found = Iterator[tuple[m.Node, str, list[str]]]
_BASICS = frozenset({"sql", "shell", "html", "path"})
_NARROWS = regex(r"Validator$|^(?:Pattern|RegularExpression)$")
_MAKES_OBJECT = ("object", "Object", "strictObject")
# Middleware from another file is not followed. Its name lowers a rank, and clears no text.
_VALIDATES = regex(r"(?<!in)validat(?!e_?(?:token|jwt|api|session|auth))|schema|celebrate", re.I)


def schemas_in(code: Code) -> dict[m.Function, list[Schema]]:
    """By the unit that defines each. Names are in lower case, as annotations are."""
    found: dict[m.Function, list[Schema]] = {}
    finders = (_classes, _objects, _views, _routes, _named_handlers, _strippers)
    for node, name, fields in (each for find in finders for each in find(code)):
        found.setdefault(node.unit, []).append((name.lower(), frozenset(fields)))
    return found


def _classes(code: Code) -> _Found:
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
    fields += _validated_fields(model, code)
    prefix = code.knowledge.security.inputs.getter_prefix
    return fields + [f"{prefix}{name[:1].upper()}{name[1:]}" for name in fields if prefix]


def _validated_fields(model: m.Class, code: Code) -> Iterator[str]:
    """Those that a method of the schema, or a validator in their declaration, may refuse."""
    for field in (each for each in model.body if isinstance(each, m.Assign) and each.targets):
        if any(map(_NARROWS.search, field.marks)):
            yield unread(last_name(field.targets[0]))
    for method in (each for each in model.body if isinstance(each, m.Function)):
        fields = fields_judged_by(method, code)
        if fields and any(isinstance(e, (m.Throw, m.Assert)) for e in code.module.own(method)):
            yield from (unread(name) for _, name in fields)


def fields_judged_by(method: m.Function, code: Code) -> tuple[tuple[str, str], ...]:
    """Each after its schema. What the method returns takes the field's place."""
    if not (method.decorators and isinstance(model := method.parent, m.Class)):
        return ()
    validators = code.knowledge.security.checks.field_validators
    marks = (e for e in method.decorators if code.is_call_to(e, validators))
    names = (code.names.text(each) for mark in marks for each in mark.arguments)
    return tuple((model.name.lower(), name) for name in names if name)


def _objects(code: Code) -> _Found:
    for node in code.module.every(m.Assign):
        if isinstance(node.targets[0], m.Name) and isinstance(node.value, m.Call):
            links = list(_chain(node.value))
            if maker := next((c for c in links if last_name(c.callee) in _MAKES_OBJECT), None):
                yield node, node.targets[0].name, list(_harmless_entries(maker, code))
            elif code.called(node.value) in code.knowledge.security.checks.schema_makers:
                yield node, node.targets[0].name, ["*"] * _is_harmless(node.value, code)
    for call in code.calls_to(code.knowledge.security.checks.schema_parsers):
        if isinstance(call.callee, m.Member) and isinstance(call.callee.owner, m.Call):
            yield call, parser_name(call), list(_harmless_entries(call.callee.owner, code))


def parser_name(call: m.Call) -> str:
    """The schema that a call parses by. One that is written in place goes by its position."""
    schema = call.callee.owner if isinstance(call.callee, m.Member) else call.callee
    return last_name(schema).lower() or f"schema {call.order}"


def _views(code: Code) -> _Found:
    for call in code.calls_to(code.knowledge.security.routing.tables):
        if len(call.arguments) > 1:
            view = call.arguments[1]
            if isinstance(view, m.Call) and isinstance(view.callee, m.Member):
                view = view.callee.owner
            path = code.names.text(call.arguments[0]) or ""
            for name in re.findall(r"(\w+)>", path):
                yield call, f"{last_name(view)}{VIEW}{name}", list(_cleared_by_path(name, path))


def _cleared_by_path(name: str, path: str) -> frozenset[str]:
    narrowed = frozenset({SEGMENT, HANDLED})
    if group := re.search(rf"\(\?P<{name}>((?:[^()]|\([^()]*\))*)\)", path):
        kinds = ruled_out_by_match(group[1], from_start=True, to_end=True)
        return kinds | narrowed if "path" in kinds else kinds
    if name in typed_in_path(path):
        return ATTACKS | narrowed
    return frozenset() if f"<path:{name}>" in path else narrowed


def _routes(code: Code) -> _Found:
    for unit, handler in code.fact(handlers_in).items():
        if handler.is_decorated:
            continue
        fields = _fields_of_route(handler.call, code)
        if fields or code.option(handler.call, "schema"):
            yield unit.body[0] if unit.body else unit, handler.schema, fields


def _named_handlers(code: Code) -> _Found:
    """A handler that is defined elsewhere is checked only if every route to it checks."""
    for call in registrations(code):
        handler = call.arguments[-1]
        if isinstance(handler, m.Call) and handler.arguments:
            handler = handler.arguments[-1]
        if name := last_name(handler):
            fields = [*_fields_of_route(call, code), *map(reached_as, access_by(call, code))]
            yield call, HANDLER + name, fields


def _strippers(code: Code) -> _Found:
    for call in code.calls_to(code.knowledge.security.checks.operator_strippers):
        if isinstance(call.parent, m.Call):
            yield call, EVERY_REQUEST, []


def _fields_of_route(call: m.Call, code: Code) -> list[str]:
    fields: list[str] = []
    for argument in call.arguments[: -1 if len(call.arguments) > 1 else None]:
        middleware = code.names.value(argument)
        held = list(_fields_held_by(middleware, code))
        parts = [] if isinstance(middleware, m.Function) else code.module.subtree(middleware)
        calls = [each for part in parts if isinstance(each := code.names.value(part), m.Call)]
        makers = code.knowledge.security.checks.schema_makers
        if held or any(code.called(each) in makers for each in calls):
            fields += [IS_CHECKED, *held]
        elif parts and _is_named_as_check(argument):
            fields += [IS_CHECKED, unread("*")]
    return fields


def _is_named_as_check(middleware: m.Node) -> bool:
    given = middleware.arguments if isinstance(middleware, m.Call) else []
    return any(_VALIDATES.search(written(each)) for each in (middleware, *given))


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
                inner = code.module.every_in(value, m.Entry)
                yield from (last_name(e.key) for e in inner if _is_harmless(e.value, code))
            elif _is_harmless(value, code):
                yield last_name(node.key)
            elif any(last_name(each.callee) == "string" for each in _chain(value)):
                yield textual(last_name(node.key))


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
