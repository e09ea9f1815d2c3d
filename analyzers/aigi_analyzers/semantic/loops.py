"""Repetition in any form: loops, comprehensions, per-item callbacks, and searches."""

from bisect import bisect_left
from collections.abc import Iterator

from msgspec import Struct

from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import Code, is_call_named, last_name, once_per_node
from aigi_analyzers.semantic.types import container_of

_ENDS = ("len", "length", "next", "StopIteration", "pop", "popleft", "shift")
_MOST_BINDINGS = 8
_GROWING = ("append", "push", "extend", "insert", "unshift", "add", "update")


class Scan(Struct, frozen=True):
    place: m.Node
    items: m.Node
    key: m.Node
    """What is looked for."""
    is_sure: bool
    """It goes item by item whatever the collection is. `in` does so only for a list."""


def loops_around(node: m.Node, code: Code) -> Iterator[m.Loop | m.Call]:
    """What runs a node again and again, innermost first, leaving out loops of fixed length."""
    for parent in node.ancestors():
        if type(parent) is m.Loop:
            repeats = node is not parent.iterable and node not in parent.start
            if repeats and node not in (parent.otherwise or ()) and not _is_fixed(parent, code):
                yield parent
        elif type(parent) is m.Function:
            call = parent.parent
            if not (type(call) is m.Call and (items := iterated_by(call, code))):
                return
            if not is_fixed_collection(items, code):
                yield call
        node = parent


def data_loop(node: m.Node, code: Code) -> m.Loop | m.Call | None:
    """The innermost loop that runs a node once for each item, and not once for each event."""
    loop = next(loops_around(node, code), None)
    if loop is None or (isinstance(loop, m.Loop) and _is_event_loop(loop, code)):
        return None
    between = node.ancestors_below(loop)
    return None if any(_is_exceptional(each, node, loop, code) for each in between) else loop


def _is_exceptional(outer: m.Node, node: m.Node, loop: m.Node, code: Code) -> bool:
    """A handler runs only when a round fails, and what leads out of the loop runs once."""
    is_body = isinstance(outer, m.Branch) and not outer.test.contains(node)
    last = outer.children[-1] if is_body else outer
    is_exit = code.flow.is_exit(last) or getattr(last, "kind", "") == "break"
    is_own = isinstance(loop, m.Loop) and outer.unit is loop.unit
    return isinstance(outer, m.Handler) or (is_exit and is_own)


@once_per_node
def _is_event_loop(loop: m.Loop, code: Code) -> bool:
    """A `while` that waits for the user, or whose end no counter, length or collection decides."""
    if loop.form not in ("while", "do") or loop.test is None:
        return False
    if any(_reads_input(each, code) for each in code.module.subtree(loop)):
        return True
    read = code.module.subtrees((loop.test, *_ways_out(loop, code)))
    if any(getattr(each, "name", "") in _ENDS for each in read):
        return False
    return not any(_moves_on(each, loop, code) for each in code.module.subtree(loop.test))


def _reads_input(node: m.Node, code: Code) -> bool:
    functions = code.knowledge.costs.operations.functions
    operation = functions.get(code.called(node)) if isinstance(node, m.Call) else None
    return operation is not None and operation.action == "read"


def _ways_out(loop: m.Loop, code: Code) -> Iterator[m.Node]:
    """The parts of a body that may decide when the loop ends."""
    yield from (each for each in loop.body[:1] if isinstance(each, m.Try))
    yield from (each for each in loop.body[:3] if isinstance(each, m.Assign))
    for choice in (each for each in loop.body if isinstance(each, m.If)):
        yield from (each.test for each in choice.branches if code.flow.leaves(each.body))


def _moves_on(node: m.Node, loop: m.Loop, code: Code) -> bool:
    """Whether a test reads a collection, a counter or a cursor."""
    if not isinstance(node, m.Name) or code.names.is_receiver(node):
        return container_of(node, code) == "list"
    holders = [each.parent for each in _bound_in(node, loop, code)]
    return not holders or any(
        not isinstance(each, m.Assign)
        or each.operator != "="
        or isinstance(each.value, (m.Member, m.Index, m.Operator, m.Call, m.Name))
        for each in holders
    )


def is_steady(items: m.Node, loop: m.Node, code: Code) -> bool:
    """Whether an expression is one collection in every round, however that grows or shrinks."""
    if not isinstance(items, m.Name):
        return not varies_in(items, loop, code)
    return all(
        isinstance(assign := binding.parent, m.Assign)
        and assign.value is not None
        and (
            assign.operator != "="
            or any(getattr(n, "name", "") == items.name for n in code.module.subtree(assign.value))
        )
        for binding in _bound_in(items, loop, code)
    )


def iterated_by(call: m.Call, code: Code) -> m.Node | None:
    """The collection whose items a call hands to its callback."""
    if isinstance(call.callee, m.Member) and call.callee.name in code.knowledge.costs.iterators:
        return call.callee.owner
    return None


def items_of(loop: m.Loop | m.Call, code: Code) -> m.Node | None:
    return loop.iterable if isinstance(loop, m.Loop) else iterated_by(loop, code)


def varies_in(node: m.Node, loop: m.Node, code: Code) -> bool:
    """Whether an expression reads a variable that the loop sets."""
    return any(_bound_in(each, loop, code) for each in code.module.every_in(node, m.Name))


def _bound_in(name: m.Name, scope: m.Node, code: Code) -> list[m.Node]:
    bindings = code.names.bindings(name)
    start = bisect_left(bindings, scope.order, key=lambda each: each.order)
    return [each for each in bindings[start : start + _MOST_BINDINGS] if scope.contains(each)]


def is_fixed_collection(node: m.Node, code: Code, hops: int = 3) -> bool:
    """Whether the source spells out all its items."""
    match value := code.names.value(node):
        case m.Collection(_, items):
            spelled = not any(
                isinstance(item, m.Loop) or getattr(item, "operator", "") == "spread"
                for item in items
            )
            return bool(items) and spelled and not _grows(node, code)
        case m.Call(m.Name("range"), arguments):
            return all(isinstance(code.names.value(each), m.Literal) for each in arguments)
        case m.Call(m.Member(items, "items" | "keys" | "values" | "split")) | m.Call(
            m.Name("enumerate" | "reversed") | m.Member(m.Name("Object")), [items, *_]
        ):
            return hops > 0 and is_fixed_collection(items, code, hops - 1)
    return isinstance(value, m.Literal)


@once_per_node
def _is_fixed(loop: m.Loop, code: Code) -> bool:
    if isinstance(loop.test, m.Compare) and loop.form == "counted":
        return _starts_fixed(loop) and any(
            isinstance(side, m.Literal) and side.value for side in loop.test.operands
        )
    match loop.test:
        case m.Compare(("<" | "<=",), [m.Call(m.Name("len")) | m.Member(_, "length"), m.Literal()]):
            return True
    return loop.iterable is not None and is_fixed_collection(loop.iterable, code)


def _grows(node: m.Node, code: Code) -> bool:
    first = code.names.bindings(node)[:1]
    return any(isinstance(each, m.Name) and _is_added_to(each, code) for each in first)


@once_per_node
def _is_added_to(binding: m.Name, code: Code) -> bool:
    return any(
        (isinstance(use.parent, m.Member) and use.parent.name in _GROWING)
        or (isinstance(use.parent, m.Index) and use.parent.is_target)
        for use in code.uses(binding)
    )


def _starts_fixed(loop: m.Loop) -> bool:
    return all(isinstance(getattr(each, "value", None), m.Literal) for each in loop.start)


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
            if is_call_named(folding, ("any", "all", "sum")):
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
