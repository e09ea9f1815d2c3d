"""What the library calls and methods that the tables know do to a value."""

from zlib import crc32

from msgspec.structs import replace

from aigi_analyzers.ir import model as m
from aigi_analyzers.regexes import regex
from aigi_analyzers.semantic.code import Code, last_name, written
from aigi_analyzers.semantic.types import container_of
from aigi_analyzers.taint.access import access_to
from aigi_analyzers.taint.assignments import add_to, appended, built, formatted
from aigi_analyzers.taint.labels import (
    ADDED,
    AFTER_THE_HOST,
    ANY_KEY,
    DECODED,
    FIXED,
    HANDLED,
    IN_A_PAGE,
    KEYS,
    LEAKS,
    NEED_OBJECTS,
    OWN_ADDRESS,
    PARSED,
    RAW,
    REWRITTEN,
    UNKNOWN,
    UPLOAD,
    cleared,
    drawn,
    either,
    names_secret,
    obscured,
    spliced,
    stored,
    united,
    without,
)
from aigi_analyzers.taint.roles import Effect, Role, role_of
from aigi_analyzers.taint.schemas import parser_name
from aigi_analyzers.taint.summary import TaintLabel, Value
from aigi_analyzers.taint.texts import removed_by
from aigi_analyzers.taint.walk import Operands, Walk, path_of

_SEPARATOR = Value((), "/")
_SLOT = regex(r"(%[sIL])")
_SPLITS = regex("[Ss]plit|partition")
_LARGEST_TEST = 30
_KEYED = ("set", "insert", "put")


def entering(walk: Walk, node: m.Node, source: TaintLabel) -> Value:
    name = written(node)
    step = walk.step(node, f"`{name}` comes in")
    is_sent = source.root in ("remote", "request") and IN_A_PAGE not in source.cleared
    marks = source.cleared | access_to(walk.current.unit, walk.code) if is_sent else source.cleared
    return Value((replace(source, name=name, cleared=marks, trace=(step,)),))


def by_tables(walk: Walk, call: m.Call, role: Role, operands: Operands) -> Value | None:
    owner, returned = operands.owner, operands.returned
    given = operands.given + operands.named
    if role.source:
        return _from_source(walk, call, role.source)
    if isinstance(call.callee, m.Function):
        return returned[0]
    if role.substitutes:
        return _substituted(walk, call, owner, given, returned)
    if role.effect == "looks up":
        return _by_method(walk, call, owner, given, returned) or UNKNOWN
    if role.effect or role.clears:
        return _by_effect(walk, call, role.effect, operands)
    if call.constructs and operands.named and not operands.given:
        # A struct keeps each value under the name of its field.
        return Value(united(each.labels for each in given))
    return _by_method(walk, call, owner, given, returned)


def with_escaped_fields(
    walk: Walk, call: m.Call, kinds: frozenset[str], operands: Operands
) -> Value:
    pattern, *fields = [*operands.given, *operands.named] or [FIXED]
    escaped = [Value(cleared(each.labels, kinds)) for each in fields]
    pieces = _SLOT.split(pattern.text) if walk.code.called(call) in walk.security.raw_slots else []
    if len(pieces) != 2 * len(fields) + 1:
        return either([pattern, *escaped])
    parts = [Value((), each) for each in pieces]
    for number, slot in enumerate(pieces[1::2]):
        parts[2 * number + 1] = (fields if slot == "%s" else escaped)[number]
    return either([built(walk, call, parts), pattern])


def _by_effect(walk: Walk, call: m.Call, effect: Effect | None, operands: Operands) -> Value:
    given = operands.given + _named_data(walk, call, operands)
    parts = given if given and _is_module(walk, call, operands.owner) else [operands.owner, *given]
    whole = either([*parts, *operands.returned])
    match effect:
        case "converts":
            return drawn(whole)
        case "parses":
            return _parsed(walk, call, either(given or [FIXED]))
        case "lists keys":
            return _keys_of(walk, whole)
        case "decodes":
            return Value(tuple(map(_decoded, whole.labels)))
        case "stringifies":
            return Value(cleared(tuple(map(_flattened, whole.labels)), NEED_OBJECTS), whole.text)
        case "addresses":
            return (
                operands.given[0]
                if operands.given
                else walk.select(either([FIXED, *operands.named]), "url")
            )
        case "joins":
            return spliced([each for part in parts for each in (_SEPARATOR, part)][1:])
    return whole


