"""Values that are built from parts, bound to names, taken apart, or stored in objects."""

import re
from collections.abc import Sequence
from functools import lru_cache

from msgspec.structs import replace

from aigi_analyzers.ir import model as m
from aigi_analyzers.knowledge import knowledge_of
from aigi_analyzers.knowledge.tables.security import Filler, SinkKind
from aigi_analyzers.regexes import regex
from aigi_analyzers.semantic.code import last_name, written
from aigi_analyzers.semantic.options import words_in
from aigi_analyzers.semantic.scopes import class_of
from aigi_analyzers.taint.labels import (
    ANY_KEY,
    ATTACKS,
    FIXED,
    IN_A_FOLDER,
    KEYS,
    LEAKS,
    UNKNOWN,
    cleared,
    clipped,
    drawn,
    either,
    names_secret,
    spliced,
    stored,
    traced,
    united,
)
from aigi_analyzers.taint.summary import Value
from aigi_analyzers.taint.texts import is_statement
from aigi_analyzers.taint.walk import Operands, Walk, path_of

_CREDENTIAL = regex(
    r"passw(?:or)?d$|secret(?:_?key)?$|otp(?:_?code)?$|nonce$|salt$|api_?key$|session_?(?:id|key)$"
    r"|(?:reset|verif\w*|auth|confirm\w*|recovery)_?code$"
    r"|(?:^|generate|create|make|new|reset|auth|access|refresh|session|csrf|api|verif\w*|invite)"
    r"_?token$",
    re.IGNORECASE,
)
_ORDERS = frozenset({"<", "<=", ">", ">="})
_MOST_USES = 50
_ENDINGS = ("wd", "word", "secret", "key", "otp", "code", "nonce", "salt", "id", "token")
JOINED = "is joined into a string"
_FIELD = regex(r"%(?:\(\w+\))?[-+ #0-9.]{0,8}[sdifrx]|\{\w{0,40}(?:[!:][^{}]{0,20})?\}")
_NUMBER_FIELD = regex(r"%.*[difx]|\{.*:.*[dfx]\}")
_HANDS_ON = frozenset({"spread", "*", "|"})


@lru_cache(maxsize=8192)
def names_credential(name: str) -> bool:
    """Something that must not be guessed."""
    return name.lower().endswith(_ENDINGS) and _CREDENTIAL.search(name[-60:]) is not None


def assign(walk: Walk, node: m.Assign) -> Value:
    if node.value is None:
        for target in node.targets if not isinstance(node.parent, m.Class) else ():
            bind(walk, target, FIXED)
        return FIXED
    value = added = walk.value(node.value)
    if node.annotation and value.labels and _is_enforced_harmless(walk, node.annotation):
        value = Value(cleared(value.labels, ATTACKS))
    for target in node.targets:
        if node.operator != "=":
            parts = [walk.value(target), added]
            value = built(walk, node, parts) if node.operator == "+" else either(parts)
        note_setting(walk, node, target, added)
        bind(walk, target, value)
    return value


def _is_enforced_harmless(walk: Walk, annotation: str) -> bool:
    is_harmless = annotation in walk.security.checks.harmless_types
    return is_harmless and walk.code.knowledge.naming.types_are_declared


def note_setting(walk: Walk, node: m.Node, target: m.Node, value: Value) -> None:
    """Some properties and keys are sinks, and some names promise a value that is unguessable."""
    if not value.labels:
        return
    name = last_name(target)
    if names_credential(name) and not _is_to_be_guessed(walk, target):
        walk.use("token", node, value.labels, name)
    if walk.security.properties and not isinstance(target, m.Name):
        is_key = isinstance(target, m.Literal)
        full = name if is_key else walk.code.names.qualified(target)
        sink_kind = _sink_kind_of(full, walk.language)
        if sink_kind and not (is_key and sink_kind == "redirect" and _is_data(walk, node)):
            sink = name if is_key else written(target)
            walk.use(sink_kind, node, value.labels, sink, act=walk.security.act_of(full))
    if isinstance(target, m.Index) and isinstance(target.owner, m.Index):
        keys = [walk.value(each.key).labels for each in (target.owner, target)]
        if all(keys) and _sink_kind_of("[][]", walk.language):
            walk.use("lookup", node, keys[0], written(target))


def _is_data(walk: Walk, entry: m.Node) -> bool:
    """A `location` is a place like any other, unless it stands among headers."""
    holder = entry.parent.parent if entry.parent else None
    name = holder.key if isinstance(holder, m.Entry) else holder and holder.children[0]
    return name is None or words_in(name, walk.code).isdisjoint(("head", "header", "headers"))


