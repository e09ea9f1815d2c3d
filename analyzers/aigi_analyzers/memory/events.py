"""What each mention of a pointer does with the memory behind it, and what a test shows."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from aigi_analyzers.ir import model as m
from aigi_analyzers.memory.buffers import fills_of, is_fill, made_by
from aigi_analyzers.semantic.code import Code, last_name
from aigi_analyzers.semantic.scopes import class_of

Action = Literal["make", "release", "use", "set", "forget", "escape", "call"]
"""`escape` hands it to an unknown owner, `forget` makes it unknown, a `call` may set any field."""
_LONGEST_PATH = 4


class Event(Struct, frozen=True):
    kind: Action
    pointer: str
    node: m.Node
    how: str
    """The name of what makes or releases it."""
    declared: m.Node

    @property
    def told(self) -> str:
        return f"`{self.how}` on line {self.node.line}"

    def affects(self, pointer: str) -> bool:
        if self.kind == "call":
            return "." in pointer
        return pointer == self.pointer or pointer.startswith(f"{self.pointer}.")


class Events:
    def __init__(self, events: list[Event]) -> None:
        # An assignment or a call takes effect once all its parts have run.
        self._events = sorted(events, key=lambda e: (e.node.order + e.node.size, -e.node.order))
        self._ends = [each.node.order + each.node.size for each in self._events]
        self.matter = bool(events)

    def within(self, scope: m.Node) -> list[Event]:
        first, last = (bisect_left(self._ends, scope.order + 1 + n) for n in (0, scope.size))
        return [each for each in self._events[first:last] if scope.contains(each.node)]


def events_in(unit: m.Function, code: Code) -> Events:
    released_by, own = code.knowledge.memory.released_by, code.module.own(unit)
    names = {made_by(each, code) for each in own if isinstance(each, m.Call)}
    if names.isdisjoint(released_by) and names.isdisjoint(released_by.values()):
        return Events([])
    return Events([event for node in own for event in _events_at(node, code)])


def _events_at(node: m.Node, code: Code) -> Iterator[Event]:
    memory = code.knowledge.memory
    if isinstance(node, m.Call) and code.called(node) not in memory.borrowers:
        if code.called(node) not in memory.released_by.values():
            yield Event("call", "", node, "", node)
    elif isinstance(node, m.Function):
        inner = code.module.every_in(node, m.Name)
        yield from (Event("escape", each.name, node, "", node) for each in inner)
    elif not node.is_callee and (pointer := path_of(node)):
        yield from _mention(node, pointer, code)


def _mention(node: m.Node, pointer: str, code: Code) -> Iterator[Event]:
    declared = _declaration(node, code)
    # A variable of the file may be changed by any call.
    if isinstance(node, m.Name) and declared is None:
        return
    match holder := node.parent:
        case m.Assign([target]) if target is node and not is_fill(holder):
            yield _assigned(holder, pointer, declared, code)
        case m.Call() if code.called(holder) in code.knowledge.memory.released_by.values():
            kind: Action = "release" if _always_runs(holder, code) else "escape"
            yield Event(kind, pointer, holder, code.called(holder), node)
        case _:
            yield from (Event(each, pointer, node, "", node) for each in _reading(node, code))


def _declaration(node: m.Node, code: Code) -> m.Name | None:
    """Of a variable of the function's own."""
    match code.names.bindings(node)[:1]:
        case [m.Name(use="declare") as first] if first.unit is node.unit:
            return first
    return None


def _assigned(assign: m.Assign, pointer: str, declared: m.Name | None, code: Code) -> Event:
    is_kept = code.flow.is_statement(assign) or isinstance(assign.parent, (m.Compare, m.Branch))
    if declared is None or not is_kept or assign.operator != "=":
        return Event("forget", pointer, assign, "", assign)
    if (how := _maker_of(assign.value, code)) and _is_plain(declared, code):
        return Event("make", pointer, assign, how, declared)
    is_new = getattr(assign.targets[0], "use", "") == "declare"
    return Event("forget" if is_new else "set", pointer, assign, "", assign)


def _maker_of(value: m.Node | None, code: Code) -> str | None:
    if not isinstance(value, m.Call) or _has_parent(value, code):
        return None
    return how if (how := made_by(value, code)) in code.knowledge.memory.released_by else None


def _is_plain(declared: m.Name, code: Code) -> bool:
    """A parameter or a static variable may outlive the call, and a smart pointer cleans up."""
    bindings = code.names.bindings(declared)
    is_shared = any(isinstance(each.parent, m.Opaque) for each in bindings[:_LONGEST_PATH])
    kind = code.names.type_of(declared) or ""
    is_smart = "ptr" in kind.lower() or "scoped" in kind.lower()
    return isinstance(declared.parent, m.Assign) and not (is_shared or is_smart)


