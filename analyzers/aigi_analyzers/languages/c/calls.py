"""Lower calls, `new` and `delete`, with the standard library's idioms."""

import re

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.c import containers
from aigi_analyzers.languages.c.containers import (
    CONTAINERS,
    allocation,
    listed,
    made,
    method_call,
    with_options,
)
from aigi_analyzers.languages.c.operators import converted
from aigi_analyzers.languages.c.reader import (
    Reader,
    Readers,
    again,
    call,
    changed,
    library_name,
    noted,
    stored,
    unwrapped,
)
from aigi_analyzers.languages.parsed import at
from aigi_analyzers.languages.treesitter.dispatch import placed
from aigi_analyzers.languages.treesitter.expressions import formatted, name_of
from aigi_analyzers.languages.treesitter.nodes import in_place_of, is_same, method, spelled

_SLOT = re.compile(r"%[-+# 0']*+[\d*]*+(?:\.[\d*]*+)?(?:hh?|ll?|[zjtL])?[a-zA-Z%]")
_SCANNED = re.compile(r"%%|%(\*?)\d*+m?(?:hh?|ll?|[zjtL])?(\[\^?\]?[^]]{0,99}\]|[a-zA-Z])")
_FIELD = re.compile(r"\{\{|\{[^{}]*+\}")
_COPIES = {
    **dict.fromkeys("strcpy strncpy strlcpy stpcpy wcscpy wcsncpy".split(), "="),
    **dict.fromkeys("strcat strncat strlcat wcscat wcsncat memcpy memmove".split(), "+"),
}
# The position of the format.
_PRINTS = {"sprintf": 1, "asprintf": 1, "snprintf": 2, "sprintf_s": 2, "swprintf": 2, "vsprintf": 1}
_SCANS = {"scanf": 0, "scanf_s": 0, "fscanf": 1, "sscanf": 1}
# The positions of the buffer and of the stream. With no stream, the call names the source.
_READS = {
    "gets": (0, None), "fgets": (0, 2), "fread": (0, 3), "read": (1, 0), "getline": (1, 0),
    "recv": (1, None), "recvfrom": (1, None), "SSL_read": (1, None),
}  # fmt: skip
_WORD = re.compile(r"(?<![.>\w])[A-Za-z_]\w*+")
_SETS = re.compile(r"(?<![=!<>])=(?!=)|<<=|>>=|\+\+|--")
_SAME_VALUE = frozenset(
    "static_cast const_cast reinterpret_cast dynamic_cast move forward ref cref".split()
)
_IN_PLACE = frozenset("sort stable_sort reverse fill".split())
_OVER_ARRAYS = _IN_PLACE.union(
    """accumulate max_element min_element lower_bound upper_bound
    binary_search count find iota next_permutation unique copy""".split()
)


def with_effects(lower: Reader, name: str, node: m.Call, raw: Raw) -> m.Node:
    given = node.arguments
    effects: list[m.Node] = []
    if name in _COPIES and len(given) > 1:
        effects = _copied(given, _COPIES[name])
    elif name in _PRINTS and len(given) > _PRINTS[name]:
        pattern, *values = given[_PRINTS[name] :]
        effects = _fill(given[0], _printed(pattern, values, raw))
        node.arguments = given[: _PRINTS[name] + 1] if effects else given
    elif name in _SCANS and len(given) > _SCANS[name]:
        effects = _scanned(name, given, raw)
    elif name in _READS:
        effects = _read(lower, name, given, raw)
    for each in effects:
        noted(node, "fills", each)
    return node


def as_template(name: str, arguments: list[m.Node], raw: Raw) -> m.Node | None:
    """The calls that give back the text which they build."""
    match name, arguments:
        case "sqlite3_mprintf" | "g_strdup_printf", [m.Literal(str()) as pattern, *values]:
            return _printed(pattern, values, raw)
        case "format", [m.Literal(str(text)), *values] if "{" in text:
            return formatted(text, values, raw, _FIELD)
    return None