def _is_to_be_guessed(walk: Walk, target: m.Node) -> bool:
    """A game's `secret` is held against each guess for "higher" or "lower". No credential is."""
    if not isinstance(target, m.Name) or target.name.lower() != "secret":
        return False
    holders = (use.parent for use in walk.code.uses(target)[:_MOST_USES])
    return any(isinstance(e, m.Compare) and not _ORDERS.isdisjoint(e.operators) for e in holders)


def bind(walk: Walk, target: m.Node, value: Value) -> None:
    if type(target) is m.Name:
        _set_variable(walk, target, value)
        return
    match target:
        case m.Default(inner, fallback):
            bind(walk, inner, either([value, walk.value(fallback)]))
        case m.Operator(_, [inner]):
            bind(walk, inner, value)
        case m.Collection():
            _take_apart(walk, target, value)
        case m.Member(owner, key):
            _set_member(walk, target, owner, key, value)
        case m.Index(owner, index):
            walk.run(index)
            _set_member(walk, target, owner, walk.code.names.text(index) or ANY_KEY, value)


def item_of(walk: Walk, loop: m.Loop) -> Value:
    """What each round is given. Of a table's pairs, a key that is written out is no data."""
    match loop.target, loop.iterable:
        case m.Collection("tuple", [_, _]), m.Call(m.Member(m.Name() as table, "items"), []):
            whole = walk.value(table)
            keys = cleared(walk.select(whole, KEYS).labels, LEAKS)
            values = walk.select(whole, ANY_KEY).labels
            return Value(united([stored(keys, "0"), stored(values, "1")]))
    return walk.select(walk.value(loop.iterable), ANY_KEY) if loop.iterable else FIXED


def _take_apart(walk: Walk, pattern: m.Collection, value: Value) -> None:
    is_exact = pattern.kind == "tuple" and m.Operator not in map(type, pattern.items)
    for position, item in enumerate(pattern.items):
        if isinstance(item, m.Entry):
            bind(walk, item.value, walk.select(value, walk.code.names.text(item.key) or ANY_KEY))
        elif isinstance(item, m.Operator):
            bind(walk, item, value)
        else:
            bind(walk, item, walk.select(value, str(position) if is_exact else ANY_KEY))


def add_to(walk: Walk, container: m.Node, added: Value) -> None:
    """The container holds what it did, and this too."""
    if not added.labels or not (path := path_of(container)):
        return
    held = walk.value(container)
    walk.scopes.refine(path, Value(united([held.labels, added.labels]), held.text))
    match container:
        case m.Name():
            _share(walk, container, added)
        case m.Member(owner, key) if walk.code.names.is_receiver(owner):
            _set_field(walk, container, key, added)
        case m.Member(owner, key):
            add_to(walk, owner, Value(stored(added.labels, key)))


def _set_variable(walk: Walk, target: m.Name, value: Value) -> None:
    name, labels = target.name, value.labels
    if labels:
        labels = traced(labels, walk.step(target, f"is held in `{name}`"))
        if names_secret(name):
            given = ("remote", "keyboard", "setting")
            labels = tuple(replace(s, secret=name) if s.root in given else s for s in labels)
        value = Value(labels, value.text)
    holder = walk.code.flow.statement_of(target).parent
    if type(holder) is m.Class:
        walk.store(f"{holder.name}.{name}", value)
        return
    walk.scopes.assign(name, value)
    if target.unit.parent is not None:
        _share(walk, target, value)


def _share(walk: Walk, name: m.Name, value: Value) -> None:
    """What a function puts in a top-level variable, any other may read."""
    bindings = walk.code.names.bindings(name)
    if not bindings or bindings[0].unit.parent is None or bindings[-1].unit.parent is None:
        walk.store(name.name, value)


def _set_field(walk: Walk, target: m.Node, key: str, value: Value) -> None:
    if owner := class_of(target):
        labels = traced(value.labels, walk.step(target, f"is kept in `{written(target)}`"))
        walk.store(f"{owner.name}.{key}", Value(labels, value.text))


def _set_member(walk: Walk, target: m.Node, owner: m.Node, key: str, value: Value) -> None:
    if walk.code.names.is_receiver(owner):
        _set_field(walk, target, key, value)
    elif markup := walk.security.text_setters.get(key):
        escaped = cleared(value.labels, frozenset({"html"}))
        walk.scopes.refine(f"{path_of(owner)}.{markup}", Value(escaped))
    else:
        name = path_of(owner)
        if name and key != ANY_KEY and (held := walk.scopes.get(name)):
            rest = tuple(each for each in held.labels if each.under[:1] != (key,))
            walk.scopes.refine(name, Value(rest, held.text))
        add_to(walk, owner, Value(stored(value.labels, key)))
    if path := path_of(target):
        walk.scopes.assign(path, value)


@lru_cache(maxsize=8192)
def _sink_kind_of(name: str, language: str) -> SinkKind | None:
    properties = knowledge_of(language).security.properties
    return next((sink_kind for sink_kind, names in properties.items() if name in names), None)


