"""A list is indexed at its length, or beyond."""

from collections.abc import Iterator

from msgspec import Struct

from aigi_analyzers.ir import model as m
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.scales import Severity
from aigi_analyzers.semantic.code import Code, written
from aigi_analyzers.semantic.guards import measured, provision_for
from aigi_analyzers.semantic.shapes import same_code
from aigi_analyzers.semantic.substance import is_foregone
from aigi_analyzers.semantic.types import container_of, kind_of

_MOST_TERMS = 6
_MOST_USES = 100


@rule("correctness", "edge_case_handling", "high", fix="Stop one short of the length.")
def off_by_one(code: Code) -> Iterator[Fault]:
    """A list is indexed at its length, or beyond.

    Most often the last round of a loop reads past the end.

    Bad (a.js):
        export function show(rows, out) {
          for (let i = 0; i <= rows.length; i++) out.write(rows[i].name);
        }
    Good (a.js):
        export function show(rows, out) {
          for (let i = 0; i < rows.length; i++) out.write(rows[i].name);
        }
    Bad (a.py):
        def show(rows, out):
            for i in range(len(rows) + 1):
                out.write(rows[i])
    Good (a.py):
        def show(rows, out):
            for i in range(len(rows)):
                out.write(rows[i])
    """
    behaviour = code.knowledge.behaviour
    is_strict = behaviour.values.is_strict
    for read, items, key in indexings(code):
        why = overrun(read, items, key, code) if is_strict or not read.is_target else None
        if why is None or _is_keyed(items, code) or (not is_strict and _is_checked(read, code)):
            continue
        provision = provision_for(read, behaviour.raised.bad_index, code)
        # Where a bad index gives "nothing", only taking that apart fails.
        fails = why.is_certain and (is_strict or isinstance(read.parent, m.Member))
        if provision != "handled":
            message = f"{why.when} past the end of `{written(items)}`"
            severity: Severity = "high" if why.is_certain else "medium"
            is_needed = why.is_certain and isinstance(read.parent, (m.Member, m.Operator))
            is_unproven = not (is_strict or is_needed)
            fails &= not provision
            yield Fault(read, message, severity, will_fail=fails, is_unproven=is_unproven)


def _is_checked(read: m.Node, code: Code) -> bool:
    """The code asks whether there is an item: before, at once, or of the variable that keeps it."""
    for test, holds in code.flow.conditions(read):
        earlier = (each for each in code.module.subtree(test) if same_code(each, read))
        proof = ("==",) if holds else ("!=",)
        if any(_is_asked_for(each) or _is_peek(each, proof) for each in earlier):
            return True
    match read.parent:
        case m.Assign([m.Name() as kept], value) if value is read:
            return any(map(_is_asked_for, code.uses(kept)[:_MOST_USES]))
    return _is_asked_for(read) or _is_peek(read, ("==", "!="))


def _is_peek(read: m.Node, operators: tuple[str, ...]) -> bool:
    """A later item is only compared, and past the end it equals nothing."""
    is_ahead = isinstance(read, m.Index) and _split(read.key)[1] > 0
    return is_ahead and isinstance(read.parent, m.Compare) and read.parent.operators[0] in operators


def _is_asked_for(value: m.Node) -> bool:
    match holder := value.parent:
        case m.Compare(_, operands):
            return any(isinstance(each, m.Literal) and each.value is None for each in operands)
        case m.Logical():
            return holder.children[0] is value
        case m.Member() | m.Index():
            return getattr(holder, "optional", False)
        case m.Operator("not" | "typeof"):
            return True
    return getattr(holder, "test", None) is value


def _is_keyed(items: m.Node, code: Code) -> bool:
    return kind_of(items, code) in ("record", "map") or container_of(items, code) == "map"


class Overrun(Struct, frozen=True):
    when: str
    is_certain: bool
    """No test and no early exit stands in the way."""


def indexings(code: Code) -> list[tuple[m.Node, m.Node, m.Node]]:
    """Each place that takes an item by its position, with the collection and the position."""
    found: list[tuple[m.Node, m.Node, m.Node]] = [
        (each, each.owner, each.key) for each in code.module.every(m.Index)
    ]
    for call, method in code.method_calls(code.knowledge.behaviour.values.indexers):
        if len(call.arguments) == 1 and container_of(method.owner, code) in ("list", "text"):
            found.append((call, method.owner, call.arguments[0]))
    return found


