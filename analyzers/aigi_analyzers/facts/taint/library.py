"""What the library calls that the tables know do to a value."""

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import last_name, written
from aigi_analyzers.facts.taint.assignments import add_to
from aigi_analyzers.facts.taint.buffers import appended
from aigi_analyzers.facts.taint.regexes import removed_by
from aigi_analyzers.facts.taint.roles import Role, role_of
from aigi_analyzers.facts.taint.text import built, formatted
from aigi_analyzers.facts.taint.walk import Walk, path_of
from aigi_analyzers.summaries.flow import Strand, Value
from aigi_analyzers.summaries.strands import (
    ANY_KEY,
    FIXED,
    LEAKS,
    NEED_OBJECTS,
    UNKNOWN,
    cleared,
    either,
    names_secret,
    obscured,
    spliced,
    stored,
)

_KEYED = ("set", "insert", "put")
_SEPARATOR = Value((), "/")


def entering(walk: Walk, node: m.Node, source: Strand) -> Value:
    name = written(node)
    mark = walk.mark(node, f"`{name}` comes in")
    return Value((source._replace(name=name, marks=(mark,)),))


def by_tables(
    walk: Walk, call: m.Call, role: Role, owner: Value, given: list[Value], returned: list[Value]
) -> Value | None:
    if role.source:
        return _from_source(walk, call, role.source)
    if isinstance(call.callee, m.Function):
        return returned[0]
    if role.substitutes:
        return _substituted(walk, call, owner, given, returned)
    if role.effect is None and not role.clears:
        return _by_method(walk, call, owner, given, returned)
    # A module is no data, although it reads as a variable.
    is_module = not walk.code.called(call).startswith("<") and bool(given)
    parts = given if is_module and all(s.root == "variable" for s in owner[0]) else [owner, *given]
    whole = either([*parts, *returned])
    match role.effect:
        case "converts":
            return Value(tuple(each for each in whole.strands if each.root == "random"))
        case "looks up":
            return _by_method(walk, call, owner, given, returned) or UNKNOWN
        case "parses":
            return _parsed(call, either(given or [FIXED]))
        case "decodes":
            return Value(tuple(_decoded(each) for each in whole.strands))
        case "stringifies":
            flat = tuple(each._replace(under=()) for each in whole.strands)
            return Value(cleared(flat, NEED_OBJECTS), whole.text)
        case "joins":
            return spliced([each for part in parts for each in (_SEPARATOR, part)][1:])
    return whole


def _from_source(walk: Walk, call: m.Call, source: Strand) -> Value:
    asked = (walk.code.names.text(call.arguments[0]) or "") if call.arguments else ""
    if source.root == "setting":
        source = source._replace(secret=asked if names_secret(asked) else "")
    elif last_name(call.callee) == "getpass":
        source = source._replace(secret="password")
    return entering(walk, call, source)


def _by_method(
    walk: Walk, call: m.Call, owner: Value, given: list[Value], returned: list[Value]
) -> Value | None:
    if not isinstance(call.callee, m.Member):
        is_map = walk.code.called(call) == "map" and len(call.arguments) == 2
        return _mapped(walk, call.arguments[0], given[1]) if is_map else None
    method, container = call.callee.name, call.callee.owner
    if any(each.root == "request" for each in owner.strands):
        found = walk.select(owner, method)
        if any(each.root == "remote" for each in found.strands):
            return Value(tuple(each for each in found.strands if each.root == "remote"))
    kind = walk.methods.get(method)
    if kind is None and not given and _is_accessor(walk, method, owner):
        return walk.select(owner, method)
    if kind == "gets":
        return _got(walk, call, owner, given)
    if kind == "adds":
        key = walk.code.names.text(call.arguments[0]) if len(call.arguments) == 2 else None
        added = either(given[-1:] if method in _KEYED else given or [FIXED])
        add_to(walk, container, Value(stored(added.strands, key)) if key else added)
        return owner
    if kind == "appends":
        return appended(walk, call, container, [owner, *given])
    if kind == "maps" and (returned or call.arguments):
        return either(returned) if returned else _mapped(walk, call.arguments[0], owner)
    return kind and _from_text(walk, call, call.callee, owner, given)


def _is_accessor(walk: Walk, method: str, owner: Value) -> bool:
    """`form.getName()` reads a field of the object that a framework filled from a request."""
    is_filled = any(each.root == "remote" and each.schema for each in owner.strands)
    is_typed = walk.code.knowledge.naming.types_are_declared
    return is_filled and is_typed and method[:3] == "get" and method[3:4].isupper()


def _got(walk: Walk, call: m.Call, owner: Value, given: list[Value]) -> Value:
    if (checked := walk.scopes.get(path_of(call) or "")) is not None:
        return checked
    if (kind := walk.code.option(call, "type")) and written(kind) in ("int", "float"):
        return FIXED
    key = walk.code.names.text(call.arguments[0]) if call.arguments else None
    return either([walk.select(owner, key or ANY_KEY), *given[1:2]])


def _from_text(
    walk: Walk, call: m.Call, method: m.Member, owner: Value, given: list[Value]
) -> Value:
    match walk.methods[method.name]:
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
    role = role_of(walk.code.names.qualified(function), walk.code.source.language)
    if role.effect == "converts":
        return FIXED
    is_known = role.effect or role.clears
    return Value(cleared(items.strands, role.clears) if is_known else obscured(items.strands))


def _joined(walk: Walk, call: m.Call, owner: Value, given: list[Value]) -> Value:
    """The separator stands between the items, so the first item has nothing before it."""
    is_separator = isinstance(call.callee, m.Member) and call.callee.name == "join"
    is_first = is_separator and not owner.strands and any(each.strands for each in given)
    return built(walk, call, [*given, owner] if is_first else [owner, *given])


def _substituted(
    walk: Walk, call: m.Call, owner: Value, given: list[Value], returned: list[Value]
) -> Value:
    """`text.replace(old, new)`, `pattern.sub(new, text)` or `sub(pattern, new, text)`."""
    if last_name(call.callee).startswith("sub") and len(call.arguments) > 1:
        count = min(len(call.arguments), 3)
        subject, new = given[count - 1], given[count - 2 : count - 1]
    else:
        subject, new = owner, given[1:2]
    kept = Value(cleared(subject.strands, removed_by(call, walk.code)), subject.text)
    inserted = either([*new, *returned, FIXED])
    return either([kept, spliced([Value((), subject.text), inserted])])


def _parsed(call: m.Call, value: Value) -> Value:
    callee = call.callee
    schema = last_name(callee.owner if isinstance(callee, m.Member) else callee).lower()
    strands = tuple(each._replace(schema=schema) for each in value.strands)
    wrapper = {"safeParse": "data", "safeParseAsync": "data", "validate": "value"}
    key = wrapper.get(last_name(callee))
    return Value(stored(strands, key) if key else strands)


def _decoded(strand: Strand) -> Strand:
    is_escaped = strand.root in ("remote", "parameter") and "sql" not in strand.cleared
    undone = {"html", "redirect", "nosql", "fields"} if is_escaped else set()
    return strand._replace(cleared=strand.cleared - undone)