def _has_parent(value: m.Call, code: Code) -> bool:
    """An object of a library's class may register itself with what it is given."""
    if not (value.constructs and value.arguments):
        return False
    is_known = isinstance(code.names.value(value.callee), m.Class)
    return any(map(code.names.is_receiver, value.arguments)) or not (
        is_known or last_name(value.callee) == "array" or type(value.arguments[0]) is m.Literal
    )


def _always_runs(call: m.Call, code: Code) -> bool:
    return code.flow.is_statement(call) or isinstance(call.parent, (m.Compare, m.Assign))


def _reading(node: m.Node, code: Code) -> tuple[Action, ...]:
    holder = node.parent
    if _only_looks(node):
        return ()
    match holder:
        case m.Member(owner) | m.Index(owner) if owner is node:
            return _used(is_handed_on=_lends_a_part(holder, code))
        case m.Call() if code.called(holder) in code.knowledge.memory.borrowers:
            return _used(is_handed_on=_hands_back(holder, node))
        case m.Assign() | m.Template() if is_fill(holder) or is_fill(holder.parent):
            return ("use",)
        case m.Return():
            return ("use", "escape")
    return ("forget",) if isinstance(holder, m.Opaque) else ("escape",)


def _only_looks(node: m.Node) -> bool:
    """At the address, and not at what is there."""
    match holder := node.parent:
        case m.Conditional(test) | m.Loop(test=test):
            return test is node
        case m.Call():
            return any("%p" in last_name(each) for each in holder.children)
        case m.Compare() | m.Branch() | m.Logical() | m.Operator("not") | m.Opaque("mention"):
            return True
    return False


def _used(*, is_handed_on: bool) -> tuple[Action, ...]:
    return ("use", "escape") if is_handed_on else ("use",)


def _hands_back(call: m.Call, pointer: m.Node) -> bool:
    """`strcpy` and its like return the buffer that they fill."""
    is_kept = isinstance(call.parent, (m.Return, m.Conditional, m.Call, m.Assign))
    return is_kept and call.arguments[:1] == [pointer] and bool(fills_of(call))


def _lends_a_part(part: m.Node, code: Code) -> bool:
    """`&node->link` may be all that leads back to the node, and a method may keep its object."""
    if part.is_callee:
        return _may_keep_object(part, code)
    while isinstance(part.parent, (m.Member, m.Index)) and part.parent.owner is part:
        part = part.parent
    is_address = isinstance(part.parent, m.Operator) and part.parent.operator == "address"
    user = part.parent.parent if part.parent and is_address else None
    return is_address and not code.is_call_to(user, code.knowledge.memory.borrowers)


def _may_keep_object(method: m.Node, code: Code) -> bool:
    kind = code.names.type_of(method.owner) if isinstance(method, m.Member) else None
    name = last_name(method)
    return name != "extract" and (kind, name) not in code.fact(_discreet_methods)


def _discreet_methods(code: Code) -> set[tuple[str, str]]:
    """Those in sight, of a class that never gives its object away, even to a closure."""
    giving = {
        class_of(each)
        for each in code.module.every(m.Name)
        if code.names.is_receiver(each)
        and (not isinstance(each.parent, m.Member) or each.unit.kind == "value")
    }
    return {
        (owner.name, unit.name)
        for unit in code.module.units
        if isinstance(owner := unit.parent, m.Class) and not owner.bases and owner not in giving
    }


def path_of(node: m.Node) -> str:
    """`list.head` for `list->head`. Empty for anything but names and fields."""
    parts: list[str] = []
    while isinstance(node, m.Member) and len(parts) < _LONGEST_PATH:
        parts.append(node.name)
        node = node.owner
    return ".".join([node.name, *reversed(parts)]) if isinstance(node, m.Name) else ""


def nulls_where(test: m.Node, outcome: bool) -> Iterator[str]:
    """The pointers that may be null, or the handles invalid, once a test has come out so."""
    pending = [(test, outcome)]
    while pending:
        match pending.pop():
            case m.Operator("not", [inner]), holds:
                pending.append((inner, not holds))
            case m.Logical(_, operands), holds:
                pending += ((each, holds) for each in operands)
            case m.Compare((operator,), [left, right]), holds:
                pending += _compared(operator, left, right, holds)
            case m.Assign([pointer]) | pointer, False:
                yield path_of(pointer)


def _compared(operator: str, left: m.Node, right: m.Node, holds: bool) -> list[tuple[m.Node, bool]]:
    """Each side, and whether it is then sure to be valid."""
    if isinstance(right, m.Name):
        return [(left, False), (right, False)]
    if isinstance(left, (m.Literal, m.Operator)):
        return [(right, (operator in ("==", ">", ">=")) != holds)]
    return [(left, (operator in ("==", "<", "<=")) != holds)]
