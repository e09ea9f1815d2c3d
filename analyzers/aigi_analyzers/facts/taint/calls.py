"""The value of a call: by the tables where they know it, or left for the linker."""

import re

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import last_name, written
from aigi_analyzers.facts.taint.assignments import add_to
from aigi_analyzers.facts.taint.callees import callee_of
from aigi_analyzers.facts.taint.regexes import removed_by
from aigi_analyzers.facts.taint.roles import Role, keyboard, role_of
from aigi_analyzers.facts.taint.sinks import note_sinks
from aigi_analyzers.facts.taint.text import built, formatted
from aigi_analyzers.facts.taint.walk import Walk, path_of
from aigi_analyzers.summaries.flow import Callee, Invocation, Strand, Value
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
    united,
)

_ADDERS = frozenset({"append", "push", "extend", "add", "unshift", "insert", "update", "set"})
_MAPPERS = frozenset({"map", "flatMap", "then", "reduce", "from"})
_GETTERS = frozenset({"get", "getlist", "getAll", "pop"})
_PARTS = frozenset({"slice", "substring", "substr", "charAt"})
_FIRST_NAME = re.compile(r"<?(\w+)>?")
_SEPARATOR = Value((), "/")


def entering(walk: Walk, node: m.Node, source: Strand) -> Value:
    name = written(node)
    mark = walk.mark(node, f"`{name}` comes in")
    return Value((source._replace(name=name, marks=(mark,)),))


def result_of(walk: Walk, call: m.Call) -> Value:
    callee, called = call.callee, walk.code.called(call)
    if walk.responses and (first := _FIRST_NAME.match(called)) and first[1] in walk.responses:
        called = f"<res>{called[first.end() :]}"
    made = walk.code.names.value(callee) if called.endswith("()") else None
    if isinstance(made, m.Call) and len(made.arguments) == 1:
        is_wrapper = walk.code.called(made) in walk.security.wrappers
        called = walk.code.names.qualified(made.arguments[0]) if is_wrapper else called
    role = role_of(called, walk.code.source.language)
    owner = FIXED
    if isinstance(callee, m.Member):
        owner = walk.value(callee.owner)
    elif not isinstance(callee, m.Name | m.Function):
        walk.value(callee)
    given = [FIXED if type(each) is m.Function else walk.value(each) for each in call.arguments]
    named = [walk.value(each) for each in call.keywords]
    returned = _run_callbacks(walk, call, called, owner, given)
    target = callee_of(call, walk)
    is_own = target is not None and walk.code.target(call) is not None
    if role.sinks and not is_own:
        note_sinks(walk, call, role.sinks, owner, given, named)
    known = None if is_own else _by_tables(walk, call, role, owner, [*given, *named], returned)
    if known is not None and role.clears:
        known = Value(cleared(known.strands, role.clears), known.text)
    # What the tables know only by a method's name may still be the program's own method.
    is_open = known is None or (role.effect == "looks up" and not role.clears)
    if target and (
        is_open or target.via == "receiver" or (target.via == "object" and target.owner)
    ):
        linked = _left_for_linker(
            walk, call, target, owner if known is None else FIXED, given, named
        )
        return linked if known is None or target.via == "receiver" else known
    return known or Value(obscured(united(each.strands for each in (owner, *given, *named))))


def _run_callbacks(
    walk: Walk, call: m.Call, called: str, owner: Value, given: list[Value]
) -> list[Value]:
    """A callback is walked where it stands, and is given the items of the call's object."""
    if isinstance(call.callee, m.Function):
        return [walk.run_unit(walk, call.callee, given)]
    callbacks = [each for each in call.arguments if isinstance(each, m.Function)]
    if not callbacks:
        return []
    method, items = last_name(call.callee), UNKNOWN
    if called in walk.security.inputs.keyboard_callbacks:
        items = entering(walk, call, keyboard())
    elif method == "on" and any(each.root == "request" for each in owner.strands):
        items = walk.select(owner, "body")
    elif method == "then":
        items = owner
    elif method in walk.security.common_methods or method == "on":
        items = walk.select(owner, ANY_KEY)
    handed = [FIXED, items] if method == "reduce" else [items]
    rest = [FIXED] if method in walk.security.common_methods else []
    return [walk.run_unit(walk, each, handed + rest) for each in callbacks]


def _by_tables(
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
        return None
    method, container = call.callee.name, call.callee.owner
    if any(each.root == "request" for each in owner.strands):
        found = walk.select(owner, method)
        if any(each.root == "remote" for each in found.strands):
            return Value(tuple(each for each in found.strands if each.root == "remote"))
    if method not in walk.security.common_methods:
        return None
    if method in _GETTERS:
        if (checked := walk.scopes.get(path_of(call) or "")) is not None:
            return checked
        if (kind := walk.code.option(call, "type")) and written(kind) in ("int", "float"):
            return FIXED
        key = walk.code.names.text(call.arguments[0]) if call.arguments else None
        return either([walk.select(owner, key or ANY_KEY), *given[1:2]])
    if method in _ADDERS:
        key = walk.code.names.text(call.arguments[0]) if len(call.arguments) == 2 else None
        added = either(given[-1:] if method in ("set", "insert") else given or [FIXED])
        add_to(walk, container, Value(stored(added.strands, key)) if key else added)
        return owner
    if method == "format":
        return formatted(walk, call, [owner, *given], [container])
    if method in ("join", "concat"):
        is_list = walk.code.container(container) == "list" and method == "concat"
        return either([owner, *given]) if is_list else _joined(walk, call, owner, given)
    if method in _MAPPERS and returned:
        return either(returned)
    if method in _MAPPERS and call.arguments:
        role = role_of(walk.code.names.qualified(call.arguments[0]), walk.code.source.language)
        if role.effect == "converts":
            return FIXED
        is_known = role.effect or role.clears
        return Value(cleared(owner[0], role.clears) if is_known else obscured(owner.strands))
    if method in ("items", "values", "keys", "entries"):
        return walk.select(owner, ANY_KEY)
    return Value(cleared(owner.strands, LEAKS - {"token"})) if method in _PARTS else owner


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


def _left_for_linker(
    walk: Walk, call: m.Call, target: Callee, owner: Value, given: list[Value], named: list[Value]
) -> Value:
    frame = walk.frame
    number = frame.numbers.setdefault(call, len(frame.numbers))
    keys = [last_name(each.key) for each in call.keywords]
    frame.calls[number] = Invocation(
        target,
        call.line,
        tuple(each.strands for each in given),
        tuple(
            (key, walk.select(value, key).strands) for key, value in zip(keys, named, strict=True)
        ),
        owner.strands,
        not any(each.strands for each in (*given, *named))
        and not any(isinstance(each, m.Call) for each in call.arguments),
    )
    return Value((Strand("result", target.name, frame.key, number),))