def _copied(given: list[m.Node], operator: str) -> list[m.Node]:
    if effects := _fill(given[0], given[1], operator):
        # What is left reads as `fill(buffer, 0, count)`, whose cost is its count.
        given[1] = at(m.Literal(0), given[1].line)
    return effects


def _fill(buffer: m.Node, value: m.Node, operator: str = "=") -> list[m.Node]:
    buffer = unwrapped(buffer)
    while isinstance(buffer, m.Operator) and buffer.operator == "+":
        buffer, operator = buffer.operands[0], "+"
    is_place = isinstance(buffer, (m.Name, m.Member, m.Index))
    return [stored(again(buffer), value, operator)] if is_place else []


def _printed(pattern: m.Node, values: list[m.Node], raw: Raw) -> m.Node:
    if isinstance(pattern, m.Literal) and isinstance(pattern.value, str):
        return formatted(pattern.value, values, raw, _SLOT, _shown)
    return placed(m.Template([again(pattern), *values]), raw)


def _shown(slot: str, given: list[m.Node]) -> m.Node:
    """A value that is converted, as by `%d`, is the argument of a call by that name."""
    if slot == "%s":
        return given[0]
    return in_place_of(given[-1], m.Call(in_place_of(given[-1], m.Name(slot)), given))


def _scanned(name: str, given: list[m.Node], raw: Raw) -> list[m.Node]:
    place = _SCANS[name]
    pattern = name_of(given[place])
    slots = [each for each in _SCANNED.finditer(pattern) if each[2] and not each[1]]
    effects = []
    for position, slot in enumerate(slots[: len(given) - place - 1], place + 1):
        source = again(given[0]) if place else placed(m.Name("stdin"), raw)
        text = _extracted(name, source, [placed(m.Literal(slot[0]), raw)], raw)
        given[position] = unwrapped(given[position])
        effects += _fill(
            given[position], text if slot[2][0] in "s[" else call("to_number", [text], raw)
        )
    return effects


def _read(lower: Reader, name: str, given: list[m.Node], raw: Raw) -> list[m.Node]:
    buffer, stream = _READS[name]
    if name == "getline" and len(given) == 3 and lower.type_of(given[0]).name in ("", "char"):
        buffer, stream = (0, 2) if unwrapped(given[0]) is not given[0] else (buffer, stream)
    if len(given) <= max(buffer, stream or 0):
        return []
    source = placed(m.Name(name), raw) if stream is None else again(given[stream])
    return _fill(given[buffer], _extracted(name, source, [], raw))


def _extracted(name: str, source: m.Node, slots: list[m.Node], raw: Raw) -> m.Call:
    """Every read is one method of its stream, so that the stream says where the text is from."""
    return spelled(method(source, "extract", slots, raw), f"{name}()")


def _call(lower: Reader, raw: Raw) -> m.Node:
    callee, arguments = lower.field(raw, "function"), lower.listed(raw, "arguments")
    name, node = library_name(callee), m.Call(callee, arguments)
    if name in lower.macros:
        return _macro_call(lower, name, node, raw)
    if _is_own(lower, callee, arguments):
        return _own_call(lower, node)
    if name:
        return _conversion(lower, arguments, raw) or _library_call(lower, name, node, raw)
    return method_call(lower, callee, arguments, raw) if isinstance(callee, m.Member) else node


def _is_own(lower: Reader, callee: m.Node, arguments: list[m.Node]) -> bool:
    match callee:
        case m.Name(name) if name in lower.functions:
            # With a pair of iterators, `find` is the algorithm and no method of that name.
            return len(containers.with_ranges(arguments)) == len(arguments)
        case m.Member(owner):
            return name_of(owner) == "this" or lower.type_of(owner).name in lower.fields
    return isinstance(callee, m.Name) and callee.name in lower.variables


