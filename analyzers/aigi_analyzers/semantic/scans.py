"""Searches from the start of a collection, however they are written."""

from collections.abc import Iterator
from typing import NamedTuple

from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import Code, last_name
from aigi_analyzers.semantic.loops import is_fixed_collection, varies_in


class Scan(NamedTuple):
    place: m.Node
    items: m.Node
    key: m.Node
    """What is looked for."""
    is_sure: bool
    """It goes item by item whatever the collection is. `in` does so only for a list."""


def scans(code: Code) -> list[Scan]:
    found = [*_by_library(code), *_by_loop(code), *_by_callback(code)]
    return [each for each in found if not is_fixed_collection(each.items, code)]


def _by_library(code: Code) -> Iterator[Scan]:
    for test in code.module.every(m.Compare):
        if test.operators in (("in",), ("not in",)):
            yield Scan(test, test.operands[1], test.operands[0], is_sure=False)
    for call, method in code.method_calls(code.knowledge.costs.scans):
        match call.arguments:
            case [key] if not isinstance(code.names.value(key), m.Function):
                yield Scan(call, method.owner, key, is_sure=False)


def _by_loop(code: Code) -> Iterator[Scan]:
    for loop in code.module.every(m.Loop):
        for test, operator in _tests_of(loop, code):
            if found := _as_scan(loop, loop.iterable, test, operator, code):
                yield found
                break


def _tests_of(loop: m.Loop, code: Code) -> Iterator[tuple[m.Node, str]]:
    """The tests that are all that a loop does for most items, with the operator that finds one."""
    yield from ((each, "==") for each in loop.filters)
    body = [each for each in loop.body if not _is_bookkeeping(each)]
    match body:
        case [m.If([m.Branch(test, [m.Jump("continue")])], None), *_]:
            yield test, "!="
        case [m.If([m.Branch(test, then)], None)] if not _fills_a_table(then, loop, code):
            yield test, "=="
        case [element] if loop.form == "comprehension" and loop.parent:
            folding = loop.parent.parent
            if isinstance(folding, m.Call) and last_name(folding.callee) in ("any", "all", "sum"):
                yield element, "!=" if last_name(folding.callee) == "all" else "=="
        case [] if loop.test:
            yield loop.test, "!="


def _is_bookkeeping(statement: m.Node) -> bool:
    match statement:
        case m.Assign([m.Name()], m.Literal(), "+" | "-") | m.Assign([m.Name()], m.Index(), "="):
            return True
    return False


def _fills_a_table(block: list[m.Node], loop: m.Loop, code: Code) -> bool:
    """A match that builds on a neighbouring cell is dynamic programming."""
    return any(
        isinstance(each, m.Assign)
        and isinstance(each.targets[0], m.Index)
        and each.value is not None
        and any(
            isinstance(cell, m.Index) and isinstance(cell.key, (m.Operator, m.Slice))
            for cell in code.module.subtree(each)
        )
        and varies_in(each.value, loop, code)
        for each in block
    )


def _by_callback(code: Code) -> Iterator[Scan]:
    for call, method in code.method_calls(code.knowledge.costs.iterators):
        match call.arguments[:1]:
            case [m.Function(body=[m.Return(m.Node() as test) | m.If([m.Branch(test)], None)])]:
                name, items = method.name, method.owner
                found = _as_scan(call, items, test, "!=" if name == "every" else "==", code)
                if found and name not in ("map", "flatMap"):
                    yield found


def _as_scan(
    loop: m.Node, items: m.Node | None, test: m.Node, operator: str, code: Code
) -> Scan | None:
    """A test of an item, or of a field of it, against something that the loop does not change."""
    is_all = isinstance(test, m.Logical) and test.operator == "and"
    compared = (_compared(each, operator, code) for each in (test.children if is_all else [test]))
    for side, key in (pair for sides in compared for pair in _roles_of(sides, loop, code)):
        is_key = not isinstance(key, m.Literal) and not varies_in(key, loop, code)
        if is_key and (found := _collection_of(side, loop, items, code)):
            return Scan(loop, found, key, is_sure=True)
    return None


def _roles_of(sides: list[m.Node], loop: m.Node, code: Code) -> Iterator[list[m.Node]]:
    """The ways to read a comparison as one of an item with a key."""
    for side, key in (sides, sides[::-1]) if sides else ():
        if not (isinstance(side, m.Operator) and side.operator == "+" and len(side.operands) == 2):
            yield [side, key]
        elif not varies_in(key, loop, code):
            # `a[i] + a[j] == total` looks for `total - a[i]`.
            yield sorted(side.operands, key=lambda part: varies_in(part, loop, code))[::-1]


def _compared(test: m.Node, operator: str, code: Code) -> list[m.Node]:
    match test:
        case m.Compare(operators, sides) if operators == (operator,):
            return sides
        case m.Call(m.Member(one, method), [other]) if operator == "==":
            return [one, other] if method in code.knowledge.behaviour.values.equals else []
    return []


def _collection_of(item: m.Node, loop: m.Node, items: m.Node | None, code: Code) -> m.Node | None:
    is_counted = items is None or (isinstance(items, m.Call) and code.called(items) == "range")
    while True:
        match item:
            case m.Name() if varies_in(item, loop, code):
                if isinstance(value := code.names.value(item), m.Index) and loop.contains(value):
                    item = value
                    continue
                return None if is_counted else _without_view(items)
            case m.Index(owner, m.Name() as at) if varies_in(at, loop, code):
                # An index that is itself an item makes this a lookup for each item.
                is_lookup = not is_counted and _without_view(items) is items
                return None if is_lookup or varies_in(owner, loop, code) else owner
            case m.Member(inner) | m.Index(inner, m.Literal()) | m.Call(inner, [] | [m.Literal()]):
                item = inner
            case _:
                return None


def _without_view(items: m.Node | None) -> m.Node | None:
    match items:
        case m.Call(m.Name("enumerate" | "reversed" | "list"), [inner, *_]):
            return inner
        case m.Index(inner, m.Slice()):
            return inner
    return items