def _flattened(label: TaintLabel) -> TaintLabel:
    is_after_host = any(key in AFTER_THE_HOST for key in label.under[:1])
    safe = {"request", "redirect"} if is_after_host else set()
    return replace(label, under=(), cleared=label.cleared | safe)


def _named_data(walk: Walk, call: m.Call, operands: Operands) -> list[Value]:
    """Only a container keeps a value under the keyword that it is given by."""
    if not operands.named or container_of(call, walk.code) not in (None, "text"):
        return operands.named
    pairs = zip(call.keywords, operands.named, strict=True)
    return [walk.select(value, last_name(entry.key) or ANY_KEY) for entry, value in pairs]


def _keys_of(walk: Walk, table: Value) -> Value:
    return Value(cleared(walk.select(table, KEYS).labels, LEAKS))


def _is_module(walk: Walk, call: m.Call, owner: Value) -> bool:
    """A module is no data, although it reads as a variable."""
    is_named = not walk.code.called(call).startswith("<")
    return is_named and all(each.root == "variable" for each in owner.labels)


def _from_source(walk: Walk, call: m.Call, source: TaintLabel) -> Value:
    asked = _asked_for(walk, call)
    if source.root == "remote":
        source = _numbered(source, asked)
    elif source.root == "setting":
        source = replace(source, secret=asked if names_secret(asked) else "")
    elif walk.code.called(call) in walk.security.inputs.password_prompts:
        source = replace(source, secret="password")
    return entering(walk, call, source)


def _asked_for(walk: Walk, call: m.Call) -> str:
    return (walk.code.names.text(call.arguments[0]) or "") if call.arguments else ""


def _numbered(source: TaintLabel, asked: str) -> TaintLabel:
    """One getter gives every field of a request, and a test of one is no test of another."""
    return replace(source, number=crc32(asked.encode(errors="replace")))


def _substituted(
    walk: Walk, call: m.Call, owner: Value, given: list[Value], returned: list[Value]
) -> Value:
    """`text.replace(old, new)`, `pattern.sub(new, text)` or `sub(pattern, new, text)`."""
    if last_name(call.callee).startswith("sub") and len(call.arguments) > 1:
        count = min(len(call.arguments), 3)
        subject, new = given[count - 1], given[count - 2 : count - 1]
    elif walk.code.called(call) in walk.security.checks.subject_first and given:
        subject, new = given[0], given[2:3]
    else:
        subject, new = owner, given[1:2]
    marks = removed_by(call, walk.code) | {HANDLED, REWRITTEN}
    kept = Value(cleared(subject.labels, marks), subject.text)
    inserted = either([*new, *returned, FIXED])
    return either([kept, spliced([Value((), subject.text), inserted])])


def _parsed(walk: Walk, call: m.Call, value: Value) -> Value:
    callee = call.callee
    schema = parser_name(call)
    labels = tuple(
        replace(e, schema=schema, cleared=e.cleared | {PARSED}) for e in without(value.labels, RAW)
    )
    key = walk.security.checks.schema_results.get(last_name(callee))
    is_heeded = not key or call.unit in walk.code.fact(_readers_of_verdicts)
    if is_heeded and call.arguments and (path := path_of(call.arguments[0])):
        walk.scopes.refine(path, Value(cleared(labels, frozenset({RAW})), value.text))
    if isinstance(callee, m.Member) and path_of(callee.owner) in walk.current.watched:
        walk.current.applies_schema = True
    return Value(stored(labels, key) if key else labels)


def _readers_of_verdicts(code: Code) -> set[m.Function]:
    """A parser that does not throw has checked nothing, unless its verdict is tested."""
    verdicts = code.knowledge.security.checks.schema_verdicts
    tests = (each.test for each in code.module.every(m.Branch))
    parts = code.module.subtrees(tests, _LARGEST_TEST)
    return {each.unit for each in parts if last_name(each) in verdicts}


