"""Lower calls, `new` and `delete`, with the standard library's idioms."""

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.c import iterators
from aigi_analyzers.languages.c.arithmetic import converted
from aigi_analyzers.languages.c.buffers import as_template, with_effects
from aigi_analyzers.languages.c.building import again, call, changed, library_name, noted, stored
from aigi_analyzers.languages.c.containers import CONTAINERS, allocation, listed, made
from aigi_analyzers.languages.c.methods import method_call
from aigi_analyzers.languages.c.options import with_options
from aigi_analyzers.languages.c.reader import Reader, Readers
from aigi_analyzers.languages.treesitter.dispatch import placed
from aigi_analyzers.languages.treesitter.nodes import (
    is_same,
    method,
)
from aigi_analyzers.languages.treesitter.targets import name_of
from aigi_analyzers.regexes import regex

_WORD = regex(r"(?<![.>\w])[A-Za-z_]\w*+")
_SETS = regex(r"(?<![=!<>])=(?!=)|<<=|>>=|\+\+|--")
_SAME_VALUE = frozenset(
    "static_cast const_cast reinterpret_cast dynamic_cast move forward ref cref".split()
)
_IN_PLACE = frozenset("sort stable_sort reverse fill".split())
_OVER_ARRAYS = _IN_PLACE.union(
    """accumulate max_element min_element lower_bound upper_bound
    binary_search count find iota next_permutation unique copy""".split()
)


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
            return len(iterators.with_ranges(arguments)) == len(arguments)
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
    node.arguments = iterators.with_ranges(with_options(lower, name, node, raw).arguments)
    if name in _OVER_ARRAYS:
        node.arguments = iterators.over_array(node.arguments, with_ends=name in _IN_PLACE)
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