def built(walk: Walk, node: m.Node, parts: Sequence[Value]) -> Value:
    value = spliced(parts, walk.step(node, JOINED))
    if value.labels and is_statement(value.text):
        walk.use("sql", node, value.labels, "", "draft")
    return value


def formatted(walk: Walk, node: m.Node, parts: list[Value], first: Sequence[m.Node]) -> Value:
    """Where the first part is a pattern with fields, the others go in those places."""
    pattern = walk.code.names.text(first[0]) if first else None
    fields = _FIELD.findall(pattern) if pattern else []
    is_interleaved = any(type(each) is m.Literal for each in node.children[1:]) and isinstance(
        node, m.Template
    )
    if not pattern or not fields or (is_interleaved and len(fields) != len(parts) - 1):
        return built(walk, node, parts)
    # They may come in a tuple, or by keyword.
    given = [
        Value(tuple(replace(e, under=()) for e in each.labels), each.text) for each in parts[1:]
    ]
    if len(given) != len(fields):
        given = [either(given or [Value()])] * len(fields)
    texts = [Value((), clipped(text)) for text in _FIELD.split(pattern)]
    filled = texts[:1]
    for field, value, text in zip(fields, given, texts[1:], strict=True):
        filled += [Value() if _NUMBER_FIELD.fullmatch(field) else value, text]
    return built(walk, node, filled)


def of_operator(walk: Walk, node: m.Operator) -> Value:
    values = list(map(walk.value, node.operands))
    if len(values) == 2 and (text := _as_text(walk, node, values)):
        return text
    if node.operator == "result":
        walk.current.results += values
    elif node.operator == "*" and _multiplies_numbers(node):
        values = list(map(drawn, values))
    if node.operator in _HANDS_ON:
        return either(values) if values else UNKNOWN
    return drawn(either(values)) if values else FIXED


def of_yield(walk: Walk, node: m.Yield) -> Value:
    values = list(map(walk.value, node.children))
    walk.current.returns += values
    return either(values) if values else UNKNOWN


def of_slice(walk: Walk, node: m.Slice) -> Value:
    return drawn(either(list(map(walk.value, node.bounds)))) if node.bounds else FIXED


def _as_text(walk: Walk, node: m.Operator, values: list[Value]) -> Value | None:
    if node.operator == "+":
        return built(walk, node, values)
    if node.operator == "%" and "%" in (walk.code.names.text(node.operands[0]) or "%"):
        return formatted(walk, node, values, node.operands[:1])
    # Of numbers, or of a folder and a name: only a path can come of it.
    if node.operator == "/" and not isinstance(node.operands[1], m.Literal):
        return either([values[0], Value(cleared(values[1].labels, frozenset({IN_A_FOLDER})))])
    return None


def _multiplies_numbers(node: m.Operator) -> bool:
    has_number = any(type(getattr(each, "value", None)) in (int, float) for each in node.operands)
    return has_number and m.Collection not in map(type, node.operands)


def appended(walk: Walk, call: m.Call, builder: m.Node, parts: list[Value]) -> Value:
    """`a.append(b).append(c)` leaves all three in `a`."""
    value = spliced(parts, walk.step(call, JOINED))
    if any(each.labels for each in parts[1:]) and is_statement(value.text):
        earlier = len(parts[0].labels)
        walk.use("sql", call, value.labels[earlier:] or value.labels, "", "draft")
    while isinstance(builder, m.Call) and isinstance(method := builder.callee, m.Member):
        if walk.methods.get(method.name) != "appends":
            break
        builder = method.owner
    if isinstance(builder, (m.Name, m.Member)) and path_of(builder):
        bind(walk, builder, value)
    return value


def fill(walk: Walk, call: m.Call, filler: Filler, operands: Operands, read: Value | None) -> None:
    """`read` is the input that the call takes, if it takes any."""
    called, given = walk.code.called(call), operands.given
    # A library's name reads as a variable, and is no data.
    is_object = called.startswith("<") or "(" in called
    if filler.position >= len(given):
        return
    others = given[: filler.position] + given[filler.position + 1 :]
    sources = [read or (operands.owner if is_object else FIXED), *others]
    content = either([each for each in sources if each != FIXED] or [FIXED])
    _write(walk, call.arguments[filler.position], given[filler.position], content)


def _write(walk: Walk, argument: m.Node, held: Value, content: Value) -> None:
    """At an offset, as in `buffer + used`, what was there stays."""
    target, appends = argument, False
    while isinstance(target, (m.Operator, m.Opaque)) and target.children:
        appends = appends or isinstance(target, m.Operator)
        target = target.children[0]
    if isinstance(target, (m.Name, m.Member, m.Index)):
        call = argument.parent or argument
        bind(walk, target, built(walk, call, [held, content]) if appends else content)
