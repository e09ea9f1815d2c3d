"""Lower the methods of the standard containers to the forms that other languages give them."""

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.c.building import again, call, stored
from aigi_analyzers.languages.c.containers import allocation, lengths_of
from aigi_analyzers.languages.c.iterators import is_position, is_start, with_ranges
from aigi_analyzers.languages.c.options import with_options
from aigi_analyzers.languages.c.reader import Reader
from aigi_analyzers.languages.treesitter.dispatch import placed
from aigi_analyzers.languages.treesitter.nodes import (
    method,
    sliced,
)

# A string may be read at its length, so that goes by another name than a list's.
_MEASURED = {
    **dict.fromkeys(("vector", "deque", "array", "span"), "size()"),
    **dict.fromkeys(("string", "string_view"), "length()"),
}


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