def _conversion(lower: Reader, arguments: list[m.Node], raw: Raw) -> m.Node | None:
    """A call that names a type: as the callee, or between its angle brackets."""
    kind = lower.type_in(raw.child_by_field_name("function"))
    inner = lower.type_in(next(iter(kind.arguments), None))
    if kind.name in CONTAINERS:
        return made(lower, kind, arguments, raw)
    if kind.name in ("make_unique", "make_shared") and inner.name:
        return made(lower, inner, arguments, raw)
    if len(arguments) == 1 and (kind.is_number or kind.name in _SAME_VALUE):
        return converted(kind if kind.is_number else inner, arguments[0], raw)
    return None


def _macro_call(lower: Reader, name: str, node: m.Call, raw: Raw) -> m.Node:
    """Unlike a function, a macro can set its arguments, and see the variables around it."""
    words = set(_WORD.findall(lower.macros[name]))
    words = words.union(*(_WORD.findall(lower.macros.get(each, "")) for each in words))
    if _SETS.search(lower.macros[name]):
        node.arguments = [changed(each) for each in node.arguments]
    for each in sorted(filter(lower.is_local, words)):
        noted(node, "sees", changed(placed(m.Name(each), raw)))
    return node


def _own_call(lower: Reader, node: m.Call) -> m.Node:
    given, changes = node.arguments, lower.functions.get(name_of(node.callee), ())
    # A lambda that calls itself is handed itself first.
    if given and isinstance(node.callee, m.Name) and is_same(given[0], node.callee):
        given = given[1:]
    node.arguments = [changed(each) if at in changes else each for at, each in enumerate(given)]
    return node


def _library_call(lower: Reader, name: str, node: m.Call, raw: Raw) -> m.Node:
    match name, node.arguments:
        case "assert", [test]:
            return m.Assert(test, None)
        case "swap", [left, right]:
            swapped = placed(m.Collection("tuple", [again(right), again(left)]), raw)
            return stored(placed(m.Collection("tuple", [left, right]), raw), swapped)
        case "make_pair" | "make_tuple" | "tie", items:
            return m.Collection("tuple", items)
        case "min" | "max", [m.Collection(_, items)]:
            return m.Call(node.callee, items)
    node.arguments = containers.with_ranges(with_options(lower, name, node, raw).arguments)
    if name in _OVER_ARRAYS:
        node.arguments = containers.over_array(node.arguments, with_ends=name in _IN_PLACE)
    if name == "count" and len(node.arguments) == 2:
        return method(node.arguments[0], "occurrences", node.arguments[1:], raw)
    return as_template(name, node.arguments, raw) or with_effects(lower, name, node, raw)


def _new(lower: Reader, raw: Raw) -> m.Node:
    lengths, holder = [], raw.child_by_field_name("declarator")
    while holder:
        lengths.append(lower.field(holder, "length"))
        holder = next((e for e in holder.named_children if e.type == "new_declarator"), None)
    kind = lower.type_in(raw.child_by_field_name("type"))
    given = lower.listed(raw, "arguments")
    value = allocation(lengths, raw) if lengths else made(lower, kind, given, raw)
    if isinstance(value, m.Call) and not raw.child_by_field_name("placement"):
        noted(value, "by", placed(m.Literal("new[]" if lengths else "new"), raw))
    return value


def _delete(lower: Reader, raw: Raw) -> m.Node:
    is_array = any(each.type == "[" for each in raw.children)
    return call("delete[]" if is_array else "delete", [lower.inner(raw)], raw)


def _braced(lower: Reader, raw: Raw) -> m.Node:
    items = lower.field(raw, "value")
    kind = lower.type_in(raw.child_by_field_name("type"))
    return listed(lower, kind, items, raw) if isinstance(items, m.Collection) else items


TABLE: Readers = {
    "call_expression": _call,
    "new_expression": _new,
    "delete_expression": _delete,
    "compound_literal_expression": _braced,
}
