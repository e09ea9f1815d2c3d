"""The fields that a schema, a model or a route's own checks leave no room for an attack in."""

import re
from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.regexes import regex
from aigi_analyzers.semantic.code import Code, last_name
from aigi_analyzers.taint.regexes import pattern_of, ruled_out_by_match
from aigi_analyzers.taint.routes import handlers_in

Schema = tuple[str, frozenset[str]]
_CONVERTED = regex(r"<(?:int|float|uuid|slug|any\([^)]*\)):(\w+)>|\{(\w+):(?:int|float|uuid)\}")
_BASICS = frozenset({"sql", "shell", "html", "path"})
_MAKES_OBJECT = ("object", "Object", "strictObject")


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
