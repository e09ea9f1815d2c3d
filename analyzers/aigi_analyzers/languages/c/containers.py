"""Lower the standard containers, iterators and methods, as other languages have them."""

import re

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.c.reader import Reader, Type, again, call, library_name, noted, stored
from aigi_analyzers.languages.parsed import at
from aigi_analyzers.languages.treesitter.dispatch import placed
from aigi_analyzers.languages.treesitter.expressions import dotted
from aigi_analyzers.languages.treesitter.nodes import is_same, method, sliced

_BEGINS = ("begin", "cbegin", "rbegin", "crbegin")
_ENDS = ("end", "cend", "rend", "crend")
_VERIFIERS = frozenset(
    """SSL_CTX_set_verify SSL_set_verify set_verify_mode
    enable_server_certificate_verification""".split()
)
# A server need not ask its clients for a certificate.
_OF_A_SERVER = frozenset("SSL_accept TLS_server_method async_accept".split())
_FROM_THE_REQUEST = re.compile(r"QUERY_STRING|PATH_INFO|REQUEST_URI|HTTP_(?!PROXY)\w+")
_SEQUENCES = ("vector", "deque", "list", "string", "wstring", "valarray")
_TEXTS = ("string", "wstring", "string_view", "stringstream", "ostringstream", "istringstream")
CONTAINERS = frozenset(
    """stack queue priority_queue set multiset map multimap unordered_set unordered_multiset
    unordered_map unordered_multimap pair tuple array bitset""".split()
).union(_SEQUENCES, _TEXTS)
# A string may be read at its length, so that goes by another name than a list's.
_MEASURED = {
    **dict.fromkeys(("vector", "deque", "array", "span"), "size()"),
    **dict.fromkeys(("string", "string_view"), "length()"),
}


def with_ranges(arguments: list[m.Node], *, copies: bool = False) -> list[m.Node]:
    """`copies` is for a constructor, which makes a slice of a range that is not the whole."""
    found: list[m.Node] = []
    pending = arguments[::-1]
    while pending:
        first = pending.pop()
        whole = _range(first, pending[-1], copies=copies) if pending else None
        if whole:
            pending.pop()
        found.append(whole or first)
    return found


def over_array(arguments: list[m.Node], *, with_ends: bool) -> list[m.Node]:
    """`sort(a, a + n)` is `sort(a)`, or `sort(a, 0, n)`, where the callee takes a range."""
    if len(arguments) < 2:
        return arguments
    (array, start), (other, end) = map(_moved, arguments[:2])
    if end is None or not is_same(array, other):
        return arguments
    ends = [start or at(m.Literal(0), end.line), end] if with_ends else []
    return [array, *ends, *arguments[2:]]


def membership(operator: str, left: m.Node, right: m.Node) -> m.Node | None:
    operators = ("in" if operator == "!=" else "not in",)
    if _container(right, _ENDS) is None:
        return None
    match left:
        case m.Call(m.Member(items, "find"), [item]):
            return m.Compare(operators, [item, items])
        case m.Call(callee, [items, item]) if library_name(callee) == "find":
            return m.Compare(operators, [item, items])
    return None


def is_position(node: m.Node) -> bool:
    return _container(_moved(node)[0], (*_BEGINS, *_ENDS)) is not None


def is_start(node: m.Node) -> bool:
    return _container(node, _BEGINS[:2]) is not None


def _range(first: m.Node, last: m.Node, *, copies: bool) -> m.Node | None:
    (start, skipped), (stop, kept) = _moved(first), _moved(last)
    whole, other = _container(start, (*_BEGINS, *_ENDS)), _container(stop, (*_BEGINS, *_ENDS))
    if whole is None or other is None or not is_same(whole, other):
        return None
    if not copies or not (skipped or kept):
        return whole
    ends = [skipped or at(m.Literal(0), first.line), *([kept] if kept else [])]
    return at(m.Index(whole, at(m.Slice(*ends), first.line)), first.line)


