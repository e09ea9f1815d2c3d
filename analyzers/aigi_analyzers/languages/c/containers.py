"""Lower the making of arrays, containers and objects."""

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.c.building import call
from aigi_analyzers.languages.c.iterators import with_ranges
from aigi_analyzers.languages.c.reader import Reader
from aigi_analyzers.languages.c.types import Type
from aigi_analyzers.languages.parsed import at
from aigi_analyzers.languages.treesitter.dispatch import placed
from aigi_analyzers.languages.treesitter.nodes import (
    method,
)

_SEQUENCES = ("vector", "deque", "list", "string", "wstring", "valarray")
_TEXTS = ("string", "wstring", "string_view", "stringstream", "ostringstream", "istringstream")
CONTAINERS = frozenset(
    """stack queue priority_queue set multiset map multimap unordered_set unordered_multiset
    unordered_map unordered_multimap pair tuple array bitset""".split()
).union(_SEQUENCES, _TEXTS)


def made(lower: Reader, kind: Type, arguments: list[m.Node], raw: Raw) -> m.Node:
    """What `T x;`, `T x(a, b)` and `T(a, b)` give."""
    arguments = with_ranges(arguments, copies=True)
    if kind.name not in CONTAINERS or kind.name in lower.fields:
        return placed(m.Call(placed(m.Name(kind.name), raw), arguments, constructs=True), raw)
    if kind.name in ("array", "bitset") and kind.arguments:
        return allocation(_fixed_lengths(lower, kind, raw), raw)
    if kind.name in _SEQUENCES and arguments and _is_count(lower, kind, arguments):
        return _filled(kind, arguments, raw)
    return _as_literal(kind, arguments, raw) or _container(lower, kind, arguments, raw)


def _container(lower: Reader, kind: Type, arguments: list[m.Node], raw: Raw) -> m.Node:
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