def overrun(read: m.Node, items: m.Node, key: m.Node, code: Code) -> Overrun | None:
    base, offset = _split(key)
    if not isinstance(base, (m.Name, m.Call, m.Member)):
        return None
    if (beyond := _past_length(key, items, code)) is not None:
        is_over = beyond >= 0 and not _is_resized(items, code)
        return Overrun("this reads", is_certain=True) if is_over else None
    if not isinstance(base, m.Name):
        return None
    for loop in read.enclosing(m.Loop):
        if _reaches_length(loop, base, offset, items, code):
            return None if _is_resized(items, code) else _unless_bounded(read, base, loop, code)
    return None


def _reaches_length(loop: m.Loop, counter: m.Name, offset: int, items: m.Node, code: Code) -> bool:
    top = _highest(loop, counter, code)
    beyond = _past_length(top[0], items, code) if top else None
    return top is not None and beyond is not None and beyond + top[1] + offset >= 0


def _unless_bounded(read: m.Node, counter: m.Name, loop: m.Loop, code: Code) -> Overrun | None:
    inside = (test for test in code.flow.tests_before(read) if loop.contains(test))
    tests = [each for each in inside if each is not loop.test and not is_foregone(each)]
    if any(_bounds(each, counter, code) for each in tests):
        return None
    exits = (n for n in code.module.subtree(loop) if code.flow.is_exit(n) or isinstance(n, m.Jump))
    return Overrun("a round reads", is_certain=not tests and not any(exits))


def _split(node: m.Node) -> tuple[m.Node, int]:
    """`i + 1` as `i` and 1."""
    offset = 0
    while True:
        match node:
            case m.Operator("+" | "-" as sign, [left, m.Literal(int(step))]):
                node, offset = left, offset + (step if sign == "+" else -step)
            case _:
                return node, offset


def _past_length(node: m.Node, items: m.Node, code: Code) -> int | None:
    """By how much a value exceeds the length of `items`, where that is a constant."""
    total = 0
    for _ in range(_MOST_TERMS):
        node, offset = _split(node)
        total += offset
        if (counted := measured(node, code)) is not None:
            return total if same_code(counted, items) else None
        if not isinstance(node, m.Name) or len(code.names.bindings(node)) != 1:
            return None
        node = code.names.value(node)
    return None


def _highest(loop: m.Loop, counter: m.Name, code: Code) -> tuple[m.Node, int] | None:
    """The greatest value that a loop gives its counter, as an expression and a constant."""
    settings = sum(map(loop.contains, code.names.bindings(counter)[:_MOST_USES]))
    if settings > (1 if loop.target else 2):
        return None
    match loop:
        case m.Loop(target=m.Name(counter.name), iterable=m.Call(m.Name("range"), limits)):
            match limits:
                case [stop] | [_, stop]:
                    return stop, -1
                case [start, _, m.Operator("-", [m.Literal()])]:
                    return start, 0
        case m.Loop(
            test=m.Compare(("<" | "<=" as order,), [m.Name(counter.name), stop]),
            step=m.Assign([m.Name(counter.name)], m.Literal(1), "+"),
        ):
            return stop, -(order == "<")
        case m.Loop(
            start=[m.Assign([m.Name(counter.name)], m.Node() as start)],
            step=m.Assign([m.Name(counter.name)], _, "-"),
        ):
            return start, 0
    return None


def _bounds(test: m.Node, counter: m.Node, code: Code) -> bool:
    """Whether a test looks at the counter itself, and not just at the item there."""
    return any(
        same_code(part, counter)
        and not any(_takes_an_item(n, code) and test.contains(n) for n in part.ancestors())
        for part in code.module.subtree(code.names.value(test))
    )


def _takes_an_item(node: m.Node, code: Code) -> bool:
    method = getattr(node.callee, "name", "") if isinstance(node, m.Call) else ""
    return isinstance(node, m.Index) or method in code.knowledge.behaviour.values.indexers


def _is_resized(items: m.Node, code: Code) -> bool:
    """The length may have been taken before the list grew, or was replaced."""
    if not isinstance(items, m.Name) or len(code.uses(items)) > _MOST_USES:
        return True
    is_replaced = len(code.names.bindings(items)) > 1
    return is_replaced or any(_lengthens(use.parent, code) for use in code.uses(items))


def _lengthens(holder: m.Node | None, code: Code) -> bool:
    match holder:
        case m.Index(_, key, parent=m.Assign(targets)) if holder in targets:
            return measured(key, code) is not None
        case m.Member(_, method):
            operation = code.knowledge.costs.operations.methods.get(method)
            is_added = operation is not None and operation.action in ("add", "extend")
            return is_added or method in code.knowledge.behaviour.grows
    return False