def _moved(node: m.Node) -> tuple[m.Node, m.Node | None]:
    """`v.begin()` and `i + 1`, for `v.begin() + i + 1`."""
    if not (isinstance(node, m.Operator) and node.operator in "+-" and len(node.operands) == 2):
        return node, None
    (base, before), step = _moved(node.operands[0]), node.operands[1]
    if before is None and node.operator == "+":
        return base, step
    return base, at(m.Operator(node.operator, [before, step] if before else [step]), node.line)


def _container(node: m.Node, names: tuple[str, ...]) -> m.Node | None:
    match node:
        case m.Call(m.Member(owner, name), []) if name in names:
            return owner
        case m.Call(callee, [owner]) if library_name(callee) in names:
            return owner
    return None


def with_options(lower: Reader, name: str, node: m.Call, raw: Raw) -> m.Call:
    match name, node.arguments:
        case "curl_easy_setopt", [handle, m.Name(option) as key, value]:
            node.arguments = [handle, key]
            noted(node, option, value)
        case _, [_, mode, _] | [mode] if name in _VERIFIERS:
            if _OF_A_SERVER.isdisjoint(lower.called):
                noted(node, name, again(mode))
        case "getenv", [m.Literal(str(variable))] if _FROM_THE_REQUEST.fullmatch(variable):
            node.callee = dotted("std.request_variable", raw)
            node.spelling = "getenv()"
    return node


def made(lower: Reader, kind: Type, arguments: list[m.Node], raw: Raw) -> m.Node:
    """What `T x;`, `T x(a, b)` and `T(a, b)` give."""
    arguments = with_ranges(arguments, copies=True)
    if kind.name not in CONTAINERS or kind.name in lower.fields:
        return placed(m.Call(placed(m.Name(kind.name), raw), arguments, constructs=True), raw)
    if kind.name in ("array", "bitset") and kind.arguments:
        return allocation(_fixed_lengths(lower, kind, raw), raw)
    if kind.name in _SEQUENCES and arguments and _is_count(lower, kind, arguments):
        return _filled(kind, arguments, raw)
    return _as_literal(kind, arguments, raw) or _made_container(lower, kind, arguments, raw)


def _made_container(lower: Reader, kind: Type, arguments: list[m.Node], raw: Raw) -> m.Node:
    if kind.name == "priority_queue":
        # Its other arguments say how it is ordered.
        arguments = [each for each in arguments[:1] if lower.type_of(each).name in CONTAINERS]
    making = call(kind.name, arguments, raw)
    making.constructs = True
    return making


def listed(lower: Reader, kind: Type, items: m.Collection, raw: Raw) -> m.Node:
    """What braces give, by the type that they initialise."""
    given = items.items
    if not kind.is_plain or kind.name in ("", "vector") or items.kind == "map":
        return items
    if kind.is_number:
        return next(iter(given), None) or placed(m.Literal(0), raw)
    if kind.name in CONTAINERS and len(with_ranges(given)) == len(given) > (kind.name == "array"):
        return _holding(lower, kind, items, raw)
    return made(lower, kind, given, raw)


def _holding(lower: Reader, kind: Type, items: m.Collection, raw: Raw) -> m.Node:
    if kind.name.endswith("map"):
        items.kind, items.items = "map", [_entry(each) for each in items.items]
    if kind.name.endswith(("map", "array")):
        return items
    is_of_parts = kind.name in (*_TEXTS, "pair", "tuple")
    return made(lower, kind, items.items, raw) if is_of_parts else call(kind.name, [items], raw)


def allocation(lengths: list[m.Node], raw: Raw) -> m.Call:
    shape = lengths[0] if len(lengths) == 1 else placed(m.Collection("tuple", lengths), raw)
    making = call("array", [shape], raw)
    making.constructs = True
    return making


def _as_literal(kind: Type, arguments: list[m.Node], raw: Raw) -> m.Node | None:
    match kind.name, arguments:
        case name, [] if name in _TEXTS:
            return placed(m.Literal(""), raw)
        case name, [m.Literal(str()) | m.Template() as text, *_] if name in _TEXTS:
            return text
        case ("pair" | "tuple", _) | ("vector", []):
            return placed(
                m.Collection("list" if kind.name == "vector" else "tuple", arguments), raw
            )
    return None


