"""Lower the making of arrays, containers and objects."""

from tree_sitter import Node as Raw

from aigi_analyzers import model as m
from aigi_analyzers.languages.c.building import call, method
from aigi_analyzers.languages.c.iterators import with_ranges
from aigi_analyzers.languages.c.reader import Reader
from aigi_analyzers.languages.c.types import Type
from aigi_analyzers.languages.parsed import at
from aigi_analyzers.languages.treesitter.dispatch import placed

_SEQUENCES = ("vector", "deque", "list", "string", "wstring", "valarray")
_TEXTS = ("string", "wstring", "string_view", "stringstream", "ostringstream", "istringstream")
CONTAINERS = frozenset(
    """stack queue priority_queue set multiset map multimap unordered_set unordered_multiset
    unordered_map unordered_multimap pair tuple array bitset""".split()
).union(_SEQUENCES, _TEXTS)


def made(lower: Reader, kind: Type, arguments: list[m.Node], raw: Raw) -> m.Node:
    """What `T x;`, `T x(a, b)` and `T(a, b)` give."""
    arguments = with_ranges(arguments, copies=True)
    if kind.name in ("array", "bitset") and kind.arguments:
        return allocation(_fixed_lengths(lower, kind, raw), raw)
    if kind.name in _SEQUENCES and arguments and _is_count(lower, kind, arguments):
        return _filled(kind, arguments, raw)
    if literal := _as_literal(kind, arguments):
        return literal if hasattr(literal, "line") else placed(literal, raw)
    if kind.name == "priority_queue":
        arguments = [each for each in arguments[:1] if lower.type_of(each).name in CONTAINERS]
    making = call(kind.name, arguments, raw)
    if kind.name in lower.fields or kind.name not in CONTAINERS:
        making.callee = placed(m.Name(kind.name or "auto"), raw)
    making.constructs = True
    return making


def listed(lower: Reader, kind: Type, items: m.Collection, raw: Raw) -> m.Node:
    """What braces give, by the type that they initialise."""
    if (
        not kind.is_plain
        or kind.name in ("", "vector")
        or (kind.name == "array" and items.items[1:])
    ):
        return items
    if kind.is_number:
        return items.items[0] if items.items else placed(m.Literal(0), raw)
    if kind.name.endswith("map") and items.items:
        items.kind, items.items = "map", [_entry(each) for each in items.items]
        return items
    is_wrapped = kind.name in CONTAINERS and kind.name not in (*_TEXTS, "pair", "tuple")
    if items.kind == "map" or (
        is_wrapped and len(with_ranges(items.items)) == len(items.items) > 0
    ):
        return call(kind.name, [items], raw) if is_wrapped else items
    return made(lower, kind, items.items, raw)


def allocation(lengths: list[m.Node], raw: Raw) -> m.Call:
    shape = lengths[0] if len(lengths) == 1 else placed(m.Collection("tuple", lengths), raw)
    making = call("array", [shape], raw)
    making.constructs = True
    return making


def _as_literal(kind: Type, arguments: list[m.Node]) -> m.Node | None:
    if kind.name in _TEXTS:
        if not arguments:
            return m.Literal("")
        return arguments[0] if isinstance(arguments[0], m.Literal | m.Template) else None
    if kind.name in ("pair", "tuple"):
        return m.Collection("tuple", arguments)
    return m.Collection("list", []) if kind.name == "vector" and not arguments else None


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
