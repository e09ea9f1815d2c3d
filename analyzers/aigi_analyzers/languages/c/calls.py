"""Lower calls, `new` and `delete`, with the standard library's idioms."""

import re

from tree_sitter import Node as Raw

from aigi_analyzers import model as m
from aigi_analyzers.languages.c import iterators
from aigi_analyzers.languages.c.arithmetic import converted
from aigi_analyzers.languages.c.buffers import as_template, with_effects
from aigi_analyzers.languages.c.building import (
    again,
    call,
    changed,
    is_same,
    library_name,
    method,
    noted,
    stored,
)
from aigi_analyzers.languages.c.containers import CONTAINERS, allocation, lengths_of, listed, made
from aigi_analyzers.languages.c.options import with_options
from aigi_analyzers.languages.c.reader import Reader, Readers
from aigi_analyzers.languages.c.types import NUMBERS
from aigi_analyzers.languages.treesitter.dispatch import placed
from aigi_analyzers.languages.treesitter.targets import name_of

_WORD = re.compile(r"(?<![.>\w])[A-Za-z_]\w*+")
_SETS = re.compile(r"(?<![=!<>])=(?!=)|<<=|>>=|\+\+|--")
_SAME_VALUE = frozenset(
    "static_cast const_cast reinterpret_cast dynamic_cast move forward ref cref".split()
)
_OVER_ARRAYS = frozenset(
    """sort stable_sort reverse fill accumulate max_element min_element lower_bound upper_bound
    binary_search count find iota next_permutation unique copy""".split()
)

# A string may be read at its length, so that goes by another name than a list's.
_MEASURED = {
    **dict.fromkeys(("vector", "deque", "array", "span"), "size()"),
    **dict.fromkeys(("string", "string_view"), "length()"),
}


def _call(lower: Reader, raw: Raw) -> m.Node:
    function = raw.child_by_field_name("function")
    callee, arguments = lower.field(raw, "function"), arguments_of(lower, raw)
    name = library_name(callee)
    if name in lower.macros:
        return _macro_call(lower, name, m.Call(callee, arguments), raw)
    if isinstance(callee, m.Name) and (name in lower.functions or name in lower.variables):
        return _own_call(lower, callee, arguments)
    kind = lower.type_in(function) if name else None
    if kind and kind.name in CONTAINERS and kind.is_plain:
        return made(lower, kind, arguments, raw)
    if kind and kind.name in NUMBERS and len(arguments) == 1:
        return converted(kind, arguments[0], raw)
    if name in ("make_unique", "make_shared") and kind and kind.arguments:
        return made(lower, lower.type_in(kind.arguments[0]), arguments, raw)
    if name:
        return _library_call(lower, name, m.Call(callee, arguments), raw)
    return _method_call(lower, callee, arguments, raw)


def arguments_of(lower: Reader, raw: Raw) -> list[m.Node]:
    given = raw.child_by_field_name("arguments")
    return lower.all(given.named_children) if given else []


def _macro_call(lower: Reader, name: str, node: m.Call, raw: Raw) -> m.Node:
    """Unlike a function, a macro can set its arguments, and see the variables around it."""
    words = set(_WORD.findall(lower.macros[name]))
    words = words.union(*(_WORD.findall(lower.macros.get(each, "")) for each in words))
    if _SETS.search(lower.macros[name]):
        node.arguments = [changed(each) for each in node.arguments]
    for each in sorted(filter(lower.is_local, words)):
        noted(node, "sees", changed(placed(m.Name(each), raw)))
    return node


def _own_call(lower: Reader, callee: m.Name | m.Member, arguments: list[m.Node]) -> m.Node:
    changes = lower.functions.get(callee.name, ())
    # A lambda that calls itself is handed itself first.
    if arguments and isinstance(callee, m.Name) and is_same(arguments[0], callee):
        arguments = arguments[1:]
    return m.Call(callee, [changed(a) if i in changes else a for i, a in enumerate(arguments)])