def _is_count(lower: Reader, kind: Type, arguments: list[m.Node]) -> bool:
    first = arguments[0]
    if kind.name in _TEXTS:
        return len(arguments) == 2 and lower.type_of(first).annotation not in ("string", "chars")
    is_slice = isinstance(first, m.Index) and isinstance(first.key, m.Operator)
    is_copy = lower.type_of(first).name in CONTAINERS or isinstance(first, m.Collection) or is_slice
    return len(arguments) == 2 or not is_copy


def _filled(kind: Type, arguments: list[m.Node], raw: Raw) -> m.Node:
    if kind.name in _TEXTS:
        return method(call("to_char", arguments[1:], raw), "repeat", arguments[:1], raw)
    return allocation([arguments[0], *lengths_of(arguments[1:])], raw)


def lengths_of(filling: list[m.Node]) -> list[m.Node]:
    """The lengths of the rows that a table is filled with."""
    match filling:
        case [m.Call(m.Member(_, "array"), [m.Collection("tuple", lengths)])]:
            return lengths
        case [m.Call(m.Member(_, "array"), [length]) | m.Call(m.Member(_, "repeat"), [length])]:
            return [length]
    return []


def _fixed_lengths(lower: Reader, kind: Type, raw: Raw) -> list[m.Node]:
    last = kind.arguments[-1]
    is_name = last.type == "type_descriptor"
    length = placed(m.Name(lower.type_in(last).name), raw) if is_name else lower.node(last)
    item = lower.item_of(kind)
    is_table = kind.name == item.name == "array" and item.arguments
    return [length, *(_fixed_lengths(lower, item, raw) if is_table else ())]


def _entry(item: m.Node) -> m.Node:
    if isinstance(item, m.Collection) and len(item.items) == 2:
        return at(m.Entry(*item.items), item.line, item.end_line)
    return item


def method_call(lower: Reader, callee: m.Member, arguments: list[m.Node], raw: Raw) -> m.Node:
    owner, kind = callee.owner, lower.type_of(callee.owner).name
    match callee.name, arguments:
        case "size" | "length", [] if kind in _MEASURED:
            return m.Member(owner, _MEASURED[kind])
        case "resize" | "assign", [_, *_] if kind in ("vector", "deque", ""):
            return stored(owner, _resized(arguments, raw))
        case "erase" | "insert", [_, *_] if kind in ("list", "forward_list"):
            return method(owner, f"{callee.name}_after", arguments, raw)
        case "substr", [start, length]:
            end = placed(m.Operator("+", [again(start), length]), raw)
            return sliced(owner, [start, end], raw)
    return _changing(lower, callee, arguments, raw)


def _changing(lower: Reader, callee: m.Member, arguments: list[m.Node], raw: Raw) -> m.Node:
    owner, kind = callee.owner, lower.type_of(callee.owner).name
    changing = _of_map if kind.endswith("map") else _of_sequence
    name, given = changing(callee.name, arguments, raw) or (callee.name, with_ranges(arguments))
    if name in ("pop", "insert") and kind == "vector" and given and is_start(given[0]):
        given[0] = placed(m.Literal(0), raw)
    return with_options(lower, name, method(owner, name, given, raw), raw)


def _of_map(name: str, arguments: list[m.Node], _: Raw) -> tuple[str, list[m.Node]] | None:
    match name, arguments:
        case "insert" | "emplace", [m.Collection(_, [key, value])] | [key, value]:
            return None if is_position(key) else ("try_emplace", [key, value])
    return None


def _of_sequence(name: str, arguments: list[m.Node], raw: Raw) -> tuple[str, list[m.Node]] | None:
    match name, arguments:
        case "emplace" | "emplace_back", [_, _, *_]:
            return name, [placed(m.Collection("tuple", arguments), raw)]
        case "erase", [first] if is_start(first):
            return "pop", arguments
        case "insert", [*_, first, last] if len(whole := with_ranges([first, last])) == 1:
            return "insert_range", whole
    return None


def _resized(arguments: list[m.Node], raw: Raw) -> m.Node:
    ranges = with_ranges(arguments, copies=True)
    if len(ranges) < len(arguments):
        return call("vector", ranges, raw)
    return allocation([arguments[0], *lengths_of(arguments[1:])], raw)