def _decoded(label: TaintLabel) -> TaintLabel:
    is_escaped = label.root in ("remote", "parameter") and "sql" not in label.cleared
    undone = {"html", "redirect", "nosql", "fields"} if is_escaped else set()
    marks = label.cleared - undone - {UPLOAD, OWN_ADDRESS}
    return replace(label, under=(), cleared=marks | {DECODED})


def _by_method(
    walk: Walk, call: m.Call, owner: Value, given: list[Value], returned: list[Value]
) -> Value | None:
    method = call.callee
    if not isinstance(method, m.Member):
        is_map = walk.code.called(call) == "map" and len(call.arguments) == 2
        return _mapped(walk, call.arguments[0], given[1]) if is_map else None
    if part := _of_request(walk, method.name, owner):
        return Value(tuple(_numbered(each, _asked_for(walk, call)) for each in part.labels))
    kind = walk.methods.get(method.name)
    if kind is None:
        is_read = not given and _is_accessor(walk, method.name, owner)
        return walk.select(owner, method.name) if is_read else None
    if kind == "maps" and (returned or call.arguments):
        return either(returned) if returned else _mapped(walk, call.arguments[0], owner)
    return _by_kind(walk, call, method, owner, given)


def _of_request(walk: Walk, method: str, owner: Value) -> Value | None:
    for label in owner.labels:
        if label.root == "request":
            found = tuple(s for s in walk.select(owner, method).labels if s.root == "remote")
            # A library that streams an upload does not choose a name for it.
            return Value(without(found, UPLOAD)) if found else None
    return None


def _added(walk: Walk, call: m.Call, method: m.Member, given: list[Value]) -> None:
    key = walk.code.names.text(call.arguments[0]) if len(call.arguments) == 2 else None
    added = either((given[-1:] if method.name in _KEYED else given) or [FIXED])
    labels = stored(added.labels, key) if key else cleared(added.labels, frozenset({ADDED}))
    add_to(walk, method.owner, Value(labels, added.text))


def _is_accessor(walk: Walk, method: str, owner: Value) -> bool:
    """`form.getName()` reads a field of the object that a framework filled from a request."""
    inputs, prefix = walk.security.inputs, walk.security.inputs.getter_prefix
    if not (prefix and any(each.root == "remote" and each.schema for each in owner.labels)):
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
        case "joins" if method.name == "concat" and container_of(method.owner, walk.code) == "list":
            return either([owner, *given])
        case "joins":
            return _joined(walk, call, owner, given)
        case "lists" if method.name == "keys":
            return _keys_of(walk, owner)
        case "lists":
            return walk.select(owner, ANY_KEY)
        case "cuts":
            return Value(cleared(owner.labels, LEAKS - {"token"}))
        case "keeps" if _SPLITS.search(method.name):
            return Value(cleared(owner.labels, frozenset({HANDLED})), owner.text)
        case "keeps" if method.name in walk.security.checks.same_text:
            return _as_text(walk, call, method.owner, owner)
    return owner


def _as_text(walk: Walk, call: m.Call, subject: m.Node, value: Value) -> Value:
    """Only a string has the method, so whatever comes after the call has a string."""
    text = Value(cleared(value.labels, NEED_OBJECTS), value.text)
    is_outside = any(each.root == "remote" for each in value.labels)
    if is_outside and (path := path_of(subject)) and _always_runs(call, walk.code):
        walk.scopes.refine(path, text)
    return text


def _always_runs(call: m.Call, code: Code) -> bool:
    """Whenever its statement does."""
    statement = code.flow.statement_of(call)
    return not any(statement.contains(test) for test in code.flow.tests_before(call))


def _mapped(walk: Walk, function: m.Node, items: Value) -> Value:
    role = role_of(walk.code.names.qualified(function), walk.language)
    if role.effect == "converts":
        return FIXED
    is_known = role.effect or role.clears
    return Value(cleared(items.labels, role.clears) if is_known else obscured(items.labels))


def _joined(walk: Walk, call: m.Call, owner: Value, given: list[Value]) -> Value:
    """The separator stands between the items, so the first item has nothing before it."""
    is_separator = isinstance(call.callee, m.Member) and call.callee.name == "join"
    is_first = is_separator and not owner.labels and any(each.labels for each in given)
    return built(walk, call, [*given, owner] if is_first else [owner, *given])