def _library_call(lower: Reader, name: str, node: m.Call, raw: Raw) -> m.Node:
    match name, node.arguments:
        case _, [value] if name in _SAME_VALUE:
            kind = lower.type_in(raw.child_by_field_name("function"))
            return converted(lower.type_in(next(iter(kind.arguments), None)), value, raw)
        case "assert", [test]:
            return m.Assert(test, None)
        case "swap", [left, right]:
            swapped = placed(m.Collection("tuple", [again(right), again(left)]), raw)
            return stored(placed(m.Collection("tuple", [left, right]), raw), swapped)
        case "make_pair" | "make_tuple" | "tie", items:
            return m.Collection("tuple", items)
        case "min" | "max", [m.Collection(_, items)]:
            return m.Call(node.callee, items)
    node.arguments = iterators.with_ranges(with_options(lower, name, node, raw).arguments)
    if name in _OVER_ARRAYS:
        node.arguments = iterators.over_array(node.arguments)
    if name == "count" and len(node.arguments) == 2:
        return method(node.arguments[0], "occurrences", node.arguments[1:], raw)
    return as_template(name, node.arguments, raw) or with_effects(lower, name, node, raw)


def _method_call(lower: Reader, callee: m.Node, arguments: list[m.Node], raw: Raw) -> m.Node:
    if not isinstance(callee, m.Member):
        return m.Call(callee, arguments)
    if lower.type_of(callee.owner).name in lower.fields or name_of(callee.owner) == "this":
        return _own_call(lower, callee, arguments)
    owner, kind = callee.owner, lower.type_of(callee.owner)
    match callee.name, arguments:
        case "size" | "length", [] if kind.name in _MEASURED:
            return m.Member(owner, _MEASURED[kind.name])
        case "resize" | "assign", [_, *_] if kind.name in ("vector", "deque", ""):
            return stored(owner, _resized(arguments, raw))
        case "substr", [start, length]:
            end = placed(m.Operator("+", [again(start), length]), raw)
            return m.Index(owner, placed(m.Operator("slice", [start, end]), raw))
        case "emplace" | "emplace_back", [_, _, *_] if not kind.name.endswith("map"):
            arguments = [placed(m.Collection("tuple", arguments), raw)]
        case "insert" | "emplace", [m.Collection(_, [key, value])] | [key, value] if (
            kind.name.endswith("map") and not iterators.is_position(key)
        ):
            return method(owner, "try_emplace", [key, value], raw)
        case "erase", [at] if kind.name == "vector" and iterators.is_start(at):
            return method(owner, "pop", [placed(m.Literal(0), raw)], raw)
        case "insert", [at, item] if kind.name == "vector" and iterators.is_start(at):
            return method(owner, "insert", [placed(m.Literal(0), raw), item], raw)
        case "insert", [*_, first, last] if len(iterators.with_ranges([first, last])) == 1:
            return method(owner, "insert_range", iterators.with_ranges([first, last]), raw)
    return with_options(lower, callee.name, m.Call(callee, iterators.with_ranges(arguments)), raw)


def _resized(arguments: list[m.Node], raw: Raw) -> m.Node:
    ranges = iterators.with_ranges(arguments, copies=True)
    if len(ranges) < len(arguments):
        return call("vector", ranges, raw)
    return allocation([arguments[0], *lengths_of(arguments[1:])], raw)


def _new(lower: Reader, raw: Raw) -> m.Node:
    lengths, holder = [], raw.child_by_field_name("declarator")
    while holder:
        lengths.append(lower.field(holder, "length"))
        holder = next((e for e in holder.named_children if e.type == "new_declarator"), None)
    kind = lower.type_in(raw.child_by_field_name("type"))
    value = (
        allocation(lengths, raw) if lengths else made(lower, kind, arguments_of(lower, raw), raw)
    )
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
