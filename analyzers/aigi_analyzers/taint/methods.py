"""What the methods of strings, containers and requests do to a value."""

from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import Code, last_name, written
from aigi_analyzers.taint.assignments import add_to
from aigi_analyzers.taint.buffers import appended
from aigi_analyzers.taint.labels import ANY_KEY, FIXED, LEAKS, cleared, either, obscured, stored
from aigi_analyzers.taint.roles import role_of
from aigi_analyzers.taint.summary import Value
from aigi_analyzers.taint.text import built, formatted
from aigi_analyzers.taint.walk import Walk, path_of

_KEYED = ("set", "insert", "put")


def by_method(
    walk: Walk, call: m.Call, owner: Value, given: list[Value], returned: list[Value]
) -> Value | None:
    method = call.callee
    if not isinstance(method, m.Member):
        is_map = walk.code.called(call) == "map" and len(call.arguments) == 2
        return _mapped(walk, call.arguments[0], given[1]) if is_map else None
    if part := _of_request(walk, method.name, owner):
        return part
    kind = walk.methods.get(method.name)
    if kind is None:
        is_read = not given and _is_accessor(walk, method.name, owner)
        return walk.select(owner, method.name) if is_read else None
    if kind == "maps" and (returned or call.arguments):
        return either(returned) if returned else _mapped(walk, call.arguments[0], owner)
    return _by_kind(walk, call, method, owner, given)


def _of_request(walk: Walk, method: str, owner: Value) -> Value | None:
    for strand in owner.strands:
        if strand.root == "request":
            found = tuple(s for s in walk.select(owner, method).strands if s.root == "remote")
            return Value(found) if found else None
    return None


def _added(walk: Walk, call: m.Call, method: m.Member, given: list[Value]) -> None:
    key = walk.code.names.text(call.arguments[0]) if len(call.arguments) == 2 else None
    added = either((given[-1:] if method.name in _KEYED else given) or [FIXED])
    add_to(walk, method.owner, Value(stored(added.strands, key)) if key else added)


def _is_accessor(walk: Walk, method: str, owner: Value) -> bool:
    """`form.getName()` reads a field of the object that a framework filled from a request."""
    inputs, prefix = walk.security.inputs, walk.security.inputs.getter_prefix
    if not (prefix and any(each.root == "remote" and each.schema for each in owner.strands)):
        return False
    is_getter = method.startswith(prefix) and method[len(prefix) :][:1].isupper()
    return is_getter or method in inputs.accessors or method in walk.code.fact(_fields)


def _fields(code: Code) -> set[str]:
    """A record's field is read by a method of its name."""
    members = (each for owner in code.module.every(m.Class) for each in owner.body)
    return {last_name(each.targets[0]) for each in members if isinstance(each, m.Assign)}


def _got(walk: Walk, call: m.Call, owner: Value, given: list[Value]) -> Value:
    if (checked := walk.scopes.get(path_of(call) or "")) is not None:
        return checked
    if (kind := walk.code.option(call, "type")) and written(kind) in ("int", "float"):
        return FIXED
    key = walk.code.names.text(call.arguments[0]) if call.arguments else None
    return either([walk.select(owner, key or ANY_KEY), *given[1:2]])


def _by_kind(walk: Walk, call: m.Call, method: m.Member, owner: Value, given: list[Value]) -> Value:
    match walk.methods[method.name]:
        case "gets":
            return _got(walk, call, owner, given)
        case "adds":
            _added(walk, call, method, given)
        case "appends":
            return appended(walk, call, method.owner, [owner, *given])
        case "formats":
            return formatted(walk, call, [owner, *given], [method.owner])
        case "joins" if method.name == "concat" and walk.code.container(method.owner) == "list":
            return either([owner, *given])
        case "joins":
            return _joined(walk, call, owner, given)
        case "lists":
            return walk.select(owner, ANY_KEY)
        case "cuts":
            return Value(cleared(owner.strands, LEAKS - {"token"}))
    return owner


def _mapped(walk: Walk, function: m.Node, items: Value) -> Value:
    role = role_of(walk.code.names.qualified(function), walk.language)
    if role.effect == "converts":
        return FIXED
    is_known = role.effect or role.clears
    return Value(cleared(items.strands, role.clears) if is_known else obscured(items.strands))


def _joined(walk: Walk, call: m.Call, owner: Value, given: list[Value]) -> Value:
    """The separator stands between the items, so the first item has nothing before it."""
    is_separator = isinstance(call.callee, m.Member) and call.callee.name == "join"
    is_first = is_separator and not owner.strands and any(each.strands for each in given)
    return built(walk, call, [*given, owner] if is_first else [owner, *given])
